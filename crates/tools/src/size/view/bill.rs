//! The bill of materials, and what it comes to over the years.

use fabricalc_cluster::sizing::Sizing;
use fabricalc_fabric::spec::Spec;
use fabricalc_kit::view::{Annotate, NONE, Table, View};
use fabricalc_model::choice::Choice;
use fabricalc_model::show;
use fabricalc_model::units::Watts;
use fabricalc_ordering::order::Bills;

use crate::size::answer::Size;
use crate::size::input::Input;

pub fn present(size: &Size, input: &Input, view: &mut View) {
    view.table("Bill of materials", materials(&size.order.bills[0]))
        .export("Bill (CSV)", "bill")
        .caption(caption(size, input));
    view.table("Over the years", lifetime(size, input))
        .caption(
            "The networks alone, at their typical power, with nothing replaced and no discounting.",
        )
        .input("years")
        .input("kwh-price")
        .input("pue");
}

/// Whose prices they are, in words.
pub fn whose_prices(Size { brief, order, .. }: &Size, input: &Input) -> &'static str {
    if !brief.has_floor {
        return input.purchase.parts.whose_prices();
    }
    let mut lines = order.sizing.bill.lines.iter();
    let listed = |name: &String| brief.prices.entry(name);
    let is_users = lines.clone().any(|line| {
        let entry = line.part.as_ref().and_then(listed);
        let is_repriced = |price| line.rack_units > 0 && price != line.unit_price_usd;
        entry.is_some_and(|entry| entry.has_own_price() || is_repriced(entry.part.price))
    });
    match (is_users, lines.any(|line| line.part.is_none())) {
        (_, true) => "partly placeholder prices",
        (true, false) => "partly your prices",
        (false, false) => "list prices and estimates",
    }
}

pub fn materials(bills: &Bills) -> Table {
    let mut table =
        Table::new(&["Item", "Part", "Installed", "To buy", "Each", "Cost", "Typical", "Maximum"]);
    let power = |power: Watts| if power.0 > 0.0 { power.to_string() } else { NONE.into() };
    let sum = |table: &mut Table, title: &str, typical, most, cost: String| {
        let cells = [title, "", "", "", "", &cost, &power(typical), &power(most)];
        table.row(cells.map(String::from)).stands_out = true;
    };
    for (network, bill) in bills.0.iter().filter(|(_, bill)| !bill.lines.is_empty()) {
        if bills.0.len() > 1 {
            let title = format!("{} network", network.label());
            sum(&mut table, &title, bill.power(), bill.max_power(), bill.cost().to_string());
        }
        for line in &bill.lines {
            let length =
                line.length_m.map(|length| format!(", {length}\u{a0}m")).unwrap_or_default();
            table.row([
                format!("{}{length}", line.item),
                line.part.clone().unwrap_or(NONE.into()),
                show::count(line.installed),
                show::count(line.installed + line.spares),
                line.unit_price_usd.to_string(),
                line.cost_usd.to_string(),
                power(line.power_w),
                power(line.max_power_w),
            ]);
        }
    }
    sum(&mut table, "Total", bills.power(), bills.max_power(), bills.cost().to_string());
    table
}

fn caption(size: &Size, input: &Input) -> String {
    let Sizing { survey, counts, design, .. } = &size.order.sizing;
    let optical = match size.brief.has_floor {
        true => String::new(),
        false => format!(
            ", so {} on the compute fabric",
            show::counted(counts.transceivers, "transceiver")
        ),
    };
    let others = match size.brief.others {
        Some(_) => "",
        None => " Storage, in-band and out-of-band networks are not counted.",
    };
    format!(
        "{} take {} of {} switch cages and {}{optical}. Cost is at {}, spares included. A switch's \
         maximum power includes its modules.{}{others}",
        show::counted(survey.links.total, "logical link"),
        show::count(counts.cages),
        show::count(counts.cages_installed),
        show::counted(counts.node_cages, "node cage"),
        whose_prices(size, input),
        smaller_leaves(design.spec(), input),
    )
}

/// Why a leaf's figures on the bill are not the switch's, if they are not.
fn smaller_leaves(spec: &Spec, input: &Input) -> String {
    if spec.leaf_ports() == spec.radix || input.cluster.leaf_model.is_some() {
        return String::new();
    }
    let figures = if input.purchase.parts.leaf_price.is_some() {
        "power and height"
    } else {
        "price, power and height"
    };
    format!(
        " A leaf has {} of a switch's {} ports, and that share of its {figures}.",
        spec.leaf_ports(),
        spec.radix
    )
}

fn lifetime(Size { order, energy, .. }: &Size, input: &Input) -> Table {
    let (bills, mut table) = (&order.bills[0], Table::new(&["What", "Cost"]));
    let years = format!(
        "{} year{}",
        show::number(input.years.years),
        if input.years.years == 1.0 { "" } else { "s" }
    );
    let power =
        format!("{} for {years}, times a PUE of {}", bills.power(), show::number(input.pue));
    table.row(["Parts".into(), show::about_dollars(bills.cost().0)]);
    table.row([power, show::about_dollars(energy.0)]);
    table
        .row([format!("Total over {years}"), show::about_dollars(bills.cost().0 + energy.0)])
        .stands_out = true;
    table
}
