//! The report that `peer-probe` writes. Stored reports are a promise, so these types change only by
//! gaining optional fields; `public/peer-probe.schema.json` describes them.

use serde::{Deserialize, Serialize};

pub const FORMAT: &str = "fabricalc-peer-probe";
pub const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub format: String,
    pub version: u32,
    pub mode: Mode,
    pub probe_version: String,
    /// The CUDA version of the driver, such as `12.4`.
    pub driver_version: String,
    /// Only on request.
    pub host: Option<String>,
    /// `CUDA_VISIBLE_DEVICES` and `CUDA_DEVICE_ORDER` as they were set; UUIDs in the first are left
    /// out.
    pub visible_devices: Option<String>,
    pub device_order: Option<String>,
    pub method: Method,
    /// In order of PCI address. Pairs name devices by their place here.
    pub devices: Vec<Device>,
    /// What `nvidia-smi topo -m` printed.
    pub topology: Option<String>,
    /// Every ordered pair of a sweep. A self-test has one, from its device to itself.
    pub pairs: Vec<Pair>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    Sweep,
    SelfTest,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Method {
    /// `push`: copies run on the source's stream.
    pub direction: String,
    pub warm_up_copies: u32,
    pub copies_per_sample: u32,
    pub samples: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Device {
    pub pci_address: String,
    pub name: String,
    pub cuda_ordinal: u32,
    /// Its `GPUn` in `topology`, joined by PCI address, where nvidia-smi could say.
    pub smi_index: Option<u32>,
    pub l2_bytes: u64,
    /// Only on request.
    pub uuid: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pair {
    pub source: u32,
    pub destination: u32,
    /// Whether peer access was enabled for `rates`; without it a copy is staged through the host.
    pub peer_access: Option<bool>,
    /// Smallest size first.
    pub rates: Vec<Rate>,
    /// The largest size again with peer access off, where it was on.
    pub without_peer_access: Option<Rate>,
    /// Why the pair was not finished.
    pub error: Option<String>,
}

/// Rates are 10⁹ bytes a second, over the samples.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rate {
    pub bytes: u64,
    pub median_gbs: f64,
    pub min_gbs: f64,
    pub max_gbs: f64,
    /// Bytes that arrived wrong, over all samples.
    pub wrong_bytes: u64,
}
