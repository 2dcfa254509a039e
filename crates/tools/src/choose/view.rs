//! How the designs of a search are shown: two frontiers, one design in full, and the tables behind.

use fabricalc_cluster::choice::standings::{Standings, Timed};
use fabricalc_cluster::choice::upsets::Upset;
use fabricalc_figures::axis::{Axis, Quantity};
use fabricalc_figures::drawing::{Action, INVITATION};
use fabricalc_figures::frontier::{Plot, Spot};
use fabricalc_kit::link;
use fabricalc_kit::view::{Annotate, Effect, Mark, NONE, Table, View};
use fabricalc_model::show;

use super::answer::Choose;
use super::headline::{longer, overturns, upset_name};
use super::input::Input;
use super::shelf::Shelf;
use crate::inputs::cluster::hardware_line;
use crate::inputs::model;

const STEP_CHART: &str = "Cost against step time";

/// A design that is beaten is drawn only if its step is at most this many times the given one's,
/// and its cost this many times the dearest that matters.
const MOST_SLOWNESS_DRAWN: f64 = 1.3;
const MOST_DEARNESS_DRAWN: f64 = 1.5;

/// What a search has found so far.
pub fn sketch(standings: &Standings, shelf: &Shelf, considered: usize, view: &mut View) {
    view.hardware = hardware_line(&standings.given().design.hardware());
    let (considered, timed) = (show::counted(considered as u64, "design"), standings.timed.len());
    view.sentence = format!("Weighing {considered}: {timed} timed so far.");
    view.drawing(STEP_CHART, &|sheet| step_plot(standings, shelf, None).draw(sheet));
}

pub fn present(answer: &Choose, input: &Input, view: &mut View) {
    let (standings, shelf) = (answer.standings(), &answer.shelf);
    let asked =
        input.show.map(|number| number as usize - 1).filter(|&place| place < standings.timed.len());
    let shown = asked.or(standings.best()).unwrap_or(0);
    view.uses("show", shown + 1);
    view.start_tab("The choice");
    view.drawing(STEP_CHART, &|sheet| step_plot(standings, shelf, Some(shown)).draw(sheet))
        .caption("Select a point to see its design. Far slower and far dearer ones are left out.");
    present_design(answer, shown, view);
    if let Some(best) = standings.best().filter(|_| !answer.trials.is_empty()) {
        let is_busy = answer
            .trials
            .iter()
            .all(|trial| !matches!(trial.upset, Upset::Ecmp | Upset::Scattered));
        let block = view.table("What would overturn the choice", upsets(answer, &standings.timed[best])).caption(
            "Both designs are timed again with the same parallel layouts, and the job that fares worst \
             is shown. What a full link costs comes from the flow model alone: no published run \
             varies the fabric under one job.",
        );
        if !is_busy {
            let busy = [("routing", "ecmp".into()), ("placement", "scattered".into())];
            block.open("Choose for a scattered job under ECMP", "choose", &busy);
        }
    }
    view.start_tab("Tokens a dollar");
    let most = &standings.timed[standings.most_tokens_per_dollar()];
    let block = view.drawing("Cost against tokens a dollar", &|sheet| {
        tokens_plot(standings, shelf, shown).draw(sheet)
    });
    block.caption(format!(
        "GPUs at {} an hour and goodput are counted, since a cheap fabric that idles them is no \
         saving. The most come from {}.",
        input.risks.gpu_hour_price,
        shelf.name(most)
    ));
    view.start_tab("All designs");
    view.table("The frontier", designs(answer, &standings.frontier(), shown))
        .caption("No cheaper design is as quick as one of these.");
    view.table("Each layout at its best", designs(answer, &standings.of_each_layout(), shown))
        .caption("The best that was timed and keeps the limits, or else the quickest.");
    explain(answer, input, view);
}

