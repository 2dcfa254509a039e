//! Opening a link as a scenario, keeping whatever can be read of it.

use fabricalc_model::finding::{Finding, Level};
use fabricalc_model::show;

use crate::codes::Code;
use crate::field::Field;
use crate::file::{File, MAX_FILE_BYTES};
use crate::form::Form;
use crate::refusal::Refusal;
use crate::scenario::Scenario;
use crate::stored::link::{self as stored, DATA, Data, StoredLink, VERSION};
use crate::toolbox::Toolbox;

/// More problems than this are counted and not listed.
const MOST_PROBLEMS: usize = 8;

/// What could be read of a link.
#[derive(Clone, Debug, PartialEq)]
pub struct Opened {
    pub scenario: Scenario,
    /// What was left out, and why.
    pub problems: Vec<Finding>,
    /// Set if the link names no tool that this release has. The scenario is then the home tool's.
    pub no_such_tool: Option<Refusal>,
}

impl Opened {
    /// The scenario as the form should show it, and all there is to say about how it was read.
    pub fn for_form(mut self) -> (Scenario, Vec<Finding>) {
        (self.scenario.tool.spell_out)(&mut self.scenario.form);
        (
            self.scenario,
            self.no_such_tool.map(Into::into).into_iter().chain(self.problems).collect(),
        )
    }
}

/// Reads a whole URL or its fragment.
pub fn open(toolbox: &Toolbox, link: &str) -> Opened {
    open_with(toolbox, link, None)
}

/// `file` is the content that was too long for the link to carry.
pub(crate) fn open_with(toolbox: &Toolbox, link: &str, file: Option<File>) -> Opened {
    let Some(stored) = StoredLink::parse(link) else {
        let refusal =
            Refusal::new(format!("{} is not a fabricalc link", show::quoted(link.trim())));
        return Opened {
            scenario: Scenario::new(toolbox.home()),
            problems: Vec::new(),
            no_such_tool: Some(refusal),
        };
    };
    let tool = if stored.tool.is_empty() { Ok(toolbox.home()) } else { toolbox.find(&stored.tool) };
    let mut scenario = Scenario::new(tool.as_ref().unwrap_or(&toolbox.home()));
    let mut problems = Vec::new();
    if stored.version != VERSION {
        let version = show::quoted(&stored.version);
        problems.push(format!(
            "This link is of version {version}, and was read as far as {VERSION} goes."
        ));
    }
    for (key, text) in &stored.pairs {
        problems.extend(take_input(&mut scenario, key, text).err());
    }
    match (file, &stored.data) {
        (Some(file), _) => scenario.files.push(file),
        (None, Some(data)) => problems.extend(take_data(&mut scenario, data).err()),
        (None, None) => {}
    }
    scenario.form.defer_to_presets();
    if problems.len() > MOST_PROBLEMS + 1 {
        let rest = problems.split_off(MOST_PROBLEMS).len();
        problems
            .push(format!("{} more parts of the link were left out.", show::count(rest as u64)));
    }
    let problems =
        problems.into_iter().map(|message| Finding::new(Level::Warning, Code::LinkUnread, message));
    Opened { scenario, problems: problems.collect(), no_such_tool: tool.err() }
}

/// What a link gives for `fields`, whichever tool it is for. Its other inputs are passed over.
pub fn form_of(fields: &'static [&'static Field], link: &str) -> Form {
    let mut form = Form::new(fields);
    for (key, text) in StoredLink::parse(link).into_iter().flat_map(|stored| stored.pairs) {
        if let Some(field) = form.field(&key) {
            form.add(field, &text);
        }
    }
    form.defer_to_presets();
    form
}

/// The link that gives a tool the inputs of a form.
pub fn write(tool: &str, form: &Form) -> String {
    StoredLink::new(tool, form.link_pairs(), None).to_string()
}

fn take_input(scenario: &mut Scenario, key: &str, text: &str) -> Result<(), String> {
    let field = scenario.tool.field(key).map_err(left_out)?;
    field.read(text).map_err(left_out)?;
    scenario.form.add(field, text);
    Ok(())
}

fn take_data(scenario: &mut Scenario, data: &Data) -> Result<(), String> {
    if scenario.tool.about.files.is_none() {
        let what = format!("an input of {}", scenario.tool.about.name);
        return Err(left_out(Refusal::new(format!("{} is not {what}", show::quoted(DATA)))));
    }
    let Data::Packed(text) = data else {
        return Err(
            "This link was made from files too long for it to carry: give them again.".into()
        );
    };
    let bytes = stored::unpack(text, MAX_FILE_BYTES)
        .ok_or("The file in this link is damaged or cut short: give it again.")?;
    scenario.files = vec![File { name: "from the link".into(), bytes }];
    Ok(())
}

fn left_out(refusal: Refusal) -> String {
    format!("Left out of the link: {}", Refusal { fixes: Vec::new(), ..refusal })
}
