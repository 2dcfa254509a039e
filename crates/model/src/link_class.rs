//! How two devices in a node are connected, in one enumeration for all vendors.

use serde::{Deserialize, Serialize};

/// Best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Class {
    #[serde(rename = "self")]
    Same,
    DirectLink,
    PcieSwitch,
    PcieHost,
    CrossSocket,
    Unknown,
}

impl Class {
    pub fn name(self) -> &'static str {
        match self {
            Self::Same => "self",
            Self::DirectLink => "direct-link",
            Self::PcieSwitch => "pcie-switch",
            Self::PcieHost => "pcie-host",
            Self::CrossSocket => "cross-socket",
            Self::Unknown => "unknown",
        }
    }
}

/// A class, and for a direct link how many lanes of it there are. Better ones compare as less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Grade(pub Class, pub std::cmp::Reverse<u32>);

impl Grade {
    pub fn new(class: Class, links: u32) -> Self {
        Self(class, std::cmp::Reverse(links))
    }
}
