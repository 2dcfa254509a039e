//! Facts about a port, a GPU or a pair of hosts, in one form whichever program printed them. Each
//! has the number of its line.

use fabricalc_model::units::Gbps;

/// A port of an RDMA adapter, as its host sees it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Port {
    pub line: usize,
    /// Such as `mlx5_0`.
    pub device: String,
    /// From 1.
    pub number: u16,
    pub model: Option<String>,
    pub is_ethernet: Option<bool>,
    pub state: Option<State>,
    /// Only while it is up: a down port prints a placeholder.
    pub rate: Option<Gbps>,
    /// Its GUIDs and its LID, as [`guid`] and [`lid`] spell them.
    pub ids: Vec<String>,
    /// Its network interface.
    pub interface: Option<String>,
}

/// Best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    Active,
    /// The link is up, and no subnet manager has configured it.
    Unconfigured,
    /// The link is up and the port is down, as on a virtual function that was not activated.
    Inactive,
    /// Switched off, or without a module.
    Disabled,
    /// It has no peer.
    Polling,
}

/// What a diagnostic program says of some ports.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PortReports {
    pub reports: Vec<PortReport>,
    /// The program read every port's counters, and lists only those that are not zero.
    pub covers_fabric: bool,
    /// Why some errors would not be listed, as a clause.
    pub gap: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PortReport {
    pub line: usize,
    pub place: Place,
    /// `None` where the program read no counter.
    pub counters: Option<Counters>,
    pub remark: Option<(Trouble, String)>,
    /// What the link runs at, where the program says.
    pub rate: Option<Gbps>,
}

/// How a program names a port.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Place {
    /// An adapter of the host that ran it, by name or PCI address where that is known.
    Local(Option<String>),
    Fabric {
        /// As [`guid`] or [`lid`] spells it.
        id: String,
        description: Option<String>,
        port: u16,
    },
    #[default]
    Unknown,
}

/// Counts since the last reset.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counters {
    /// Errors that a bad signal causes, and that were not corrected.
    pub signal_errors: u64,
    pub link_downs: u64,
    /// The bit error rate after correction.
    pub error_rate: Option<f64>,
    pub minutes: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trouble {
    Down,
    Unconfigured,
    /// It trained below what both ends can do.
    Slow,
    Signal,
    Other,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct GpuLinks {
    pub line: usize,
    pub index: u32,
    pub model: String,
    /// Each NVLink's number, and its GB/s if it is active.
    pub links: Vec<(u32, Option<f64>)>,
}

/// A PCI function.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Function {
    pub line: usize,
    /// Empty where a filter dropped its first line.
    pub address: String,
    pub kind: Kind,
    pub domain: u32,
    pub bus: u32,
    /// For a bridge, the first and the last bus below it.
    pub below: Option<(u32, u32)>,
    pub capable: Option<PcieLink>,
    /// With its line.
    pub trained: Option<(PcieLink, usize)>,
    /// The line that shows ACS sending peer traffic upstream.
    pub redirect: Option<usize>,
    /// It answers nothing, as one that has fallen off the bus.
    pub is_lost: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Kind {
    Gpu,
    Nic,
    RootPort,
    /// A switch's port towards the CPU.
    UpstreamPort,
    Bridge,
    #[default]
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PcieLink {
    pub gts: f64,
    pub lanes: u32,
}

/// What NCCL's log says of one host. Each fact is the first line that shows it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NcclSetup {
    /// `None` where the log does not show whether the job left this host.
    pub spans_nodes: Option<bool>,
    /// With how many NICs it lists.
    pub nics: Option<(usize, u32)>,
    pub sockets: Option<usize>,
    pub no_rdma_device: Option<usize>,
    pub gpudirect_on: Option<usize>,
    pub gpudirect_off: Option<usize>,
    pub peer_access_off: Option<usize>,
    /// Where it began to set up a communicator, and whether it ever finished one.
    pub started: Option<usize>,
    pub completed: Option<usize>,
    pub failure: Option<(usize, NcclFailure)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum NcclFailure {
    /// An RDMA operation was refused access to memory.
    Protection,
    /// The framework gave up waiting for a collective. Any of the job's hosts may be the cause.
    Timeout,
    /// An RDMA operation was never acknowledged.
    Retries,
    Other(String),
}

/// One run of a perftest program, as one end printed it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Transfer {
    pub line: usize,
    pub device: Option<String>,
    pub uses_gpu_memory: bool,
    /// The largest size, and its average rate one way. `None` if the run printed no row.
    pub result: Option<(u64, Gbps)>,
    /// The error that it stopped with.
    pub error: Option<String>,
    /// The first queue pair of this end and of the other, which tie the two ends' logs together.
    pub addresses: [Option<String>; 2],
}

/// What a host printed in place of an output.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    /// Where that is known.
    pub command: Option<String>,
    /// Its first line. Empty if it printed nothing.
    pub says: String,
}

