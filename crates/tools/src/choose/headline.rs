//! The choice in a sentence, what would overturn it, and why there is none.

use fabricalc_cluster::choice::standings::{AS_QUICK, Limits, Standings, Timed};
use fabricalc_cluster::choice::upsets::{Trial, Upset};
use fabricalc_kit::results::Basis;
use fabricalc_kit::view::View;
use fabricalc_model::finding::{Finding, Findings, Level};
use fabricalc_model::{codes, show};

use super::answer::Choose;
use crate::inputs::cluster::{hardware_line, show_in_use};
use crate::inputs::model;

codes!(
    pub enum Code {
        /// No design keeps the limits. It says which of them binds.
        NothingFits = "nothing-fits",
        /// Some designs that no bound ruled out were not timed, to answer in good time.
        Unsettled = "unsettled",
        /// Some of the designs have placeholder prices, and some listed ones.
        MixedPrices = "mixed-prices",
    }
);

/// Without a limit on the step, an upset overturns a choice if it costs this much more of a step.
const USUAL_LEEWAY: f64 = 0.03;

/// Such as `1.2% longer`.
pub fn longer(slowness: f64) -> String {
    match slowness - 1.0 {
        more if more.abs() < AS_QUICK / 2.0 => "just as quick".into(),
        _ if slowness >= 2.0 => format!("{} times as long", show::decimals(slowness, 1)),
        more if more > 0.0 => format!("{}% longer", show::decimals(100.0 * more, 1)),
        less => format!("{}% shorter", show::decimals(-100.0 * less, 1)),
    }
}

pub fn upset_name(upset: Upset) -> &'static str {
    match upset {
        Upset::Ecmp => "ECMP",
        Upset::Scattered => "scattered placement",
        Upset::ScatteredEcmp => "scattering under ECMP",
        Upset::Minimal => "minimal routing",
        Upset::Experts => "an expert-heavy model",
        Upset::Band => "the top of the prediction's band",
    }
}

/// `None` if it was not tried.
pub fn overturns(trial: &Trial, best: &Timed, limits: &Limits) -> Option<bool> {
    Some(
        trial.slowness()?
            > limits.within.map_or(best.slowness + USUAL_LEEWAY, |within| 1.0 + within),
    )
}

pub fn present(answer: &Choose, view: &mut View) {
    let (standings, given) = (answer.standings(), answer.standings().given());
    view.hardware = hardware_line(&given.design.hardware());
    show_in_use(&given.design, view);
    let best = standings.best().map(|place| &standings.timed[place]);
    let job = best.unwrap_or(given).steps[0].0;
    for (key, degree) in
        [("tp", job.tp), ("cp", job.cp), ("pp", job.pp), ("dp", job.dp), ("ep", job.ep)]
    {
        view.uses(key, degree);
    }
    view.sentence = match standings.best() {
        None => format!(
            "None of {} keeps the limits.",
            show::counted(answer.outcome.considered as u64, "design")
        ),
        Some(0) => {
            format!("No design that keeps the limits beats yours: {}.", answer.shelf.name(given))
        }
        Some(place) => format!(
            "{} {}.",
            answer.shelf.name(&standings.timed[place]),
            against(&standings.timed[place], given)
        ),
    };
    if let Some(best) = best {
        say_upsets(&answer.trials, best, &standings.limits, view);
        let yours = |figure: String| format!("yours: {figure}");
        view.key_figure(
            "Cost",
            show::millions(best.cost.0),
            yours(show::millions(given.cost.0)),
            Basis::Modelled,
        );
        let worst = best.worst_job(given);
        let [step, mut own] = [best, given].map(|own| show::seconds(own.steps[worst].1));
        if best.steps.len() > 1 {
            own += &format!(", for {}", model::label(&best.steps[worst].0.shape));
        }
        view.key_figure("Step", step, yours(own), Basis::Modelled);
        view.key_figure(
            "Power",
            best.power.to_string(),
            yours(given.power.to_string()),
            Basis::Modelled,
        );
        let [tokens, own] = [best, given].map(|own| show::rough(own.tokens_per_dollar));
        view.key_figure("Tokens a dollar", tokens, yours(own), Basis::Modelled);
    }
    let considered = show::count(answer.outcome.considered as u64);
    view.key_figure(
        "Designs weighed",
        considered,
        format!("{} on the frontier", standings.frontier().len()),
        Basis::Exact,
    );
}

