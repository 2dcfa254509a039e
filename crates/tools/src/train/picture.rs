//! A job on the fabric: where its groups sit, and a step's traffic one kind at a time.

use fabricalc_cluster::training::outcome::Outcome;
use fabricalc_cluster::training::step::{Step, Tier};
use fabricalc_cluster::training::traffic::{Seated, Seating};
use fabricalc_figures::scene::model::{Colouring, Phase, Story, Teams};
use fabricalc_kit::view::{Annotate, View};
use fabricalc_model::show;
use fabricalc_model::training::{Dimension, Peers};

use crate::fabric::scene::{failures, routes};
use crate::fabric::subject::Subject;

/// The transfers of a phase that are traced. More would hide each other.
const MOST_MOVES: usize = 16;

/// In the order in which a step first needs them, with what each is for.
const PURPOSES: [(Dimension, &str); 5] = [
    (Dimension::Tp, "In every layer, the GPUs that share its matrices combine their results"),
    (
        Dimension::Cp,
        "In every attention layer, the GPUs that share a sequence exchange its keys and values",
    ),
    (Dimension::Ep, "In every layer with experts, tokens travel to their experts and back"),
    (Dimension::Pp, "Each stage passes its activations on, and later its gradients back"),
    (Dimension::Dp, "The copies of the model agree on their gradients"),
];

pub fn present(subject: &Subject, outcome: &Outcome, seating: Seating, view: &mut View) {
    let (Outcome { job, step, .. }, fabric) = (outcome, subject.fabric());
    let seated = Seated::new(&subject.cluster, &fabric, Seating { relays: false, ..seating });
    let mut scene = failures::scene_of(subject, false).scene;
    scene.colouring = Colouring::Faint;
    let mut phases = Vec::new();
    for (dimension, purpose) in PURPOSES {
        let (peers, name) = (Peers::Along(dimension), dimension.name().to_uppercase());
        if job.group_size(peers) < 2 {
            continue;
        }
        let (mut of_gpu, mut team) = (vec![None; seated.gpus.count() as usize], 0);
        job.each_group(peers, &mut |ranks| {
            for &rank in ranks {
                of_gpu[seated.gpu(rank) as usize] = Some(team);
            }
            team += 1;
        });
        let group: Vec<u32> = job.first_group(peers).iter().map(|&rank| seated.gpu(rank)).collect();
        let pairs = pairs(dimension, &group);
        let traced = pairs.iter().take(MOST_MOVES).enumerate();
        let moves = traced
            .filter_map(|(turn, &pair)| routes::between_gpus(&scene, &seated.gpus, pair, turn));
        let some = if pairs.len() > MOST_MOVES { "Part of one" } else { "One" };
        let caption = format!(
            "{name}. {purpose}{}. {some} of {} of {} is traced.",
            cost(step, dimension),
            show::counted(team, "group"),
            show::count(group.len() as u64),
        );
        phases.push(Phase { caption, moves: moves.collect(), teams: Some(scene.teams.len()) });
        scene.teams.push(Teams { name, of_gpu });
    }
    if !phases.is_empty() && outcome.step_s().is_some() {
        scene.stories.push(Story { title: "A training step".into(), phases });
    }
    view.scene("The job on the fabric", &scene).caption(
        "Choose a kind of group to see it on the nodes, and select a node or a GPU to see its own.",
    );
}

/// Who sends to whom: along a pipeline, from one rank to all its experts, or round a ring.
fn pairs(dimension: Dimension, group: &[u32]) -> Vec<[u32; 2]> {
    let chain = group.windows(2).map(|pair| [pair[0], pair[1]]);
    match dimension {
        Dimension::Pp => chain.collect(),
        Dimension::Ep => group[1..].iter().map(|&other| [group[0], other]).collect(),
        _ => chain.chain([[group[group.len() - 1], group[0]]]).collect(),
    }
}

/// What a dimension's traffic comes to, as the end of a sentence.
fn cost(step: &Step, dimension: Dimension) -> String {
    let own = step.traffic.iter().find(|own| own.dimension == dimension);
    let Some((own, tier)) = own.zip(step.tier(dimension)) else { return String::new() };
    let stages = step.stages.iter().filter(|stage| stage.dimension == dimension);
    let reach = match tier {
        Tier::ScaleUp => "inside the scale-up domain".into(),
        tier => format!("as high as a {}", tier.name()),
    };
    format!(
        ": {} a GPU in a step, {reach}, for which the step waits {}",
        show::decimal_bytes(stages.map(|stage| stage.bytes_per_gpu).sum()),
        show::seconds(own.exposed_s)
    )
}
