//! Where each port is cabled to, whichever name a program knows it by.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;

use fabricalc_fabric::graph::Graph;
use fabricalc_formats::fabric::listing::{Cable, Listed, Listing};
use fabricalc_formats::fabric::naming;
use fabricalc_formats::observed::{Place, Port, port_name};
use fabricalc_model::units::Gbps;

use crate::evidence::{Evidence, Source};
use crate::symptom::{Spot, Symptom};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct End {
    pub device: String,
    pub port: String,
    pub is_host: bool,
}

/// A cable by the names of its ends. A host's end comes first.
#[derive(Clone, Debug)]
pub struct Wire {
    pub ends: [End; 2],
    pub rate: Option<Gbps>,
    pub source: Source,
}

#[derive(Default)]
pub struct Atlas {
    wires: Vec<Wire>,
    wire_at: HashMap<End, usize>,
    /// By GUID and LID: the device, the adapter in it, and whether it is a host. `None` for a LID
    /// that two subnets use.
    owners: HashMap<String, Option<(String, String, bool)>>,
    /// What the fabric calls the port that hosts call by another name, as their GUIDs show.
    aliases: HashMap<String, String>,
    /// The names that the fabric has for any host's ports.
    host_ports: HashSet<String>,
}

impl End {
    pub fn of_host(host: &str, port: &str) -> Self {
        Self { device: host.to_owned(), port: port.to_owned(), is_host: true }
    }

    pub fn spot(&self) -> Spot {
        Spot::Port(self.device.to_lowercase(), self.port.clone())
    }
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = if self.port.parse::<u32>().is_ok() { "port " } else { "" };
        f.write_str(format!("{} {word}{}", self.device, self.port).trim())
    }
}

impl Wire {
    /// A link of a graph, with no source.
    pub fn of_link(graph: &Graph, link: usize) -> Self {
        let own = graph.links[link];
        let end = |device, port| End {
            device: graph.called(device),
            port: graph.port_called(device, port),
            is_host: !graph.role(device).is_switch(),
        };
        Self {
            ends: [end(own.lower, own.lower_port), end(own.upper, own.upper_port)],
            rate: Some(graph.rate(link)),
            source: Source::default(),
        }
    }

    /// The cables of a listing, without those of switches' own reduction engines.
    pub fn all_of(listing: &Listing) -> Vec<Self> {
        let called = naming::call(&listing.units);
        let listed = |unit: usize| listing.units[unit].listed;
        let is_real = |cable: &&Cable| {
            cable
                .units
                .iter()
                .all(|&unit| !matches!(listed(unit), Listed::Aggregation | Listed::Router))
        };
        let wire = |cable: &Cable| {
            let mut ends = [0, 1].map(|side| End {
                device: called[cable.units[side]].device.clone(),
                port: naming::port_of(&called, cable, side),
                is_host: listed(cable.units[side]) != Listed::Switch,
            });
            ends.sort_by(|a, b| (!a.is_host, &a.device).cmp(&(!b.is_host, &b.device)));
            Self { ends, rate: cable.rate, source: Source { file: cable.file, line: cable.line } }
        };
        listing.cables.iter().filter(is_real).map(wire).collect()
    }

    /// Puts a symptom on this cable.
    pub fn holds(&self, mut symptom: Symptom) -> Symptom {
        symptom.spots.extend(self.ends.iter().map(End::spot));
        symptom
            .hosts
            .extend(self.ends.iter().filter(|end| end.is_host).map(|end| end.device.clone()));
        symptom.at(&self.to_string())
    }
}

impl fmt::Display for Wire {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} to {}", self.ends[0], self.ends[1])
    }
}

impl Atlas {
    pub fn new(evidence: &Evidence) -> Self {
        let mut atlas = Self::default();
        let captured = &evidence.fabrics.captured;
        // A link that has gone down is still known from the capture before.
        for fabric in
            captured.iter().chain(captured.iter().filter_map(|fabric| fabric.before.as_deref()))
        {
            atlas.add(&fabric.listing);
        }
        let mut votes = BTreeMap::<(String, String), usize>::new();
        for seen in &evidence.ports {
            for port in &seen.what {
                if let Some(end) = atlas.by_guid(port).filter(|end| end.device == seen.host) {
                    *votes.entry((port.name(), end.port)).or_default() += 1;
                }
            }
        }
        let mut votes: Vec<_> = votes.into_iter().collect();
        votes.sort_by_key(|&(_, count)| count);
        atlas.aliases = votes.into_iter().map(|(names, _)| names).collect();
        for seen in evidence
            .ports
            .iter()
            .filter(|_| evidence.reports.iter().any(|own| !own.what.is_local()))
        {
            for port in &seen.what {
                for id in &port.ids {
                    atlas
                        .owners
                        .entry(id.clone())
                        .or_insert_with(|| Some((seen.host.clone(), port.device.clone(), true)));
                }
            }
        }
        atlas
    }

