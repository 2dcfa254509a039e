//! How the cost of failures comes about, in the user's numbers, and what it leaves out.

use fabricalc_cluster::reliability::outlook::Recovery;
use fabricalc_cluster::reliability::slowing::slowed_share;
use fabricalc_kit::view::View;
use fabricalc_model::show::{self, duration, percent};

use super::answer::Reliability;

pub fn explain(answer: &Reliability, view: &mut View) {
    let (outlook, Recovery { checkpoint_s, restart_s, retry_window_s, spare_nodes, .. }) =
        (&answer.outlook, answer.risks.recovery);
    if let Some((job, interval_s)) = outlook.job.zip(outlook.interval_s) {
        let [w, u, m, tau] = [checkpoint_s, restart_s, job.mtbf_s, interval_s].map(duration);
        view.step(
            "Between stops",
            format!("M = 1 ÷ Σ (count × rate), over the parts that stop the job = {m}"),
        );
        if answer.risks.recovery.interval_s.is_none() {
            view.step(
                "Interval",
                format!("Daly's τ = √(2wM) (1 + √(w/2M)/3 + w/18M) − w = {tau}, with w = {w}"),
            );
        }
        let running = percent(job.goodput(interval_s));
        view.step(
            "Goodput",
            format!("τ ÷ (M e^(u/M) (e^((τ + w)/M) − 1)) = {running}, with u = {u}"),
        );
    }
    if let Some(spares) = spare_nodes {
        let (spares, share) = (show::counted(spares, "spare node"), percent(outlook.waiting_share));
        view.step(
            "Waiting for a node",
            format!("with {spares}, {share} of the time, by Erlang's loss formula"),
        );
    }
    if answer.risks.rates.flaps > 0.0 {
        let [stopping, stalled] =
            [answer.risks.share_of_flaps_that_stop(), outlook.stalled_share].map(percent);
        view.step(
            "Flaps",
            format!(
                "NCCL retries for 4.096 µs × 2^timeout × retries = {}. On a link that would stop the \
                 job, {stopping} of flaps outlast that, and the others stall it for {stalled} of the time",
                duration(retry_window_s)
            ),
        );
    }
    let slowed = percent(slowed_share(&answer.slowings));
    view.step("Running slowly", format!("each kind's share of the time under repair × what it then loses = {slowed}, on top of the goodput"));
    view.step(
        "The network's share",
        "what is lost, less what would be with a network that never failed".into(),
    );
    view.step("Dollars", format!("GPU-hours lost in 730 hours × {}", answer.gpu_hour));
    view.step(
        "Spares",
        "the least stock that covers a Poisson demand of count × rate × time, with the confidence"
            .into(),
    );
    view.leave_out(&[
        "Any check against a real cluster's log. The rates are published ones, which differ up to \
         fiftyfold, and the simulation checks only the formulas.",
        "Failures that come together: early life, a bad batch, a power feed, or a twin module that \
         takes two links. Planned stops and silent corruption too.",
        "Nodes to stand in for those on a failed link or leaf. The job is taken to restart in full.",
        "The time that routing takes to settle, in which a job may time out although a path is left.",
    ]);
}
