//! How a step is computed, with the job's own numbers.

use fabricalc_cluster::training::outcome::Outcome;
use fabricalc_kit::view::View;
use fabricalc_model::show::{self, decimal_bytes, percent, seconds};
use fabricalc_model::training::Job;

use crate::fabric::scene::failures::NO_CONVERGENCE;

pub fn explain(outcome @ Outcome { job, step, memory, timer, .. }: &Outcome, view: &mut View) {
    let Job { tp, cp, pp, dp, batch, microbatch, sequence, interleave, shape, .. } = *job;
    let (ranks, size) = (show::count(job.ranks()), show::in_words(shape.parameters()));
    view.step(
        "Ranks",
        format!("TP {tp} × CP {cp} × PP {pp} × DP {dp} = {ranks}; {size} parameters"),
    );
    let microbatches = show::number(job.microbatches());
    view.step(
        "Microbatches",
        format!("{} ÷ ({microbatch} × {dp}) = {microbatches}", show::count(batch)),
    );
    let activation = decimal_bytes(job.activation_bytes());
    view.step(
        "An activation",
        format!("{microbatch} × ({sequence} ÷ {cp}) × {} × 2 B = {activation}", shape.hidden),
    );

    let own = &step.computing;
    let computing = sum(&[
        (own.matrices_s, "matrix products"),
        (own.attention_s, "attention"),
        (own.memory_bound_s, "memory-bound kernels"),
        (own.launches_s, "launches"),
        (own.stragglers_s, "stragglers"),
        (own.optimizer_s, "optimizer"),
    ]);
    let rate = match timer.assumptions.utilisation {
        Some(share) => format!("at your {} of peak", percent(share)),
        None => "each product at the rate that its shape allows".into(),
    };
    view.step("Computing", format!("{computing}, on the slowest stage, {rate}"));
    let bubble = percent(job.bubble_fraction());
    let idle = if !job.fills_pipeline() && interleave > 1 {
        format!("({pp} − {microbatches} + ({microbatches} − 1) ÷ {interleave}) ÷ {microbatches}")
    } else {
        format!("({pp} − 1) ÷ ({interleave} × {microbatches})")
    };
    view.step("Bubble", format!("{idle} = {bubble} of the pipeline's time"));
    if outcome.step_s().is_some() {
        let parts = [
            (step.compute_s, "computing"),
            (step.bubble_s, "bubble"),
            (step.exposed_s, "communication"),
        ];
        view.step("Step", sum(&parts));
        view.step(
            "The band",
            "nine measured runs in ten lay within it, with their source left out of the fit; it is \
             wider where few runs are like this one, and where links are full".into(),
        );
    }
    view.step(
        "Memory",
        format!(
            "{} weights and gradients + {} optimizer + {} activations",
            memory.weights_bytes, memory.optimizer_bytes, memory.activations_bytes
        ),
    );
    view.leave_out(&[
        "Any measurement of what oversubscription, routing or placement does to a step. Those come \
         from the flow model alone.",
        "Other jobs' traffic, uneven expert routing, kernels that send a token once to each node, \
         and collectives of different kinds sharing a link at one moment.",
        "Failures, checkpoints, evaluation and the data feed, all of which lengthen the training time.",
        "Memory for logits, buffers and fragmentation: leave a margin.",
        NO_CONVERGENCE,
    ]);
}

fn sum(parts: &[(f64, &str)]) -> String {
    let present = parts.iter().filter(|(time, _)| *time > 0.0);
    let terms: Vec<String> =
        present.map(|(time, what)| format!("{} {what}", seconds(*time))).collect();
    format!("{} = {}", terms.join(" + "), seconds(parts.iter().map(|(time, _)| time).sum()))
}
