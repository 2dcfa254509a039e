//! A saved scenario as JSON.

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
    /// The content of the files, where that was too long for the link.
    #[serde(default)]
    pub file: Option<String>,
    /// The other tools as they had been left, the most recent last.
    #[serde(default)]
    pub other_links: Vec<String>,
}
