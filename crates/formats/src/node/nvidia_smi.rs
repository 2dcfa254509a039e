//! `nvidia-smi topo -m` and `topo -p2p`.

use fabricalc_model::link_class::Class;

use super::captures::Captures;
use super::devices::{MOST_DEVICES, adapter_name, too_many};
use super::pieces::Pieces;
use super::smi_codes::{CODES, cell, is_affinity};
use super::table::{Row, Table, gpu_index};
use super::topology::{Gpu, STATUS_FORMAT, Topology};
use crate::problem::Problem;

const STATUSES: [&str; 7] = ["OK", "CNS", "GNS", "TNS", "NS", "DR", "U"];

pub fn read(Pieces { text, tables, .. }: &Pieces, captures: &mut Captures) {
    if tables.is_empty() {
        return;
    }
    let mut legend = (1..).zip(text.lines()).filter_map(|(line, text)| {
        let (label, name) = text.strip_prefix("NIC")?.split_once(':')?;
        Some((line, label.parse::<usize>().ok()?, name.trim()))
    });
    let mut entry = legend.next();
    for (place, table) in tables.iter().enumerate().filter(|(_, table)| is_nvidias(table)) {
        let mut topology = matrix(table);
        let end = tables.get(place + 1).map_or(usize::MAX, |next| next.line);
        while let Some((line, nic, name)) = entry.filter(|&(line, ..)| line < end) {
            if let (Ok(topology), true) = (&mut topology, line > table.line) {
                let label = format!("NIC{nic}");
                let column = table
                    .devices
                    .iter()
                    .filter(|device| gpu_index(device).is_none())
                    .position(|device| *device == label);
                if let Some(column) = column {
                    topology.nics[column] = adapter_name(name);
                }
            }
            entry = legend.next();
        }
        captures.add_topology(topology);
    }
}

fn is_nvidias(table: &Table) -> bool {
    table
        .rows
        .iter()
        .flat_map(|row| &row.words)
        .any(|word| cell(word).is_some() || STATUSES.contains(word))
}

fn matrix(table: &Table) -> Result<Topology, Problem> {
    let gpus: Vec<Gpu> = table
        .devices
        .iter()
        .filter_map(|device| gpu_index(device))
        .map(|index| Gpu { index, ..Gpu::default() })
        .collect();
    let adapters = table.devices.iter().filter(|device| gpu_index(device).is_none());
    let nics: Vec<_> =
        adapters.map(|name| adapter_name(name).filter(|_| !name.starts_with("NIC"))).collect();
    if gpus.len().max(nics.len()) > MOST_DEVICES {
        return Err(too_many(table.line, "GPUs or adapters"));
    }
    if gpus.is_empty()
        || !gpus.is_sorted_by(|a, b| a.index < b.index)
        || table.devices[..gpus.len()].iter().any(|d| gpu_index(d).is_none())
    {
        return Err(Problem::at(
            table.line,
            "the header must name each GPU once, in order, before the adapters".into(),
        ));
    }
    let is_status = table.other_headings.is_empty()
        && table.rows.iter().flat_map(|row| &row.words).any(|word| STATUSES.contains(word));
    let mut topology =
        Topology::new(if is_status { STATUS_FORMAT } else { "nvidia-smi-topo" }, gpus, nics);
    topology.line = table.line;
    for row in &table.rows {
        let Some((codes, affinity)) = split_row(row, table.devices.len()) else {
            topology.note(
                row.line,
                &format!(
                    "the row of {} does not line up with the header, and is left out",
                    table.devices[row.device]
                ),
            );
            continue;
        };
        for (column, code) in
            codes.into_iter().enumerate().filter(|&(column, _)| column != row.device)
        {
            if is_status {
                let ends = topology.gpus.get(row.device).zip(topology.gpus.get(column));
                topology.p2p_status.extend(
                    ends.map(|(from, to)| (from.index, to.index, code.chars().take(8).collect())),
                );
            } else {
                let cell = cell(code)
                    .filter(|cell| cell.class != Class::Same)
                    .unwrap_or_else(|| topology.unclassify(code, row.line));
                topology.set(row.device, column, cell, row.line);
            }
        }
        if let Some(gpu) = topology.gpus.get_mut(row.device) {
            (gpu.cpus, gpu.numa) = affinities(table, row, &affinity);
        }
    }
    if is_status {
        topology.caveat(
            "topo -p2p gives peer-access status, not link classes: add the output of nvidia-smi \
             topo -m.",
        );
        return Ok(topology);
    }
    topology.note_missing(table.line);
    let has = |class| topology.cells.iter().flatten().any(|cell| cell.class == class);
    let (has_direct, has_cross) = (has(Class::DirectLink), has(Class::CrossSocket));
    if has_cross {
        topology.caveat(
            "SYS does not prove two sockets: it also appears between the NUMA nodes of one.",
        );
    }
    if !has_direct && topology.gpus.len() > 1 {
        topology.caveat(
            "No NVLink is shown. topo -mp leaves it out, and a virtual machine may hide it and \
             the PCIe layout.",
        );
    }
    Ok(topology)
}

