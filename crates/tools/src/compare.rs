//! `compare`: up to four designs side by side.

use fabricalc_model::show;
use serde::Serialize;
use serde_json::Value;

use crate::fabric::linked_scenario;
use crate::field::{Accepts, Field};
use crate::inputs::Inputs;
use crate::report::{Basis, Refusal};
use crate::scenario::{Detail, Scenario};
use crate::tool::{About, Fold, Job, Question, Tool};
use crate::train::job::JobInput;
use crate::view::{Annotate, NONE, Table, View};
use crate::{find, link, train};

/// What is shown until a design is pinned.
const EXAMPLES: [&str; 2] = ["#/v1/size", "#/v1/size?oversubscription=3"];

/// A measure's label, its field of `size`'s result, and how it is written.
type Measure = (&'static str, &'static str, fn(f64) -> String);

const MEASURES: [Measure; 12] = [
    ("GPUs", "/gpus", show::number),
    ("Tiers", "/tiers", show::number),
    ("Switches", "/switches", show::number),
    ("Leaves", "/leaves", show::number),
    ("Spines", "/spines", show::number),
    ("Cores", "/cores", show::number),
    ("Logical links", "/links/total", show::number),
    ("Transceivers", "/transceivers", show::number),
    ("Bisection", "/bisection_tbps", |tbps| show::gbps(tbps * 1e3)),
    ("Share of full", "/bisection_fraction", show::percent),
    ("Power", "/power_w", show::watts),
    ("Cost", "/cost_usd", show::millions),
];

const fn design(label: &'static str) -> Field {
    Field::new(label, Accepts::Design, "none").optional()
}

inputs! {
    pub struct Input {
        ..job: JobInput,
        /// The link of the design that the others are set against.
        a: Option<String> = design("Design A"),
        /// The link of another design.
        b: Option<String> = design("Design B"),
        /// The link of a third.
        c: Option<String> = design("Design C"),
        /// The link of a fourth.
        d: Option<String> = design("Design D"),
    }
}

#[derive(Serialize)]
pub struct Compare {
    designs: Vec<Pinned>,
}

#[derive(Serialize)]
struct Pinned {
    name: &'static str,
    link: String,
    /// The result of `size`.
    size: Value,
    /// `null` where the job does not fit the design.
    step_s: Option<f64>,
    /// The first of `load`'s worst failures under uniform traffic.
    worst_failure: Value,
    #[serde(skip)]
    scenario: Scenario,
}

impl Tool for Compare {
    type Input = Input;

    const ABOUT: About = About {
        name: "compare",
        title: "Compare designs",
        question: Question::Design,
        summary: "Which of these should I build?",
        examples: &["--a '#/v1/size' --b '#/v1/size?layout=rail-only' --model llama3-405b --pp 16"],
        files: None,
    };
    const FOLDS: &[Fold] = &[("Training job", JobInput::fields)];

    fn run(input: &Input, job: &mut Job) -> Result<Self, Refusal> {
        let mut links = [&input.a, &input.b, &input.c, &input.d].map(Option::as_deref);
        if links.iter().all(Option::is_none) {
            job.info("examples", "Press \"Pin to compare\" in the designer to add your own.".into());
            links = [Some(EXAMPLES[0]), Some(EXAMPLES[1]), None, None];
        }
        let mut designs = Vec::new();
        for (name, link) in ["A", "B", "C", "D"].into_iter().zip(links).filter_map(|(name, link)| Some((name, link?))) {
            (job.progress)(designs.len() as f64 / 4.0);
            designs.push(Pinned::new(name, &linked_scenario(&name.to_lowercase(), link)?, input, job)?);
        }
        Ok(Self { designs })
    }

    fn basis(&self, _: &str) -> Basis {
        Basis::Modelled
    }

