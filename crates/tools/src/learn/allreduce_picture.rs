//! The two all-reduces played on a small rail fabric.

use fabricalc_cluster::description::Description;
use fabricalc_cluster::design::Design;
use fabricalc_fabric::live::LiveFabric;
use fabricalc_fabric::spec::Spec;
use fabricalc_figures::scene::model::{Colouring, Phase, Story};
use fabricalc_kit::view::{Annotate, View};
use fabricalc_model::allreduce::Setup;
use fabricalc_model::collective::Transport;
use fabricalc_model::finding::Findings;
use fabricalc_model::show;
use fabricalc_model::units::Gbps;

use crate::fabric::scene::builder::Builder;
use crate::fabric::scene::routes;
use crate::inputs::cluster::gpu_named;

/// The most nodes that are drawn, and GPUs in each.
const MOST: u32 = 4;

pub fn present(setup: &Setup, view: &mut View) {
    let (nodes, each) = (setup.nodes.min(MOST), setup.gpus_per_node.min(MOST));
    let spec = Spec {
        gpus: nodes * each,
        gpus_per_node: each,
        ports_per_node: each,
        radix: 2 * MOST,
        port_rate: Gbps(8.0 * setup.slow.gbs),
        ..Spec::REFERENCE
    };
    let description = Description {
        gpu: gpu_named("H100"),
        custom_scale_up: None,
        transport: Transport::InfiniBand,
        spec,
        switch_models: [None; 3],
    };
    let cluster =
        Design::new(description).expect("it fits two tiers").wire(&mut Findings::default());
    let fabric = LiveFabric::healthy(&cluster.graph);
    let (gpus, mut scene) =
        (cluster.gpus(&fabric), Builder::new(&cluster.graph, Some(&cluster.hardware)).scene);
    scene.colouring = Colouring::Faint;

    let phase = |caption: String, next: &dyn Fn(u32) -> u32| {
        let pairs = (0..nodes * each).map(|gpu| [gpu, next(gpu)]).filter(|[from, to]| from != to);
        let moves = pairs.filter_map(|pair| {
            routes::between_gpus(&scene, &gpus, pair, (pair[0] / each) as usize)
        });
        Phase { caption, moves: moves.collect(), teams: None }
    };
    let in_ring = |gpu: u32| (gpu + 1) % (nodes * each);
    let leaving = |gpu: u32| if in_ring(gpu) / each == gpu / each { gpu } else { in_ring(gpu) };
    let in_node = |gpu: u32| gpu / each * each + (gpu + 1) % each;
    let on_rail = |gpu: u32| (gpu + each) % (nodes * each);
    let [reduce, pace, spread, inside, across, back] = captions(setup);
    let mut ring = vec![phase(reduce, &in_ring), phase(pace, &leaving), phase(spread, &in_ring)];
    let mut levels = vec![phase(inside, &in_node), phase(across, &on_rail), phase(back, &in_node)];
    ring.retain(|phase| !phase.moves.is_empty());
    levels.retain(|phase| !phase.moves.is_empty());
    let stories = [("Flat ring", ring), ("Two levels", levels)];
    let stories = stories.map(|(title, phases)| Story { title: title.into(), phases });
    scene.stories = stories.into_iter().filter(|story| !story.phases.is_empty()).collect();
    view.scene("The two algorithms", &scene).caption(format!(
        "Drawn for {} of {}. The figures in the captions are for yours.",
        show::counted(nodes, "node"),
        show::counted(each, "GPU")
    ));
}

/// The ring's three phases, and then the three of two levels.
fn captions(setup: &Setup) -> [String; 6] {
    let (nodes, each) = (u64::from(setup.nodes), u64::from(setup.gpus_per_node));
    let piece = |parts: u64| show::decimal_bytes(setup.bytes / parts as f64);
    let steps = |count: u64| show::counted(count, "step");
    let ranks = nodes * each;
    [
        format!(
            "Every rank adds a piece of {} to its own and passes it on. After {}, each holds one piece of the sum.",
            piece(ranks),
            steps(ranks - 1)
        ),
        format!(
            "A step ends when its slowest hop does. These hops leave their node at {}, so they set the pace of all.",
            show::gbs(setup.slow.gbs)
        ),
        format!(
            "The finished pieces go round in {} more, until every rank has them all.",
            steps(ranks - 1)
        ),
        format!(
            "Each node sums among its own GPUs at {}. After {}, each GPU holds {} of its node's sum.",
            show::gbs(setup.fast.gbs),
            steps(each - 1),
            piece(each)
        ),
        format!(
            "Each GPU all-reduces just that {} with its like in the other nodes, in {}. Every NIC works, each on its own rail.",
            piece(each),
            steps(2 * (nodes - 1))
        ),
        format!("Each node shares the finished pieces among its GPUs, in {}.", steps(each - 1)),
    ]
}
