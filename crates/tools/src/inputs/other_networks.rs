//! The inputs of the storage, in-band and out-of-band networks.

use fabricalc_catalogue::nodes::Node;
use fabricalc_fabric::spec::{Build, Spec};
use fabricalc_kit::field::{Accepts, Field};
use fabricalc_kit::inputs;
use fabricalc_model::read::Unit;
use fabricalc_model::units::{Gbps, Gbs};
use fabricalc_ordering::brief::{Others, Ports, Storage};
use fabricalc_ordering::networks::front_end::node_rate;

use super::cluster::{port_rate, ratio};

const OTHERS: &str = "Other networks";

/// The inputs that shape them.
pub const SHAPING: [&str; 7] = [
    "storage",
    "storage-gbs",
    "storage-gbps",
    "storage-oversubscription",
    "in-band-gbps",
    "in-band-oversubscription",
    "control-servers",
];

/// NVIDIA's best tier of storage reads 125 GB/s for a unit of 256 GPUs.
const READ_PER_GPU: Gbs = Gbs(125.0 / 256.0);
/// Up to this many nodes, NVIDIA's BasePOD has storage share the in-band pair of switches.
const BASEPOD_NODES: u32 = 16;
const IN_BAND_RATIO: f64 = 4.0;

inputs! {
    pub struct OthersInput {
        /// Adds the storage, in-band and out-of-band networks.
        other_networks: bool = Field::new("Add them", Accepts::Flag, "off").under(OTHERS),
        /// Whether storage has a network of its own; by default it has, but for a lean build of up
        /// to 16 nodes.
        storage: Option<Storage> =
            Field::choice::<Storage>("Storage network", "auto").optional().under(OTHERS),
        /// What today's nodes together read from storage; by default 125 GB/s for 256 GPUs.
        storage_gbs: Option<Gbs> =
            Field::number("Storage rate", Unit::Gbs, 0.1, 1e7, "auto").optional().under(OTHERS),
        /// The rate of each host's two storage ports.
        storage_gbps: Gbps = port_rate("Storage ports", "400").under(OTHERS),
        /// At a storage leaf.
        storage_oversubscription: f64 = ratio("Storage ratio", "4:3").under(OTHERS),
        /// The rate of each host's two in-band ports; by default the node's, or the storage ports'
        /// where they carry storage for more than 16 nodes.
        in_band_gbps: Option<Gbps> = port_rate("In-band ports", "auto").optional().under(OTHERS),
        /// At an in-band leaf; by default 4:1, or storage's where it carries that too.
        in_band_oversubscription: Option<f64> =
            ratio("In-band ratio", "auto").optional().under(OTHERS),
        /// Servers for log-in, scheduling and management.
        control_servers: u32 = Field::count("Control servers", 1, 1024, "5").under(OTHERS),
    }
}

impl OthersInput {
    pub fn others(&self, spec: &Spec, node: &Node) -> Option<Others> {
        let is_small = spec.nodes_for(spec.last_gpus()) <= BASEPOD_NODES;
        let usual = if is_small && spec.build == Build::Lean {
            Storage::Converged
        } else {
            Storage::Separate
        };
        let storage = self.storage.unwrap_or(usual);
        let storage_ports =
            Ports { rate: self.storage_gbps, oversubscription: self.storage_oversubscription };
        let usual = match storage {
            Storage::Separate => Ports { rate: node.in_band_rate, oversubscription: IN_BAND_RATIO },
            Storage::Converged if is_small => Ports { rate: node.in_band_rate, ..storage_ports },
            Storage::Converged => storage_ports,
        };
        let in_band_ports = Ports {
            rate: self.in_band_gbps.unwrap_or(usual.rate),
            oversubscription: self.in_band_oversubscription.unwrap_or(usual.oversubscription),
        };
        let servers = self.control_servers;
        let mut others =
            Others { storage, storage_rate: Gbs(0.0), storage_ports, in_band_ports, servers };
        let wanted = READ_PER_GPU * f64::from(spec.gpus_per_node);
        let per_node = Gbs(wanted.0.min(node_rate(others.ports_for_storage()).0));
        others.storage_rate =
            self.storage_gbs.unwrap_or(per_node * f64::from(spec.nodes_for(spec.gpus)));
        self.other_networks.then_some(others)
    }
}
