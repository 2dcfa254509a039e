//! Servers and compute trays.

use fabricalc_model::units::{Gbps, Watts};

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub name: &'static str,
    /// The name of a row of [`crate::gpus::GPUS`].
    pub gpu: &'static str,
    pub gpus: u32,
    /// Logical fabric ports, over all planes.
    pub ports: u32,
    pub ports_per_cage: u32,
    /// GPUs in a scale-up domain, where that spans several nodes.
    pub scale_up_gpus: Option<u32>,
    pub rack_units: u32,
    /// The most that it draws.
    pub power: Watts,
    /// Whether its height and power are estimates, and not published.
    pub is_estimate: bool,
    /// How many usually share a rack.
    pub per_rack: u32,
    /// Where a scale-up domain is delivered as one rack, the height and the power of all else in it.
    pub rest_of_rack: Option<(u32, Watts)>,
    /// The rate of each GPU's NIC, if its price includes them.
    pub nic_rate: Option<Gbps>,
    /// The rate of its two in-band ports.
    pub in_band_rate: Gbps,
    pub management_ports: u32,
    pub source: &'static str,
}

impl Node {
    /// Whether the NICs that come in it can carry these ports.
    pub fn has_nics_for(&self, ports: u32, rate: Gbps) -> bool {
        let is_enough =
            |own: Gbps| rate <= own && rate * f64::from(ports) <= own * f64::from(self.gpus);
        self.nic_rate.is_some_and(is_enough)
    }
}

const DGX_GUIDES: &str = "https://docs.nvidia.com/dgx/";

pub const DGX_A100: Node = Node {
    name: "DGX A100",
    gpu: "A100",
    gpus: 8,
    ports: 8,
    ports_per_cage: 1,
    scale_up_gpus: None,
    rack_units: 6,
    power: Watts(6500.0),
    is_estimate: false,
    per_rack: 4,
    rest_of_rack: None,
    nic_rate: Some(Gbps(200.0)),
    in_band_rate: Gbps(100.0),
    management_ports: 1,
    source: DGX_GUIDES,
};

pub const DGX_H100: Node = Node {
    name: "DGX H100",
    gpu: "H100",
    ports_per_cage: 2,
    rack_units: 8,
    power: Watts(10_200.0),
    nic_rate: Some(Gbps(400.0)),
    ..DGX_A100
};

pub const DGX_B200: Node = Node {
    name: "DGX B200",
    gpu: "B200",
    rack_units: 10,
    power: Watts(14_300.0),
    per_rack: 2,
    in_band_rate: Gbps(200.0),
    ..DGX_H100
};

/// With each NIC as one port of 800 Gb/s.
pub const DGX_B300: Node = Node {
    name: "DGX B300",
    gpu: "B300",
    ports_per_cage: 1,
    power: Watts(14_500.0),
    nic_rate: Some(Gbps(800.0)),
    per_rack: 4,
    management_ports: 2,
    ..DGX_B200
};

/// With each NIC as two ports of 400 Gb/s.
pub const DGX_B300_SPLIT: Node = Node { ports: 16, ports_per_cage: 2, ..DGX_B300 };

/// A rack of 120 kW holds 18, with nine NVLink trays and eight power shelves. How the power divides
/// is an estimate.
pub const GB200_TRAY: Node = Node {
    name: "GB200 tray",
    gpu: "GB200",
    gpus: 4,
    ports: 4,
    ports_per_cage: 1,
    scale_up_gpus: Some(72),
    rack_units: 1,
    power: Watts(6200.0),
    is_estimate: true,
    per_rack: 18,
    rest_of_rack: Some((17, Watts(8400.0))),
    nic_rate: Some(Gbps(400.0)),
    in_band_rate: Gbps(200.0),
    management_ports: 3,
    source: "https://docs.nvidia.com/dgx-superpod/",
};