    fn add(&mut self, listing: &Listing) {
        for (unit, called) in listing.units.iter().zip(naming::call(&listing.units)) {
            let owner = Some((called.device, called.adapter, unit.listed != Listed::Switch));
            for id in &unit.ids {
                let known = self.owners.entry(id.clone()).or_insert_with(|| owner.clone());
                if *known != owner && !id.starts_with("0x") {
                    *known = None;
                }
            }
        }
        for wire in Wire::all_of(listing) {
            if wire.ends[0].is_host && !self.host_ports.contains(&wire.ends[0].port) {
                self.host_ports.insert(wire.ends[0].port.clone());
            }
            for end in &wire.ends {
                self.wire_at.entry(end.clone()).or_insert(self.wires.len());
            }
            self.wires.push(wire);
        }
    }

    pub fn wire(&self, end: &End) -> Option<&Wire> {
        self.wire_at.get(end).map(|&place| &self.wires[place])
    }

    /// A link of a captured graph, with its line.
    pub fn link(&self, graph: &Graph, link: usize) -> Wire {
        let own = Wire::of_link(graph, link);
        Wire { source: self.wire(&own.ends[0]).map_or(own.source, |listed| listed.source), ..own }
    }

    /// A host's port as the fabric names it.
    pub fn end_of(&self, host: &str, port: &Port) -> End {
        if let Some(end) =
            self.by_guid(port).filter(|end| end.device == host || end.device.starts_with("0x"))
        {
            return end;
        }
        let macs = port.ids.iter().filter_map(|id| mac(id));
        let mut others = port
            .interface
            .clone()
            .into_iter()
            .chain(macs)
            .filter(|name| self.host_ports.contains(name));
        End::of_host(
            host,
            &self
                .aliases
                .get(&port.name())
                .cloned()
                .or_else(|| others.next())
                .unwrap_or_else(|| port.name()),
        )
    }

    /// A port that a diagnostic program names by its GUID, its LID or its description.
    pub fn find(&self, place: &Place) -> Option<End> {
        let Place::Fabric { id, description, port } = place else { return None };
        let described = || description.as_deref().map(naming::described);
        let (device, adapter, is_host) =
            self.owners.get(id).cloned().flatten().or_else(described).unwrap_or((
                id.clone(),
                String::new(),
                false,
            ));
        Some(End { device, port: port_name(&adapter, *port), is_host })
    }

    /// Puts a symptom on a port, and on its cable if it has one. `name` is the port's in the file.
    pub fn place(&self, mut symptom: Symptom, end: &End, name: &str) -> Symptom {
        let own = End { port: name.to_owned(), ..end.clone() };
        let Some(wire) = self.wire(end) else {
            symptom.spots.push(end.spot());
            symptom.hosts.extend(end.is_host.then(|| end.device.clone()));
            return symptom.at(&own.to_string());
        };
        let mut shown = wire.clone();
        shown.ends[usize::from(wire.ends[0] != *end)] = own;
        wire.holds(symptom).at(&shown.to_string())
    }

    fn by_guid(&self, port: &Port) -> Option<End> {
        let mut guids = port.ids.iter().filter(|id| id.starts_with("0x"));
        let (device, adapter, _) = guids.find_map(|guid| self.owners.get(guid)?.as_ref())?;
        Some(End::of_host(device, &port_name(adapter, port.number)))
    }
}

/// An Ethernet port's GUID is its MAC address, with `fffe` in the middle and one bit flipped.
fn mac(guid: &str) -> Option<String> {
    let bytes = u64::from_str_radix(guid.strip_prefix("0x")?, 16).ok()?.to_be_bytes();
    let [a, b, c, 0xff, 0xfe, d, e, f] = bytes else { return None };
    Some([a ^ 2, b, c, d, e, f].map(|byte| format!("{byte:02x}")).join(":"))
}
