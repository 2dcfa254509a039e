//! The inputs of `predict`. It can answer for some nodes without a fabric, so a few of the
//! cluster's inputs have looser twins here.

use fabricalc_cluster::collectives::{Participants, Unplaceable};
use fabricalc_cluster::description::Description;
use fabricalc_cluster::design::Design;
use fabricalc_cluster::hardware::Hardware;
use fabricalc_kit::context::Context;
use fabricalc_kit::field::{Accepts, Field, Limits, Place, Sharing};
use fabricalc_kit::form::Form;
use fabricalc_kit::inputs::Inputs;
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::{inputs, link};
use fabricalc_model::choice::Choice;
use fabricalc_model::collective::{Collective, Transport};
use fabricalc_model::read::Unit;
use fabricalc_model::show;
use fabricalc_model::units::Gbps;

use crate::inputs::cluster::{
    self, ClusterInput, MOST_NODE_PORTS, MOST_NODES, nics, optional_gpus, port_rate,
};

pub const TOOL: &str = "predict";

/// Without a cluster or a count, this many nodes take part.
const USUAL_NODES: u32 = 16;

const SIZES: Accepts =
    Accepts::Numbers(Limits { unit: Unit::Bytes, min: 1.0, max: (1u64 << 50) as f64 });
const DETAILS: &str = "Placement and switches";

inputs! {
    pub struct Query {
        /// Spelled as in nccl-tests.
        collective: Collective = Field::choice::<Collective>("Collective", "all_reduce"),
        /// Message sizes, as in the size column of nccl-tests.
        bytes: Vec<u64> = Field::new("Messages", SIZES, "1KiB,64KiB,1MiB,16MiB,128MiB,1GiB,8GiB"),
        /// Servers or compute trays that take part; by default all of the cluster's, or without
        /// one 16.
        nodes: Option<u32> = Field::count("Nodes taking part", 1, MOST_NODES, "auto").optional(),
    }
}

inputs! {
    pub struct Input {
        ..query: Query,
        ..cluster: ClusterInput,
        /// The GPUs of the whole cluster. With this, the job is on the first nodes of its fabric.
        gpus: Option<u32> = optional_gpus(),
        /// A node's logical ports; without a cluster, the NICs that its ranks can use.
        nics_per_node: f64 = nics("8").sharing(Sharing::StandsFor("nics_per_node")),
        /// One NIC's line rate, one way. It is the cluster's port rate.
        nic_gbps: Gbps = port_rate("NIC rate", "400").sharing(Sharing::StandsFor("port_gbps")),
        /// The transport between nodes, which sets the latency floor.
        network: Transport = Field::choice::<Transport>("Network", "infiniband")
            .sharing(Sharing::StandsFor("network")),
        /// A link to a design, in place of the cluster's inputs. Where it leaves the GPU, its
        /// scale-up rate or the network at their defaults, those given here count.
        design: Option<String> =
            Field::new("Design", Accepts::Link, "none").optional().at(Place::Unlisted),
        /// Consecutive nodes of the job that share their leaves. By default the cluster's; without
        /// one 1, as when the job is scattered.
        nodes_per_leaf: Option<u32> =
            Field::count("Nodes per leaf", 1, MOST_NODES, "auto").optional().under(DETAILS),
        /// The latency from a GPU to one in another node; by default the network's usual figure.
        hop_us: Option<f64> =
            Field::number("Hop between nodes", Unit::Microseconds, 0.1, 1e5, "auto")
                .optional()
                .under(DETAILS),
        /// Whether NVSwitches reduce, on GPUs that have such.
        nvls: bool = Field::new("NVLS", Accepts::Flag, "on").under(DETAILS),
        /// Whether the fabric's switches reduce too. It needs InfiniBand and NVLS.
        sharp: bool = Field::new("SHARP", Accepts::Flag, "off").under(DETAILS),
        /// The link of the hardware that your log was measured on; by default this one.
        measured_on: Option<String> = Field::new("Log measured on", Accepts::OwnLink, "this").optional().under("Your own measurement"),
    }
}

