//! A scenario as a file: its link, the content of any files too long for that, and the other tools'
//! links.

use fabricalc_model::finding::{Finding, Level};
use fabricalc_model::text;

use crate::codes::Code;
use crate::file::File;
use crate::link::{self, Opened};
use crate::refusal::Refusal;
use crate::stored::scenario::{FORMAT, StoredScenario, VERSION};
use crate::toolbox::Toolbox;

/// The format's name stands within this many bytes of the start.
const HEAD: usize = 1024;

#[derive(Debug)]
pub struct Saved {
    pub opened: Opened,
    /// The other tools as they had been left, the most recent last.
    pub other_links: Vec<String>,
}

pub fn write(
    tool: &str,
    link: &str,
    too_long_for_link: Option<&File>,
    other_links: Vec<String>,
) -> File {
    let stored = StoredScenario {
        format: FORMAT.into(),
        version: VERSION.into(),
        link: link.to_owned(),
        file: too_long_for_link.map(|file| file.as_utf8().into_owned()),
        other_links,
    };
    let json = serde_json::to_string_pretty(&stored).expect("a scenario has string keys");
    File::text(&format!("{tool}.fabricalc.json"), json + "\n")
}

/// `None` if the file is something else. One from a newer release is read as far as it can be.
pub fn read(toolbox: &Toolbox, file: &File) -> Option<Result<Saved, Refusal>> {
    let head = text::decode(&file.bytes[..file.bytes.len().min(HEAD)]);
    head.contains(FORMAT).then(|| open(toolbox, file))
}

fn open(toolbox: &Toolbox, file: &File) -> Result<Saved, Refusal> {
    let StoredScenario { version, link, file: content, mut other_links, .. } =
        serde_json::from_str(&text::decode(&file.bytes))
            .map_err(|_| file.refusal(&"this saved scenario is damaged or cut short"))?;
    let mut opened =
        link::open_with(toolbox, &link, content.map(|text| File::text("from the scenario", text)));
    if version != VERSION {
        let message = format!(
            "This scenario is of version {version}, and was read as far as version {VERSION} goes."
        );
        opened.problems.push(Finding::new(Level::Warning, Code::LinkUnread, message));
    }
    other_links.truncate(toolbox.tools.len());
    Ok(Saved { opened, other_links })
}
