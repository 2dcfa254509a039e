//! Pictures as data: charts that plotters draws on any backend, and drawings laid out as SVG.
//! Neither holds a colour, only an [`Ink`] that the page's theme fills in.
//!
//! Internal to fabricalc: this API changes without notice. Programs use the `fabricalc` crate.

pub mod axis;
pub mod bars;
pub mod chart;
pub mod drawing;
pub mod frontier;
pub mod grid;
pub mod outline;
pub mod plot;
pub mod row;
pub mod scatter;
pub mod scene;
pub mod timeline;

use serde::{Deserialize, Serialize};

/// A colour by its purpose. Each is a custom property of the stylesheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Ink {
    Text,
    Muted,
    Wire,
    Line,
    Soft,
    Panel,
    Accent,
    AccentSoft,
    Second,
    SecondSoft,
    Third,
    Fourth,
    Fifth,
    Sixth,
    Seventh,
    Eighth,
    Fault,
}

impl Ink {
    pub const ALL: [Self; 17] = [
        Self::Text,
        Self::Muted,
        Self::Wire,
        Self::Line,
        Self::Soft,
        Self::Panel,
        Self::Accent,
        Self::AccentSoft,
        Self::Second,
        Self::SecondSoft,
        Self::Third,
        Self::Fourth,
        Self::Fifth,
        Self::Sixth,
        Self::Seventh,
        Self::Eighth,
        Self::Fault,
    ];

    /// For telling series apart, also under the common kinds of colour-blindness.
    pub const SERIES: [Self; 5] =
        [Self::Accent, Self::Second, Self::Third, Self::Fourth, Self::Muted];

    /// For rails and groups, which are also numbered wherever there is room.
    pub const HUES: [Self; 8] = [
        Self::Accent,
        Self::Second,
        Self::Third,
        Self::Fourth,
        Self::Sixth,
        Self::Fifth,
        Self::Seventh,
        Self::Eighth,
    ];

    pub fn property(self) -> &'static str {
        match self {
            Self::Text => "--text",
            Self::Muted => "--muted",
            Self::Wire => "--wire",
            Self::Line => "--line",
            Self::Soft => "--soft",
            Self::Panel => "--panel",
            Self::Accent => "--accent",
            Self::AccentSoft => "--accent-soft",
            Self::Second => "--second",
            Self::SecondSoft => "--second-soft",
            Self::Third => "--third",
            Self::Fourth => "--fourth",
            Self::Fifth => "--fifth",
            Self::Sixth => "--sixth",
            Self::Seventh => "--seventh",
            Self::Eighth => "--eighth",
            Self::Fault => "--fault",
        }
    }
}

pub const FONT: &str = "Inter, system-ui, sans-serif";

/// A generous guess at the width of text in [`FONT`], since layout happens where no font is at
/// hand.
pub fn text_width(text: &str, size: f64) -> f64 {
    let width = |letter: char| match letter {
        '%' => 1.1,
        'A'..='Z' => 0.68,
        _ => 0.57,
    };
    text.chars().map(width).sum::<f64>() * size
}
