//! The bill and the price list, for a spreadsheet.

use std::fmt::Display;

use fabricalc_catalogue::part::Figure;
use fabricalc_fabric::phases::Phase;
use fabricalc_kit::csv::Csv;
use fabricalc_model::choice::Choice;
use fabricalc_ordering::order::Order;
use fabricalc_ordering::prices::list::{COLUMNS, PriceList};

/// What each phase up to the `last` adds.
pub fn bill(order: &Order, last: Phase) -> Csv {
    let mut csv = Csv::new(&[
        "item",
        "installed",
        "spares",
        "to_buy",
        "rack_units",
        "power_w",
        "unit_price_usd",
        "cost_usd",
        "part",
        "length_m",
        "max_power_w",
        "network",
        "phase",
    ]);
    for phase in 0..=last {
        for (network, bill) in order.added_in(phase).0 {
            for line in &bill.lines {
                let figures =
                    [line.power_w.0, line.unit_price_usd.0, line.cost_usd.0, line.max_power_w.0];
                let [power, price, cost, most] =
                    figures.map(|figure| (figure * 100.0).round() / 100.0);
                csv.row(&[
                    &line.item,
                    &line.installed,
                    &line.spares,
                    &(line.installed + line.spares),
                    &line.rack_units,
                    &power,
                    &price,
                    &cost,
                    &line.part.as_deref().unwrap_or_default(),
                    &line.length_m.map(|length| length.to_string()).unwrap_or_default(),
                    &most,
                    &network.name(),
                    &(phase + 1),
                ]);
            }
        }
    }
    csv
}

pub fn prices(prices: &PriceList) -> Csv {
    let mut csv =
        Csv::new(&[&["part", "price_usd"][..], &COLUMNS, &["estimates", "source"]].concat());
    for entry in &prices.entries {
        let estimates = Figure::ALL.iter().filter(|&&figure| entry.mark(figure) == "estimate");
        let estimates = estimates.map(|figure| figure.name()).collect::<Vec<_>>().join(" ");
        let price =
            if entry.is_stocked { entry.part.price.0.to_string() } else { entry.price_text() };
        let figures = entry.cells();
        let mut cells: Vec<&dyn Display> = vec![&entry.part.name, &price];
        cells.extend(figures.iter().map(|cell| cell as &dyn Display));
        cells.extend([&estimates as &dyn Display, &entry.part.source]);
        csv.row(&cells);
    }
    csv
}
