//! Switches, NICs and fabric managers. Where listings differ, the price is near their middle.

use fabricalc_model::units::Gbps;

use crate::part::Figure::{MostPower, Price, TypicalPower};
use crate::part::Kind::{EthernetSwitch, FabricManager, InfinibandSwitch, ManagementSwitch, Nic};
use crate::part::{Figure, Kind, Part};

const ALL_ESTIMATED: &[Figure] = &[Price, TypicalPower, MostPower];
const MANUAL: &str = "https://networking-docs.nvidia.com/";
const OF_51_TBPS: &[(u32, Gbps)] = &[(64, Gbps(800.0)), (256, Gbps(200.0)), (256, Gbps(100.0))];

/// Where several have the ports that a design asks for, the first is taken.
#[rustfmt::skip]
pub static SWITCHES: &[Part] = &[
    // Name, kind, ports and their rate, cages, rack units, other splits.
    switch("QM9700", InfinibandSwitch, 64, 400.0, 32, 1, &[(128, Gbps(200.0))]).drawing(747.0, 1720.0).at(34_555.0)
        .from("https://networking-docs.nvidia.com/; Colfax Direct", &[]),
    switch("QM9790", InfinibandSwitch, 64, 400.0, 32, 1, &[(128, Gbps(200.0))]).drawing(640.0, 1610.0).at(28_000.0)
        .from(MANUAL, &[Price]),
    switch("Q3400", InfinibandSwitch, 144, 800.0, 72, 4, &[]).drawing(2900.0, 7000.0).at(140_000.0)
        .from("https://networking-docs.nvidia.com/; NADDOD, $130,000 to $150,000", &[]),
    switch("QM8700", InfinibandSwitch, 40, 200.0, 40, 1, &[(80, Gbps(100.0))]).drawing(275.0, 785.0).at(20_000.0)
        .from("https://docs.nvidia.com/networking/display/QM87XX", ALL_ESTIMATED),
    switch("SN5600", EthernetSwitch, 128, 400.0, 64, 2, OF_51_TBPS).drawing(940.0, 2100.0).at(72_000.0)
        .from("https://networking-docs.nvidia.com/; NADDOD and others, $55,000 to $89,000", &[MostPower]),
    switch("SN5610", EthernetSwitch, 128, 400.0, 64, 2, OF_51_TBPS).drawing(900.0, 2080.0).at(52_000.0)
        .from("https://networking-docs.nvidia.com/; NADDOD", &[]),
    switch("SN4600", EthernetSwitch, 64, 200.0, 64, 2, &[]).drawing(600.0, 950.0).at(30_000.0)
        .from(MANUAL, &[Price, MostPower]),
    switch("SN4600C", EthernetSwitch, 64, 100.0, 64, 2, &[(128, Gbps(50.0))]).drawing(466.0, 700.0).at(22_000.0)
        .from(MANUAL, &[Price, MostPower]),
    switch("Tomahawk-5", EthernetSwitch, 128, 400.0, 64, 2, &[(64, Gbps(800.0))]).drawing(540.0, 1125.0).at(40_000.0)
        .from("https://instinct.docs.amd.com/projects/MI3XX-reference/latest/", &[Price]),
    switch("7060X6-64PE", EthernetSwitch, 128, 400.0, 64, 2, &[(64, Gbps(800.0)), (256, Gbps(200.0))]).drawing(650.0, 2200.0).at(70_000.0)
        .from("https://www.arista.com/assets/data/pdf/Datasheets/7060X6-Datasheet.pdf", ALL_ESTIMATED),
    switch("7060XE7-64PS", EthernetSwitch, 128, 800.0, 64, 4, &[(64, Gbps(1600.0)), (512, Gbps(200.0))]).drawing(2000.0, 4200.0).at(130_000.0)
        .from("https://nand-research.com/arista-networks-next-generation-1-6-terabit-portfolio-for-ai-fabrics/5/", ALL_ESTIMATED),
    // It has four uplinks of 100 Gb/s besides.
    switch("SN2201", ManagementSwitch, 48, 1.0, 48, 1, &[]).drawing(98.0, 150.0).at(4000.0)
        .from(MANUAL, &[Price, MostPower]),
];

/// The switches that have no subnet manager of their own.
pub const UNMANAGED: &[&str] = &["QM9790"];

/// A NIC's power is part of its node's. No listing was found for the fabric manager.
#[rustfmt::skip]
pub static ADAPTERS: &[Part] = &[
    Part::new("ConnectX-7", Nic, 1, 400.0).at(1675.0).from("NADDOD and others, $1,600 to $1,750", &[]),
    Part::new("ConnectX-8", Nic, 1, 800.0).at(2300.0).from("NADDOD and others, $1,800 to $2,800", &[]),
    Part::new("BlueField-3-B3220", Nic, 2, 200.0).at(5250.0).from("NADDOD and others, $4,500 to $6,000", &[]),
    switch("UFM-Appliance", FabricManager, 4, 400.0, 2, 1, &[]).drawing(450.0, 689.0).at(30_000.0)
        .from(MANUAL, &[Price, TypicalPower]),
];

pub fn named(name: &str) -> Option<&'static Part> {
    SWITCHES.iter().find(|switch| switch.name.eq_ignore_ascii_case(name))
}

const fn switch(
    name: &'static str,
    kind: Kind,
    ports: u32,
    gbps: f64,
    cages: u32,
    rack_units: u32,
    splits: &'static [(u32, Gbps)],
) -> Part {
    let mut part = Part::new(name, kind, ports, gbps);
    (part.cages, part.rack_units, part.splits) = (cages, rack_units, splits);
    part
}
