//! `predict`: what NCCL gets from given hardware.

mod view;

use fabricalc_fabric::plan::{Plan, Top};
use fabricalc_model::collective::{Cluster, Collective, Gpu, Network};
use fabricalc_model::read::Unit;
use fabricalc_model::show;
use serde::Serialize;

use crate::fabric::FabricInput;
use crate::field::{Field, Kind, Limits, Value};
use crate::inputs::Choice;
use crate::inputs::FromValue;
use crate::report::{Basis, Refusal};
use crate::tool::{About, Group, Job, Tool};
use crate::view::View;

pub const MOST_NODES: u32 = 1 << 20;

/// From this size up, rates decide the time and latencies hardly matter.
pub const LARGE: f64 = (128 << 20) as f64;

/// Nine rows in ten were within these, below [`LARGE`] and from it up, with each cluster left out of the fit.
const ERRORS: [f64; 2] = [0.7, 0.12];

const SIZES: Kind = Kind::Numbers(Limits { unit: Unit::Bytes, min: 1.0, max: (1u64 << 50) as f64 });
const FABRIC: &str = "Fabric";
const CUSTOM: &str = "Custom rates and switches";

choices!(Collective {
    AllReduce: "all_reduce" "All-reduce",
    AllGather: "all_gather" "All-gather",
    ReduceScatter: "reduce_scatter" "Reduce-scatter",
    AllToAll: "alltoall" "All-to-all",
    Broadcast: "broadcast" "Broadcast",
    Reduce: "reduce" "Reduce",
    SendRecv: "sendrecv" "Send and receive",
});

choices!(Gpu {
    A100: "A100" "A100",
    H100: "H100" "H100",
    H200: "H200" "H200",
    GH200: "GH200" "GH200",
    B200: "B200" "B200",
    B300: "B300" "B300",
    GB200: "GB200" "GB200",
    MI300X: "MI300X" "MI300X",
    MI325X: "MI325X" "MI325X",
    MI350X: "MI350X" "MI350X",
    MI355X: "MI355X" "MI355X",
});

choices!(Network {
    InfiniBand: "infiniband" "InfiniBand",
    Roce: "roce" "RoCE",
    Efa: "efa" "EFA",
    Tcpxo: "tcpxo" "TCPXO",
    Slingshot: "slingshot" "Slingshot",
    NvLink: "nvlink" "One NVLink domain",
});

pub const fn nics(default: &'static str) -> Field {
    Field::number("NICs per node", Unit::Plain(""), 0.01, 1024.0, default)
}

pub const fn nic_rate(default: &'static str) -> Field {
    Field::number("NIC rate", Unit::Gbps, 0.1, 102_400.0, default)
}

pub const fn taper(default: &'static str) -> Field {
    Field::number("Oversubscription", Unit::Ratio, 1.0, 1024.0, default)
}

inputs! {
    pub struct Input {
        /// Spelled as in nccl-tests.
        collective: Collective = Field::new("Collective", Kind::Choice(Collective::OPTIONS), "all_reduce"),
        /// For another GPU, take the nearest and give its scale-up rate.
        gpu: Gpu = Field::new("GPU", Kind::Choice(Gpu::OPTIONS), "H100"),
        /// Nodes that take part; by default 16, or all of a design.
        nodes: Option<u32> = Field::count("Nodes", 1, MOST_NODES, "auto").optional(),
        /// Ranks on each node.
        gpus_per_node: u32 = Field::count("GPUs per node", 1, 1024, "8"),
        /// The NICs that those ranks can use.
        nics_per_node: f64 = nics("8"),
        /// One NIC's line rate, one way.
        nic_gbps: f64 = nic_rate("400"),
        /// The transport between nodes, which sets the latency floor.
        network: Network = Field::new("Network", Kind::Choice(Network::OPTIONS), "infiniband"),
        /// Message sizes, as in the size column of nccl-tests.
        bytes: Vec<u64> = Field::new("Messages", SIZES, "1KiB,64KiB,1MiB,16MiB,128MiB,1GiB,8GiB"),
        /// A link to a design. Its node, port rate, leaves and oversubscription, and its preset's GPU and network, replace
        /// those given here.
        design: Option<String> = Field::new("Design", Kind::Design, "none").optional(),
        /// How far a leaf's host links outnumber its uplinks, as 3 or 3:1.
        oversubscription: f64 = taper("1").under(FABRIC),
        /// Consecutive nodes of the job that share their leaves. By default the design's; without one 1, as when
        /// the job is scattered.
        nodes_per_leaf: Option<u32> = Field::count("Nodes per leaf", 1, MOST_NODES, "auto").optional().under(FABRIC),
        /// A GPU's NVLink or Infinity Fabric rate, one way; by default its datasheet's.
        scale_up_gbs: Option<f64> = Field::rate("Scale-up rate", "auto").optional().under(CUSTOM),
        /// The latency from a GPU to one in another node; by default the network's usual figure.
        hop_us: Option<f64> = Field::number("Hop between nodes", Unit::Microseconds, 0.1, 1e5, "auto").optional().under(CUSTOM),
        /// Whether NVSwitches reduce, on GPUs that have such.
        nvls: bool = Field::new("NVLS", Kind::Flag, "on").under(CUSTOM),
        /// Whether the fabric's switches reduce too. It needs NVLS.
        sharp: bool = Field::new("SHARP", Kind::Flag, "off").under(CUSTOM),
    }
}

