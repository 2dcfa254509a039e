//! What a scene's colours mean.

use super::model::{Classes, Colouring, Scene, Style, Tone};
use crate::Ink;
use crate::drawing::Paint;

/// Each is for loads up to its bound, in thousandths.
const HEATS: [(u16, Ink, f64, &str); 5] = [
    (0, Ink::Wire, 0.25, "idle"),
    (500, Ink::Third, 0.35, "up to 50%"),
    (1000, Ink::Accent, 0.4, "up to 100%"),
    (1050, Ink::Second, 0.4, "just over"),
    (u16::MAX, Ink::Second, 0.95, "over 105%"),
];

pub const TONES: [Tone; 5] =
    [Tone::OnPath, Tone::Stranded, Tone::Warning, Tone::Fault, Tone::Failed];

/// Links of one shade share a band.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shade {
    Neutral,
    Hue(u16),
    Heat(usize),
    Marked(Tone),
}

impl Shade {
    pub const COUNT: usize = 1 + Ink::HUES.len() + HEATS.len() + TONES.len();

    pub fn of_class(scene: &Scene, classes: Classes, classing: usize) -> Self {
        match (scene.colouring, classes.get(classing).copied().flatten()) {
            (Colouring::Classes | Colouring::Faint, Some(class)) => {
                Self::Hue(class % Ink::HUES.len() as u16)
            }
            _ => Self::Neutral,
        }
    }

    /// `None` where each link's load decides.
    pub fn of_style(scene: &Scene, style: &Style, classing: usize) -> Option<Self> {
        match scene.mark(style.mark).tone {
            Tone::Plain if scene.colouring == Colouring::Load => None,
            Tone::Plain => Some(Self::of_class(scene, style.classes, classing)),
            tone => Some(Self::Marked(tone)),
        }
    }

    pub fn of_load(load: u16) -> Self {
        Self::Heat(HEATS.iter().take_while(|heat| heat.0 < load).count())
    }

    /// Below [`Self::COUNT`]. Later ones are drawn on top.
    pub fn rank(self) -> usize {
        match self {
            Self::Neutral => 0,
            Self::Hue(hue) => 1 + usize::from(hue),
            Self::Heat(heat) => 1 + Ink::HUES.len() + heat,
            Self::Marked(tone) => Ink::HUES.len() + HEATS.len() + tone as usize,
        }
    }

    pub fn ink(self) -> Ink {
        match self {
            Self::Neutral | Self::Marked(Tone::Plain) => Ink::Wire,
            Self::Hue(hue) => hue_of(hue.into()),
            Self::Heat(heat) => HEATS[heat].1,
            Self::Marked(Tone::OnPath) => Ink::Accent,
            Self::Marked(Tone::Stranded) => Ink::Fourth,
            Self::Marked(Tone::Warning) => Ink::Second,
            Self::Marked(Tone::Fault | Tone::Failed) => Ink::Fault,
        }
    }

    /// A failed band is hollow and dashed, so that it is told without its colour.
    pub fn band(self, colouring: Colouring) -> Paint {
        let opacity = match self {
            Self::Marked(Tone::Failed) => return Paint::stroke(Ink::Fault, 1.0).dashed(),
            Self::Marked(Tone::OnPath) => 0.6,
            Self::Marked(_) => 0.95,
            Self::Heat(heat) => HEATS[heat].2,
            _ if colouring == Colouring::Faint => 0.2,
            _ => 0.45,
        };
        Paint { width: 0.4, ..Paint::boxed(self.ink(), self.ink()) }.faded(opacity)
    }

    /// One link by itself.
    pub fn line(self, colouring: Colouring) -> Paint {
        let band = self.band(colouring);
        let width = if matches!(self, Self::Marked(_)) { 1.6 } else { 1.0 };
        Paint { fill: None, width, opacity: (band.opacity + 0.15).min(1.0), ..band }
    }

    pub fn cell(self, colouring: Colouring) -> Paint {
        Paint::fill(self.ink()).faded(match self {
            Self::Hue(_) if colouring == Colouring::Faint => 0.45,
            Self::Neutral => 0.7,
            _ => 1.0,
        })
    }
}

pub fn hue_of(class: u32) -> Ink {
    Ink::HUES[class as usize % Ink::HUES.len()]
}

impl Tone {
    /// What tells it without its colour.
    pub fn sign(self) -> &'static str {
        match self {
            Self::Plain | Self::OnPath => "",
            Self::Stranded => "∅",
            Self::Warning => "!",
            Self::Fault => "▲",
            Self::Failed => "✕",
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Plain => "",
            Self::OnPath => "on a shortest path",
            Self::Stranded => "with ports cut off",
            Self::Warning => "to look into",
            Self::Fault => "at fault",
            Self::Failed => "failed",
        }
    }
}

pub fn heat_legend() -> impl Iterator<Item = (Paint, String)> {
    HEATS
        .iter()
        .map(|&(_, ink, opacity, meaning)| (Paint::fill(ink).faded(opacity), meaning.into()))
}
