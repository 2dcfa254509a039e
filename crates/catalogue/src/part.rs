//! Anything that can be a line of a bill.

use std::borrow::Cow;

use fabricalc_model::choices;
use fabricalc_model::units::{Dollars, Gbps, Watts};

/// A figure that a kind of part does not have is 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    /// What it is ordered by.
    pub name: Cow<'static, str>,
    pub kind: Kind,
    pub form: Form,
    /// Logical ports, or the links of a module or a cable, each at `rate`.
    pub ports: u32,
    pub rate: Gbps,
    /// Other ways to split a switch's ports.
    pub splits: &'static [(u32, Gbps)],
    /// A switch's, where they are known.
    pub cages: u32,
    pub rack_units: u32,
    pub reach_m: f64,
    /// A switch's without modules; a module's or a cable's for one end.
    pub typical: Watts,
    /// A switch's includes its modules.
    pub most: Watts,
    /// A cable's includes both ends. Prices are resellers' listings of about 2026, not quotes.
    pub price: Dollars,
    pub price_per_m: Dollars,
    /// The figures that are estimates. The others are published.
    pub estimates: &'static [Figure],
    pub source: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Figure {
    Price,
    Reach,
    TypicalPower,
    MostPower,
}

choices!(Figure {
    Price: "price_usd" "price",
    Reach: "reach_m" "reach",
    TypicalPower: "typical_w" "typical power",
    MostPower: "max_w" "maximum power",
});

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    InfinibandSwitch,
    EthernetSwitch,
    ManagementSwitch,
    FabricManager,
    Nic,
    PassiveCopper,
    ActiveCopper,
    /// Active copper for Ethernet alone.
    RetimedCopper,
    ActiveOptical,
    TwistedPair,
    MultimodeModule,
    SingleModeModule,
    /// Single-mode on one pair of fibres, which does not talk to the parallel kind.
    DuplexModule,
    MultimodeFibre,
    SingleModeFibre,
    DuplexFibre,
}

choices!(Kind {
    InfinibandSwitch: "infiniband-switch" "InfiniBand switch",
    EthernetSwitch: "ethernet-switch" "Ethernet switch",
    ManagementSwitch: "management-switch" "Management switch",
    FabricManager: "fabric-manager" "Fabric manager",
    Nic: "nic" "NIC",
    PassiveCopper: "passive-copper" "Passive copper",
    ActiveCopper: "active-copper" "Active copper",
    RetimedCopper: "retimed-copper" "Retimed copper",
    ActiveOptical: "active-optical" "Active optical cable",
    TwistedPair: "twisted-pair" "Twisted pair",
    MultimodeModule: "multimode-module" "Multimode module",
    SingleModeModule: "single-mode-module" "Single-mode module",
    DuplexModule: "duplex-module" "Duplex module",
    MultimodeFibre: "multimode-fibre" "Multimode fibre",
    SingleModeFibre: "single-mode-fibre" "Single-mode fibre",
    DuplexFibre: "duplex-fibre" "Duplex fibre",
});

/// The cage that a module fits, or that the end of a cable nearer the hosts does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Any,
    /// A switch's.
    Finned,
    /// A node's or a NIC's.
    FlatTop,
    /// A cable from one cage of a switch to a host's cage for each of its links.
    Splitter,
}

choices!(Form {
    Any: "any" "any cage",
    Finned: "finned" "finned",
    FlatTop: "flat-top" "flat-top",
    Splitter: "splitter" "splitter",
});

impl Part {
    pub const fn new(name: &'static str, kind: Kind, ports: u32, gbps: f64) -> Self {
        Self {
            name: Cow::Borrowed(name),
            kind,
            form: Form::Any,
            ports,
            rate: Gbps(gbps),
            splits: &[],
            cages: 0,
            rack_units: 0,
            reach_m: 0.0,
            typical: Watts(0.0),
            most: Watts(0.0),
            price: Dollars(0.0),
            price_per_m: Dollars(0.0),
            estimates: &[],
            source: "",
        }
    }

    pub(crate) const fn drawing(mut self, typical_w: f64, most_w: f64) -> Self {
        (self.typical, self.most) = (Watts(typical_w), Watts(most_w));
        self
    }

    pub(crate) const fn at(mut self, dollars: f64) -> Self {
        self.price = Dollars(dollars);
        self
    }

    pub(crate) const fn from(mut self, source: &'static str, estimates: &'static [Figure]) -> Self {
        (self.source, self.estimates) = (source, estimates);
        self
    }

    /// Whether a module, or a straight cable, fits such a cage.
    pub fn fits(&self, form: Form, links: u32, rate: Gbps) -> bool {
        (self.ports, self.rate) == (links, rate) && [Form::Any, form].contains(&self.form)
    }

    /// Every way to split its ports, the usual one first.
    pub fn all_splits(&self) -> impl Iterator<Item = (u32, Gbps)> {
        [(self.ports, self.rate)].into_iter().chain(self.splits.iter().copied())
    }

    pub fn ports_at(&self, rate: Gbps) -> Option<u32> {
        self.all_splits().find(|&(_, own)| own == rate).map(|(ports, _)| ports)
    }

    pub fn ports_per_cage(&self, rate: Gbps) -> Option<u32> {
        self.ports_at(rate)?.checked_div(self.cages)
    }
}

impl Kind {
    pub fn is_switch(self) -> bool {
        matches!(self, Self::InfinibandSwitch | Self::EthernetSwitch | Self::ManagementSwitch)
    }

    pub fn is_module(self) -> bool {
        matches!(self, Self::MultimodeModule | Self::SingleModeModule | Self::DuplexModule)
    }

    pub fn is_fibre(self) -> bool {
        matches!(self, Self::MultimodeFibre | Self::SingleModeFibre | Self::DuplexFibre)
    }

    /// Whether it is a cable that has its own plugs.
    pub fn is_whole_cable(self) -> bool {
        matches!(
            self,
            Self::PassiveCopper
                | Self::ActiveCopper
                | Self::RetimedCopper
                | Self::ActiveOptical
                | Self::TwistedPair
        )
    }
}
