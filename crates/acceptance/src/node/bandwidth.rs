//! Peer copy rates, judged by the consistency rule.

use fabricalc_formats::node::sweep::{Pair, SELF_TEST_FORMAT, Sweep};
use fabricalc_formats::node::topology::Topology;
use fabricalc_model::consistency::{Against, Suspect};
use fabricalc_model::show;
use serde_json::{Map, Value};

/// Pairs are named as `0-1`.
pub struct Bandwidth {
    /// GB/s for each ordered pair.
    pub cells: Map<String, Value>,
    pub suspect_pairs: Vec<String>,
    pub suspect_gpus: Vec<usize>,
    pub suspects: Vec<Suspect>,
    pub corrupt_pairs: Vec<String>,
    pub failed_pairs: Vec<String>,
    pub sweep: Sweep,
    pub topology: Option<Topology>,
}

impl Bandwidth {
    pub fn new(sweep: &Sweep, topology: Option<&Topology>) -> Self {
        let verdict = sweep.judge(topology);
        let name = |pair: &Pair| format!("{}-{}", pair.source, pair.destination);
        let those = |keep: fn(&Pair) -> bool| {
            sweep.pairs.iter().filter(|pair| keep(pair)).map(name).collect()
        };
        // Once any pair has a rate, one that has none is `null`.
        let (count, mut cells) = (
            if sweep.peers().any(|pair| pair.rate().is_some()) { sweep.devices.len() } else { 0 },
            Map::new(),
        );
        let ordered = (0..count)
            .flat_map(|from| (0..count).map(move |to| (from, to)))
            .filter(|(from, to)| from != to);
        cells.extend(ordered.map(|(from, to)| (format!("{from}-{to}"), Value::Null)));
        cells.extend(sweep.peers().filter_map(|pair| Some((name(pair), pair.rate()?.into()))));
        Self {
            cells,
            suspect_pairs: verdict.pairs.iter().map(|(a, b)| format!("{a}-{b}")).collect(),
            suspect_gpus: verdict.devices,
            suspects: verdict.suspects,
            corrupt_pairs: those(|pair| pair.wrong_bytes > 0),
            failed_pairs: those(|pair| pair.error.is_some()),
            sweep: sweep.clone(),
            topology: topology.cloned(),
        }
    }

    pub fn gpus(&self) -> usize {
        self.sweep.devices.len()
    }

    pub fn measured_pairs(&self) -> usize {
        self.cells.values().filter(|rate| !rate.is_null()).count()
    }

    pub fn headline(&self) -> String {
        let pairs = show::counted(self.suspect_pairs.len() as u64, "pair");
        let blamed: Vec<String> =
            self.suspect_gpus.iter().map(|gpu| format!("GPU {gpu}")).collect();
        match self.slowest() {
            None if !self.corrupt_pairs.is_empty() => "Data was corrupted in copying.".into(),
            None if !self.failed_pairs.is_empty() => "Some copies failed.".into(),
            None if self.sweep.setback.is_some() => "The test of copies did not finish.".into(),
            _ if self.sweep.format == SELF_TEST_FORMAT => {
                "This is a self-test within one GPU: it says nothing about any link.".into()
            }
            _ if self.cells.is_empty() => "No rate between two GPUs was measured.".into(),
            None => "No pair contradicts another.".into(),
            Some(_) if !blamed.is_empty() => format!(
                "Every pair with {} is slow ({pairs} in all): suspect the device, not the links.",
                show::list(&blamed, "or")
            ),
            Some(worst) => format!(
                "{pairs} {} suspect: {} to {} runs at {}, against {} for {}.",
                if self.suspect_pairs.len() == 1 { "is" } else { "are" },
                worst.source,
                worst.destination,
                show::gbs(worst.gbs),
                show::gbs(worst.expected_gbs),
                evidence(worst.against).0
            ),
        }
    }

    fn slowest(&self) -> Option<&Suspect> {
        self.suspects
            .iter()
            .min_by(|a, b| (a.gbs / a.expected_gbs).total_cmp(&(b.gbs / b.expected_gbs)))
    }
}

/// What a rate was compared with, and the commands that would show why it fell short.
pub fn evidence(against: Against) -> (&'static str, &'static str) {
    const LINKS: &str = "# Has a link trained narrow or slow? Run this under load: an idle GPU \
                         slows its link.\nnvidia-smi \
                         --query-gpu=index,pci.bus_id,pcie.link.gen.current,pcie.link.gen.max,\
                         pcie.link.width.current,pcie.link.width.max --format=csv\nnvidia-smi \
                         nvlink --status";
    const ROUTE: &str = "# Is PCIe ACS or an IOMMU sending peer traffic through the CPU?\nsudo \
                         lspci -vvv | grep ACSCtl\nsudo dmesg | grep -i iommu";
    const ERRORS: &str = "# Is one direction retrying?\nnvidia-smi nvlink \
                          --errorcounters\nnvidia-smi -q | grep -i replay";
    match against {
        Against::PeerAccessOff => ("the same copy with peer access off", ROUTE),
        Against::Reverse => ("the reverse direction", ERRORS),
        Against::SameClass => ("the best pair of its class", LINKS),
        Against::WorseClass => ("a pair of a worse class", ROUTE),
        Against::OtherDevices => ("the other GPUs", LINKS),
    }
}
