//! Devices and cables as a file lists them, before they are made into a graph.

use std::collections::HashMap;

use fabricalc_model::units::Gbps;

use super::capture::Format;

#[derive(Clone, Debug)]
pub struct Listing {
    pub format: Format,
    pub units: Vec<Unit>,
    pub cables: Vec<Cable>,
    /// When it was captured, from the year to the second, where the file says.
    pub taken: Option<[u32; 6]>,
    /// What the file refers to and does not hold, such as another file that it includes.
    pub gaps: Vec<(usize, String)>,
    /// What else a reader of the file would want to be told.
    pub notes: Vec<String>,
    /// In a cable schedule, each cable's label and racks, by its line.
    pub labels: HashMap<usize, String>,
    /// In a cable schedule, which network this is.
    pub network: String,
    /// In a schedule's first listing, the names of all its networks, and the listings of the others
    /// that are not only for management.
    pub networks: Vec<String>,
    pub others: Vec<Listing>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Listed {
    Switch,
    Adapter,
    /// A whole host, as Slurm and LLDP list it.
    Node,
    Aggregation,
    Router,
}

#[derive(Clone, Debug)]
pub struct Unit {
    pub listed: Listed,
    pub ports: usize,
    pub line: usize,
    pub label: String,
    /// Its GUIDs, the node's first, and its LIDs.
    pub ids: Vec<String>,
    /// Whether the file lists all its links. Otherwise it is known only as the far end of some.
    pub has_record: bool,
}

/// At least one end is a switch.
#[derive(Clone, Debug)]
pub struct Cable {
    pub units: [usize; 2],
    /// From 0.
    pub ports: [u16; 2],
    /// Where ports have names and not numbers.
    pub port_names: Option<[String; 2]>,
    pub rate: Option<Gbps>,
    /// The number that the caller gave its file.
    pub file: usize,
    pub line: usize,
}

impl Listing {
    pub fn new(format: Format, units: Vec<Unit>, cables: Vec<Cable>) -> Self {
        Self {
            format,
            units,
            cables,
            taken: None,
            gaps: Vec::new(),
            notes: Vec::new(),
            labels: HashMap::new(),
            network: String::new(),
            networks: Vec::new(),
            others: Vec::new(),
        }
    }

    pub fn set_file(&mut self, file: usize) {
        for cable in &mut self.cables {
            cable.file = file;
        }
        for other in &mut self.others {
            other.set_file(file);
        }
    }

    /// Takes in a network that shares no switch with this one, such as another plane.
    pub fn append(&mut self, other: Self) {
        let first = self.units.len();
        self.units.extend(other.units);
        let moved = |cable: Cable| Cable { units: cable.units.map(|unit| first + unit), ..cable };
        self.cables.extend(other.cables.into_iter().map(moved));
    }
}

impl Unit {
    pub fn new(listed: Listed, ports: usize, line: usize, label: &str) -> Self {
        let is_engine = listed == Listed::Adapter && label.contains("Aggregation Node");
        let listed = if is_engine { Listed::Aggregation } else { listed };
        Self {
            listed,
            ports,
            line,
            label: label.trim().to_owned(),
            ids: Vec::new(),
            has_record: true,
        }
    }

    pub fn guid(&self) -> Option<&str> {
        self.ids.iter().map(String::as_str).find(|id| id.starts_with("0x"))
    }

    pub fn add_id(&mut self, id: Option<String>) {
        self.ids.extend(id.filter(|id| !self.ids.contains(id)));
    }
}

impl Cable {
    pub fn new(units: [usize; 2], ports: [u16; 2], rate: Option<Gbps>, line: usize) -> Self {
        Self { units, ports, port_names: None, rate, file: 0, line }
    }

    pub fn reverse(&mut self) {
        self.units.reverse();
        self.ports.reverse();
        if let Some(names) = &mut self.port_names {
            names.reverse();
        }
    }
}
