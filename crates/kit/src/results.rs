//! The figures of a report. Each is added together with what it rests on, so none can lack that.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// What a figure rests on, firmest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Basis {
    Exact,
    Measured,
    Read,
    Modelled,
}

/// A report's `result`, and the basis of its fields by their dotted paths, two levels deep.
#[derive(Clone, Debug, Default)]
pub struct Results {
    values: Map<String, Value>,
    bases: Vec<(String, Basis)>,
}

impl Results {
    pub fn exact(self, name: &str, value: impl Serialize) -> Self {
        self.with(Basis::Exact, name, value)
    }

    pub fn measured(self, name: &str, value: impl Serialize) -> Self {
        self.with(Basis::Measured, name, value)
    }

    pub fn read(self, name: &str, value: impl Serialize) -> Self {
        self.with(Basis::Read, name, value)
    }

    pub fn modelled(self, name: &str, value: impl Serialize) -> Self {
        self.with(Basis::Modelled, name, value)
    }

    /// The fields of a value that has some share its basis.
    pub fn with(self, basis: Basis, name: &str, value: impl Serialize) -> Self {
        self.insert(basis, name, to_json(value))
    }

    /// Adds each field of a struct as a figure of its own.
    pub fn each(self, basis: Basis, figures: impl Serialize) -> Self {
        let Value::Object(fields) = to_json(figures) else { panic!("only a struct has fields") };
        fields.into_iter().fold(self, |results, (name, value)| results.insert(basis, &name, value))
    }

    /// Adds an object whose figures have bases of their own. It is only as firm as the weakest.
    pub fn part(mut self, name: &str, part: Self) -> Self {
        let weakest = part.bases.iter().map(|&(_, basis)| basis).max().unwrap_or(Basis::Exact);
        for (path, basis) in part.bases.into_iter().filter(|(path, _)| !path.contains('.')) {
            self.bases.push((format!("{name}.{path}"), basis));
        }
        self.bases.push((name.to_owned(), weakest));
        self.values.insert(name.to_owned(), part.values.into());
        self
    }

    /// Adds a part, or `null` with the basis `if_absent`.
    pub fn part_or_null(self, name: &str, part: Option<Self>, if_absent: Basis) -> Self {
        match part {
            Some(part) => self.part(name, part),
            None => self.insert(if_absent, name, Value::Null),
        }
    }

    /// The report's `result` and `basis`.
    pub fn into_json(self) -> (Value, Map<String, Value>) {
        let bases = self.bases.into_iter().map(|(path, basis)| (path, basis.name().into()));
        (self.values.into(), bases.collect())
    }

    fn insert(mut self, basis: Basis, name: &str, value: Value) -> Self {
        for field in value.as_object().into_iter().flat_map(Map::keys) {
            self.bases.push((format!("{name}.{field}"), basis));
        }
        self.bases.push((name.to_owned(), basis));
        self.values.insert(name.to_owned(), value);
        self
    }
}

fn to_json(value: impl Serialize) -> Value {
    serde_json::to_value(value).expect("results have string keys")
}

impl Basis {
    pub fn name(self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::Measured => "measured",
            Self::Read => "read",
            Self::Modelled => "modelled",
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Exact => "A property of the graph or of arithmetic",
            Self::Measured => "Timed on a real machine",
            Self::Read => "A file said so",
            Self::Modelled => "Rests on an assumed rate or figure",
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_part_is_as_firm_as_its_weakest_figure() {
        let part = Results::default().exact("steps", 4).modelled("seconds", 0.5);
        let results = Results::default().part("ring", part).read("links", json!({ "up": 2 }));
        let (values, bases) = results.into_json();
        assert_eq!(values, json!({ "ring": { "steps": 4, "seconds": 0.5 }, "links": { "up": 2 } }));
        let expected = json!({
            "ring.steps": "exact", "ring.seconds": "modelled", "ring": "modelled",
            "links.up": "read", "links": "read",
        });
        assert_eq!(Value::from(bases), expected);
    }
}
