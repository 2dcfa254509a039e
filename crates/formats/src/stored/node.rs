//! Topologies and sweeps as JSON. A new field needs a default.

use fabricalc_model::link_class::Class;
use serde::{Deserialize, Serialize};

use crate::node::sweep::{Device, Pair, Setback, Sweep};
use crate::node::topology::{Cell, Gpu, Topology};

#[derive(Serialize, Deserialize)]
pub struct StoredTopology {
    format: String,
    gpus: Vec<StoredGpu>,
    nics: Vec<Option<String>>,
    /// A class, the vendor's code and the bonded links.
    cells: Vec<Vec<(StoredClass, String, u32)>>,
    unclassified: Vec<String>,
    notes: Vec<String>,
    caveats: Vec<String>,
    p2p_status: Vec<(u32, u32, String)>,
}

#[derive(Serialize, Deserialize)]
struct StoredGpu {
    index: u32,
    numa: Option<u32>,
    cpus: Option<String>,
    pci_address: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum StoredClass {
    #[serde(rename = "self")]
    Same,
    DirectLink,
    PcieSwitch,
    PcieHost,
    CrossSocket,
    Unknown,
}

#[derive(Serialize, Deserialize)]
pub struct StoredSweep {
    format: String,
    devices: Vec<StoredDevice>,
    sizes: Vec<u64>,
    pairs: Vec<StoredPair>,
    notes: Vec<String>,
    topology: Option<StoredTopology>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    setback: Option<StoredSetback>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum StoredSetback {
    NoPeerAccess,
    Failed,
    Corrupt,
}

#[derive(Serialize, Deserialize)]
struct StoredDevice {
    name: Option<String>,
    pci: Option<[u32; 3]>,
    smi_index: Option<u32>,
}

#[derive(Serialize, Deserialize)]
struct StoredPair {
    source: usize,
    destination: usize,
    gbs: Vec<Option<f64>>,
    peer_access: Option<bool>,
    without_peer_access_gbs: Option<f64>,
    wrong_bytes: u64,
    error: Option<String>,
}

/// Its origin, which may name a host, is left behind.
impl From<Topology> for StoredTopology {
    fn from(topology: Topology) -> Self {
        let Topology {
            format,
            gpus,
            nics,
            cells,
            unclassified,
            notes,
            caveats,
            p2p_status,
            line: _,
            origin: _,
        } = topology;
        let gpu =
            |Gpu { index, numa, cpus, pci_address }| StoredGpu { index, numa, cpus, pci_address };
        let cell = |cell: Cell| (cell.class.into(), cell.code, cell.links);
        let gpus = gpus.into_iter().map(gpu).collect();
        let cells = cells.into_iter().map(|row| row.into_iter().map(cell).collect()).collect();
        Self { format, gpus, nics, cells, unclassified, notes, caveats, p2p_status }
    }
}

impl From<StoredTopology> for Topology {
    fn from(stored: StoredTopology) -> Self {
        let StoredTopology { format, gpus, nics, cells, unclassified, notes, caveats, p2p_status } =
            stored;
        let gpu =
            |StoredGpu { index, numa, cpus, pci_address }| Gpu { index, numa, cpus, pci_address };
        let cell = |(class, code, links): (StoredClass, _, _)| Cell::new(class.into(), code, links);
        let gpus = gpus.into_iter().map(gpu).collect();
        let cells = cells.into_iter().map(|row| row.into_iter().map(cell).collect()).collect();
        Self {
            format,
            gpus,
            nics,
            cells,
            unclassified,
            notes,
            caveats,
            p2p_status,
            line: 0,
            origin: None,
        }
    }
}

impl From<Class> for StoredClass {
    fn from(class: Class) -> Self {
        match class {
            Class::Same => Self::Same,
            Class::DirectLink => Self::DirectLink,
            Class::PcieSwitch => Self::PcieSwitch,
            Class::PcieHost => Self::PcieHost,
            Class::CrossSocket => Self::CrossSocket,
            Class::Unknown => Self::Unknown,
        }
    }
}

impl From<StoredClass> for Class {
    fn from(stored: StoredClass) -> Self {
        match stored {
            StoredClass::Same => Self::Same,
            StoredClass::DirectLink => Self::DirectLink,
            StoredClass::PcieSwitch => Self::PcieSwitch,
            StoredClass::PcieHost => Self::PcieHost,
            StoredClass::CrossSocket => Self::CrossSocket,
            StoredClass::Unknown => Self::Unknown,
        }
    }
}

impl From<Sweep> for StoredSweep {
    fn from(Sweep { format, devices, sizes, pairs, notes, topology, setback, .. }: Sweep) -> Self {
        let device = |Device { name, pci, smi_index }| StoredDevice { name, pci, smi_index };
        let pair = |pair: Pair| StoredPair {
            source: pair.source,
            destination: pair.destination,
            gbs: pair.gbs,
            peer_access: pair.peer_access,
            without_peer_access_gbs: pair.without_peer_access_gbs,
            wrong_bytes: pair.wrong_bytes,
            error: pair.error,
        };
        let devices = devices.into_iter().map(device).collect();
        let pairs = pairs.into_iter().map(pair).collect();
        let setback = setback.map(|setback| match setback {
            Setback::NoPeerAccess => StoredSetback::NoPeerAccess,
            Setback::Failed => StoredSetback::Failed,
            Setback::Corrupt => StoredSetback::Corrupt,
        });
        Self { format, devices, sizes, pairs, notes, topology: topology.map(Into::into), setback }
    }
}

impl From<StoredSweep> for Sweep {
    fn from(
        StoredSweep { format, devices, sizes, pairs, notes, topology, setback }: StoredSweep,
    ) -> Self {
        let device = |StoredDevice { name, pci, smi_index }| Device { name, pci, smi_index };
        let pair = |pair: StoredPair| Pair {
            source: pair.source,
            destination: pair.destination,
            gbs: pair.gbs,
            peer_access: pair.peer_access,
            without_peer_access_gbs: pair.without_peer_access_gbs,
            wrong_bytes: pair.wrong_bytes,
            error: pair.error,
        };
        let devices = devices.into_iter().map(device).collect();
        let pairs = pairs.into_iter().map(pair).collect();
        Self {
            format,
            devices,
            sizes,
            pairs,
            notes,
            topology: topology.map(Into::into),
            setback: setback.map(|setback| match setback {
                StoredSetback::NoPeerAccess => Setback::NoPeerAccess,
                StoredSetback::Failed => Setback::Failed,
                StoredSetback::Corrupt => Setback::Corrupt,
            }),
            line: 0,
            origin: None,
        }
    }
}
