//! Published systems: a node, a switch and the vendor's rules for joining them. These are the
//! `preset` input's choices. No switch or cable count is stored; the planner works those out.

use fabricalc_fabric::spec::Layout;
use fabricalc_model::collective::Transport;
use fabricalc_model::units::Gbps;

use crate::nodes::{self, Node};

#[derive(Clone, Copy, Debug)]
pub struct System {
    pub name: &'static str,
    pub label: &'static str,
    pub node: Node,
    pub switch: Switch,
    pub transport: Transport,
    pub layout: Layout,
    pub planes: u32,
    /// The vendor's own rules, as inputs of the designer.
    pub rules: &'static [(&'static str, &'static str)],
    pub note: &'static str,
    pub source: &'static str,
}

#[derive(Clone, Copy, Debug)]
pub enum Switch {
    /// The name of a row of [`crate::switches::SWITCHES`].
    Model(&'static str),
    /// For a system whose switches are not named: their ports, and the rate of those.
    Assumed(u32, Gbps),
}

const DGX_H100: System = System {
    name: "dgx-h100",
    label: "DGX H100 or H200",
    node: nodes::DGX_H100,
    switch: Switch::Model("QM9700"),
    transport: Transport::InfiniBand,
    layout: Layout::Rail,
    planes: 1,
    rules: &[],
    note: "NVIDIA's SuperPOD on QM9700 switches. Its tables up to 1,024 GPUs have the fabric \
           manager on.",
    source: "https://docs.nvidia.com/dgx-superpod/reference-architecture-scalable-infrastructure-h100/latest/network-fabrics.html",
};

const TPU_V4: System = System {
    name: "tpu-v4",
    label: "TPU v4",
    node: nodes::TPU_V4_HOST,
    switch: Switch::Assumed(7, Gbps(2400.0)),
    layout: Layout::Torus,
    rules: &[("on-chip", "on"), ("hosts-per-leaf", "1"), ("uplink-gbps", "400")],
    note: "A pod is 4,096 chips, 16x16x16. Line rate is all six links of a chip. The optical \
           switches between cubes are left out, and a slice under 4x4x4 really has no wraparound. \
           Links are timed as InfiniBand and priced as optics, where a real cube has copper.",
    source: "https://arxiv.org/abs/2304.01433",
    ..DGX_H100
};

pub const SYSTEMS: &[System] = &[
    DGX_H100,
    System {
        name: "dgx-b200",
        label: "DGX B200",
        node: nodes::DGX_B200,
        note: "NVIDIA's SuperPOD on QM9700 switches, published up to 16,384 GPUs.",
        source: "https://docs.nvidia.com/dgx-superpod/reference-architecture-scalable-infrastructure-b200/latest/dgx-superpod-architecture.html",
        ..DGX_H100
    },
    System {
        name: "dgx-b300-xdr",
        label: "DGX B300, XDR InfiniBand",
        node: nodes::DGX_B300,
        switch: Switch::Model("Q3400"),
        note: "NVIDIA's SuperPOD on Q3400 switches, published up to 10,368 GPUs.",
        source: "https://docs.nvidia.com/dgx-superpod/reference-architecture/scalable-infrastructure-b300-xdr/latest/dgx-superpod-architecture.html",
        ..DGX_H100
    },
    System {
        name: "dgx-b300-spectrum-x",
        label: "DGX B300, Spectrum-X Ethernet",
        node: nodes::DGX_B300_SPLIT,
        switch: Switch::Model("SN5600"),
        transport: Transport::Roce,
        planes: 2,
        rules: &[("links-per-cable", "2")],
        note: "NVIDIA's two-plane SuperPOD on SN5600 switches. It counts a pair of 400 Gb/s links \
               as one cable.",
        source: "https://docs.nvidia.com/dgx-superpod/reference-architecture/scalable-infrastructure-b300/latest/dgx-superpod-architecture.html",
        ..DGX_H100
    },
    System {
        name: "gb200-nvl72",
        label: "GB200 NVL72",
        node: nodes::GB200_TRAY,
        rules: &[("max-two-tier-leaves", "32"), ("leaves-per-group", "8")],
        note: "A leaf serves one rail of one rack, up to 9,216 GPUs. Checked against a third \
               party's copy of NVIDIA's table.",
        source: "https://docs.nvidia.com/dgx-superpod/reference-architecture-scalable-infrastructure-gb200/latest/network-fabrics.html",
        ..DGX_H100
    },
    System {
        name: "dgx-a100",
        label: "DGX A100",
        node: nodes::DGX_A100,
        switch: Switch::Model("QM8700"),
        note: "On QM8700 switches. A loose match to a third party's figures for 1,120 GPUs; \
               switch power is not confirmed.",
        source: "https://www.besthub.dev/articles/how-many-optical-modules-do-a100-h100-and-gh200-ai-clusters-really-need-14a6a77a0473",
        ..DGX_H100
    },
    System {
        name: "meta-llama3",
        label: "Meta's Llama 3 cluster",
        node: nodes::HOPPER_SERVER,
        switch: Switch::Assumed(256, Gbps(400.0)),
        transport: Transport::Roce,
        layout: Layout::TopOfRack,
        planes: 1,
        rules: &[
            ("core-oversubscription", "7"),
            ("hosts-per-leaf", "16"),
            ("leaf-radix", "32"),
            ("max-two-tier-leaves", "192"),
            ("leaves-per-group", "192"),
        ],
        note: "24,576 GPUs in pods of 192 racks, 7:1 between pods. Switch sizes are assumed, so \
               spine and core counts are not Meta's.",
        source: "https://arxiv.org/abs/2407.21783",
    },
    System {
        name: "alibaba-hpn",
        label: "Alibaba HPN pod",
        node: nodes::HOPPER_SERVER_SPLIT,
        switch: Switch::Assumed(256, Gbps(200.0)),
        transport: Transport::Roce,
        layout: Layout::Rail,
        planes: 2,
        rules: &[("oversubscription", "16:15"), ("hosts-per-leaf", "128")],
        note: "One pod of 15,360 GPUs, without its core. Each 400 Gb/s uplink is counted as two \
               logical links of 200.",
        source: "https://ennanzhai.github.io/pub/sigcomm24-hpn.pdf",
    },
    System {
        name: "deepseek-multi-plane",
        label: "DeepSeek's multi-plane fat-tree",
        node: nodes::H800_SERVER,
        switch: Switch::Assumed(64, Gbps(400.0)),
        layout: Layout::RailOnly,
        note: "Eight separate two-tier networks, published at 16,384 GPUs.",
        source: "https://arxiv.org/abs/2505.09343",
        ..DGX_H100
    },
    System {
        name: "alibaba-hpn-dual-tor",
        label: "Alibaba HPN, as published",
        node: nodes::HOPPER_SERVER_SPLIT,
        switch: Switch::Assumed(256, Gbps(200.0)),
        transport: Transport::Roce,
        layout: Layout::Rail,
        planes: 2,
        rules: &[
            ("oversubscription", "16:15"),
            ("hosts-per-leaf", "128"),
            ("uplink-gbps", "400"),
            ("failover", "on"),
        ],
        note: "One pod of 15,360 GPUs, without its core or its spare hosts. Each NIC has a port on \
               two leaves, and survives the loss of either.",
        source: "https://ennanzhai.github.io/pub/sigcomm24-hpn.pdf",
    },
    System {
        name: "frontier",
        label: "Frontier",
        node: nodes::FRONTIER_NODE,
        switch: Switch::Assumed(64, Gbps(200.0)),
        transport: Transport::Slingshot,
        layout: Layout::Dragonfly,
        planes: 1,
        rules: &[("hosts-per-leaf", "16"), ("leaves-per-group", "32"), ("global-ports", "10")],
        note: "Its 74 compute groups are 37,888 GPUs, with four links between any two. Fewer \
               groups get more. Its storage and service groups are left out.",
        source: "https://glennklockwood.com/garden/systems/frontier",
    },
    System {
        name: "leonardo",
        label: "Leonardo",
        node: nodes::LEONARDO_NODE,
        switch: Switch::Assumed(80, Gbps(100.0)),
        layout: Layout::DragonflyPlus,
        rules: &[
            ("uplink-gbps", "200"),
            ("hosts-per-leaf", "40"),
            ("leaves-per-group", "18"),
            ("spines-per-group", "18"),
            ("global-ports", "22"),
        ],
        note: "Its GPU groups, of 720 GPUs each. Its A100s have 64 GB, which Training must be told.",
        source: "https://github.com/glennklockwood/limelead-quartz-content",
        ..DGX_H100
    },
    TPU_V4,
    System {
        name: "tpu-v5p",
        label: "TPU v5p",
        node: nodes::TPU_V5P_HOST,
        switch: Switch::Assumed(7, Gbps(4800.0)),
        rules: &[("on-chip", "on"), ("hosts-per-leaf", "1"), ("uplink-gbps", "800")],
        note: "A pod is 8,960 chips, 16x20x28. Line rate is all six links of a chip. The optical \
               switches between cubes are left out, and a slice under 4x4x4 really has no wraparound. \
               Links are timed as InfiniBand and priced as optics, where a real cube has copper.",
        source: "https://docs.cloud.google.com/tpu/docs/v5p",
        ..TPU_V4
    },
];