impl Input {
    fn cluster(&self, job: &mut Job) -> Result<Cluster, Refusal> {
        let mut cluster = Cluster {
            scale_up_gbs: self.scale_up_gbs,
            hop_us: self.hop_us,
            oversubscription: self.oversubscription,
            nvls: self.nvls,
            sharp: self.sharp,
            ..Cluster::new(
                self.gpu,
                self.network,
                self.nodes.unwrap_or(16),
                self.gpus_per_node,
                self.nics_per_node,
                self.nic_gbps,
            )
        };
        if let Some(link) = &self.design {
            place(&mut cluster, link, self.nodes, job)?;
        }
        cluster.nodes_per_leaf = self.nodes_per_leaf.unwrap_or(cluster.nodes_per_leaf);
        Ok(cluster)
    }
}

/// Puts the job on the first nodes of a design.
fn place(cluster: &mut Cluster, link: &str, nodes: Option<u32>, job: &mut Job) -> Result<(), Refusal> {
    let fabric = FabricInput::from_link("design", link)?;
    let spec = fabric.spec();
    let preset = |key| {
        Value::Text(
            fabric
                .preset()
                .and_then(|preset| preset.pairs().find(|pair| pair.0 == key))
                .map_or("", |pair| pair.1)
                .into(),
        )
    };
    cluster.gpu = Gpu::from_value(&preset("gpu")).unwrap_or(cluster.gpu);
    cluster.network = Network::from_value(&preset("network")).unwrap_or(cluster.network);
    let plan = Plan::new(&spec).map_err(|_| Refusal::of("design", format!("{} does not fit", show::quoted(link))))?;
    let whole_domains =
        plan.nodes - if plan.nodes > spec.nodes_per_domain() { plan.nodes % spec.nodes_per_domain() } else { 0 };
    cluster.nodes = nodes.unwrap_or(whole_domains);
    if cluster.nodes > plan.nodes {
        let why = format!("{} is more than the design's {}", show::count(cluster.nodes), show::count(plan.nodes));
        return Err(Refusal::of("nodes", why).try_values([plan.nodes]));
    }
    cluster.oversubscription = (f64::from(plan.downlinks) / f64::from(plan.uplinks.max(1))).max(1.0);
    match plan.top {
        Top::Nothing => cluster.oversubscription = 1.0,
        Top::Cores(groups) if cluster.nodes > groups.leaves * plan.nodes_per_block => {
            cluster.oversubscription *= spec.core_oversubscription
        }
        _ => {}
    }
    // A scale-up domain acts as one node.
    let joined = spec.nodes_per_domain().clamp(1, cluster.nodes);
    if !cluster.nodes.is_multiple_of(joined) {
        let why = format!("{} is not a whole number of scale-up domains of {joined} nodes", show::count(cluster.nodes));
        return Err(Refusal::of("nodes", why).try_values([cluster.nodes / joined * joined]));
    }
    cluster.nodes /= joined;
    cluster.nodes_per_leaf = (plan.nodes_per_block / joined).max(1);
    cluster.gpus_per_node = spec.gpus_per_node * joined;
    cluster.nics_per_node = f64::from(spec.ports_per_node * joined);
    cluster.nic_gbps = spec.port_gbps;
    let counted = if joined > 1 { ", a scale-up domain counting as one node" } else { "" };
    job.info(
        "from-design",
        format!("From the design{counted}: {}, at {}.", describe(cluster), show::ratio(cluster.oversubscription)),
    );
    Ok(())
}

/// `16 nodes of 8 H100 with 8 × 400 Gb/s InfiniBand`.
pub fn describe(cluster: &Cluster) -> String {
    let nodes = format!("{} of {} {}", show::counted(cluster.nodes, "node"), cluster.gpus_per_node, cluster.gpu.name());
    let (nics, rate) = (show::number(cluster.nics_per_node), show::gbps(cluster.nic_gbps));
    match cluster.nodes {
        1 => nodes,
        _ if cluster.uses_network() => format!("{nodes} with {nics} × {rate} {}", cluster.network.label()),
        _ => format!("{nodes} in one NVLink domain"),
    }
}

