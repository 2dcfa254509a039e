//! `rocm-smi --showtopo` and `amd-smi topology`, as text and as JSON.

use fabricalc_model::link_class::Class;
use serde_json::Value;

use super::captures::Captures;
use super::devices::{MOST_DEVICES, too_many};
use super::pieces::Pieces;
use super::table::{Table, gpu_index};
use super::topology::{Cell, Gpu, Topology};
use crate::json;
use crate::problem::Problem;

/// The weight of one physical XGMI hop.
const HOP_WEIGHT: f64 = 15.0;

#[derive(Clone, Copy, PartialEq)]
enum Section {
    LinkType,
    Hops,
    Weight,
    Bandwidth,
    Access,
}

/// One capture, gathered from its sections.
#[derive(Default)]
struct Gathered {
    line: usize,
    gpus: Vec<Gpu>,
    /// For each [`Section`]: row, column, value and line.
    sections: [Vec<(usize, usize, String, usize)>; 5],
    notes: Vec<(usize, String)>,
}

pub fn read(pieces: &Pieces, captures: &mut Captures) {
    read_tables(pieces.text, &pieces.tables, captures);
    for topology in pieces.documents.iter().filter_map(|document| read_json(document).transpose()) {
        captures.add_topology(topology);
    }
}

fn read_tables(text: &str, tables: &[Table], captures: &mut Captures) {
    let mut found: Vec<Gathered> = Vec::new();
    for (table, section) in tables.iter().filter_map(|table| Some((table, section(table)?))) {
        let gpu = |(place, label): (u32, &&str)| match gpu_index(label) {
            Some(index) => Gpu { index, ..Gpu::default() },
            None => Gpu { index: place, pci_address: Some((*label).to_owned()), ..Gpu::default() },
        };
        let gpus: Vec<Gpu> = (0..).zip(&table.devices).map(gpu).collect();
        if found
            .last()
            .is_none_or(|last| last.gpus != gpus || !last.sections[section as usize].is_empty())
        {
            found.push(Gathered { line: table.line, gpus, ..Gathered::default() });
        }
        let Some(capture) = found.last_mut() else { continue };
        for row in &table.rows {
            if row.words.len() == table.devices.len() {
                let cells = row
                    .words
                    .iter()
                    .enumerate()
                    .map(|(column, word)| (row.device, column, (*word).to_owned(), row.line));
                capture.sections[section as usize].extend(cells);
            } else {
                capture.notes.push((
                    row.line,
                    "this row does not line up with its header, and is left out".into(),
                ));
            }
        }
    }
    for (line, text) in (1..).zip(text.lines()).filter(|(_, text)| text.starts_with("GPU")) {
        let Some((label, numa)) = text.split_once("Numa Node:") else { continue };
        let Some(index) = label
            .split(|c: char| !c.is_ascii_digit())
            .find_map(|digits| digits.parse::<u32>().ok())
        else {
            continue;
        };
        if found.is_empty() {
            return captures.problems.push(Problem::at(
                line,
                "these NUMA lines come without rocm-smi's Link Type table".into(),
            ));
        }
        let above = found.partition_point(|capture| capture.line < line).saturating_sub(1);
        for gpu in found[above].gpus.iter_mut().filter(|gpu| gpu.index == index) {
            gpu.numa = numa.trim().parse().ok();
        }
    }
    for capture in found {
        let format = if capture.gpus[0].pci_address.is_some() {
            "amd-smi-topology"
        } else {
            "rocm-smi-topo"
        };
        captures.add_topology(capture.classify(format));
    }
}

fn section(table: &Table) -> Option<Section> {
    let title = table.title.chars().take(200).collect::<String>().to_ascii_lowercase();
    let titles = [
        ("link type", Section::LinkType),
        ("hops", Section::Hops),
        ("weight", Section::Weight),
        ("numa bw", Section::Bandwidth),
        ("access", Section::Access),
    ];
    let has_types =
        table.rows.iter().flat_map(|row| &row.words).any(|word| matches!(*word, "XGMI" | "PCIE"));
    let has_nvidias_diagonal = table.rows.iter().any(|row| row.words.contains(&"X"));
    let titled =
        titles.into_iter().find(|(words, _)| title.contains(words)).map(|(_, section)| section);
    has_types
        .then_some(Section::LinkType)
        .or(titled)
        .filter(|_| !has_nvidias_diagonal && !table.devices.is_empty())
}

