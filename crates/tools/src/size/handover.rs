//! A design in the formats of other programs, and why a design may not fit one.

use fabricalc_formats::fabric::astra_sim::{self, Dimension};
use fabricalc_formats::fabric::{ibnetdiscover, slurm};
use fabricalc_model::collective::Gpu;
use fabricalc_model::show;

use super::{Input, Size};
use crate::report::Refusal;
use crate::view::{Annotate, Content, View};

/// About 100 MB of text.
const MOST_LINKS: u32 = 500_000;
/// Assumed, from one GPU to another: within a scale-up domain, and for each link through the fabric.
const SCALE_UP_NS: f64 = 1000.0;
const LINK_NS: f64 = 500.0;

pub fn offer(view: &mut View) {
    if view.with_pictures {
        view.block("Export to other programs", Content::Nothing)
            .caption("The ibnetdiscover file loads into ibsim, and into Check. Its host names and GUIDs are invented.")
            .export("ibnetdiscover", "ibnetdiscover")
            .export("Slurm tree", "slurm")
            .export("Slurm blocks", "slurm-block")
            .export("ASTRA-sim", "astra-sim");
    }
}

pub fn topology(Size { design, survey, .. }: &Size) -> Result<String, Refusal> {
    if survey.links.total > MOST_LINKS {
        let (links, most) = (show::count(survey.links.total), show::count(MOST_LINKS));
        return Err(Refusal::of("export", format!("ibnetdiscover takes at most {most} links, and this has {links}")));
    }
    ibnetdiscover::write(&design.graph).ok_or_else(|| {
        let rate = show::gbps(design.spec.port_gbps);
        Refusal::of("port-gbps", rate + " is no InfiniBand rate, which ibnetdiscover needs").try_values([200, 400, 800])
    })
}

pub fn slurm_blocks(Size { design, .. }: &Size) -> Result<String, Refusal> {
    let size = design.spec.nodes_per_domain();
    if size < 2 {
        let why = "slurm-block needs scale-up-gpus to span several nodes, such as 72 with the gb200-nvl72 preset";
        return Err(Refusal::of("export", why.into()));
    }
    Ok(slurm::write_blocks(design.plan.nodes, size.min(design.plan.nodes)))
}

/// The scale-up domain, then the fabric, at the share of line rate that its bisection leaves.
pub fn astra_sim(Size { design, survey, gpus, .. }: &Size, input: &Input) -> Result<String, Refusal> {
    let domain = (design.spec.nodes_per_domain().max(1) * design.spec.gpus_per_node).min(*gpus);
    if gpus % domain != 0 {
        let why =
            format!("astra-sim needs whole scale-up domains of {domain}, which {} GPUs are not", show::count(*gpus));
        return Err(Refusal::of("export", why));
    }
    let gpu = match input.fabric.preset.as_deref().unwrap_or_default() {
        "dgx-a100" => Gpu::A100,
        name if name.contains("b200") || name.contains("b300") => Gpu::B200,
        _ => Gpu::H100,
    };
    let share = survey.injection_per_node_gbps / 8.0 / f64::from(design.spec.gpus_per_node);
    let dimensions = [
        Dimension { members: domain, gbs: input.scale_up_gbs.unwrap_or(gpu.scale_up_gbs()), latency_ns: SCALE_UP_NS },
        Dimension {
            members: gpus / domain,
            gbs: share * survey.bisection_fraction,
            latency_ns: f64::from(survey.longest_path_links) * LINK_NS,
        },
    ];
    astra_sim::write(&dimensions).ok_or_else(|| Refusal::of("export", "astra-sim needs more than 1 GPU".into()))
}
