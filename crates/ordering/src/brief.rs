//! What is asked of an order, besides the design of its compute fabric.

use fabricalc_catalogue::nodes::Node;
use fabricalc_cluster::parts::Parts;
use fabricalc_model::choices;
use fabricalc_model::units::{Gbps, Gbs, Watts};

use crate::prices::list::PriceList;

#[derive(Clone, Debug)]
pub struct Brief {
    pub parts: Parts,
    pub prices: PriceList,
    pub node: Node,
    pub buys_nics: bool,
    /// Whether each cable is given its length. The racks are filled anyway if there are other
    /// networks, since their PDUs have to be managed.
    pub has_floor: bool,
    pub hall: Hall,
    pub others: Option<Others>,
}

#[derive(Clone, Copy, Debug)]
pub struct Hall {
    pub rack_power: Watts,
    pub rack_units: u32,
    pub leaves: LeafPlace,
    /// By default the hall is about square.
    pub racks_per_row: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LeafPlace {
    TopOfRack,
    MiddleOfRow,
    NetworkRow,
}

choices!(LeafPlace {
    TopOfRack: "top-of-rack" "Top of the rack",
    MiddleOfRow: "middle-of-row" "Middle of the row",
    NetworkRow: "network-row" "Network row",
});

/// The storage, in-band and out-of-band networks.
#[derive(Clone, Copy, Debug)]
pub struct Others {
    pub storage: Storage,
    /// What today's nodes together read. It grows with them.
    pub storage_rate: Gbs,
    pub storage_ports: Ports,
    pub in_band_ports: Ports,
    pub servers: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Storage {
    Separate,
    /// On the in-band network's switches.
    Converged,
}

choices!(Storage {
    Separate: "separate" "Separate",
    Converged: "converged" "With in-band",
});

/// Every host has two.
#[derive(Clone, Copy, Debug)]
pub struct Ports {
    pub rate: Gbps,
    pub oversubscription: f64,
}

impl Others {
    /// The ports that storage traffic uses.
    pub fn ports_for_storage(&self) -> Ports {
        match self.storage {
            Storage::Separate => self.storage_ports,
            Storage::Converged => self.in_band_ports,
        }
    }
}

/// Why a brief cannot be met.
#[derive(Clone, Debug, PartialEq)]
pub enum Unmet {
    /// One thing, named here, draws more than a rack may.
    TooHot(String, Watts),
    TooTall(String, u32),
    /// No listed switch makes a storage network of this rate and size.
    NoStorageSwitch,
    NoInBandSwitch,
    NoManagementSwitch,
    /// The nodes' ports can read no more than this.
    StorageTooFast(Gbs),
    TooManyLinks(u64),
}
