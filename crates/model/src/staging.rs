//! A transfer staged through host memory against a direct one.

use serde::Serialize;

#[derive(Clone, Copy, Debug)]
pub struct Transfer {
    pub bytes: f64,
    pub pcie_gbs: f64,
    pub net_gbs: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Bound {
    pub staged_s: f64,
    pub direct_s: f64,
    pub ratio: f64,
}

impl Transfer {
    /// Each traversal waits for the one before: four of PCIe against two, and one of the wire.
    pub fn serial(&self) -> Bound {
        let (pcie, wire) = self.traversals();
        Bound::new(4.0 * pcie + wire, 2.0 * pcie + wire)
    }

    /// All overlap, so the busiest stage sets the pace: an end's PCIe, crossed twice when staging,
    /// or the wire.
    pub fn pipelined(&self) -> Bound {
        let (pcie, wire) = self.traversals();
        Bound::new((2.0 * pcie).max(wire), pcie.max(wire))
    }

    /// The PCIe rate from which pipelining hides staging.
    pub fn crossover_pcie_gbs(&self) -> f64 {
        2.0 * self.net_gbs
    }

    fn traversals(&self) -> (f64, f64) {
        (self.bytes / (self.pcie_gbs * 1e9), self.bytes / (self.net_gbs * 1e9))
    }
}

impl Bound {
    fn new(staged_s: f64, direct_s: f64) -> Self {
        Self { staged_s, direct_s, ratio: staged_s / direct_s }
    }
}
