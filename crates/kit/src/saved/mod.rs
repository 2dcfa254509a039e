//! All of a tab's work as a file. Unlike a link, it holds the user's files whole.

mod typing;

use std::collections::BTreeMap;

use fabricalc_model::finding::{Finding, Level};
use fabricalc_model::{show, text};

use self::typing::Shelf;
use crate::codes::Code;
use crate::draft::Draft;
use crate::file::File;
use crate::link::{self, Opened};
use crate::refusal::Refusal;
use crate::scenario::Part;
use crate::stored::link::{pack, unpack};
use crate::stored::scenario::{FORMAT, StoredScenario, VERSION};
use crate::toolbox::Toolbox;
use crate::workspace::Visit;

/// The format's name stands within this many bytes of the start.
const HEAD: usize = 1024;

/// The level of compression for a tab that is being left, and cannot wait.
const QUICK: u8 = 3;

/// Files of more bytes would hold the page up for seconds each time it is hidden.
const MAX_PACKED_BYTES: usize = 40_000_000;

/// A saved scenario holds several files, so it may be larger than any one of them.
pub const MAX_SAVED_BYTES: usize = 256_000_000;

#[derive(Clone, Debug)]
pub struct Saved {
    /// The tool on show.
    pub current: Visit,
    /// Whether the other tools do not follow it.
    pub is_aside: bool,
    /// The other tools as they had been left, the most recent last.
    pub others: Vec<Visit>,
}

/// A saved scenario as it was read.
#[derive(Debug)]
pub struct Restored {
    pub saved: Saved,
    /// What was in force in the tool on show, and what could not be read of that.
    pub opened: Opened,
}

impl Saved {
    /// Refuses to write what would be too large to open.
    pub fn to_file(&self, too_long_for_link: Option<&File>) -> Result<File, Refusal> {
        let too_large = || {
            let limit = show::bytes(MAX_SAVED_BYTES as f64);
            Refusal::new(format!(
                "With its files, the scenario is over the limit of {limit}. Give the files as a \
                 .zip or .tar.gz, and save again"
            ))
        };
        let (stored, shelf) = self.stored();
        if shelf.bytes() > MAX_SAVED_BYTES {
            return Err(too_large());
        }
        let file = too_long_for_link.map(|file| file.as_utf8().into_owned());
        let stored = StoredScenario { file, files: shelf.pack(), ..stored };
        let json =
            serde_json::to_string_pretty(&stored).expect("a scenario has string keys") + "\n";
        if json.len() > MAX_SAVED_BYTES {
            return Err(too_large());
        }
        let name = format!("{}.fabricalc.json", self.current.draft.typed.tool.about.name);
        Ok(File::text(&name, json))
    }

    /// Compressed, for a browser's storage. `None` if the files are too large for that.
    pub fn to_packed(&self) -> Option<String> {
        let (stored, shelf) = self.stored();
        (shelf.bytes() <= MAX_PACKED_BYTES)
            .then(|| packed(&StoredScenario { files: shelf.pack(), ..stored }))
    }

    /// The same, with only what links carry of the files.
    pub fn to_packed_without_files(&self) -> String {
        packed(&self.stored().0)
    }

    pub fn from_packed(toolbox: &Toolbox, text: &str) -> Option<Self> {
        let stored = serde_json::from_slice(&unpack(text, MAX_SAVED_BYTES)?).ok()?;
        Some(restore(toolbox, stored).saved)
    }

    /// All but the files, and the files.
    fn stored(&self) -> (StoredScenario, Shelf<'_>) {
        let (mut typed, mut shelf) = (BTreeMap::new(), Shelf::default());
        let tool = self.current.draft.typed.tool;
        let others = self.others.iter().filter(|own| self.is_aside || own.draft.typed.tool != tool);
        for Visit { draft, link } in others.clone().chain([&self.current]) {
            typed.insert(link.clone(), typing::store(draft, link, &mut shelf));
        }
        let stored = StoredScenario {
            format: FORMAT.into(),
            version: VERSION.into(),
            link: self.current.link.clone(),
            file: None,
            other_links: others.map(|visit| visit.link.clone()).collect(),
            typed,
            files: Vec::new(),
            is_aside: self.is_aside,
        };
        (stored, shelf)
    }
}

fn packed(stored: &StoredScenario) -> String {
    pack(&serde_json::to_vec(stored).expect("a scenario has string keys"), QUICK)
}

fn is_saved(bytes: &[u8]) -> bool {
    text::decode(&bytes[..bytes.len().min(HEAD)]).contains(FORMAT)
}

/// `None` if the file is something else. One from a newer release is read as far as it can be.
pub fn read(toolbox: &Toolbox, file: &File) -> Option<Result<Restored, Refusal>> {
    is_saved(&file.bytes).then(|| {
        let stored = serde_json::from_str(&text::decode(&file.bytes))
            .map_err(|_| file.refusal(&"this saved scenario is damaged or cut short"))?;
        Ok(restore(toolbox, stored))
    })
}

fn restore(toolbox: &Toolbox, stored: StoredScenario) -> Restored {
    let StoredScenario { version, link, file, other_links, typed, files, is_aside, .. } = stored;
    let shelf: Vec<Option<File>> = files.into_iter().map(typing::unpack).collect();
    let visit = |opened: Opened, link: String| {
        let draft = match typed.get(&link) {
            Some(stored) => typing::restore(opened.scenario, stored, &shelf),
            None => Draft::new(opened.for_form().0),
        };
        Visit { draft, link }
    };
    let mut others = Vec::new();
    for link in other_links.into_iter().take(toolbox.tools.len()) {
        let opened = link::open(toolbox, &link);
        if opened.no_such_tool.is_none() {
            others.push(visit(opened, link));
        }
    }
    let mut opened = link::open(toolbox, &link);
    if let Some(text) = file {
        opened.scenario.give_files(vec![File::text("from the scenario", text)]);
    }
    if version != VERSION {
        let message = format!(
            "This scenario is of version {version}, and was read as far as version {VERSION} goes."
        );
        opened.problems.push(Finding::new(Level::Warning, Code::LinkUnread, message));
    }
    let current = visit(opened.clone(), link);
    opened.scenario.copy(&[Part::Files], &current.draft.in_force);
    Restored { saved: Saved { current, is_aside, others }, opened }
}