impl Input {
    /// The cluster, if one was given. A dragonfly or a torus has no closed form, so without a size
    /// it is built of the nodes that take part.
    pub fn design(&self) -> Result<Option<Design>, Refusal> {
        let mut own = self.cluster.description();
        if let Some(link) = &self.design {
            return cluster::linked_design("design", over_defaults(cluster::linked(link)?, own))
                .map(Some);
        }
        if self.gpus.is_none() {
            if self.cluster.layout.is_tree() {
                return Ok(None);
            }
            let nodes =
                self.query.nodes.unwrap_or(USUAL_NODES) + u32::from(own.spec.fabric_manager);
            own.spec.gpus = nodes.saturating_mul(own.spec.gpus_per_node);
        }
        let (nics, most) = (self.nics_per_node, f64::from(MOST_NODE_PORTS));
        if nics.fract() != 0.0 || nics > most {
            let message = format!(
                "{} is not a whole number up to {most}, as a cluster's node has",
                show::number(nics)
            );
            let refusal = Refusal::of("nics-per-node", message).try_values([nics.ceil().min(most)]);
            return Err(refusal.try_setting("gpus", "none"));
        }
        cluster::design(own).map(Some)
    }

    pub fn note_unused(&self, context: &mut Context) {
        if context.files.is_empty() {
            context.ignores(&["measured-on"], "no log is given");
        }
        if let Some(linked) = self.design.as_ref().and_then(|link| cluster::linked(link).ok()) {
            let why = "the linked design decides";
            context.ignores(&cluster::WIRING, why);
            let node =
                ["gpus", "gpus-per-node", "nics-per-node", "nic-gbps", "planes", "scale-up-gpus"];
            context.ignores(&node, why);
            context.ignores(&["oversubscription", "fabric-manager"], why);
            if linked.gpu != ClusterInput::defaults().description().gpu {
                context.ignores(&["gpu"], why);
            }
        } else if self.gpus.is_none() && self.cluster.layout.is_tree() {
            cluster::ignore_fabric(context);
        }
    }

    pub fn participants(&self, design: Option<&Design>) -> Result<Participants, Refusal> {
        let placed = match design {
            Some(design) => Participants::on(design, self.query.nodes),
            None => {
                let hardware =
                    self.cluster.description().hardware(self.query.nodes.unwrap_or(USUAL_NODES));
                let hardware = Hardware { nics_per_node: self.nics_per_node, ..hardware };
                Participants::scattered(hardware, self.cluster.oversubscription)
            }
        };
        let placed = placed.map_err(|unplaceable| {
            let refusal = Refusal::of("nodes", unplaceable.to_string());
            match unplaceable {
                Unplaceable::TooMany { .. } => refusal.try_values(["auto"]),
                Unplaceable::SplitDomain { nodes, domain } => {
                    let even_domain = nodes / nodes.div_ceil(domain) * self.cluster.gpus_per_node;
                    refusal
                        .try_values([nodes / domain * domain])
                        .try_setting("scale-up-gpus", even_domain)
                }
            }
        })?;
        if placed.hardware.gpus() < 2 {
            return Err(Refusal::of("nodes", "1 node of 1 GPU has no one to talk to".into())
                .try_values([2]));
        }
        let nodes_per_leaf = self.nodes_per_leaf.unwrap_or(placed.nodes_per_leaf);
        Ok(Participants { nodes_per_leaf, nvls: self.nvls, hop_us: self.hop_us, ..placed })
    }
}

/// A linked design, with the GPU, its rate and the transport of `own` where it has the defaults.
fn over_defaults(linked: Description, own: Description) -> Description {
    let defaults = ClusterInput::defaults().description();
    Description {
        gpu: if linked.gpu == defaults.gpu { own.gpu } else { linked.gpu },
        custom_scale_up: linked.custom_scale_up.or(own.custom_scale_up),
        transport: if linked.transport == defaults.transport {
            own.transport
        } else {
            linked.transport
        },
        spec: linked.spec,
        switch_models: linked.switch_models,
    }
}

/// Moves a linked design into the cluster's inputs, so that the form shows the values in use.
pub fn spell_out_design(form: &mut Form) {
    let Ok(values) = form.values() else { return };
    let input = Input::from_values(&values);
    let (Some(link), Ok(Some(design))) = (&input.design, input.design()) else { return };
    form.adopt(&link::form_of(ClusterInput::fields(), link));
    let Description { gpu, custom_scale_up, transport, .. } = design.description();
    let texts = [
        ("design", None),
        ("gpu", Some(gpu.name.to_owned())),
        ("network", Some(transport.name().to_owned())),
        ("scale-up-gbs", custom_scale_up.map(|rate| rate.0.to_string())),
    ];
    for (key, text) in texts {
        form.put(form.field(key).expect("these are inputs of predict"), text.as_deref());
    }
    form.defer_to_presets();
}