/// A row's codes and its affinity values. A row may be cut short at its end, but one that has lost
/// a cell elsewhere cannot be trusted.
fn split_row<'a>(row: &Row<'a>, width: usize) -> Option<(Vec<&'a str>, Vec<&'a str>)> {
    let start = row.words.iter().position(|word| !is_affinity(word))?;
    let end = row.words.iter().rposition(|word| !is_affinity(word))? + 1;
    // Someone's notes may follow a row that has all its cells.
    if let Some((codes, rest)) = row.words[start..].split_at_checked(width)
        && end > start + width
        && codes[row.device] == "X"
        && codes.iter().all(|code| cell(code).is_some())
        && rest.iter().all(|word| cell(word).is_none())
    {
        return Some((
            codes.to_vec(),
            rest.iter().copied().take_while(|word| is_affinity(word)).collect(),
        ));
    }
    let mut codes = row.words[start..end].to_vec();
    let mut affinity = [&row.words[..start], &row.words[end..]].concat();
    if codes.len() < width || codes.last().is_some_and(|last| cell(last).is_none()) {
        let mut parted: Vec<&str> =
            codes.iter().flat_map(|word| unfuse(word).unwrap_or_else(|| vec![word])).collect();
        let fused_affinity = parted.pop_if(|last| is_affinity(last));
        if parted.len() == width {
            affinity.splice(..0, fused_affinity);
            codes = parted;
        }
    }
    let is_cut = codes.len() < width
        && end == row.words.len()
        && codes.iter().all(|code| unfuse(code).is_none_or(|parts| parts.len() == 1));
    if is_cut {
        codes.pop_if(|last| cell(last).is_none() && !STATUSES.contains(last));
    }
    let is_aligned = codes.get(row.device).is_none_or(|code| *code == "X");
    ((codes.len() == width || is_cut) && is_aligned).then_some((codes, affinity))
}

/// The known codes that `word` is made of, and any affinity stuck to the last.
fn unfuse(mut word: &str) -> Option<Vec<&str>> {
    let mut parts = Vec::new();
    while !word.is_empty() {
        let digits =
            word.strip_prefix("NV").map(|rest| rest.bytes().take_while(u8::is_ascii_digit).count());
        let code =
            CODES.iter().find(|(code, _)| word.starts_with(code)).map(|(code, _)| code.len());
        let length = digits.filter(|&digits| digits > 0).map(|digits| digits + 2).or(code);
        let (part, rest) = word.split_at(length.or_else(|| {
            (!parts.is_empty() && is_affinity(word) && word.contains('-')).then_some(word.len())
        })?);
        parts.push(part);
        word = rest;
    }
    Some(parts)
}

/// CPU cores and NUMA node. Blank cells leave no word, so with too few words the last column is
/// filled first, and a doubled tab or a bare number shows that it is the cores that are missing.
fn affinities(table: &Table, row: &Row, values: &[&str]) -> (Option<String>, Option<u32>) {
    let has = |first, second| table.other_headings.windows(2).any(|pair| pair == [first, second]);
    let values = &values[..values.len().saturating_sub(usize::from(has("NUMA", "ID")))];
    let (cpus, numa) = match values {
        [cpus, numa, ..] => (Some(*cpus), Some(*numa)),
        [only]
            if has("NUMA", "Affinity")
                && (only.parse::<u32>().is_ok() || row.text.contains(&format!("\t\t{only}"))) =>
        {
            (None, Some(*only))
        }
        _ => (values.first().copied(), None),
    };
    let numa = numa.and_then(|numa| numa.split([',', '-']).next()?.parse().ok());
    (cpus.filter(|&cpus| cpus != "N/A" && cpus.len() < 1024).map(str::to_owned), numa)
}