/// A server of eight Hopper GPUs with a NIC each.
pub const HOPPER_SERVER: Node = Node {
    name: "Hopper server",
    ports_per_cage: 1,
    is_estimate: true,
    nic_rate: None,
    source: "https://arxiv.org/abs/2407.21783",
    ..DGX_H100
};

/// The same with the H800, whose NVLink is slower.
pub const H800_SERVER: Node =
    Node { gpu: "H800", source: "https://arxiv.org/abs/2412.19437", ..HOPPER_SERVER };

/// A server of eight H100 with two ports on each NIC.
pub const HOPPER_SERVER_SPLIT: Node = Node {
    ports: 16,
    ports_per_cage: 2,
    source: "https://ennanzhai.github.io/pub/sigcomm24-hpn.pdf",
    ..HOPPER_SERVER
};

pub const MI300X_SERVER: Node = Node {
    name: "MI300X server",
    gpu: "MI300X",
    power: Watts(10_500.0),
    source: "https://instinct.docs.amd.com/projects/MI3XX-reference/latest/",
    ..HOPPER_SERVER
};

/// Half a Cray EX blade. Its height is its share of a cabinet's.
pub const FRONTIER_NODE: Node = Node {
    name: "Frontier node",
    gpu: "MI250X",
    gpus: 4,
    ports: 4,
    rack_units: 1,
    power: Watts(3000.0),
    is_estimate: true,
    per_rack: 32,
    source: "https://glennklockwood.com/garden/systems/frontier",
    ..DGX_A100
};

/// Two NICs, each with two ports of 100 Gb/s.
pub const LEONARDO_NODE: Node = Node {
    name: "Leonardo node",
    gpu: "A100",
    ports_per_cage: 2,
    per_rack: 30,
    nic_rate: Some(Gbps(100.0)),
    source: "https://github.com/glennklockwood/limelead-quartz-content",
    ..FRONTIER_NODE
};

/// Four chips and their host. A port is a chip's way into its own router, as fast as its six links.
pub const TPU_V4_HOST: Node = Node {
    name: "TPU v4 host",
    gpu: "TPU-v4",
    rack_units: 2,
    power: Watts(1700.0),
    per_rack: 16,
    nic_rate: Some(Gbps(2400.0)),
    source: "https://cloud.google.com/tpu/docs/v4",
    ..FRONTIER_NODE
};

pub const TPU_V5P_HOST: Node = Node {
    name: "TPU v5p host",
    gpu: "TPU-v5p",
    power: Watts(3000.0),
    nic_rate: Some(Gbps(4800.0)),
    source: "https://docs.cloud.google.com/tpu/docs/v5p",
    ..TPU_V4_HOST
};

/// For each GPU, the node whose height and power stand for any that holds it.
const USUAL: [(&[&str], Node); 9] = [
    (&["A100"], DGX_A100),
    (&["H100", "H200", "H800"], DGX_H100),
    (&["B200", "MI350X", "MI355X"], DGX_B200),
    (&["B300"], DGX_B300),
    (&["GB200", "GB300"], GB200_TRAY),
    (&["MI300X", "MI325X"], MI300X_SERVER),
    (&["MI250X"], FRONTIER_NODE),
    (&["TPU-v4"], TPU_V4_HOST),
    (&["TPU-v5p"], TPU_V5P_HOST),
];

/// An estimate for a server that no preset names, in proportion to its GPUs.
pub fn estimated(gpu: &str, gpus: u32) -> Node {
    let like = USUAL.iter().find(|(own, _)| own.contains(&gpu)).map_or(DGX_H100, |&(_, node)| node);
    Node {
        name: "node",
        gpus,
        rack_units: (like.rack_units * gpus).div_ceil(like.gpus),
        power: like.power * f64::from(gpus) / f64::from(like.gpus),
        is_estimate: true,
        per_rack: (like.per_rack * like.gpus / gpus).clamp(1, 40),
        nic_rate: None,
        ..like
    }
}
