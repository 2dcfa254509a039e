//! A network's bill as parts that can be ordered.

use fabricalc_catalogue::part::{Form, Kind as PartKind, Part};
use fabricalc_cluster::bill::Bill;
use fabricalc_fabric::phases::Phase;
use fabricalc_model::choice::Choice;

use fabricalc_model::units::Watts;

use crate::brief::Brief;
use crate::cabling::cables::Cabling;
use crate::equipment::{Equipment, Kind, Network};
use crate::networks::wired::Wired;

/// All that stands after a phase.
pub fn bill(
    wired: &Wired,
    cabling: &Cabling,
    equipment: &Equipment,
    brief: &Brief,
    phase: Phase,
) -> Bill {
    let mut bill = wired.parts.bill_of_switches(|role| wired.switches_after(phase, role));
    if wired.network == Network::Compute
        && let Some(manager) = brief.prices.manager(wired.port_rate)
    {
        bill.add("Fabric managers", &manager, None, equipment.count(Kind::Manager));
    }
    if wired.network != Network::OutOfBand && !wired.parts.are_on_chip {
        let nodes =
            equipment.of_kind(Kind::Node).filter(|&id| equipment[id].phase <= phase).count();
        add_nics(&mut bill, wired, nodes as u32, brief);
    }
    add_modules(&mut bill, cabling, phase);
    add_cables(&mut bill, cabling, phase);
    bill
}

/// Each GPU has its own on the compute fabric, and one serves both in-band ports. Where no NIC is
/// fast enough for that, each port has its own.
fn add_nics(bill: &mut Bill, wired: &Wired, nodes: u32, brief: &Brief) {
    let ports = u32::from(wired.graph().ports[0]);
    let usual = match wired.network {
        Network::Compute => ports.min(brief.node.gpus),
        Network::InBand => 1,
        Network::Storage | Network::OutOfBand => ports,
    };
    let cheapest = |count: u32| {
        let needed = wired.port_rate * f64::from(ports.div_ceil(count));
        let is_enough = |nic: &&Part| {
            nic.kind == PartKind::Nic
                && nic.rate >= wired.port_rate
                && nic.rate * f64::from(nic.ports) >= needed
        };
        let nic = brief
            .prices
            .stocked()
            .filter(is_enough)
            .min_by(|a, b| a.price.0.total_cmp(&b.price.0))?;
        Some((nic, nodes * count))
    };
    match cheapest(usual).or_else(|| cheapest(ports)) {
        Some((nic, count)) if brief.buys_nics => bill.add("NICs", nic, None, count),
        Some((nic, count)) if wired.network == Network::Compute => {
            bill.add_supplied("NICs, supplied in the nodes", nic, count);
        }
        _ => {}
    }
}

fn add_modules(bill: &mut Bill, cabling: &Cabling, phase: Phase) {
    let mut counts = vec![[0; 2]; cabling.parts.len()];
    for module in cabling.modules.iter().filter(|module| module.phase <= phase) {
        counts[usize::from(module.part)][usize::from(module.is_in_host)] += 1;
    }
    for is_in_host in [false, true] {
        for (part, counts) in cabling.parts.iter().zip(&counts) {
            let (place, most) =
                if is_in_host { ("host", part.most) } else { ("switch", Watts(0.0)) };
            let count = counts[usize::from(is_in_host)];
            if count > 0 {
                let end =
                    if part.form == Form::Any { format!(", {place} end") } else { String::new() };
                bill.add(&(describe(part) + &end), &Part { most, ..part.clone() }, None, count);
            }
        }
    }
}

fn add_cables(bill: &mut Bill, cabling: &Cabling, phase: Phase) {
    // For each part, its lengths and how many have each.
    let mut counts: Vec<Vec<(f32, u32)>> = vec![Vec::new(); cabling.parts.len()];
    for cable in cabling.after(phase) {
        let Some(lengths) = cable.part.map(|part| &mut counts[usize::from(part)]) else { continue };
        match lengths.iter_mut().find(|(length, _)| *length == cable.length_m) {
            Some((_, count)) => *count += u32::from(cable.pieces),
            None => lengths.push((cable.length_m, cable.pieces.into())),
        }
    }
    for (part, mut lengths) in cabling.parts.iter().zip(counts) {
        lengths.sort_by(|a, b| a.0.total_cmp(&b.0));
        // Its figures are for one end.
        let whole = Part { typical: part.typical * 2.0, most: part.most * 2.0, ..part.clone() };
        for (length_m, count) in lengths {
            bill.add(&describe(part), &whole, Some(length_m.into()), count);
        }
    }
}

/// Such as `Multimode module, 2 × 400 Gb/s, finned`.
pub fn describe(part: &Part) -> String {
    let mut words = vec![part.kind.label().to_owned()];
    match part.ports {
        _ if part.kind.is_fibre() => {}
        1 => words.push(part.rate.to_string()),
        ports => words.push(format!("{ports} × {}", part.rate)),
    }
    if part.form != Form::Any {
        words.push(part.form.label().into());
    }
    words.join(", ")
}
