//! Findings: what a calculation has to say besides its figures.

use serde::{Deserialize, Serialize};

use crate::show;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub level: Level,
    /// The name of a [`Code`].
    pub code: String,
    pub message: String,
}

/// Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Fault,
    Warning,
    Info,
}

/// What scripts know a finding by. Implemented by [`codes!`](crate::codes).
pub trait Code: Copy + 'static {
    const ALL: &[Self];
    /// Each code's name and meaning, from which the manual's list is made.
    const MEANINGS: Meanings;

    fn name(self) -> &'static str;
}

pub type Meanings = &'static [(&'static str, &'static str)];

/// Declares an enum of finding codes. A variant's doc comment is its meaning.
#[macro_export]
macro_rules! codes {
    ($visibility:vis enum $type:ident {
        $($(#[doc = $meaning:literal])+ $variant:ident = $name:literal,)+
    }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility enum $type {
            $($(#[doc = $meaning])+ $variant,)+
        }

        impl $crate::finding::Code for $type {
            const ALL: &[Self] = &[$(Self::$variant),+];
            const MEANINGS: $crate::finding::Meanings =
                &[$(($name, concat!($($meaning),+).trim_ascii_start())),+];

            fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }
        }
    };
}

/// The findings of one answer, in the order in which they were made.
#[derive(Clone, Debug, Default)]
pub struct Findings(pub Vec<Finding>);

impl Finding {
    pub fn new(level: Level, code: impl Code, message: impl AsRef<str>) -> Self {
        Self { level, code: code.name().to_owned(), message: show::one_line(message.as_ref()) }
    }

    pub fn is(&self, code: impl Code) -> bool {
        self.code == code.name()
    }
}

impl Level {
    pub fn name(self) -> &'static str {
        match self {
            Self::Fault => "fault",
            Self::Warning => "warning",
            Self::Info => "info",
        }
    }
}

impl Findings {
    pub fn info(&mut self, code: impl Code, message: impl AsRef<str>) {
        self.0.push(Finding::new(Level::Info, code, message));
    }

    pub fn warn(&mut self, code: impl Code, message: impl AsRef<str>) {
        self.0.push(Finding::new(Level::Warning, code, message));
    }

    pub fn fault(&mut self, code: impl Code, message: impl AsRef<str>) {
        self.0.push(Finding::new(Level::Fault, code, message));
    }

    pub fn has(&self, code: impl Code) -> bool {
        self.0.iter().any(|finding| finding.is(code))
    }

    /// Takes in the findings about one of several things, each with `prefix` before its message.
    pub fn absorb(&mut self, prefix: &str, others: Self) {
        for finding in others.0 {
            self.0.push(Finding { message: format!("{prefix}{}", finding.message), ..finding });
        }
    }
}
