//! The inputs of `reliability`, its answer, and its figures.

use fabricalc_cluster::design::Design;
use fabricalc_cluster::reliability::census::Census;
use fabricalc_cluster::reliability::outlook::{Outlook, Rates, Risks, Spares};
use fabricalc_cluster::reliability::slowing::{Slowing, slowed_share};
use fabricalc_kit::inputs;
use fabricalc_kit::results::Results;
use fabricalc_model::reliability::run::Run;
use fabricalc_model::reliability::{HOUR_S, MONTH_S};
use fabricalc_model::training::Job;
use fabricalc_model::units::Dollars;
use serde_json::{Value, json};

use super::remedies::Remedy;
use crate::inputs::cluster::ClusterInput;
use crate::inputs::failures::RisksInput;
use crate::inputs::job::JobInput;
use crate::inputs::purchase::PurchaseInput;
use crate::inputs::timing::TimingInput;

inputs! {
    pub struct Input {
        ..cluster: ClusterInput,
        ..risks: RisksInput,
        ..purchase: PurchaseInput,
        ..job: JobInput,
        ..timing: TimingInput,
    }
}

pub struct Reliability {
    pub design: Design,
    pub job: Job,
    pub risks: Risks,
    pub gpu_hour: Dollars,
    pub census: Census,
    pub outlook: Outlook,
    pub slowings: Vec<Slowing>,
    pub spares: Spares,
    pub remedies: Vec<Remedy>,
    /// `None` if nothing ever stops the job.
    pub run: Option<Run>,
}

impl Reliability {
    /// Of this share of a month.
    pub fn gpu_hours(&self, share: f64) -> f64 {
        share * self.design.hardware().gpus() as f64 * MONTH_S / HOUR_S
    }

    pub fn dollars(&self, share: f64) -> Dollars {
        self.gpu_hour * self.gpu_hours(share)
    }

    /// Of the time: to stops and checkpoints, and to running slowly.
    pub fn lost_share(&self) -> f64 {
        1.0 - self.outlook.goodput * (1.0 - slowed_share(&self.slowings))
    }

    /// What a network that never failed would give back.
    pub fn networks_share(&self) -> f64 {
        (self.lost_share() - (1.0 - self.risks.best_goodput(self.census.nodes))).max(0.0)
    }

    /// At the least and at the most of the published rates.
    pub fn range(&self) -> [Outlook; 2] {
        Rates::PUBLISHED.map(|[node_failures, link_fit, switch_fit]| {
            let rates = Rates { node_failures, link_fit, switch_fit, ..self.risks.rates };
            Risks { rates, ..self.risks }.outlook(&self.census)
        })
    }

    pub fn all_results(&self) -> Results {
        let Self { outlook, spares, .. } = self;
        let stops = outlook.stops;
        let by_cause = [
            ("nodes", stops.nodes),
            ("network", stops.network()),
            ("links", stops.links),
            ("switches", stops.switches),
            ("flaps", stops.flaps),
            ("second_faults", stops.second_faults),
            ("total", stops.all()),
        ];
        let by_cause: Value =
            by_cause.into_iter().map(|(cause, rate)| (cause, rate * MONTH_S)).collect();
        let lost = |share: f64| json!({ "gpu_hours": self.gpu_hours(share), "cost_usd": self.dollars(share) });
        let part = |own: &Slowing| {
            json!({
                "part": own.kind.part.label(),
                "count": own.kind.count,
                "copper": own.kind.copper,
                "failures_per_month": self.risks.rates.failures(&own.kind) * MONTH_S,
                "stops_job": own.kind.stops_job,
                "step_longer_by": own.longer_by,
            })
        };
        let remedy =
            |own: &Remedy| json!({ "change": own.change, "goodput_fraction": own.outlook.goodput });
        let [goodput_high, goodput_low] = self.range().map(|own| own.goodput);
        Results::default()
            .exact("hardware", self.design.hardware().to_string())
            .modelled("mtbf_s", outlook.job.map(|job| job.mtbf_s))
            .modelled("interval_s", outlook.interval_s)
            .modelled("goodput_fraction", outlook.goodput)
            .modelled("goodput_low_fraction", goodput_low)
            .modelled("goodput_high_fraction", goodput_high)
            .modelled("simulated_goodput_fraction", self.run.as_ref().map(|run| run.goodput))
            .modelled("slowed_fraction", slowed_share(&self.slowings))
            .exact("retry_window_s", self.risks.recovery.retry_window_s)
            .modelled("stops_per_month", by_cause)
            .modelled("lost_per_month", lost(self.lost_share()))
            .modelled("lost_to_network_per_month", lost(self.networks_share()))
            .modelled(
                "spares",
                json!({ "links": spares.links.spares, "switches": spares.switches.spares, "nodes": spares.nodes.spares }),
            )
            .modelled("parts", self.slowings.iter().map(part).collect::<Vec<_>>())
            .modelled("remedies", self.remedies.iter().map(remedy).collect::<Vec<_>>())
    }
}
