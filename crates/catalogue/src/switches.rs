//! Switches, each in the port split that a published system uses.

use fabricalc_model::units::{Gbps, Watts};

#[derive(Clone, Copy, Debug)]
pub struct Switch {
    /// Logical ports at `port_rate`.
    pub ports: u32,
    pub port_rate: Gbps,
    pub ports_per_cage: u32,
    /// `None` where it is not known, as for `power`. The input's placeholder then stands.
    pub rack_units: Option<u32>,
    /// Typical, without transceivers.
    pub power: Option<Watts>,
    pub source: &'static str,
}

pub const QM8700: Switch = Switch {
    ports: 40,
    port_rate: Gbps(200.0),
    ports_per_cage: 1,
    rack_units: Some(1),
    power: None,
    source: "https://docs.nvidia.com/networking/display/QM87XX",
};

pub const QM9700: Switch = Switch {
    ports: 64,
    port_rate: Gbps(400.0),
    ports_per_cage: 2,
    rack_units: Some(1),
    power: Some(Watts(747.0)),
    source: "https://docs.nvidia.com/networking/display/QM97X0PUB/Interfaces",
};

pub const Q3400: Switch = Switch {
    ports: 144,
    port_rate: Gbps(800.0),
    ports_per_cage: 2,
    rack_units: Some(4),
    power: Some(Watts(2900.0)),
    source: "https://networking-docs.nvidia.com/",
};

pub const SN5600: Switch = Switch {
    ports: 128,
    port_rate: Gbps(400.0),
    ports_per_cage: 2,
    rack_units: Some(2),
    power: Some(Watts(940.0)),
    source: "https://networking-docs.nvidia.com/sn5000hw/specifications",
};

/// For a system whose switches are not named: only the ports and their rate are taken.
pub const fn assumed(ports: u32, port_rate: Gbps) -> Switch {
    Switch { ports, port_rate, ports_per_cage: 2, rack_units: None, power: None, source: "assumed" }
}