/// `None` if the document is neither tool's.
fn read_json(document: &Value) -> Result<Option<Topology>, Problem> {
    let mut capture = Gathered::default();
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    if let Some(gpus) =
        document.as_array().filter(|gpus| gpus.first().is_some_and(|gpu| gpu["links"].is_array()))
    {
        if gpus.len() > MOST_DEVICES {
            return Err(too_many(1, "GPUs"));
        }
        for (row, gpu) in gpus.iter().enumerate() {
            let index = json::number(&gpu["gpu"]).map_or(row as u32, |index| index as u32);
            capture.gpus.push(Gpu {
                index,
                pci_address: gpu["bdf"].as_str().map(str::to_owned),
                ..Gpu::default()
            });
            for link in gpu["links"].as_array().into_iter().flatten() {
                let Some(column) = gpus.iter().position(|other| other["gpu"] == link["gpu"]) else {
                    continue;
                };
                for (cells, key) in capture.sections.iter_mut().zip([
                    "link_type",
                    "num_hops",
                    "weight",
                    "bandwidth",
                    "link_status",
                ]) {
                    cells.extend(link.get(key).map(|value| (row, column, text(value), 0)));
                }
            }
        }
        return capture.classify("amd-smi-json").map(Some);
    }
    let entries = |value: &Value| {
        value
            .as_object()
            .into_iter()
            .flatten()
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect::<Vec<_>>()
    };
    let mut facts = Vec::new();
    for (key, value) in entries(&document["system"]) {
        let titles = ["(Topology) Link type", "(Topology) Hops", "(Topology) Weight"];
        let mut ends = key.split(' ').filter_map(|word| word.parse::<usize>().ok());
        if let (Some(section), Some(a), Some(b)) =
            (titles.iter().position(|title| key.starts_with(title)), ends.next(), ends.next())
        {
            facts.push(a.max(b));
            capture.sections[section].push((a, b, text(&value), 0));
        }
    }
    let cards = entries(document).into_iter().filter_map(|(key, card)| {
        Some((
            key.strip_prefix("card")?.parse().ok()?,
            json::number(card.get("(Topology) Numa Node")?),
        ))
    });
    let cards: Vec<(usize, Option<f64>)> = cards.collect();
    let Some(last) = facts.into_iter().chain(cards.iter().map(|card| card.0)).max() else {
        return Ok(None);
    };
    if last >= MOST_DEVICES {
        return Err(too_many(1, "GPUs"));
    }
    let numa = |index| {
        cards
            .iter()
            .find(|card| card.0 == index)?
            .1
            .filter(|&numa| numa >= 0.0)
            .map(|numa| numa as u32)
    };
    capture.gpus = (0..=last)
        .map(|index| Gpu { index: index as u32, numa: numa(index), ..Gpu::default() })
        .collect();
    capture.classify("rocm-smi-json").map(Some)
}

impl Gathered {
    fn classify(self, format: &str) -> Result<Topology, Problem> {
        let count = self.gpus.len();
        if count > MOST_DEVICES {
            return Err(too_many(self.line, "GPUs"));
        }
        let [hops, weight, bandwidth] =
            [Section::Hops, Section::Weight, Section::Bandwidth].map(|section| {
                let mut values = vec![None; count * count];
                for (a, b, text, _) in &self.sections[section as usize] {
                    let value =
                        text.rsplit('-').next().and_then(|number| number.parse::<f64>().ok());
                    values[a.min(b) * count + a.max(b)] = value;
                }
                move |a: usize, b: usize| values[a.min(b) * count + a.max(b)]
            });
        let mut topology = Topology::new(format, self.gpus, Vec::new());
        for (line, note) in &self.notes {
            topology.note(*line, note);
        }
        for &(a, b, ref code, line) in
            self.sections[Section::LinkType as usize].iter().filter(|(a, b, ..)| a != b)
        {
            let cell = match code.as_str() {
                "XGMI" => {
                    let is_indirect = weight(a, b).is_some_and(|weight| weight > HOP_WEIGHT)
                        || bandwidth(a, b) == Some(0.0);
                    if is_indirect {
                        topology.caveat(
                            "Some XGMI pairs have no link of their own and pass through another \
                             GPU: expect them to be slower.",
                        );
                    }
                    Cell::new(Class::DirectLink, code.clone(), u32::from(!is_indirect))
                }
                "PCIE" => match (
                    topology.gpus[a].numa.zip(topology.gpus[b].numa).map(|(a, b)| a == b),
                    hops(a, b),
                ) {
                    (Some(true), _) | (None, Some(2.0)) => {
                        Cell::new(Class::PcieHost, code.clone(), 0)
                    }
                    (Some(false), _) | (None, Some(3.0..)) => {
                        Cell::new(Class::CrossSocket, code.clone(), 0)
                    }
                    _ => {
                        topology.caveat(
                            "Without NUMA nodes or hops, PCIE could be pcie-host or cross-socket: \
                             give the tool's whole output.",
                        );
                        Cell::new(Class::Unknown, code.clone(), 0)
                    }
                },
                _ => topology.unclassify(code, line),
            };
            topology.set(a, b, cell, line);
        }
        for &(a, b, ref access, _) in
            self.sections[Section::Access as usize].iter().filter(|(a, b, ..)| a != b)
        {
            let status = if matches!(access.as_str(), "ENABLED" | "True") { "OK" } else { access };
            let (from, to) = (topology.gpus[a].index, topology.gpus[b].index);
            topology.p2p_status.push((from, to, status.chars().take(8).collect()));
        }
        topology.line = self.line;
        topology.note_missing(self.line);
        topology
            .caveat("AMD's tools list no network adapters, and cannot show a shared PCIe switch.");
        Ok(topology)
    }
}
