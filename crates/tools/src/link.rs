//! Links: `#/v1/TOOL?input=value&...`. The format is a promise; `docs/links.md` describes it.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use fabricalc_model::show;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::field::{Place, Preset};
use crate::report::{Finding, Level, Refusal};
use crate::scenario::{Answer, Detail, Scenario};
use crate::tool::{Definition, File, MAX_FILE_BYTES};
use crate::{TOOLS, Values};

const VERSION: &str = "v1";

/// The key that carries a file, and its value where the file was too long.
const DATA: &str = "data";
const OMITTED: &str = "omitted";

/// How such a link ends.
pub(crate) const WITHOUT_FILE: &str = "data=omitted";

/// Mail and chat programs pass links of this many characters whole.
const LONGEST_DATA: usize = 6000;

/// Text beyond this is not worth compressing: only a file of little but repetition would then fit.
const LONGEST_PACKABLE: usize = 1 << 20;

/// More problems than this are counted and not listed.
const MOST_PROBLEMS: usize = 8;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b':')
    .remove(b',')
    .remove(b'/')
    .remove(b'=')
    .remove(b'?');

/// What could be read of a link.
#[derive(Clone, Debug, PartialEq)]
pub struct Opened {
    pub scenario: Scenario,
    /// What was left out, and why.
    pub problems: Vec<Finding>,
    /// Set if the link names no tool that this release has. The scenario is then the first tool's.
    pub no_such_tool: Option<Refusal>,
}

impl Opened {
    /// The scenario, and everything there is to say about how it was read.
    pub fn into_parts(self) -> (Scenario, Vec<Finding>) {
        (self.scenario, self.no_such_tool.map(Into::into).into_iter().chain(self.problems).collect())
    }

    /// The answer, with the link's problems first among its findings.
    pub fn answer(self, detail: Detail) -> Result<Answer, Refusal> {
        if let Some(refusal) = self.no_such_tool {
            return Err(refusal);
        }
        let mut answer = self.scenario.answer(detail, &|_| {}).map_err(|refusal| match self.problems.first() {
            Some(problem) => Refusal { message: format!("{} ({})", refusal.message, problem.message), ..refusal },
            None => refusal,
        })?;
        answer.report.findings.splice(..0, self.problems);
        Ok(answer)
    }
}

/// The link to `values`: what differs from the defaults, and every input that a chosen preset sets.
/// `data` is `Some(None)` for files that were too long to carry.
pub fn write(tool: &'static Definition, values: &Values, data: Option<Option<&str>>) -> String {
    let defaults = Scenario::new(tool).readable_values();
    let changed = values.0.iter().filter(|(field, value)| value != defaults.value(field.name));
    let presets = changed.flat_map(|(field, value)| [field.preset(value), field.preset(defaults.value(field.name))]);
    let preset_keys: Vec<&str> = presets.flatten().flat_map(Preset::pairs).map(|(key, _)| key).collect();
    let mut pairs: Vec<String> = (values.0.iter())
        .filter(|(field, _)| field.place != Place::Command)
        .filter(|(field, value)| value != defaults.value(field.name) || preset_keys.iter().any(|key| field.is(key)))
        .map(|(field, value)| format!("{}={}", field.key(), utf8_percent_encode(&field.write(value), ESCAPED)))
        .collect();
    pairs.extend(data.map(|packed| format!("{DATA}={}", packed.unwrap_or(OMITTED))));
    let separator = if pairs.is_empty() { "" } else { "?" };
    format!("#/{VERSION}/{}{separator}{}", tool.about.name, pairs.join("&"))
}

/// Reads a whole URL or its fragment, keeping whatever can be read.
pub fn open(link: &str) -> Opened {
    let link = link.trim().trim_matches(['<', '>', '"', '\'']).replace("&amp;", "&");
    let fragment = link.split_once('#').or_else(|| link.split_once("%23")).map_or(&*link, |(_, fragment)| fragment);
    let (path, query) = fragment.split_once('?').unwrap_or((fragment, ""));
    let path = path.trim_matches('/');
    let (version, name) = path.split_once('/').unwrap_or((VERSION, path));
    let is_version = |text: &str| text.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok());

    let tool = match name {
        _ if !is_version(version) => Err(Refusal::new(format!("{} is not a fabricalc link", show::quoted(&link)))),
        "" => Ok(&TOOLS[0]),
        _ => crate::find(name),
    };
    let mut problems = Vec::new();
    if is_version(version) && version != VERSION {
        problems
            .push(format!("This link is of version {}, and was read as far as {VERSION} goes.", show::quoted(version)));
    }
    let mut scenario = Scenario::new(tool.as_ref().map_or(&TOOLS[0], |tool| tool));
    for pair in query.split('&').filter(|pair| !pair.is_empty()) {
        let (key, text) = pair.split_once('=').unwrap_or((pair, "on"));
        let [key, text] = [key, text].map(|part| percent_decode_str(part).decode_utf8_lossy());
        problems.extend(take(&mut scenario, &key, &text).err());
    }
    scenario.defer_to_presets();
    if problems.len() > MOST_PROBLEMS + 1 {
        let rest = problems.split_off(MOST_PROBLEMS).len();
        problems.push(format!("{} more parts of the link were left out.", show::count(rest as u64)));
    }
    let problems = problems.into_iter().map(|message| Finding::new(Level::Warning, "link-unread", message)).collect();
    Opened { scenario, problems, no_such_tool: tool.err() }
}

fn take(scenario: &mut Scenario, key: &str, text: &str) -> Result<(), String> {
    if key == DATA && scenario.tool.about.files.is_some() {
        let bytes = match text {
            OMITTED => Err("This link was made from files too long for it to carry: give them again."),
            _ => unpack(text).ok_or("The file in this link is damaged or cut short: give it again."),
        };
        scenario.files = vec![File { name: "from the link".into(), bytes: bytes? }];
        return Ok(());
    }
    let left_out = |refusal| format!("Left out of the link: {}", Refusal { fixes: Vec::new(), ..refusal });
    let field = scenario.tool.field(key).map_err(left_out)?;
    field.read(text).map_err(left_out)?;
    scenario.put(field, Some(text));
    Ok(())
}

/// A file as a link carries it, if that is short enough. zlib's checksum shows up damage.
pub(crate) fn pack(bytes: &[u8]) -> Option<String> {
    let packed = (bytes.len() <= LONGEST_PACKABLE).then(|| miniz_oxide::deflate::compress_to_vec_zlib(bytes, 9))?;
    Some(URL_SAFE_NO_PAD.encode(packed)).filter(|text| text.len() <= LONGEST_DATA)
}

fn unpack(text: &str) -> Option<Vec<u8>> {
    miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(&URL_SAFE_NO_PAD.decode(text).ok()?, MAX_FILE_BYTES).ok()
}
