//! Peer copy rates, whichever tool measured them, and their judgement by the consistency rule.

use fabricalc_model::consistency::{self, Copy, Verdict};

use super::devices::{MOST_DEVICES, pci_numbers};
use super::topology::{Cell, Topology};

pub const SELF_TEST_FORMAT: &str = "peer-probe-self-test";
pub(super) const MOST_SIZES: usize = 64;

/// Faster than this is a damaged number, not a link.
const FASTEST_GBS: f64 = 1e9;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sweep {
    pub format: String,
    pub devices: Vec<Device>,
    /// Smallest first; 0 where the tool does not say.
    pub sizes: Vec<u64>,
    pub pairs: Vec<Pair>,
    pub notes: Vec<String>,
    /// The topology that came in the same report.
    pub topology: Option<Topology>,
    /// Why the tool gave up, where it names no pair.
    pub setback: Option<Setback>,
    /// Where it starts, or 0, and the host that it names. Neither is stored.
    pub line: usize,
    pub origin: Option<String>,
}

/// Worst last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Setback {
    /// It waived its tests between GPUs, as it does when none can reach another.
    NoPeerAccess,
    Failed,
    /// It read back other data than it had copied.
    Corrupt,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Device {
    pub name: Option<String>,
    pub pci: Option<[u32; 3]>,
    pub smi_index: Option<u32>,
}

/// One direction.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pair {
    pub source: usize,
    pub destination: usize,
    /// For each of the sweep's sizes.
    pub gbs: Vec<Option<f64>>,
    pub peer_access: Option<bool>,
    pub without_peer_access_gbs: Option<f64>,
    pub wrong_bytes: u64,
    pub error: Option<String>,
}

/// Where each of a sweep's devices is in a topology.
pub struct Join {
    pub places: Vec<usize>,
    /// False if they could only be matched by their numbers, which CUDA and nvidia-smi need not
    /// share.
    pub is_certain: bool,
}

impl Pair {
    /// At the largest size, where enqueueing and caches matter least.
    pub fn rate(&self) -> Option<f64> {
        *self.gbs.last()?
    }
}

impl Sweep {
    /// Whether one that was stored has the shape that the readers give.
    pub fn is_whole(&self) -> bool {
        let count = self.devices.len();
        let is_sound = |pair: &Pair| {
            let mut rates = pair.gbs.iter().chain([&pair.without_peer_access_gbs]).flatten();
            pair.source.max(pair.destination) < count
                && pair.gbs.len() == self.sizes.len()
                && rates.all(|&gbs| is_rate(gbs))
        };
        let is_small = count <= MOST_DEVICES
            && self.pairs.len() <= count * count
            && self.sizes.len() <= MOST_SIZES;
        is_small
            && self.pairs.iter().all(is_sound)
            && self.topology.as_ref().is_none_or(Topology::is_whole)
    }

    /// Pairs of two devices, without a self-test's copy within one.
    pub fn peers(&self) -> impl Iterator<Item = &Pair> {
        self.pairs.iter().filter(|pair| pair.source != pair.destination)
    }

    pub fn join(&self, topology: &Topology) -> Option<Join> {
        let all = |place: &dyn Fn(&Device) -> Option<usize>| {
            let places: Vec<usize> = self.devices.iter().map(place).collect::<Option<_>>()?;
            (0..places.len())
                .all(|i| !places[..i].contains(&places[i]))
                .then_some(Join { places, is_certain: true })
        };
        let by_index = |device: &Device| {
            topology.gpus.iter().position(|gpu| Some(gpu.index) == device.smi_index)
        };
        let by_address = |device: &Device| {
            device.pci.and_then(|pci| {
                topology
                    .gpus
                    .iter()
                    .position(|gpu| gpu.pci_address.as_deref().and_then(pci_numbers) == Some(pci))
            })
        };
        // nvidia-smi numbers GPUs in order of address.
        let by_order = |device: &Device| {
            device.pci.map(|_| self.devices.iter().filter(|other| other.pci < device.pci).count())
        };
        all(&by_index).or_else(|| all(&by_address)).or_else(|| {
            let by_number = Join { places: (0..self.devices.len()).collect(), is_certain: false };
            (self.devices.len() == topology.gpus.len()).then(|| all(&by_order).unwrap_or(by_number))
        })
    }

    pub fn judge(&self, topology: Option<&Topology>) -> Verdict {
        let joined = topology.and_then(|topology| Some((topology, self.join(topology)?)));
        let copy = |pair: &Pair| {
            let cell = joined.as_ref().map(|(topology, join)| {
                &topology.cells[join.places[pair.source]][join.places[pair.destination]]
            });
            Some(Copy {
                source: pair.source,
                destination: pair.destination,
                gbs: pair.rate()?,
                without_peer_access_gbs: pair.without_peer_access_gbs,
                grade: cell.map_or(Cell::MISSING.grade(), Cell::grade),
            })
        };
        consistency::judge(self.devices.len(), &self.peers().filter_map(copy).collect::<Vec<_>>())
    }
}

pub(super) fn is_rate(gbs: f64) -> bool {
    (0.0..FASTEST_GBS).contains(&gbs)
}
