//! `predict`: what NCCL gets from given hardware.

mod view;

use fabricalc_fabric::plan::{Plan, Top};
use fabricalc_model::collective::{Collective, Communicator, Gpu, Transport};
use fabricalc_model::read::Unit;
use fabricalc_model::show;
use serde::Serialize;

use crate::fabric::FabricInput;
use crate::field::{Accepts, Field, Limits, Value};
use crate::inputs::Choice;
use crate::inputs::FromValue;
use crate::report::{Basis, Refusal};
use crate::tool::{About, Job, Question, Tool};
use crate::view::View;

pub const MOST_NODES: u32 = 1 << 20;

/// From this size up, rates decide the time and latencies hardly matter.
pub const LARGE: f64 = (128 << 20) as f64;

/// Nine rows in ten were within these, below [`LARGE`] and from it up, with each cluster left out of the fit.
const ERRORS: [f64; 2] = [0.7, 0.12];

const SIZES: Accepts = Accepts::Numbers(Limits { unit: Unit::Bytes, min: 1.0, max: (1u64 << 50) as f64 });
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

choices!(Transport {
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
        collective: Collective = Field::new("Collective", Accepts::Choice(Collective::OPTIONS), "all_reduce"),
        /// For another GPU, take the nearest and give its scale-up rate.
        gpu: Gpu = Field::new("GPU", Accepts::Choice(Gpu::OPTIONS), "H100"),
        /// Nodes that take part; by default 16, or all of a design.
        nodes: Option<u32> = Field::count("Nodes", 1, MOST_NODES, "auto").optional(),
        /// Ranks on each node.
        gpus_per_node: u32 = Field::count("GPUs per node", 1, 1024, "8"),
        /// The NICs that those ranks can use.
        nics_per_node: f64 = nics("8"),
        /// One NIC's line rate, one way.
        nic_gbps: f64 = nic_rate("400"),
        /// The transport between nodes, which sets the latency floor.
        network: Transport = Field::new("Network", Accepts::Choice(Transport::OPTIONS), "infiniband"),
        /// Message sizes, as in the size column of nccl-tests.
        bytes: Vec<u64> = Field::new("Messages", SIZES, "1KiB,64KiB,1MiB,16MiB,128MiB,1GiB,8GiB"),
        /// A link to a design. Its node, port rate, leaves and oversubscription, and its preset's GPU and network, replace
        /// those given here.
        design: Option<String> = Field::new("Design", Accepts::Design, "none").optional(),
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
        nvls: bool = Field::new("NVLS", Accepts::Flag, "on").under(CUSTOM),
        /// Whether the fabric's switches reduce too. It needs NVLS.
        sharp: bool = Field::new("SHARP", Accepts::Flag, "off").under(CUSTOM),
    }
}

impl Input {
    fn communicator(&self, job: &mut Job) -> Result<Communicator, Refusal> {
        let mut communicator = Communicator {
            scale_up_gbs: self.scale_up_gbs,
            hop_us: self.hop_us,
            oversubscription: self.oversubscription,
            nvls: self.nvls,
            sharp: self.sharp,
            ..Communicator::new(
                self.gpu,
                self.network,
                self.nodes.unwrap_or(16),
                self.gpus_per_node,
                self.nics_per_node,
                self.nic_gbps,
            )
        };
        if let Some(link) = &self.design {
            place(&mut communicator, link, self.nodes, job)?;
        }
        communicator.nodes_per_leaf = self.nodes_per_leaf.unwrap_or(communicator.nodes_per_leaf);
        Ok(communicator)
    }
}

/// Puts the job on the first nodes of a design.
fn place(communicator: &mut Communicator, link: &str, nodes: Option<u32>, job: &mut Job) -> Result<(), Refusal> {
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
    communicator.gpu = Gpu::from_value(&preset("gpu")).unwrap_or(communicator.gpu);
    communicator.network = Transport::from_value(&preset("network")).unwrap_or(communicator.network);
    let plan = Plan::new(&spec).map_err(|_| Refusal::of("design", format!("{} does not fit", show::quoted(link))))?;
    let whole_domains =
        plan.nodes - if plan.nodes > spec.nodes_per_domain() { plan.nodes % spec.nodes_per_domain() } else { 0 };
    communicator.nodes = nodes.unwrap_or(whole_domains);
    if communicator.nodes > plan.nodes {
        let why = format!("{} is more than the design's {}", show::count(communicator.nodes), show::count(plan.nodes));
        return Err(Refusal::of("nodes", why).try_values([plan.nodes]));
    }
    communicator.oversubscription = (f64::from(plan.downlinks) / f64::from(plan.uplinks.max(1))).max(1.0);
    match plan.top {
        Top::Nothing => communicator.oversubscription = 1.0,
        Top::Cores(groups) if communicator.nodes > groups.leaves * plan.nodes_per_block => {
            communicator.oversubscription *= spec.core_oversubscription
        }
        _ => {}
    }
    // A scale-up domain acts as one node.
    let joined = spec.nodes_per_domain().clamp(1, communicator.nodes);
    if !communicator.nodes.is_multiple_of(joined) {
        let why =
            format!("{} is not a whole number of scale-up domains of {joined} nodes", show::count(communicator.nodes));
        return Err(Refusal::of("nodes", why).try_values([communicator.nodes / joined * joined]));
    }
    communicator.nodes /= joined;
    communicator.nodes_per_leaf = (plan.nodes_per_block / joined).max(1);
    communicator.gpus_per_node = spec.gpus_per_node * joined;
    communicator.nics_per_node = f64::from(spec.ports_per_node * joined);
    communicator.nic_gbps = spec.port_gbps;
    let counted = if joined > 1 { ", a scale-up domain counting as one node" } else { "" };
    job.info(
        "from-design",
        format!(
            "From the design{counted}: {}, at {}.",
            describe(communicator),
            show::ratio(communicator.oversubscription)
        ),
    );
    Ok(())
}

