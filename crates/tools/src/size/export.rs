//! The files that `size` writes.

use fabricalc_fabric::bill::Bill;
use fabricalc_fabric::graph::Graph;
use fabricalc_formats::fabric::slurm;

use super::{Input, Size, handover};
use crate::csv::Csv;
use crate::report::Refusal;
use crate::tool::File;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Export {
    Cables,
    Bill,
    Ibnetdiscover,
    Slurm,
    SlurmBlock,
    AstraSim,
}

choices!(Export {
    Cables: "cables" "A CSV row for each logical link",
    Bill: "bill" "The bill of materials as CSV",
    Ibnetdiscover: "ibnetdiscover" "The topology as ibnetdiscover prints it",
    Slurm: "slurm" "Slurm's topology.conf for the tree plugin",
    SlurmBlock: "slurm-block" "Slurm's topology.conf with a block for each scale-up domain",
    AstraSim: "astra-sim" "ASTRA-sim's network file",
});

impl Export {
    pub fn write(self, size: &Size, input: &Input) -> Result<File, Refusal> {
        Ok(match self {
            Self::Cables => cables(&size.design.graph).into_file(&format!("cables-{}.csv", size.gpus)),
            Self::Bill => bill(&size.bill).into_file(&format!("bill-{}.csv", size.gpus)),
            Self::Ibnetdiscover => {
                File::text(&format!("fabric-{}.ibnetdiscover", size.gpus), handover::topology(size)?)
            }
            Self::Slurm => File::text("topology.conf", slurm::write_tree(&size.design.graph)),
            Self::SlurmBlock => File::text("topology.conf", handover::slurm_blocks(size)?),
            Self::AstraSim => File::text(&format!("network-{}.yml", size.gpus), handover::astra_sim(size, input)?),
        })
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
