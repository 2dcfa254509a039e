//! Inputs that the parts which they name do not suit.

use fabricalc_cluster::design::Design;
use fabricalc_fabric::device::Role;
use fabricalc_model::collective::Transport;
use fabricalc_model::finding::Findings;
use fabricalc_model::{codes, show};

use crate::brief::Brief;

codes!(
    pub enum Code {
        /// A named node or switch, or the fabric manager, is not made for this design.
        Misfit = "misfit",
        /// A price is so far from the catalogue's that it may be a slip.
        OddPrice = "odd-price",
    }
);

/// No discount or markup is this many times the listed price.
const ODD: f64 = 10.0;

pub fn review(design: &Design, brief: &Brief, findings: &mut Findings) {
    let (spec, node) = (design.spec(), &brief.node);
    if let Some(own) =
        node.nic_rate.filter(|_| !node.has_nics_for(spec.ports_per_node, spec.port_rate))
    {
        let message = format!(
            "A {} comes with {own} for each GPU, and this design gives it {} × {}. It is not sold \
             so: choose another preset, or a switch and a port rate that suit it.",
            node.name, spec.ports_per_node, spec.port_rate
        );
        findings.warn(Code::Misfit, message);
    }
    if spec.fabric_manager && design.description().transport != Transport::InfiniBand {
        findings.warn(
            Code::Misfit,
            "The fabric manager is for InfiniBand, and a node gives way to it. Turn it off on this \
             network.",
        );
    }
    let (switch, ports) = (brief.parts.switch(Role::Spine), brief.parts.cage_size(Role::Spine));
    if let Some(own) = switch.ports_per_cage(spec.port_rate).filter(|&own| own != u32::from(ports))
    {
        let message = format!(
            "A {} has {} in each cage, not {ports}, so the cages, modules and cables are miscounted.",
            switch.name,
            show::counted(own, "port")
        );
        findings.warn(Code::Misfit, message);
    }
    odd_prices(brief, findings);
}

/// A price of nothing is for a part that is already owned.
fn odd_prices(brief: &Brief, findings: &mut Findings) {
    let mut odd = Vec::new();
    for entry in brief.prices.entries.iter().filter(|entry| entry.is_stocked) {
        let (Some(listed), part) = (entry.listed, &entry.part) else { continue };
        let times = part.price.0 / listed.price.0;
        if times > 0.0 && !(1.0 / ODD..=ODD).contains(&times) {
            odd.push(format!("{} at {}, which lists at {}", part.name, part.price, listed.price));
        }
    }
    if !odd.is_empty() {
        findings.warn(Code::OddPrice, format!("Check your price for {}.", odd.join("; ")));
    }
}
