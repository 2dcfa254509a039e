//! Servers and compute trays.

#[derive(Clone, Copy, Debug)]
pub struct Node {
    /// The name of a row of [`crate::gpus::GPUS`].
    pub gpu: &'static str,
    pub gpus: u32,
    /// Logical fabric ports, over all planes.
    pub ports: u32,
    pub ports_per_cage: u32,
    /// GPUs in a scale-up domain, where that spans several nodes.
    pub scale_up_gpus: Option<u32>,
    pub source: &'static str,
}

const DGX_GUIDES: &str = "https://docs.nvidia.com/dgx/";

pub const DGX_A100: Node = Node {
    gpu: "A100",
    gpus: 8,
    ports: 8,
    ports_per_cage: 1,
    scale_up_gpus: None,
    source: DGX_GUIDES,
};

pub const DGX_H100: Node = Node { gpu: "H100", ports_per_cage: 2, ..DGX_A100 };

pub const DGX_B200: Node = Node { gpu: "B200", ..DGX_H100 };

/// With each NIC as one port of 800 Gb/s.
pub const DGX_B300: Node = Node { gpu: "B300", ..DGX_A100 };

/// With each NIC as two ports of 400 Gb/s.
pub const DGX_B300_SPLIT: Node = Node { ports: 16, ports_per_cage: 2, ..DGX_B300 };

pub const GB200_TRAY: Node = Node {
    gpu: "GB200",
    gpus: 4,
    ports: 4,
    ports_per_cage: 1,
    scale_up_gpus: Some(72),
    source: "https://docs.nvidia.com/dgx-superpod/",
};

/// A server of eight Hopper GPUs with a NIC each.
pub const HOPPER_SERVER: Node =
    Node { gpu: "H100", source: "https://arxiv.org/abs/2407.21783", ..DGX_A100 };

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
