//! `choose`: the cheapest fabric for some jobs, and what would overturn that choice.

mod answer;
mod floor;
mod headline;
mod input;
mod jobs;
mod shelf;
mod view;

use fabricalc_cluster::choice::field;
use fabricalc_cluster::choice::search::Question as Weighing;
use fabricalc_cluster::choice::standings::{Limits, Standings};
use fabricalc_cluster::choice::upsets;
use fabricalc_cluster::design::{self, Design};

use fabricalc_cluster::training::request::{self, Open};
use fabricalc_cluster::training::timing::Timer;
use fabricalc_fabric::live::LiveFabric;
use fabricalc_fabric::load::router::Router;
use fabricalc_fabric::spec::Layout;
use fabricalc_kit::context::Context;
use fabricalc_kit::field::{Field, Place};
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::results::Results;
use fabricalc_kit::tool::{About, Question, Tool};
use fabricalc_kit::view::View;
use fabricalc_model::choice::Choice;
use fabricalc_model::finding::Code as _;
use fabricalc_model::show;

pub use self::answer::Choose;
use self::input::Input;
use self::shelf::{Shelf, form_for};
use crate::inputs::{cluster, failures, job, purchase, timing};
use crate::train;

/// A search of a larger cluster would take minutes.
const MOST_GPUS: u32 = 1 << 18;

impl Tool for Choose {
    type Input = Input;

    const ABOUT: About = About {
        name: "choose",
        title: "Choose a fabric",
        question: Question::Design,
        summary: "Which network should we buy for this work?",
        examples: &[
            "--gpus 16k --preset dgx-b200 --model llama3-405b --within 1%",
            "--budget 12M --job-b deepseek-v3 --routing ecmp --floor on",
        ],
        files: None,
        codes: &[
            headline::Code::MEANINGS,
            jobs::Code::MEANINGS,
            design::Code::MEANINGS,
            request::Code::MEANINGS,
        ],
    };

    /// As Training does, so that the two show the same job.
    const OPENS_WITH: &[(&str, &str)] = train::Train::OPENS_WITH;

    fn run(input: &Input, context: &mut Context) -> Result<Self, Refusal> {
        let (shelf, given, mut question) = prepare(input, context)?;
        let has_floor = shelf.briefs[0].has_floor;
        let is_tried =
            |own: &Layout| input.other_families || own.is_tree() || *own == input.cluster.layout;
        let layouts: Vec<Layout> = Layout::ALL.iter().copied().filter(is_tried).collect();
        let candidates = field::candidates(&given, &shelf.bases, &layouts);
        if has_floor {
            // Prices on the floor come later, and so must their limits.
            question.limits = Limits { budget: None, power: None, ..question.limits };
        }
        let on_find = |standings: &Standings, done: f64| {
            (context.progress)(done);
            (context.sketch)(&|view| view::sketch(standings, &shelf, candidates.len(), view));
        };
        let mut outcome = question.search(&shelf.bases, &candidates, &on_find);
        let standings = &mut outcome.standings;
        if has_floor {
            floor::reprice(standings, &question, &shelf, input)?;
            standings.limits = input.limits();
        }
        let trials = match standings.best().filter(|&best| best > 0) {
            Some(best) => {
                let (request, ecmp) = (input.job.request()?, input.timing.ecmp());
                upsets::try_all(
                    &question,
                    &request,
                    ecmp,
                    standings.given(),
                    &standings.timed[best],
                )
            }
            None => Vec::new(),
        };
        if input.show.is_some_and(|number| number as usize > standings.timed.len()) {
            context.ignores(&["show"], "this search has no design of that number");
        }
        let training = form_for::<<train::Train as Tool>::Input>(context.form);
        let answer = Self { shelf, training, is_open: input.open() != Open::NONE, outcome, trials };
        headline::note(&answer, &mut context.findings);
        Ok(answer)
    }

    fn vet(input: &Input, context: &mut Context) -> Result<(), Refusal> {
        let (shelf, given, _) = prepare(input, context)?;
        if shelf.briefs[0].has_floor {
            floor::lay_out(0, &given, &shelf, input).map(drop)
        } else {
            Ok(())
        }
    }

    fn results(&self) -> Results {
        self.all_results()
    }

    fn present(&self, input: &Input, view: &mut View) {
        headline::present(self, view);
        view::present(self, input, view);
    }

    fn is_slow(_: &Input) -> bool {
        true
    }

    fn place(field: &Field) -> Place {
        match field.name {
            "model" | "routing" | "placement" => Place::Main,
            "dp" => Place::More(input::PARALLEL),
            "flows_per_pair" | "seed" | "relay" => Place::More(job::NETWORK),
            "floor" => Place::More("Cluster"),
            "tp" | "cp" | "pp" | "ep" => field.place,
            _ => (failures::folded(field).or(timing::folded(field)).or(purchase::unlisted(field)))
                .unwrap_or_else(|| cluster::place(field, &["gpus"])),
        }
    }
}

/// All that may be refused: what there is to choose from, the design that was given, and the jobs.
fn prepare(input: &Input, context: &mut Context) -> Result<(Shelf, Design, Weighing), Refusal> {
    if input.cluster.gpus > MOST_GPUS {
        let [gpus, most] = [input.cluster.gpus, MOST_GPUS].map(show::count);
        let message = format!("{gpus} GPUs are more than the {most} that can be searched");
        return Err(Refusal::of("gpus", message).try_values([MOST_GPUS]));
    }
    let shelf = Shelf::new(input, context.form)?;
    let given = cluster::design(shelf.bases[0].description.clone())?;
    input.timing.check_flows(&given.hardware())?;
    let cluster = given.wire(&mut context.findings);
    input.timing.routing.check(&Router::new(&LiveFabric::healthy(&cluster.graph)))?;

    context.ignores(&["grow-to"], "designs are chosen for today's size");
    let timer = Timer { hardware: given.hardware(), assumptions: input.timing.assumptions() };
    let question = Weighing {
        jobs: jobs::layouts(input, &timer, &mut context.findings)?,
        assumptions: timer.assumptions,
        conditions: input.timing.conditions(&input.job),
        limits: input.limits(),
        risks: input.risks.risks(),
        money: input.risks.money(&input.years),
    };
    Ok((shelf, given, question))
}