fn spots(
    standings: &Standings,
    shelf: &Shelf,
    shown: Option<usize>,
    frontier: &[usize],
    y: fn(&Timed) -> f64,
) -> Vec<Spot> {
    let best = standings.best();
    let label = |place: usize| match place {
        0 if best == Some(0) => "yours, the choice",
        0 => "yours",
        _ if Some(place) == best && shown.is_some() => "the choice",
        _ if Some(place) == shown => "shown",
        _ => "",
    };
    let slowest =
        best.map_or(1.0, |best| standings.timed[best].slowness.max(1.0)) * MOST_SLOWNESS_DRAWN;
    let dearest =
        frontier.iter().chain([&0]).map(|&place| standings.timed[place].cost.0).fold(0.0, f64::max);
    let is_drawn = |&(place, own): &(usize, &Timed)| {
        !label(place).is_empty()
            || own.slowness <= slowest && own.cost.0 <= MOST_DEARNESS_DRAWN * dearest
    };
    let spot = |(place, own): (usize, &Timed)| Spot {
        x: own.cost.0,
        y: y(own),
        is_on_frontier: frontier.contains(&place),
        label: label(place),
        tip: format!(
            "{}: {}, a step {}{INVITATION}see it",
            shelf.name(own),
            show::millions(own.cost.0),
            longer(own.slowness)
        ),
        action: shown.map(|_| Action::set("show", place + 1)),
    };
    standings.timed.iter().enumerate().filter(is_drawn).map(spot).collect()
}

fn cost_axis() -> Axis {
    Axis::linear("Cost of the compute fabric", Quantity::Dollars)
}

/// With several jobs, it is of the one that fares worst on each design.
fn step_plot(standings: &Standings, shelf: &Shelf, shown: Option<usize>) -> Plot {
    let (given, limits) = (standings.given(), standings.limits);
    let (y, axis): (fn(&Timed) -> f64, _) = match given.steps.len() {
        1 => (Timed::step_s, Axis::linear("Step time", Quantity::Seconds)),
        _ => (
            |own| own.slowness,
            Axis::linear("The worst job's step, against yours", Quantity::Percent),
        ),
    };
    Plot {
        x: cost_axis(),
        y: axis,
        spots: spots(standings, shelf, shown, &standings.frontier(), y),
        limits: [
            limits.budget.map(|most| most.0),
            limits.within.map(|within| y(given) * (1.0 + within)),
        ],
    }
}

fn tokens_plot(standings: &Standings, shelf: &Shelf, shown: usize) -> Plot {
    let timed = &standings.timed;
    let is_beaten = |own: &Timed| {
        timed
            .iter()
            .any(|other| other.cost < own.cost && other.tokens_per_dollar >= own.tokens_per_dollar)
    };
    let frontier: Vec<usize> =
        (0..timed.len()).filter(|&place| !is_beaten(&timed[place])).collect();
    Plot {
        x: cost_axis(),
        y: Axis::linear("Tokens a dollar", Quantity::Number),
        spots: spots(standings, shelf, Some(shown), &frontier, |own| own.tokens_per_dollar),
        limits: [standings.limits.budget.map(|most| most.0), None],
    }
}

fn present_design(answer: &Choose, place: usize, view: &mut View) {
    let standings = answer.standings();
    let (own, given) = (&standings.timed[place], standings.given());
    let mut table = Table::new(&["Measure", "This design", "Yours"]);
    let mut add = |label: &str, cell: &dyn Fn(&Timed) -> String| {
        _ = table.row([label.to_owned(), cell(own), cell(given)])
    };
    add("Cost", &|own| show::millions(own.cost.0));
    add("Switches", &|own| show::count(own.design.switches()));
    add("Power", &|own| own.power.to_string());
    for (nth, (job, _)) in own.steps.iter().enumerate() {
        add(&format!("Step of {}", model::label(&job.shape)), &|own| {
            show::seconds(own.steps[nth].1)
        });
        add("Its TP × CP × PP × DP", &|own| {
            let job = own.steps[nth].0;
            format!("{}×{}×{}×{}", job.tp, job.cp, job.pp, job.dp)
        });
        if job.shape.experts.is_some() {
            add("Its EP", &|own| show::count(own.steps[nth].0.ep));
        }
    }
    add("Goodput", &|own| show::percent(own.goodput));
    add("Tokens a dollar", &|own| show::rough(own.tokens_per_dollar));
    let form = answer.shelf.form(own);
    let inputs: Vec<_> =
        form.all_given().map(|(field, text)| (field.name, text.to_owned())).collect();
    let pin = || {
        let yours = (place > 0).then(|| answer.shelf.form(given));
        let links = yours.iter().chain([&form]).map(|own| link::write("size", own)).collect();
        Effect::Pin { tool: "compare".into(), links }
    };
    let link = (!view.with_pictures).then(|| answer.link(own));
    let mut block = view
        .table(&format!("Design {}: {}", place + 1, answer.shelf.name(own)), table)
        .open_afresh("Open in the designer", "size", &inputs)
        .offer("Pin to compare", pin);
    if standings.best().is_some_and(|best| best != place) {
        block = block.open("Back to the choice", "choose", &[("show", "auto".into())]);
    }
    block.caption(link.unwrap_or_default());
}

