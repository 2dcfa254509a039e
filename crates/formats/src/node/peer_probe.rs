//! The reports of our own `peer-probe`.

use fabricalc_model::text;
use serde::Deserialize;
use serde_json::Value;

use super::captures::Captures;
use super::devices::{MOST_DEVICES, pci_numbers, too_many};
use super::nvidia_smi;
use super::pieces::{self, Pieces};
use super::sweep::{Device, MOST_SIZES, Pair, SELF_TEST_FORMAT, Sweep};
use super::topology::Topology;
use crate::probe;
use crate::problem::Problem;

pub(crate) fn read(pieces: &Pieces, captures: &mut Captures) {
    for document in pieces.documents.iter().filter(|document| document["format"] == probe::FORMAT) {
        captures.add_sweep(read_report(document));
    }
}

fn read_report(document: &Value) -> Result<Sweep, Problem> {
    if document["version"] != probe::VERSION {
        return Err(Problem::new(format!(
            "this probe report is of version {}, and this release reads version {}",
            document["version"],
            probe::VERSION
        )));
    }
    let damaged = |error| Problem::new(format!("this probe report is damaged: {error}"));
    sweep(probe::Report::deserialize(document).map_err(damaged)?)
}

pub fn sweep(report: probe::Report) -> Result<Sweep, Problem> {
    if report.devices.len() > MOST_DEVICES {
        return Err(too_many(1, "GPUs"));
    }
    let mut sizes: Vec<u64> =
        report.pairs.iter().flat_map(|pair| &pair.rates).map(|rate| rate.bytes).collect();
    sizes.sort_unstable();
    sizes.dedup();
    let damaged = || {
        Problem::new(
            "this probe report is damaged: its pairs, rates or sizes are out of range".into(),
        )
    };
    if sizes.len() > MOST_SIZES {
        return Err(damaged());
    }
    let pair = |pair: probe::Pair| Pair {
        source: pair.source as usize,
        destination: pair.destination as usize,
        gbs: sizes
            .iter()
            .map(|&size| Some(pair.rates.iter().find(|rate| rate.bytes == size)?.median_gbs))
            .collect(),
        peer_access: pair.peer_access,
        without_peer_access_gbs: pair.without_peer_access.as_ref().map(|rate| rate.median_gbs),
        wrong_bytes: pair
            .rates
            .iter()
            .chain(&pair.without_peer_access)
            .fold(0, |sum, rate| rate.wrong_bytes.saturating_add(sum)),
        error: pair.error,
    };
    let device = |device: probe::Device| Device {
        name: Some(device.name),
        pci: pci_numbers(&device.pci_address),
        smi_index: device.smi_index,
    };
    let sweep = Sweep {
        format: if report.mode == probe::Mode::SelfTest { SELF_TEST_FORMAT } else { "peer-probe" }
            .into(),
        devices: report.devices.into_iter().map(device).collect(),
        pairs: report.pairs.into_iter().map(pair).collect(),
        sizes,
        notes: Vec::new(),
        topology: report.topology.as_deref().and_then(topology),
        origin: report.host,
        ..Sweep::default()
    };
    if sweep.is_whole() { Ok(sweep) } else { Err(damaged()) }
}

/// The output of `nvidia-smi topo -m` that came in a report.
fn topology(printed: &str) -> Option<Topology> {
    let mut captures = Captures::default();
    let text = pieces::bare(&text::decode(printed.as_bytes()));
    nvidia_smi::read(&Pieces::new(&text, false, &mut captures), &mut captures);
    captures.topologies.into_iter().next()
}
