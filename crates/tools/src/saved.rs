//! A scenario as a file: its link, the content of any files too long for that, and the other tools' links.
//! The format is a promise.

use fabricalc_formats::text;
use serde_json::{Value, json};

use crate::link::{self, Opened};
use crate::report::{Finding, Level, Refusal};
use crate::tool::File;

const FORMAT: &str = "fabricalc-scenario";
const VERSION: u64 = 1;

#[derive(Debug)]
pub struct Saved {
    pub opened: Opened,
    /// The other tools as they had been left, the most recent last.
    pub other_links: Vec<String>,
}

pub fn write(tool: &str, link: &str, too_long_for_link: Option<&File>, other_links: &[String]) -> File {
    let content = too_long_for_link.map(|file| String::from_utf8_lossy(&file.bytes));
    let saved =
        json!({ "format": FORMAT, "version": VERSION, "link": link, "file": content, "other_links": other_links });
    File::text(&format!("{tool}.fabricalc.json"), format!("{saved:#}\n"))
}

/// `None` if the file is something else. One from a newer release is read as far as it can be.
pub fn read(file: &File) -> Option<Result<Saved, Refusal>> {
    text::decode(&file.bytes[..file.bytes.len().min(1024)]).contains(FORMAT).then(|| {
        let saved: Value = serde_json::from_str(&text::decode(&file.bytes)).unwrap_or_default();
        let link =
            saved["link"].as_str().ok_or_else(|| file.refusal(&"this saved scenario is damaged or cut short"))?;
        let content = saved["file"].as_str().map(|content| File::text("from the scenario", content.to_owned()));
        let mut opened = link::open(if content.is_some() { link.trim_end_matches(link::WITHOUT_FILE) } else { link });
        opened.scenario.files.extend(content);
        if saved["version"] != VERSION {
            let message = format!(
                "This scenario is of version {}, and was read as far as version {VERSION} goes.",
                saved["version"]
            );
            opened.problems.push(Finding::new(Level::Warning, "link-unread", message));
        }
        let others = saved["other_links"].as_array().into_iter().flatten().take(crate::TOOLS.len());
        Ok(Saved { opened, other_links: others.filter_map(|link| Some(link.as_str()?.to_owned())).collect() })
    })
}