/// `16 nodes of 8 H100 with 8 × 400 Gb/s InfiniBand`.
pub fn describe(communicator: &Communicator) -> String {
    let nodes = format!(
        "{} of {} {}",
        show::counted(communicator.nodes, "node"),
        communicator.gpus_per_node,
        communicator.gpu.name()
    );
    let (nics, rate) = (show::number(communicator.nics_per_node), show::gbps(communicator.nic_gbps));
    match communicator.nodes {
        1 => nodes,
        _ if communicator.uses_network() => format!("{nodes} with {nics} × {rate} {}", communicator.network.label()),
        _ => format!("{nodes} in one NVLink domain"),
    }
}

/// Why an all-reduce on this cluster says little about its fabric, if so.
pub fn warn_of_two_nodes(communicator: &Communicator, collective: Collective, job: &mut Job) {
    const MESSAGE: &str = "Two nodes flatter a fabric: a tree sends the buffer only once, so bus bandwidth can be nearly \
        twice what the NICs carry, and lost NICs hardly show. Test four nodes or more, or set NCCL_ALGO=Ring.";
    let is_flattered = communicator.nodes == 2 && communicator.uses_network() && collective == Collective::AllReduce;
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
    communicator: Communicator,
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
    fn new(communicator: &Communicator, collective: Collective, bytes: u64) -> Self {
        let prediction = communicator.predict(collective, bytes as f64);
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
            busbw_gbs: algbw_gbs * collective.bus_factor(communicator.ranks()),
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
        question: Question::Predict,
        summary: "How fast will NCCL run a collective on this hardware?",
        examples: &[
            "--gpu B200 --nodes 4 --network efa",
            "--collective alltoall --oversubscription 3 --bytes 1MiB,1GiB",
        ],
        files: None,
    };

    fn run(input: &Input, job: &mut Job) -> Result<Self, Refusal> {
        let (communicator, collective) = (input.communicator(job)?, input.collective);
        if communicator.ranks() < 2.0 {
            return Err(Refusal::of("nodes", "1 node of 1 GPU has no one to talk to".into()).try_values([2]));
        }
        warn_of_two_nodes(&communicator, collective, job);
        if communicator.uses_network()
            && communicator.injection_gbs() < communicator.nics_per_node * communicator.nic_gbps / 8.0
        {
            job.info(
                "pcie-bound",
                format!(
                    "The GPUs' PCIe links feed only {} of a node's NICs. Give a scale-up rate to lift this limit.",
                    show::gbs(communicator.injection_gbs())
                ),
            );
        }
        if communicator.uses_network() && communicator.oversubscription > 1.0 && communicator.nodes_per_leaf > 1 {
            let scattered = Point::new(&Communicator { nodes_per_leaf: 1, ..communicator }, collective, 1 << 33);
            job.info("placement", format!(
                "This takes the ranks to be in the order of the leaves. Scattered, they would reach {} of bus bandwidth at 8 GiB.",
                show::gbs(scattered.busbw_gbs)
            ));
        }
        let is_point_to_point = matches!(collective, Collective::AllToAll | Collective::SendRecv);
        let is_rooted = matches!(collective, Collective::Broadcast | Collective::Reduce);
        if is_rooted
            || communicator.uses_network() && (communicator.nodes > 4 || is_point_to_point || communicator.sharp)
        {
            job.info("beyond-the-logs", "The error band comes from logs of up to four nodes, with no broadcast, reduce or SHARP, and no all-to-all or send/receive between nodes. Here it may be wider.".into());
        }
        Ok(Self {
            hardware: describe(&communicator),
            ranks: communicator.ranks() as u64,
            bus_factor: collective.bus_factor(communicator.ranks()),
            points: input.bytes.iter().map(|&bytes| Point::new(&communicator, collective, bytes)).collect(),
            communicator,
        })
    }

    fn basis(&self, path: &str) -> Basis {
        Basis::modelled_if(path == "points")
    }

    fn present(&self, input: &Input, view: &mut View) {
        view::present(self, input.collective, view);
    }
}
