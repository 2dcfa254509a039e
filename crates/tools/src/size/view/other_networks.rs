//! The storage, in-band and out-of-band networks, and how they were sized.

use fabricalc_fabric::device::Role;
use fabricalc_kit::view::{Annotate, Content, Table, View};
use fabricalc_model::choice::Choice;
use fabricalc_model::show;
use fabricalc_ordering::brief::{Others, Storage};
use fabricalc_ordering::equipment::{Kind, Network};
use fabricalc_ordering::networks::front_end::array_rate;
use fabricalc_ordering::networks::others::BORDER_PORTS;
use fabricalc_ordering::networks::wired::Wired;
use fabricalc_ordering::site::Site;

use crate::size::answer::Size;

const TITLE: &str = "Networks";

pub fn present(size: &Size, view: &mut View) {
    let (Some(others), Some(site)) = (&size.brief.others, &size.order.site) else {
        if view.with_pictures {
            view.block(TITLE, Content::Nothing)
                .caption("A cluster also needs networks for storage, for logging in, and for management.")
                .open("Add the other networks", "size", &[("other-networks", "on".into())]);
        }
        return;
    };
    let mut table = Table::new(&["Network", "Switches", "Links", "Power", "Cost"]);
    let mut hosts = Table::new(&["Network", "What it joins"]);
    let bills = &size.order.bills[0];
    for (wired, (network, bill)) in site.networks.iter().zip(&bills.0) {
        let links = show::count(wired.links_after(0).count() as u64);
        let cost = show::millions(bill.cost().0);
        table.row([network.label().into(), switches(wired), links, bill.power().to_string(), cost]);
        if *network != Network::Compute {
            hosts.row([network.label().into(), joins(wired, site, others)]);
        }
    }
    let total = ["Total", "", "", &bills.power().to_string(), &show::millions(bills.cost().0)];
    table.row(total.map(String::from)).stands_out = true;
    let converged = match others.storage {
        Storage::Separate => "",
        Storage::Converged => " Storage shares the in-band switches.",
    };
    view.table(TITLE, table).caption(format!("Each is wired port by port and audited.{converged}"));
    view.table("How they are sized", hosts).caption(format!(
        "Storage gives {} from arrays of {} each. A host's two ports go to different switches. \
         Out-of-band switches are filled to five sixths at most, and stand with what they manage.",
        others.storage_rate,
        array_rate(others.ports_for_storage()),
    ));
}

/// Such as `12 QM9700: 8 leaves, 4 spines`.
fn switches(wired: &Wired) -> String {
    let tiers = Role::SWITCHES.map(|role| (role, wired.switches_after(0, role)));
    let tiers = tiers.iter().filter(|(_, count)| *count > 0);
    let mut models: Vec<&str> =
        tiers.clone().map(|&(role, _)| &*wired.parts.switch(role).name).collect();
    models.dedup();
    models.retain(|name| !name.is_empty());
    let counts: Vec<String> = match wired.network {
        Network::OutOfBand => tiers.map(|&(_, count)| show::counted(count, "switch")).collect(),
        _ => tiers.map(|&(role, count)| show::counted(count, role.name())).collect(),
    };
    let of = if models.is_empty() { String::new() } else { format!("{}: ", models.join(", ")) };
    of + &counts.join(", ")
}

fn joins(wired: &Wired, site: &Site, others: &Others) -> String {
    let hosts = wired.members[..wired.graph().switches().start as usize].iter().flatten();
    let mut counts: Vec<(&str, u32)> = Vec::new();
    for item in hosts.map(|&id| &site.equipment[id]).filter(|item| item.phase == 0) {
        let noun = match item.kind {
            Kind::Node => "node",
            Kind::RestOfRack => "NVLink rack",
            Kind::Switch(Network::OutOfBand, _) => "out-of-band switch",
            Kind::Switch(..) => "switch",
            Kind::Manager => "fabric manager",
            Kind::Server => "control server",
            Kind::Array => "storage array",
            Kind::Pdu => "PDU",
        };
        match counts.iter_mut().find(|(own, _)| *own == noun) {
            Some((_, count)) => *count += 1,
            None => counts.push((noun, 1)),
        }
    }
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let hosts: Vec<String> =
        counts.iter().map(|&(noun, count)| show::counted(count, noun)).collect();
    let (hosts, rate) = (show::list(&hosts, "and"), wired.port_rate);
    let at = |ratio: f64| format!("{hosts}, with 2 × {rate} at up to {}", show::ratio(ratio));
    match wired.network {
        Network::Storage => at(others.storage_ports.oversubscription),
        Network::InBand => {
            format!(
                "{}; {BORDER_PORTS} ports are kept for the site's own network",
                at(others.in_band_ports.oversubscription)
            )
        }
        Network::Compute | Network::OutOfBand => format!("{hosts}, at {rate}"),
    }
}
