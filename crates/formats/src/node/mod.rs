//! What tools print about the inside of one node, recognised by content and read into a [`Topology`] or a [`Sweep`].

mod amd;
mod nccl_xml;
mod nvidia_smi;
mod peer_tests;
pub mod sweep;
mod table;
pub mod topology;

use std::collections::BTreeMap;

use fabricalc_model::show;
use serde_json::Value;

use self::sweep::Sweep;
use self::topology::Topology;
use crate::{Problem, json, probe, text};

/// The most GPUs, and the most adapters, in one capture.
pub const MOST_DEVICES: usize = 128;

/// The most captures of one kind.
pub const MOST_CAPTURES: usize = 2000;

/// Everything found in some text, and what could not be read of it.
#[derive(Clone, Debug, Default)]
pub struct Captures {
    pub topologies: Vec<Topology>,
    pub sweeps: Vec<Sweep>,
    pub problems: Vec<Problem>,
}

pub fn read(text: &str) -> Captures {
    let mut captures = Captures::default();
    for (label, stream) in streams(text) {
        let before = (captures.topologies.len(), captures.sweeps.len());
        captures.read_stream(&stream, label.is_some());
        let label =
            label.map(|label| if label.parse::<u32>().is_ok() { format!("task {label}") } else { label.to_owned() });
        captures.topologies[before.0..].iter_mut().for_each(|topology| topology.origin.clone_from(&label));
        captures.sweeps[before.1..].iter_mut().for_each(|sweep| sweep.origin = sweep.origin.take().or(label.clone()));
        if captures.is_full() {
            let message = format!("more captures than the limit of {}", show::count(MOST_CAPTURES as u64));
            return Captures { problems: vec![Problem::new(message)], ..Captures::default() };
        }
    }
    captures
}

impl Captures {
    fn read_stream(&mut self, text: &str, may_be_folded: bool) {
        if text.contains("GPU") || text.contains("TABLE") {
            let tables = table::tables(text, self);
            nvidia_smi::read(text, &tables, self);
            amd::read(text, &tables, self);
        }
        if text.contains("GB/s") || text.contains("nvbandwidth") {
            peer_tests::read(text, self);
        }
        nccl_xml::read(text, self);
        let mut documents = json::documents(text);
        if may_be_folded && documents.first().is_some_and(Result::is_err) {
            // A parallel shell may break a long line and label each piece.
            documents =
                text.find('{').map(|start| json::documents(&text[start..].replace('\n', ""))).unwrap_or_default();
        }
        for document in documents {
            if let Err(problem) = document.and_then(|document| self.read_json(document)) {
                self.problems.push(problem);
            }
        }
    }

    fn read_json(&mut self, document: Value) -> Result<(), Problem> {
        if document["format"] == probe::FORMAT {
            self.sweeps.push(Sweep::from_probe_json(document)?);
        } else if let Some(tests) = document.get("nvbandwidth") {
            self.sweeps.push(peer_tests::read_nvbandwidth_json(tests)?);
        } else {
            self.topologies.extend(amd::read_json(&document)?);
        }
        Ok(())
    }

    fn is_full(&self) -> bool {
        self.topologies.len().max(self.sweeps.len()).max(self.problems.len()) > MOST_CAPTURES
    }

    fn add_topology(&mut self, topology: Result<Topology, Problem>) {
        match topology {
            Ok(topology) => self.topologies.push(topology),
            Err(problem) => self.problems.push(problem),
        }
    }
}

/// The text without quoting. If a parallel shell has labelled its lines (`node7: ...`), one text for each label.
fn streams(text: &str) -> Vec<(Option<&str>, String)> {
    fn labelled(line: &str) -> Option<(&str, &str)> {
        let (label, rest) = line.split_once(':')?;
        let is_name = !label.is_empty()
            && label.len() < 80
            && label.bytes().all(|c| c.is_ascii_alphanumeric() || b"._-".contains(&c));
        (is_name && (rest.is_empty() || rest.starts_with([' ', '\t']))).then(|| (label, rest.trim_start()))
    }
    let sample: Vec<&str> = text::lines(text).map(|(_, line)| line).filter(|line| !line.is_empty()).take(200).collect();
    let mut labels: Vec<(&str, &str)> = sample.iter().copied().filter_map(labelled).collect();
    // The `key: value` lines of an environment report look labelled too, but a shell's labels repeat or lead to JSON.
    let repeats = |label| labels.iter().filter(|(other, _)| *other == label).count() > 1;
    labels = labels.iter().copied().filter(|&(label, rest)| rest.starts_with('{') || repeats(label)).collect();
    if labels.is_empty() || labels.len() * 3 < sample.len() * 2 {
        return vec![(None, text::lines(text).flat_map(|(_, line)| [line, "\n"]).collect())];
    }
    let (mut places, mut streams) = (BTreeMap::new(), Vec::new());
    for (label, rest) in text::lines(text).filter_map(|(_, line)| labelled(line)) {
        let place = *places.entry(label).or_insert(streams.len() as u32) as usize;
        if place == streams.len() {
            streams.push((Some(label), String::new()));
        }
        streams[place].1.extend([rest, "\n"]);
        if streams.len() > 2 * MOST_CAPTURES {
            break;
        }
    }
    streams
}

fn too_many(line: usize, what: &str) -> Problem {
    Problem::at(line, format!("more {what} than the limit of {MOST_DEVICES}"))
}

/// Domain, bus and device of a PCI address, however it is padded.
pub fn pci_numbers(address: &str) -> Option<[u32; 3]> {
    let mut parts = address.split('.').next()?.split(':').map(|part| u32::from_str_radix(part, 16).ok());
    let numbers = [parts.next()??, parts.next()??, parts.next()??];
    parts.next().is_none().then_some(numbers)
}
