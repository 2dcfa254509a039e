//! Opening a link as a scenario, keeping whatever can be read of it.

use fabricalc_model::finding::{Finding, Level};
use fabricalc_model::show;

use crate::codes::Code;
use crate::field::{Field, Sharing};
use crate::file::{File, Lost, MAX_FILE_BYTES};
use crate::form::Form;
use crate::refusal::Refusal;
use crate::scenario::Scenario;
use crate::stored::link::{self as stored, DATA, Data, FIRST, LATEST, StoredLink};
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
    if !(FIRST..=LATEST).contains(&stored.version) {
        let version = stored.version;
        problems.push(format!(
            "This link is of version \"v{version}\", and was read as far as v{LATEST} goes."
        ));
    }
    for (key, text) in &stored.pairs {
        // One link may hold a job and the prices of its design, and be opened in either tool.
        let is_extra = toolbox.home().field(key).is_ok_and(|own| own.sharing == Sharing::Extra);
        if is_extra && scenario.tool.field(key).is_err() && toolbox.has_all_shared(scenario.tool) {
            continue;
        }
        problems.extend(take_input(&mut scenario, key, text).err());
    }
    if let Some(data) = &stored.data {
        problems.extend(take_data(&mut scenario, data).err());
    }
    scenario.form.migrate(stored.version);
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

/// Whether pasted text is one of our links and nothing else.
pub fn is_link(text: &str) -> bool {
    let text = text.trim();
    let has_version = ["#/v", "%23/v"].iter().any(|start| text.contains(start));
    has_version && !text.contains(char::is_whitespace) && StoredLink::parse(text).is_some()
}

/// What a link gives for `fields`, whichever tool it is for. Its other inputs are passed over.
pub fn form_of(fields: &'static [&'static Field], link: &str) -> Form {
    let mut form = Form::new(fields);
    let Some(stored) = StoredLink::parse(link) else { return form };
    for (key, text) in stored.pairs {
        if let Some(field) = form.field(&key) {
            form.add(field, &field.as_written_by_a_program(&text));
        }
    }
    form.migrate(stored.version);
    form.defer_to_presets();
    form
}

pub fn is_without_files_for(tool: &str, link: &str) -> bool {
    StoredLink::parse(link).is_some_and(|stored| stored.tool == tool && stored.data.is_none())
}

/// The link that gives a tool the inputs of a form.
pub fn write(tool: &str, form: &Form) -> String {
    StoredLink::new(form.link_version(), tool, form.link_pairs(), None).to_string()
}

/// The same with the inputs of another form too, so that it can be opened in either tool.
pub fn write_for_both(tool: &str, form: &Form, other: &Form) -> String {
    let mut pairs = form.link_pairs();
    pairs.extend(other.link_pairs().into_iter().filter(|(key, _)| form.field(key).is_none()));
    StoredLink::new(form.link_version().max(other.link_version()), tool, pairs, None).to_string()
}

/// What stands for a tab's title in a link.
pub fn tab_key(title: &str) -> String {
    title.to_lowercase().replace(' ', "-")
}

/// The tab that a link opens, and the link without it.
pub fn split_tab(link: &str) -> (Option<String>, String) {
    match StoredLink::parse(link).filter(|stored| stored.tab.is_some()) {
        Some(mut stored) => (stored.tab.take(), stored.to_string()),
        None => (None, link.to_owned()),
    }
}

pub fn with_tab(link: &str, tab: &str) -> String {
    match StoredLink::parse(link) {
        Some(stored) => StoredLink { tab: Some(tab.to_owned()), ..stored }.to_string(),
        None => link.to_owned(),
    }
}

fn take_input(scenario: &mut Scenario, key: &str, text: &str) -> Result<(), String> {
    let field = scenario.tool.field(key).map_err(left_out)?;
    let text = field.as_written_by_a_program(text);
    field.read(&text).map_err(left_out)?;
    scenario.form.add(field, &text);
    Ok(())
}

fn take_data(scenario: &mut Scenario, data: &Data) -> Result<(), String> {
    if scenario.tool.kept_files().is_none() {
        let what = format!("an input of {}", scenario.tool.about.name);
        return Err(left_out(Refusal::new(format!("{} is not {what}", show::quoted(DATA)))));
    }
    match data {
        Data::Omitted => scenario.lost_files = Some(Lost::LeftOut),
        Data::Packed(text) => match stored::unpack(text, MAX_FILE_BYTES) {
            Some(bytes) => scenario.give_files(vec![File { name: "from the link".into(), bytes }]),
            None => scenario.lost_files = Some(Lost::Damaged),
        },
    }
    Ok(())
}

fn left_out(refusal: Refusal) -> String {
    format!("Left out of the link: {}", Refusal { fixes: Vec::new(), ..refusal })
}
