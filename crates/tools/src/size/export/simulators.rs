//! The compute fabric for ibsim and ASTRA-sim.

use fabricalc_cluster::wired::Cluster;
use fabricalc_fabric::graph::Graph;
use fabricalc_fabric::spec::Spec;
use fabricalc_fabric::survey::survey;
use fabricalc_formats::fabric::astra_sim::{self, Dimension};
use fabricalc_formats::fabric::ibnetdiscover;
use fabricalc_kit::refusal::Refusal;
use fabricalc_model::show;
use fabricalc_model::units::Gbs;

/// Assumed, from one GPU to another: within a scale-up domain, and for each link through the
/// fabric.
const SCALE_UP_NS: f64 = 1000.0;
const LINK_NS: f64 = 500.0;

pub fn topology(graph: &Graph, spec: &Spec) -> Result<String, Refusal> {
    ibnetdiscover::write(graph).map_err(|unknown| {
        let input = if unknown.0 == spec.port_rate { "port-gbps" } else { "uplink-gbps" };
        Refusal::of(input, unknown.to_string()).try_values([200, 400, 800])
    })
}

/// The scale-up domain, then the fabric, at the share of line rate that its bisection leaves.
pub fn astra_sim(cluster: &Cluster) -> Result<String, Refusal> {
    let survey = survey(&cluster.graph);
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