    fn present(&self, input: &Input, view: &mut View) {
        let (first, are_examples) =
            (&self.designs[0], [&input.a, &input.b, &input.c, &input.d].iter().all(|link| link.is_none()));
        if are_examples {
            view.say("Nothing is pinned, so here are two examples.");
        }
        for other in &self.designs[1..] {
            let against = |of: &dyn Fn(&Pinned) -> Option<f64>, more: &str, less: &str| {
                let (a, b) = of(first).zip(of(other))?;
                Some(change(a, b).map_or("the same".into(), |share| {
                    format!("{} {}", show::percent(share.abs()), if share > 0.0 { more } else { less })
                }))
            };
            let cost = against(&|pinned| pinned.measure("/cost_usd"), "more", "less").unwrap_or_default();
            let step = against(&|pinned| pinned.step_s, "longer", "shorter")
                .map(|step| format!(", and a step of {} is {step}", input.job.model.label()));
            view.say(&format!("Against {}, {} costs {cost}{}.", first.name, other.name, step.unwrap_or_default()));
        }
        if self.designs.len() == 1 {
            view.say(&format!(
                "Design {} is pinned. Change it in the designer and pin it again to compare.",
                first.name
            ));
        }
        for pinned in &self.designs {
            let [cost, switches] = ["/cost_usd", "/switches"].map(|field| pinned.measure(field).unwrap_or(0.0));
            let step = pinned.step_s.map(|step| format!(", {} a step", show::seconds(step))).unwrap_or_default();
            view.key_figure(
                &format!("Design {}", pinned.name),
                show::millions(cost),
                format!("{}{step}", show::counted(switches as u64, "switch")),
                Basis::Modelled,
            );
        }

        let mut results = self.table("Measure");
        MEASURES.iter().for_each(|&(label, field, write)| {
            self.add_row(&mut results, label, &|pinned| pinned.measure(field), write)
        });
        self.add_row(&mut results, "Step time", &|pinned| pinned.step_s, show::seconds);
        self.add_text(&mut results, "Worst single failure", &|pinned| {
            pinned.worst_failure["fail"].as_str().unwrap_or(NONE).into()
        });
        self.add_row(
            &mut results,
            "Uniform traffic left after it",
            &|pinned| pinned.worst_failure["traffic_fraction"].as_f64(),
            show::percent,
        );
        let side_by_side = view.table("Side by side", results).caption(format!("Rows that differ are bold, with the change from {}. Counts are exact; power, cost, step time and throughput are modelled.", first.name));

        self.designs.iter().filter(|_| !are_examples).fold(side_by_side, |block, pinned| {
            block.open(
                &format!("Remove {}", pinned.name),
                "compare",
                &[(&pinned.name.to_lowercase(), String::new())],
                false,
            )
        });
        let mut inputs = self.table("Input");
        for field in first.scenario.tool.fields() {
            self.add_text(&mut inputs, field.label, &|pinned| {
                pinned.scenario.values().map_or_else(|_| NONE.into(), |values| field.write(values.value(field.name)))
            });
        }
        inputs.rows.retain(|row| row.stands_out);
        inputs.rows.iter_mut().for_each(|row| row.stands_out = false);
        let mut block = view.table("Inputs that differ", inputs);
        for pinned in &self.designs {
            let given: Vec<_> = pinned
                .scenario
                .tool
                .fields()
                .into_iter()
                .filter_map(|field| Some((field.name, pinned.scenario.given(field)?.to_owned())))
                .collect();
            block = block.open_afresh(&format!("Open {} in the designer", pinned.name), "size", &given);
        }
        let JobInput { tp, cp, pp, ref model, .. } = input.job;
        view.step(
            "Step time",
            format!(
                "{} at TP {tp}, CP {cp} and PP {pp}, on each design's own GPU, as the Training tool times it",
                model.label()
            ),
        );
        view.step("Failures", "uniform traffic under ideal routing, ranked as in Load and failures".into());
        view.leave_out(&[
            "Real prices, unless each design has them, and the storage, front-end and management networks.",
            "Other jobs. A fabric that suits this one may not suit the next.",
        ]);
    }

    fn is_slow(_: &Input) -> bool {
        true
    }
}

impl Pinned {
    fn new(name: &'static str, linked: &Scenario, input: &Input, job: &mut Job) -> Result<Self, Refusal> {
        let on_this_fabric = |tool| {
            let mut scenario = Scenario::new(find(tool)?);
            scenario.adopt(linked);
            Ok::<_, Refusal>(scenario)
        };
        let (scenario, mut load) = (on_this_fabric("size")?, on_this_fabric("load")?);
        load.set("worst-failures", "on")?;
        load.set("pattern", "uniform")?;
        let ranked = load.answer(Detail::Report, &|_| {})?.report.result["worst_failures"].take();

        let training =
            train::Input { job: input.job.clone(), ..Inputs::from_values(&on_this_fabric("train")?.values()?) };
        let step_s = train::step_seconds(&training).inspect_err(|refusal| {
            job.warn("no-step", format!("Design {name} has no step time: {}.", refusal.message))
        });
        if matches!(step_s, Ok((_, false))) {
            job.warn(
                "out-of-memory",
                format!("On design {name} the job does not fit in memory. The Training tool ranks layouts that do."),
            );
        }
        Ok(Self {
            name,
            link: link::write(scenario.tool, &scenario.values()?, None),
            size: scenario.answer(Detail::Report, &|_| {})?.report.result,
            step_s: step_s.ok().map(|(seconds, _)| seconds),
            worst_failure: ranked[0].clone(),

            scenario,
        })
    }

    fn measure(&self, field: &str) -> Option<f64> {
        field.split('/').skip(1).fold(&self.size, |value, key| &value[key]).as_f64()
    }
}

impl Compare {
    fn table(&self, first_column: &str) -> Table {
        Table::new(&[first_column].into_iter().chain(self.designs.iter().map(|pinned| pinned.name)).collect::<Vec<_>>())
    }

    fn add_row(&self, table: &mut Table, label: &str, of: &dyn Fn(&Pinned) -> Option<f64>, write: fn(f64) -> String) {
        self.add_text(table, label, &|pinned| match (
            of(pinned),
            of(&self.designs[0]).zip(of(pinned)).and_then(|(a, b)| change(a, b)),
        ) {
            (Some(value), Some(change)) => {
                format!("{} ({}{})", write(value), if change > 0.0 { "+" } else { "−" }, show::percent(change.abs()))
            }
            (value, _) => value.map_or(NONE.into(), write),
        });
    }

    fn add_text(&self, table: &mut Table, label: &str, of: &dyn Fn(&Pinned) -> String) {
        let row = table.row([label.to_owned()].into_iter().chain(self.designs.iter().map(of)).collect::<Vec<_>>());
        row.stands_out = row.cells[1..].iter().any(|cell| *cell != row.cells[1]);
    }
}

/// As a share of `from`, unless there is no change or nothing to set it against.
fn change(from: f64, to: f64) -> Option<f64> {
    (from > 0.0 && (to / from - 1.0).abs() > 1e-6).then(|| to / from - 1.0)
}
