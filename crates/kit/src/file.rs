//! A file that a user brought, or one for them to save.

use std::borrow::Cow;
use std::fmt::Display;

use fabricalc_model::{show, text};
use serde::{Deserialize, Serialize};

use crate::refusal::Refusal;

/// The largest file that any tool reads.
pub const MAX_FILE_BYTES: usize = 32_000_000;
pub const MAX_ARCHIVE_BYTES: usize = 500_000_000;
/// The most files that are given at once, and the most bytes in them.
pub const MAX_FILES: usize = 200_000;
pub const MAX_GIVEN_BYTES: usize = 1_000_000_000;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct File {
    pub name: String,
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

/// Why a link does not hold the files that it was made from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Lost {
    LeftOut,
    Damaged,
}

impl Lost {
    pub fn refusal(self) -> Refusal {
        Refusal::new(String::from(match self {
            Self::LeftOut => {
                "this link was made from files that it could not carry: give them again"
            }
            Self::Damaged => "the file in this link is damaged or cut short: give it again",
        }))
    }
}

impl File {
    pub fn text(name: &str, text: String) -> Self {
        Self { name: name.to_owned(), bytes: text.into_bytes() }
    }

    /// Its name without any folder.
    pub fn short_name(&self) -> &str {
        self.name.rsplit(['/', '\\']).next().unwrap_or_default()
    }

    /// Its text, however it was saved.
    pub fn decode(&self) -> Result<String, Refusal> {
        self.check()?;
        Ok(text::decode(&self.bytes))
    }

    /// Hands its text to `reader`. A refusal names the file.
    pub fn read<T, E: Display>(
        &self,
        reader: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<T, Refusal> {
        reader(&self.decode()?).map_err(|problem| self.refusal(&problem))
    }

    /// The text of a file that we wrote ourselves.
    pub fn as_utf8(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes)
    }

    /// Refuses a file that is too large, or is not text.
    pub fn check(&self) -> Result<(), Refusal> {
        if self.bytes.len() > MAX_FILE_BYTES {
            return Err(too_large(&self.name, MAX_FILE_BYTES));
        }
        check_text(&self.bytes).map_err(|why| self.refusal(&why))
    }

    pub fn refusal(&self, why: &dyn Display) -> Refusal {
        Refusal::new(format!("{}: {why}", show::quoted(self.short_name())))
    }
}

/// The text of a file's bytes, or why they have none.
pub fn text_of(bytes: &[u8]) -> Result<String, String> {
    check_text(bytes).map(|()| text::decode(bytes))
}

fn check_text(bytes: &[u8]) -> Result<(), String> {
    if bytes.len() > MAX_FILE_BYTES {
        Err(format!("it is larger than the limit of {}", show::bytes(MAX_FILE_BYTES as f64)))
    } else if text::is_text(bytes) {
        Ok(())
    } else {
        Err("this is not a text file; if it is an archive or a workbook, give the text in it"
            .into())
    }
}

/// How much of a file of this name is worth reading.
pub fn limit_for(name: &str) -> usize {
    let is_archive =
        [".zip", ".tar", ".gz", ".tgz"].iter().any(|end| name.to_ascii_lowercase().ends_with(end));
    if is_archive { MAX_ARCHIVE_BYTES } else { MAX_FILE_BYTES }
}

/// The refusal of a folder, or of many files, named by where they start.
pub fn too_much(name: &str) -> Refusal {
    let (files, bytes) = (show::count(MAX_FILES as u64), show::bytes(MAX_GIVEN_BYTES as f64));
    Refusal::new(format!(
        "{} and the files with it are over the limit of {files} files or {bytes}",
        show::quoted(name)
    ))
}

/// The refusal of a file that is over the limit, for front ends to give before they read it all.
pub fn too_large(name: &str, limit: usize) -> Refusal {
    Refusal::new(format!(
        "{} is larger than the limit of {}",
        show::quoted(name),
        show::bytes(limit as f64)
    ))
}