fn against(best: &Timed, given: &Timed) -> String {
    let saved = given.cost.0 - best.cost.0;
    let amount = show::millions(saved.abs().round());
    let share = if given.cost.0 > 0.0 {
        format!(", {},", show::rough_percent(saved.abs() / given.cost.0))
    } else {
        String::new()
    };
    let price = if saved >= 0.0 {
        format!("saves {amount}{share}")
    } else {
        format!("costs {amount} more{share}")
    };
    let whose = if best.steps.len() > 1 { " in the job that fares worst" } else { "" };
    format!("{price} for a step {}{whose}", longer(best.slowness))
}

fn say_upsets(trials: &[Trial], best: &Timed, limits: &Limits, view: &mut View) {
    let tried = |verdict: bool| {
        trials.iter().filter(move |trial| overturns(trial, best, limits) == Some(verdict))
    };
    let mut overturning: Vec<Upset> = tried(true).map(|trial| trial.upset).collect();
    if overturning.contains(&Upset::Ecmp) || overturning.contains(&Upset::Scattered) {
        overturning.retain(|&upset| upset != Upset::ScatteredEcmp);
    }
    let worst = tried(true).filter_map(Trial::slowness).fold(0.0, f64::max);
    if !overturning.is_empty() {
        let names: Vec<&str> = overturning.into_iter().map(upset_name).collect();
        view.say(&format!(
            "{} would overturn that, with a step up to {}.",
            show::capitalised(&show::list(&names, "or")),
            longer(worst)
        ));
    } else if tried(false).count() > 0 {
        let names: Vec<&str> = tried(false).map(|trial| upset_name(trial.upset)).collect();
        view.say(&format!("That holds under {}.", show::list(&names, "and")));
    }
}

pub fn note(answer: &Choose, findings: &mut Findings) {
    let standings = answer.standings();
    match standings.best() {
        None => findings.fault(Code::NothingFits, binding_limit(standings)),
        Some(best) => {
            let is_listed =
                |timed: &Timed| !answer.shelf.bases[timed.base].parts.switches[1].name.is_empty();
            if is_listed(&standings.timed[best]) != is_listed(standings.given()) {
                let message = "Your switches have a placeholder's price and these a listed one, so part \
                               of the difference is only that. Name your switch model.";
                findings.warn(Code::MixedPrices, message);
            }
        }
    }
    let [for_best, for_frontier] =
        answer.outcome.unsettled.map(|count| show::counted(count as u64, "design"));
    // On a floor the choice is made from the frontier, once that is priced again.
    let has_floor = answer.shelf.briefs[0].has_floor;
    let (level, message) = match answer.outcome.unsettled {
        [0, 0] => return,
        [0, _] if has_floor => (
            Level::Warning,
            format!(
                "The frontier may lack points, and so the choice: {for_frontier} that might be on \
                 it were not timed."
            ),
        ),
        [0, _] => (
            Level::Info,
            format!(
                "The frontier may lack points: {for_frontier} that might be on it were not timed. \
                 None of them could be the choice."
            ),
        ),
        _ => (
            Level::Warning,
            format!(
                "There may be a better choice: {for_best} that might be it were not timed. Let \
                 fewer things change, to narrow the search."
            ),
        ),
    };
    findings.0.push(Finding::new(level, Code::Unsettled, message));
}

/// The design that was given keeps any limit on the step, so it is the budget or the power that binds.
fn binding_limit(Standings { timed, limits }: &Standings) -> String {
    let quick_enough = || timed.iter().filter(|own| limits.allow_step(own.slowness));
    let within = limits
        .within
        .map_or(String::new(), |own| format!(" with a step within {}", show::percent(own)));
    let cheapest = quick_enough().map(|own| own.cost.0).fold(f64::MAX, f64::min);
    let affordable =
        || quick_enough().filter(|own| limits.budget.is_none_or(|most| own.cost <= most));
    if let Some(budget) = limits.budget.filter(|_| affordable().next().is_none()) {
        let [budget, cheapest] = [budget.0, show::rounded_up(cheapest)].map(show::millions);
        return format!(
            "The budget of {budget} binds: the cheapest design{within} costs {cheapest}."
        );
    }
    let least = affordable().map(|own| own.power.0).fold(f64::MAX, f64::min);
    let least = show::watts(show::rounded_up(least));
    let and_budget = if limits.budget.is_some() { " that is in budget" } else { "" };
    format!(
        "The power of {} binds: the most frugal design{within}{and_budget} draws {least}.",
        limits.power.unwrap_or_default()
    )
}
