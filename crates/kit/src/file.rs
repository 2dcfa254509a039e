//! A file that a user brought, or one for them to save.

use std::borrow::Cow;
use std::fmt::Display;

use fabricalc_model::{show, text};
use serde::{Deserialize, Serialize};

use crate::refusal::Refusal;

/// The largest file that any tool reads.
pub const MAX_FILE_BYTES: usize = 32_000_000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
            Err(too_large(&self.name, MAX_FILE_BYTES))
        } else if text::is_text(&self.bytes) {
            Ok(())
        } else {
            Err(self.refusal(
                &"this is not a text file; if it is an archive or a workbook, give the text in it",
            ))
        }
    }

    pub fn refusal(&self, why: &dyn Display) -> Refusal {
        Refusal::new(format!("{}: {why}", show::quoted(self.short_name())))
    }
}

/// The refusal of a file that is over the limit, for front ends to give before they read it all.
pub fn too_large(name: &str, limit: usize) -> Refusal {
    Refusal::new(format!(
        "{} is larger than the limit of {}",
        show::quoted(name),
        show::bytes(limit as f64)
    ))
}
