//! What a rule reports: one sign of trouble, with what ties it to others of the same cause.

use fabricalc_model::finding::Level;

use crate::check::Check;
use crate::codes::Code;
use crate::evidence::Source;

#[derive(Clone, Debug)]
pub struct Symptom {
    pub level: Level,
    pub code: Code,
    pub check: Check,
    /// Such as `gpu03 mlx5_5 to leaf02 port 7`. Empty where the files name nothing.
    pub place: String,
    /// In whole sentences that do not repeat the place.
    pub what: String,
    pub action: String,
    /// Those at fault, and no others.
    pub hosts: Vec<String>,
    pub sources: Vec<Source>,
    /// Symptoms that share one of these have one cause.
    pub spots: Vec<Spot>,
    pub role: Role,
    pub theme: Option<Theme>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Spot {
    /// A device and its port.
    Port(String, String),
    /// Any other thing that two rules can both name.
    Named(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    /// It would explain poor results in these areas of its hosts.
    Cause(&'static [Area]),
    /// A link that is only missed, of which a port that its host calls down says more.
    Absence,
    /// A poor result, which a cause in that area on any of these hosts explains.
    Effect(Area, Vec<String>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Area {
    Network,
    /// Between the GPUs of a node.
    ScaleUp,
    /// A collective uses both.
    Either,
}

/// What to say of many like symptoms at once.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Theme {
    pub what: String,
    /// From this many, they are one item.
    pub least: usize,
}

/// So many separate faults of a kind most likely have one cause, and would bury the others.
pub const MANY: usize = 9;

pub const NETWORK: Role = Role::Cause(&[Area::Network]);
pub const SCALE_UP: Role = Role::Cause(&[Area::ScaleUp]);
pub const EVERYWHERE: Role = Role::Cause(&[Area::Network, Area::ScaleUp]);

impl Spot {
    pub fn port(&self) -> Option<(String, String)> {
        match self {
            Self::Port(device, port) => Some((device.clone(), port.clone())),
            Self::Named(_) => None,
        }
    }
}

impl Symptom {
    pub fn new(level: Level, code: Code, check: Check, what: impl Into<String>) -> Self {
        Self {
            level,
            code,
            check,
            place: String::new(),
            what: what.into(),
            action: code.action().to_owned(),
            hosts: Vec::new(),
            sources: Vec::new(),
            spots: Vec::new(),
            role: Role::Cause(&[]),
            theme: None,
        }
    }

    pub fn fault(code: Code, check: Check, what: impl Into<String>) -> Self {
        Self::new(Level::Fault, code, check, what)
    }

    pub fn warning(code: Code, check: Check, what: impl Into<String>) -> Self {
        Self::new(Level::Warning, code, check, what)
    }

    /// On a host, or on one `part` of it.
    pub fn on(mut self, host: &str, part: &str) -> Self {
        self.hosts.push(host.to_owned());
        self.at(format!("{host} {part}").trim())
    }

    pub fn at(self, place: &str) -> Self {
        Self { place: place.to_owned(), ..self }
    }

    pub fn seen(mut self, source: Source) -> Self {
        self.sources.push(source);
        self
    }

    pub fn tied_to(mut self, name: String) -> Self {
        self.spots.push(Spot::Named(name));
        self
    }

    pub fn acting_as(self, role: Role) -> Self {
        Self { role, ..self }
    }

    /// A poor result of its own hosts.
    pub fn effect(self, area: Area) -> Self {
        Self { role: Role::Effect(area, self.hosts.clone()), ..self }
    }

    pub fn mended_by(self, action: impl Into<String>) -> Self {
        Self { action: action.into(), ..self }
    }

    /// From `least` places with these words, they are one item.
    pub fn gathered_as(self, least: usize, what: impl Into<String>) -> Self {
        Self { theme: Some(Theme { what: what.into(), least }), ..self }
    }

    /// The same with its own words.
    pub fn gathered(self, least: usize) -> Self {
        let what = self.what.clone();
        self.gathered_as(least, what)
    }
}

/// A fault where the evidence is firm, and otherwise a warning.
pub fn level(is_firm: bool) -> Level {
    if is_firm { Level::Fault } else { Level::Warning }
}

/// What ties together the signs that links between two switches are missing.
pub fn between(lower: &str, upper: &str) -> String {
    format!("links between {} and {}", lower.min(upper), lower.max(upper))
}
