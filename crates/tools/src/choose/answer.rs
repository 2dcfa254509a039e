//! The answer of `choose`: each design in words and as links, and the figures.

use fabricalc_cluster::choice::search::Outcome;
use fabricalc_cluster::choice::standings::{Standings, Timed};
use fabricalc_cluster::choice::upsets::Trial;
use fabricalc_cluster::routing::Routing;
use fabricalc_fabric::blueprint::Blueprint;
use fabricalc_fabric::lattice::Lattice;
use fabricalc_fabric::spec::Build;
use fabricalc_kit::form::{Entry, Form};
use fabricalc_kit::link;
use fabricalc_kit::results::Results;
use fabricalc_model::choice::Choice;
use fabricalc_model::show;
use fabricalc_model::training::Job;
use serde_json::{Value, json};

use super::shelf::{Settings, Shelf, with_settings};
use crate::inputs::routing::Method;

pub struct Choose {
    pub shelf: Shelf,
    /// Training's inputs, as they were given.
    pub training: Form,
    /// Whether the first job's layout was left to the search.
    pub is_open: bool,
    pub outcome: Outcome,
    /// For the best design, unless that is the one that was given.
    pub trials: Vec<Trial>,
}

impl Shelf {
    /// Such as `Rail-only at 3:1 on 256 Q3400`.
    pub fn name(&self, timed: &Timed) -> String {
        let (design, spec) = (&timed.design, timed.design.spec());
        let mut name = match design.blueprint() {
            Blueprint::Torus(_) => show::capitalised(&design.blueprint().family().noun()),
            _ => spec.layout.label().to_owned(),
        };
        let (upper, has_upper) = match design.blueprint() {
            Blueprint::Tree(plan) => ("core", plan.tiers() == 3),
            Blueprint::Dragonfly(own) => ("global", own.groups > 1),
            Blueprint::Torus(_) => ("", false),
        };
        let ratios = [
            (spec.oversubscription > 1.0 && !upper.is_empty())
                .then(|| show::ratio(spec.oversubscription)),
            (spec.core_oversubscription > 1.0 && has_upper)
                .then(|| format!("{} {upper}", show::ratio(spec.core_oversubscription))),
            (spec.planes > 1).then(|| format!("{} planes", spec.planes)),
            (spec.port_rate != self.bases[0].description.spec.port_rate)
                .then(|| format!("ports of {}", spec.port_rate)),
            (spec.build == Build::Lean && spec.layout.is_tree()).then(|| "lean".to_owned()),
        ];
        let details: Vec<String> = ratios.into_iter().flatten().collect();
        if !details.is_empty() {
            name += &format!(" ({})", details.join(", "));
        }
        match &*self.bases[timed.base].parts.switches[1].name {
            _ if spec.is_on_chip => name,
            "" => format!("{name} on {}", show::counted(design.switches(), "switch")),
            model => format!("{name} on {} {model}", show::count(design.switches())),
        }
    }

    /// The designer's inputs for it.
    pub fn form(&self, timed: &Timed) -> Form {
        let spec = timed.design.spec();
        let count = |own: Option<u32>| own.map_or("auto".into(), |own| own.to_string());
        let settings = [
            ("layout", spec.layout.name().to_owned()),
            ("build", spec.build.name().to_owned()),
            ("oversubscription", spec.oversubscription.to_string()),
            ("core-oversubscription", spec.core_oversubscription.to_string()),
            ("tiers", count(spec.tiers)),
            ("hosts-per-leaf", count(spec.hosts_per_leaf)),
            ("max-two-tier-leaves", count(spec.max_two_tier_leaves)),
            ("leaves-per-group", count(spec.leaves_per_group)),
            ("spines-per-group", count(spec.spines_per_group)),
            ("global-ports", count(spec.global_ports)),
            ("parallel-links", count(spec.parallel_links)),
            (
                "shape",
                spec.shape.map_or("auto".into(), |sides| {
                    Lattice { sides, is_twisted: false }.to_string()
                }),
            ),
            ("twist", spec.is_twisted.to_string()),
        ];
        let mut form = self.forms[timed.base].clone();
        let entries = form.entries();
        for (key, text) in settings {
            let field = form.field(key).expect("these are the designer's inputs");
            let is_changed =
                |entry: &Entry| entry.field == field && entry.value != field.read(&text);
            if entries.iter().any(is_changed) {
                form.put(field, Some(&text));
            }
        }
        form
    }
}

impl Choose {
    pub fn standings(&self) -> &Standings {
        &self.outcome.standings
    }

    /// Opens Training, and with `size` in place of `train` the designer.
    pub fn link(&self, timed: &Timed) -> String {
        let design = self.shelf.form(timed);
        let mut training = self.training.clone();
        for field in design.fields() {
            if let Some(own) = training.field(field.name) {
                training.put(own, design.given(field));
            }
        }
        let Job { tp, cp, pp, dp, ep, batch, .. } = timed.steps[0].0;
        let degrees =
            [("tp", tp), ("cp", cp), ("pp", pp), ("dp", dp), ("ep", ep), ("batch", batch)];
        let degrees = degrees.into_iter().filter(|_| self.is_open);
        let mut settings: Settings =
            degrees.map(|(key, own)| (key, Some(own.to_string()))).collect();
        if let Routing::Spread(spreading) = timed.routing {
            settings.push(("routing", Some(Method::from(spreading).name().to_owned())));
        }
        link::write_for_both("train", &with_settings(&training, &settings), &design)
    }

    pub fn all_results(&self) -> Results {
        let standings = self.standings();
        let design = |place: usize| self.json(place);
        let all = |places: Vec<usize>| places.into_iter().map(design).collect::<Vec<_>>();
        let [for_best, for_frontier] = self.outcome.unsettled;
        Results::default()
            .exact("hardware", standings.given().design.hardware().to_string())
            .exact("considered", self.outcome.considered)
            .exact("unsettled", json!({ "best": for_best, "frontier": for_frontier }))
            .modelled("given", design(0))
            .modelled("best", standings.best().map(design))
            .modelled("most_tokens_per_dollar", design(standings.most_tokens_per_dollar()))
            .modelled("frontier", all(standings.frontier()))
            .modelled("layouts", all(standings.of_each_layout()))
            .modelled("upsets", &self.trials)
    }

    fn json(&self, place: usize) -> Value {
        let timed = &self.standings().timed[place];
        let job = |&(Job { tp, cp, pp, dp, ep, .. }, step_s): &(Job, f64)| json!({ "tp": tp, "cp": cp, "pp": pp, "dp": dp, "ep": ep, "step_s": step_s });
        json!({
            "number": place + 1,
            "name": self.shelf.name(timed),
            "link": self.link(timed),
            "cost_usd": timed.cost,
            "step_s": timed.step_s(),
            "longer_by": timed.slowness - 1.0,
            "power_w": timed.power,
            "switches": timed.design.switches(),
            "goodput_fraction": timed.goodput,
            "tokens_per_dollar": timed.tokens_per_dollar,
            "jobs": timed.steps.iter().map(job).collect::<Vec<_>>(),
        })
    }
}
