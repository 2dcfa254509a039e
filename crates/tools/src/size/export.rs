//! The files that `size` writes, and why a design may not fit one.

use fabricalc_cluster::bill::Bill;
use fabricalc_cluster::hardware::Hardware;
use fabricalc_cluster::sizing::Sizing;
use fabricalc_fabric::graph::Graph;
use fabricalc_formats::fabric::astra_sim::{self, Dimension};
use fabricalc_formats::fabric::{ibnetdiscover, slurm};
use fabricalc_kit::csv::Csv;
use fabricalc_kit::file::File;
use fabricalc_kit::refusal::Refusal;
use fabricalc_model::choice::Choice;
use fabricalc_model::units::Gbs;
use fabricalc_model::{choices, show};

/// About 100 MB of text.
const MOST_LINKS: u32 = 500_000;

/// Assumed, from one GPU to another: within a scale-up domain, and for each link through the
/// fabric.
const SCALE_UP_NS: f64 = 1000.0;
const LINK_NS: f64 = 500.0;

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
    pub fn write(self, sizing: &Sizing) -> Result<File, Refusal> {
        self.file(sizing).map_err(|mut refusal| {
            if refusal.input.as_deref() == Some("export") {
                refusal.value = Some(self.name().to_owned());
            }
            refusal
        })
    }

    fn file(self, sizing: &Sizing) -> Result<File, Refusal> {
        let (graph, hardware) = (&sizing.cluster.graph, &sizing.cluster.hardware);
        let gpus = hardware.gpus();
        Ok(match self {
            Self::Cables => cables(graph).into_file(&format!("cables-{gpus}.csv")),
            Self::Bill => bill(&sizing.bill).into_file(&format!("bill-{gpus}.csv")),
            Self::Ibnetdiscover => {
                File::text(&format!("fabric-{gpus}.ibnetdiscover"), topology(sizing)?)
            }
            Self::Slurm => File::text("topology.conf", slurm::write_tree(graph)),
            Self::SlurmBlock => File::text("topology.conf", slurm_blocks(hardware)?),
            Self::AstraSim => File::text(&format!("network-{gpus}.yml"), astra_sim(sizing)?),
        })
    }
}

fn cables(graph: &Graph) -> Csv {
    let mut csv = Csv::new(&["a_device", "a_port", "b_device", "b_port", "gbps"]);
    for run in graph.runs() {
        let gbps = graph.type_of(&run[0]).rate.0.to_string();
        for link in run {
            csv.row(&[
                &graph.name(link.lower),
                &link.lower_port,
                &graph.name(link.upper),
                &link.upper_port,
                &gbps,
            ]);
        }
    }
    csv
}

fn bill(bill: &Bill) -> Csv {
    let mut csv = Csv::new(&[
        "item",
        "installed",
        "spares",
        "to_buy",
        "rack_units",
        "power_w",
        "unit_price_usd",
        "cost_usd",
    ]);
    for line in &bill.lines {
        let figures = [line.power_w.0, line.unit_price_usd.0, line.cost_usd.0];
        let [power, price, cost] = figures.map(|figure| (figure * 100.0).round() / 100.0);
        let to_buy = line.installed + line.spares;
        csv.row(&[
            &line.item,
            &line.installed,
            &line.spares,
            &to_buy,
            &line.rack_units,
            &power,
            &price,
            &cost,
        ]);
    }
    csv
}

fn topology(Sizing { design, cluster, survey, .. }: &Sizing) -> Result<String, Refusal> {
    if survey.links.total > MOST_LINKS {
        let (links, most) = (show::count(survey.links.total), show::count(MOST_LINKS));
        return Err(Refusal::of(
            "export",
            format!("ibnetdiscover takes at most {most} links, and this has {links}"),
        ));
    }
    ibnetdiscover::write(&cluster.graph).map_err(|unknown| {
        let input = if unknown.0 == design.spec().port_rate { "port-gbps" } else { "uplink-gbps" };
        Refusal::of(input, unknown.to_string()).try_values([200, 400, 800])
    })
}

fn slurm_blocks(&Hardware { nodes, nodes_per_domain, .. }: &Hardware) -> Result<String, Refusal> {
    if nodes_per_domain < 2 {
        let why = "Slurm blocks need a scale-up domain that spans several nodes, as a GB200 NVL72 \
                   rack does";
        return Err(Refusal::of("export", why.into()));
    }
    Ok(slurm::write_blocks(nodes, nodes_per_domain.min(nodes)))
}

/// The scale-up domain, then the fabric, at the share of line rate that its bisection leaves.
fn astra_sim(Sizing { cluster, survey, .. }: &Sizing) -> Result<String, Refusal> {
    let (hardware, gpus) = (&cluster.hardware, cluster.hardware.gpus() as u32);
    let domain = hardware.gpus_per_domain().min(gpus);
    if gpus % domain != 0 {
        let why = format!(
            "ASTRA-sim needs whole scale-up domains of {domain}, which {} GPUs are not",
            show::count(gpus)
        );
        return Err(Refusal::of("export", why));
    }
    let dimensions = [
        Dimension { members: domain, rate: hardware.scale_up_rate(), latency_ns: SCALE_UP_NS },
        Dimension {
            members: gpus / domain,
            rate: Gbs::from(hardware.gpu_network_rate()) * survey.bisection_fraction,
            latency_ns: f64::from(survey.longest_path_links) * LINK_NS,
        },
    ];
    astra_sim::write(&dimensions)
        .ok_or_else(|| Refusal::of("export", "ASTRA-sim needs more than 1 GPU".into()))
}
