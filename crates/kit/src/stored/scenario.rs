//! A saved scenario as JSON.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub const FORMAT: &str = "fabricalc-scenario";
pub const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
pub struct StoredScenario {
    pub format: String,
    /// A number in this version. Whatever another has here, the rest is still read.
    #[serde(default)]
    pub version: Value,
    pub link: String,
    /// What the link would carry of the files, where that was too long for it.
    #[serde(default)]
    pub file: Option<String>,
    /// The other tools as they had been left, the most recent last.
    #[serde(default)]
    pub other_links: Vec<String>,
    /// What each of those links leaves out, by the link. One that is not here stands as it is.
    #[serde(default)]
    pub typed: BTreeMap<String, StoredTyping>,
    /// The user's files, whole, and each only once.
    #[serde(default)]
    pub files: Vec<StoredFile>,
    /// Whether the other tools do not follow `link`.
    #[serde(default)]
    pub is_aside: bool,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StoredTyping {
    /// The inputs that are in force, as they were spelled.
    pub inputs: BTreeMap<String, String>,
    /// Places in [`StoredScenario::files`].
    pub files: Vec<usize>,
    /// Text that a preset took the place of.
    pub set_aside: BTreeMap<String, String>,
    /// Changes that are not in force, the oldest first.
    pub held: Vec<StoredChange>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StoredChange {
    /// Keys and text; `null` takes an input back.
    pub inputs: Vec<(String, Option<String>)>,
    pub files: Option<Vec<usize>>,
    pub is_stale: bool,
}

#[derive(Serialize, Deserialize)]
pub struct StoredFile {
    pub name: String,
    #[serde(flatten)]
    pub content: StoredContent,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StoredContent {
    Text(String),
    /// For bytes that are not UTF-8.
    Base64(String),
}
