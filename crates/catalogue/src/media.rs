//! Cables, modules and fibres. A part whose name is in plain words stands for any of its class.

use fabricalc_model::units::Dollars;

use crate::part::Figure::{MostPower, Price, Reach, TypicalPower};
use crate::part::Form::{Any, Finned, FlatTop, Splitter};
use crate::part::Kind::{
    ActiveCopper, ActiveOptical, DuplexFibre, DuplexModule, MultimodeFibre, MultimodeModule,
    PassiveCopper, RetimedCopper, SingleModeFibre, SingleModeModule, TwistedPair,
};
use crate::part::{Figure, Form, Kind, Part};

const LINKX: &str = "https://docs.nvidia.com/networking/display/400g100gpam4ovpub/linkx-100g-pam4-product-line-overview";
const MANUAL: &str = "https://networking-docs.nvidia.com/";
const CLASS: &str = "usual for its class";
const POWER_TOO: &[Figure] = &[Price, TypicalPower, MostPower];
const ALL: &[Figure] = &[Price, Reach, TypicalPower, MostPower];

/// The lengths in which copper with plugs is stocked, up to its reach.
pub const COPPER_LENGTHS_M: &[f64] = &[1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 7.0, 10.0];

/// Those of everything else: the MFP7E10's up to 50 m, and estimates beyond.
pub const FIBRE_LENGTHS_M: &[f64] = &[
    3.0, 5.0, 7.0, 10.0, 15.0, 20.0, 30.0, 50.0, 75.0, 100.0, 150.0, 200.0, 300.0, 500.0, 1000.0,
    2000.0,
];

#[rustfmt::skip]
pub static MEDIA: &[Part] = &[
    // Name, kind, form, links and their rate, reach in metres.
    row("MCP4Y10",        PassiveCopper,    Any,      2, 400.0,    2.0).drawing( 0.1,  0.1).at( 200.0).from(LINKX, &[Price]),
    row("MCP7Y00",        PassiveCopper,    Splitter, 2, 400.0,    3.0).drawing( 0.1,  0.1).at( 300.0).from(LINKX, &[Price]),
    row("MCA4J80",        ActiveCopper,     Finned,   2, 400.0,    5.0).drawing( 1.5,  1.5).at( 600.0).from(LINKX, &[Price]),
    row("MCA4J80-FTF",    ActiveCopper,     FlatTop,  2, 400.0,    3.0).drawing( 1.5,  1.5).at( 600.0).from(MANUAL, &[Price]),
    row("800G AEC",       RetimedCopper,    Any,      2, 400.0,    7.0).drawing(10.0, 10.0).at(1000.0).from(CLASS, ALL),
    row("MMA4Z00-NS",     MultimodeModule,  Finned,   2, 400.0,   50.0).drawing(15.0, 17.0).at(1000.0)
        .from("NVIDIA's LinkX overview; NetworkTigers and others, $610 to $1,380", &[]),
    row("MMA4Z00-NS-FLT", MultimodeModule,  FlatTop,  2, 400.0,   50.0).drawing(15.0, 17.0).at(1000.0).from(LINKX, &[Price]),
    row("MMA4Z00-NS400",  MultimodeModule,  FlatTop,  1, 400.0,   50.0).drawing( 9.0,  9.0).at( 600.0).from(LINKX, &[Price]),
    row("MMS4X00-NS",     SingleModeModule, Finned,   2, 400.0,  100.0).drawing(17.0, 17.0).at(1200.0).from(MANUAL, &[Price]),
    row("MMS4X00-NS-FLT", SingleModeModule, FlatTop,  2, 400.0,  100.0).drawing(17.0, 17.0).at(1200.0).from(MANUAL, &[Price]),
    row("MMS4X00-NM",     SingleModeModule, Finned,   2, 400.0,  500.0).drawing(17.0, 17.0).at(1400.0).from(MANUAL, &[Price]),
    row("MMS4X00-NM-FLT", SingleModeModule, FlatTop,  2, 400.0,  500.0).drawing(17.0, 17.0).at(1400.0).from(MANUAL, &[Price]),
    row("MMS4X00-NS400",  SingleModeModule, FlatTop,  1, 400.0,  100.0).drawing( 9.0,  9.0).at( 800.0).from(MANUAL, POWER_TOO),
    row("MMS4X50-NM",     DuplexModule,     Finned,   2, 400.0, 2000.0).drawing(17.0, 17.0).at(1900.0).from(MANUAL, POWER_TOO),
    row("MCA4K50",        ActiveCopper,     Finned,   2, 800.0,    3.0).drawing( 2.5,  2.5).at( 900.0).from(MANUAL, POWER_TOO),
    row("MCA7K10",        ActiveCopper,     Splitter, 2, 800.0,    2.0).drawing( 2.5,  2.5).at( 900.0).from(MANUAL, POWER_TOO),
    row("MMS4A00",        SingleModeModule, Finned,   2, 800.0,  500.0).drawing(33.5, 33.5).at(2300.0).from(MANUAL, &[Price]),
    row("MMS4A20",        SingleModeModule, FlatTop,  1, 800.0,  500.0).drawing(17.0, 17.0).at(1600.0).from(MANUAL, POWER_TOO),
    row("200G DAC",       PassiveCopper,    Any,      1, 200.0,    2.0).drawing( 0.1,  0.1).at( 100.0).from(CLASS, ALL),
    row("MFS1S00",        ActiveOptical,    Any,      1, 200.0,  100.0).drawing( 5.0,  5.0).at( 700.0).from(MANUAL, &[Price]),
    row("200G DR4",       SingleModeModule, Any,      1, 200.0,  500.0).drawing( 6.0,  6.0).at( 600.0).from(CLASS, ALL),
    row("MCP1600",        PassiveCopper,    Any,      1, 100.0,    5.0).drawing( 0.1,  0.1).at(  60.0).from(MANUAL, POWER_TOO),
    row("MFA1A00",        ActiveOptical,    Any,      1, 100.0,  100.0).drawing( 2.5,  2.5).at( 250.0).from(MANUAL, &[Price, Reach]),
    row("100G DR1",       SingleModeModule, Any,      1, 100.0,  500.0).drawing( 4.0,  4.0).at( 300.0).from(CLASS, ALL),
    row("Cat6",           TwistedPair,      Any,      1,   1.0,  100.0).at(10.0).from(CLASS, ALL),
    fibre("MFP7E10", MultimodeFibre, 60.0, 3.0).from(MANUAL, &[Price]),
    fibre("MPO-12 OS2", SingleModeFibre, 60.0, 3.0).from(CLASS, &[Price]),
    fibre("LC duplex OS2", DuplexFibre, 20.0, 1.0).from(CLASS, &[Price]),
];

const fn row(
    name: &'static str,
    kind: Kind,
    form: Form,
    links: u32,
    gbps: f64,
    reach_m: f64,
) -> Part {
    let mut part = Part::new(name, kind, links, gbps);
    (part.form, part.reach_m) = (form, reach_m);
    part
}

/// It carries one link, at any rate.
const fn fibre(name: &'static str, kind: Kind, dollars: f64, per_m: f64) -> Part {
    let mut part = Part::new(name, kind, 1, 0.0).at(dollars);
    part.price_per_m = Dollars(per_m);
    part
}
