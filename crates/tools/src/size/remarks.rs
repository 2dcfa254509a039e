//! What is said of the designer's inputs: those that mislead, and those that are not in force.

use fabricalc_catalogue::part::Part;
use fabricalc_cluster::description::Description;
use fabricalc_kit::context::Context;
use fabricalc_kit::inputs::Inputs;
use fabricalc_model::codes;
use fabricalc_model::finding::Findings;
use fabricalc_model::units::Dollars;
use fabricalc_ordering::brief::{Brief, Storage};
use fabricalc_ordering::order::Order;

use super::format::Export;
use super::input::Input;
use crate::inputs::matched::Matched;
use crate::inputs::purchase::SparesBy;
use crate::inputs::switches::kind_for;
use crate::inputs::{cluster, floor, other_networks, parts};

codes!(
    pub enum Code {
        /// Switches are costed at the placeholder, and listed ones cost far more for as many ports.
        PlaceholderPrice = "placeholder-price",
        /// An export has the cables of a floor, and the bill has not.
        NoFloor = "no-floor",
    }
);

/// A placeholder misleads if a listed switch costs this many times as much.
const MISLEADING: f64 = 2.0;

pub fn placeholder(matched: &Matched, input: &Input, brief: &Brief, findings: &mut Findings) {
    let price = input.purchase.parts.switch_price;
    if price != parts::PartsInput::defaults().switch_price || brief.parts.are_on_chip {
        return;
    }
    let Description { spec, transport, .. } = input.cluster.description();
    let for_as_many = |part: &Part| {
        let share = f64::from(spec.radix) / f64::from(part.ports_at(spec.port_rate)?);
        Some((part.price * share, part.name.clone()))
    };
    let (listed, but) = match matched.switch.as_ref().or(matched.lookalike.as_ref()) {
        Some(Part { name, price, .. }) => {
            (*price, format!("the {name} has these ports and lists at"))
        }
        None => {
            let alike = brief.prices.switches(kind_for(transport)).filter_map(for_as_many);
            let Some((price, name)) = alike.min_by(|a, b| a.0.0.total_cmp(&b.0.0)) else { return };
            (price, format!("at the {name}'s price a port it would cost"))
        }
    };
    if listed > price * MISLEADING {
        let message = format!(
            "A switch is costed at the placeholder, {price}, but {but} {}.",
            Dollars(listed.0.round())
        );
        findings.warn(Code::PlaceholderPrice, message);
    }
}

fn exports_labelled_cables(input: &Input) -> bool {
    matches!(input.export, Some(Export::Labels | Export::Netbox))
}

pub fn floor_for_export(input: &Input, findings: &mut Findings) {
    if !input.purchase.floor.floor && exports_labelled_cables(input) {
        findings.warn(
            Code::NoFloor,
            "This file has the cables of a floor, and the bill has not. Turn the floor on for a \
             bill and a schedule that match it.",
        );
    }
}

pub fn unused(order: &Order, input: &Input, brief: &Brief, context: &mut Context) {
    let design = &order.sizing.design;
    cluster::note_unused(design, context);
    match input.purchase.spares_by {
        SparesBy::Percent => context.ignores(
            &["link-fit", "switch-fit", "lead-days", "confidence"],
            "the spares are a flat share",
        ),
        SparesBy::Failures => {
            context.ignores(&["spares-percent"], "the spares are by failure rates")
        }
    }
    if design.blueprint().tree().is_some_and(|plan| plan.tiers() < 3) {
        let why = "only a design of three tiers has groups of spines";
        context.ignores(&["leaves-per-group", "spines-per-group"], why);
    }
    if design.spec().grow_to.is_empty() {
        context.ignores(&["move-price"], "the design does not grow");
    }
    if order.site.is_none() {
        context.ignores(&floor::RACKING, "the floor is not laid out");
        context.ignores(&["nics"], "NICs are billed with a floor");
    }
    if !brief.has_floor {
        context.ignores(&["rack"], "the floor is not laid out");
        if !exports_labelled_cables(input) {
            context.ignores(&["cable-names"], "cables have labels on a floor");
        }
    } else if order.sizing.bill.lines.iter().all(|line| line.part.is_some()) {
        context.ignores(
            &parts::LINK_FIGURES,
            "on a floor, cables and modules come from the price list",
        );
    }
    match brief.others {
        None => context.ignores(&other_networks::SHAPING, "the other networks are not added"),
        Some(others)
            if others.storage == Storage::Converged
                && others.in_band_ports.rate != others.storage_ports.rate =>
        {
            context
                .ignores(&["storage-gbps"], "storage is converged, and runs at the in-band rate");
        }
        Some(_) => {}
    }
}
