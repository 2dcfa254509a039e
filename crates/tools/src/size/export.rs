//! The files that `size` writes.

use fabricalc_fabric::bill::Bill;
use fabricalc_fabric::graph::Graph;

use super::Size;
use crate::csv::Csv;
use crate::tool::File;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Export {
    Cables,
    Bill,
}

choices!(Export {
    Cables: "cables" "A CSV row for each logical link",
    Bill: "bill" "The bill of materials as CSV",
});

impl Export {
    pub fn write(self, size: &Size) -> File {
        match self {
            Self::Cables => cables(&size.design.graph).into_file(&format!("cables-{}.csv", size.gpus)),
            Self::Bill => bill(&size.bill).into_file(&format!("bill-{}.csv", size.gpus)),
        }
    }
}

fn cables(graph: &Graph) -> Csv {
    let mut csv = Csv::new(&["a_device", "a_port", "b_device", "b_port", "gbps"]);
    let gbps = graph.port_gbps.to_string();
    for link in &graph.links {
        csv.row(&[&graph.name(link.lower), &link.lower_port, &graph.name(link.upper), &link.upper_port, &gbps]);
    }
    csv
}

fn bill(bill: &Bill) -> Csv {
    let mut csv =
        Csv::new(&["item", "installed", "spares", "to_buy", "rack_units", "power_w", "unit_price_usd", "cost_usd"]);
    for line in &bill.lines {
        let [power, price, cost] =
            [line.power_w, line.unit_price_usd, line.cost_usd].map(|x| (x * 100.0).round() / 100.0);
        csv.row(&[
            &line.item,
            &line.installed,
            &line.spares,
            &(line.installed + line.spares),
            &line.rack_units,
            &power,
            &price,
            &cost,
        ]);
    }
    csv
}