/// Rates between hosts, in any one unit.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PairRates {
    pub pairs: Vec<PairRate>,
    /// What one of that unit is, where a heading says.
    pub unit: Option<Gbps>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PairRate {
    pub line: usize,
    pub hosts: [String; 2],
    /// 0 for a run that failed.
    pub rate: f64,
}

impl Port {
    /// `mlx5_0`, or `mlx4_0/2` for a later port of an adapter.
    pub fn name(&self) -> String {
        port_name(&self.device, self.number)
    }
}

impl State {
    /// From the logical and the physical state, in any program's spelling.
    pub(crate) fn read(logical: &str, physical: &str) -> Option<Self> {
        let [logical, physical] =
            [logical, physical].map(|words| words.to_ascii_lowercase().replace([' ', '_'], ""));
        Some(match logical.rsplit(':').next()?.get(..3)? {
            "act" => Self::Active,
            "ini" | "arm" => Self::Unconfigured,
            "dow" | "dwn" if physical.contains("linkup") => Self::Inactive,
            "dow" | "dwn" if physical.contains("disable") => Self::Disabled,
            "dow" | "dwn" => Self::Polling,
            _ => return None,
        })
    }
}

impl PortReports {
    pub fn is_local(&self) -> bool {
        self.reports.iter().any(|report| matches!(report.place, Place::Local(_)))
    }
}

impl Counters {
    /// Adds a counter by any program's name for it. Those of congestion and routing are no faults.
    pub(crate) fn add(&mut self, name: &str, count: u64) {
        let name = name.to_ascii_lowercase().replace(['_', ' '], "");
        let signals = [
            "symbolerror",
            "portrcverrors",
            "rcverrors",
            "linkerrorrecovery",
            "locallinkintegrity",
            "excessivebufferoverrun",
        ];
        if signals.iter().any(|signal| name.starts_with(signal)) {
            self.signal_errors = self.signal_errors.saturating_add(count);
        } else if name.starts_with("linkdown") {
            self.link_downs = self.link_downs.max(count);
        }
    }
}

pub fn port_name(adapter: &str, number: u16) -> String {
    match number {
        _ if adapter.is_empty() => number.to_string(),
        0 | 1 => adapter.to_owned(),
        _ => format!("{adapter}/{number}"),
    }
}

/// A GUID in one spelling, since programs differ in their leading zeros.
pub fn guid(text: &str) -> String {
    let digits = text.trim().to_ascii_lowercase();
    format!("0x{:0>16}", digits.trim_start_matches("0x"))
}

/// `None` for the values that stand for no LID.
pub fn lid(text: &str) -> Option<String> {
    let text = text.trim();
    let number = match text.strip_prefix("0x") {
        Some(digits) => u16::from_str_radix(digits, 16).ok()?,
        None => text.parse().ok()?,
    };
    (1..u16::MAX).contains(&number).then(|| format!("LID {number}"))
}