fn upsets(answer: &Choose, best: &Timed) -> Table {
    let mut table = Table::new(&["Under", "Yours", "The choice", "Its step is", "Verdict"]);
    for trial in &answer.trials {
        let [given, chosen] =
            [trial.given_step_s, trial.step_s].map(|own| own.map_or(NONE.into(), show::seconds));
        let (verdict, mark) = match overturns(trial, best, &answer.standings().limits) {
            Some(true) => ("Overturned", Mark::Warning),
            Some(false) => ("Holds", Mark::Good),
            None => ("Untried", Mark::Unsure),
        };
        let cells = [
            show::capitalised(upset_name(trial.upset)),
            given,
            chosen,
            trial.slowness().map_or(NONE.into(), longer),
            verdict.into(),
        ];
        table.row(cells).marks = [[Mark::Plain; 4].as_slice(), &[mark]].concat();
    }
    table
}

fn designs(answer: &Choose, places: &[usize], shown: usize) -> Table {
    let given = answer.standings().given();
    let mut table = Table::new(&[
        "Design",
        "Number",
        "Cost",
        "Power",
        if given.steps.len() > 1 { "Worst job's step" } else { "Step" },
        "Against yours",
        "Tokens a dollar",
    ]);
    for &place in places {
        let own = &answer.standings().timed[place];
        let row = table.row([
            answer.shelf.name(own),
            (place + 1).to_string(),
            show::millions(own.cost.0),
            own.power.to_string(),
            show::seconds(own.steps[own.worst_job(given)].1),
            longer(own.slowness),
            show::rough(own.tokens_per_dollar),
        ]);
        (row.stands_out, row.actions) = (place == shown, vec![Action::set("show", place + 1)]);
    }
    table
}

fn explain(answer: &Choose, input: &Input, view: &mut View) {
    let choices = show::counted(answer.shelf.bases.len() as u64, "choice");
    view.step("Designs", format!("each layout at ratios from 1:1 to 15:1, whole and lean, on {choices} of switch and planes"));
    view.step("Bounds", "a design is wired and timed only if it might still win with every cage full, and with only the links that leave its leaves and its groups to hold it up".into());
    view.step("Routing", "as given; but where that is a family's own, each family has its own, and a dragonfly's is an upper bound".into());
    if answer.is_open {
        view.step("Parallel layout", "on each design, the quickest of up to four that fit in memory: the best two on a full fabric, and the best on ones 3 and 10 times slower".into());
    }
    if answer.shelf.briefs[0].has_floor {
        view.step("The floor", "designs are sifted with every link taken as optical; the frontier and the best of each layout are then laid out and priced again".into());
    }
    view.step(
        "Tokens a dollar",
        format!("the jobs' mean tokens a second × goodput, over GPUs at {} an hour and the fabric spread over {} years", input.risks.gpu_hour_price, show::number(input.years.years)),
    );
    if answer.shelf.briefs[0].has_floor {
        view.leave_out(&["A design that wins only by its copper. Open one in the designer to price it on the floor."]);
    }
    view.leave_out(&[
        "Jobs that you did not give. A thin fabric suits the job that it was chosen for, and lasts for years.",
        "Storage traffic, other tenants and congestion. Try the choice with a scattered job under ECMP before you buy it.",
        "Real prices, unless the designer has them; the other networks; and the cost of power.",
    ]);
}