/// Why an all-reduce on this cluster says little about its fabric, if so.
pub fn warn_of_two_nodes(cluster: &Cluster, collective: Collective, job: &mut Job) {
    const MESSAGE: &str = "Two nodes flatter a fabric: a tree sends the buffer only once, so bus bandwidth can be nearly \
        twice what the NICs carry, and lost NICs hardly show. Test four nodes or more, or set NCCL_ALGO=Ring.";
    let is_flattered = cluster.nodes == 2 && cluster.uses_network() && collective == Collective::AllReduce;
    if is_flattered && !job.findings.iter().any(|finding| finding.code == "two-nodes") {
        job.warn("two-nodes", MESSAGE.into());
    }
}

#[derive(Serialize)]
pub struct Predict {
    /// In words, since a design may have replaced some of the inputs.
    hardware: String,
    ranks: u64,
    bus_factor: f64,
    points: Vec<Point>,
    #[serde(skip)]
    cluster: Cluster,
}

#[derive(Serialize)]
struct Point {
    bytes: u64,
    seconds: f64,
    /// The times that a healthy machine's is likely to lie between.
    low_s: f64,
    high_s: f64,
    algbw_gbs: f64,
    busbw_gbs: f64,
    algorithm: &'static str,
    protocol: &'static str,
}

impl Point {
    fn new(cluster: &Cluster, collective: Collective, bytes: u64) -> Self {
        let prediction = cluster.predict(collective, bytes as f64);
        let (seconds, algbw_gbs) = (prediction.seconds, bytes as f64 / prediction.seconds / 1e9);
        // The error is that of the latency for small messages, and gives way to that of the rate.
        let transfer = bytes as f64 / prediction.rate_gbs / 1e9 / seconds;
        let error = ERRORS[0] + (ERRORS[1] - ERRORS[0]) * transfer;
        Self {
            bytes,
            seconds,
            low_s: seconds / (1.0 + error),
            high_s: seconds / (1.0 - error),
            algbw_gbs,
            busbw_gbs: algbw_gbs * collective.bus_factor(cluster.ranks()),
            algorithm: prediction.algorithm,
            protocol: prediction.protocol,
        }
    }
}

impl Tool for Predict {
    type Input = Input;

    const ABOUT: About = About {
        name: "predict",
        title: "Collectives",
        group: Group::Predict,
        summary: "How fast will NCCL run a collective on this hardware?",
        examples: &[
            "--gpu B200 --nodes 4 --network efa",
            "--collective alltoall --oversubscription 3 --bytes 1MiB,1GiB",
        ],
        files: None,
    };

    fn run(input: &Input, job: &mut Job) -> Result<Self, Refusal> {
        let (cluster, collective) = (input.cluster(job)?, input.collective);
        if cluster.ranks() < 2.0 {
            return Err(Refusal::of("nodes", "1 node of 1 GPU has no one to talk to".into()).try_values([2]));
        }
        warn_of_two_nodes(&cluster, collective, job);
        if cluster.uses_network() && cluster.injection_gbs() < cluster.nics_per_node * cluster.nic_gbps / 8.0 {
            job.info(
                "pcie-bound",
                format!(
                    "The GPUs' PCIe links feed only {} of a node's NICs. Give a scale-up rate to lift this limit.",
                    show::gbs(cluster.injection_gbs())
                ),
            );
        }
        if cluster.uses_network() && cluster.oversubscription > 1.0 && cluster.nodes_per_leaf > 1 {
            let scattered = Point::new(&Cluster { nodes_per_leaf: 1, ..cluster }, collective, 1 << 33);
            job.info("placement", format!(
                "This takes the ranks to be in the order of the leaves. Scattered, they would reach {} of bus bandwidth at 8 GiB.",
                show::gbs(scattered.busbw_gbs)
            ));
        }
        let is_point_to_point = matches!(collective, Collective::AllToAll | Collective::SendRecv);
        let is_rooted = matches!(collective, Collective::Broadcast | Collective::Reduce);
        if is_rooted || cluster.uses_network() && (cluster.nodes > 4 || is_point_to_point || cluster.sharp) {
            job.info("beyond-the-logs", "The error band comes from logs of up to four nodes, with no broadcast, reduce or SHARP, and no all-to-all or send/receive between nodes. Here it may be wider.".into());
        }
        Ok(Self {
            hardware: describe(&cluster),
            ranks: cluster.ranks() as u64,
            bus_factor: collective.bus_factor(cluster.ranks()),
            points: input.bytes.iter().map(|&bytes| Point::new(&cluster, collective, bytes)).collect(),
            cluster,
        })
    }

    fn basis(&self, path: &str) -> Basis {
        Basis::modelled_if(path == "points")
    }

    fn present(&self, input: &Input, view: &mut View) {
        view::present(self, input.collective, view);
    }
}
