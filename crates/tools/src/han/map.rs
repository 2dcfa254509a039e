//! The decision map: what is chosen for each communicator size and message size.

use std::collections::BTreeSet;

use fabricalc_figures::Ink;
use fabricalc_figures::drawing::Paint;
use fabricalc_figures::grid::{Cell, Grid};
use fabricalc_han::lint::crashes;
use fabricalc_han::names::Component;
use fabricalc_han::resolve::{Call, Decision, reachable};
use fabricalc_model::choice::Choice;
use fabricalc_model::show;

use super::case::{Case, origin, size};
use fabricalc_kit::view::{Annotate, View};

const MOST_ROWS: usize = 24;
const MOST_COLUMNS: usize = 16;

/// How a cell of the map is painted.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Han,
    Tuned,
    Other,
    NoRule,
    Crash,
}

impl Outcome {
    fn of(case: &Case, decision: &Decision) -> Self {
        match decision.component {
            component if crashes(&case.mca, case.call.collective, case.call.level, component) => {
                Self::Crash
            }
            _ if decision.rule.is_none() => Self::NoRule,
            Component::Han => Self::Han,
            Component::Tuned => Self::Tuned,
            _ => Self::Other,
        }
    }

    fn legend(self) -> (Paint, &'static str) {
        match self {
            Self::Han => (Paint::fill(Ink::AccentSoft), "han"),
            Self::Tuned => (Paint::fill(Ink::SecondSoft), "tuned"),
            Self::Other => (Paint::boxed(Ink::Panel, Ink::Wire), "another component"),
            Self::NoRule => (Paint::fill(Ink::Soft), "no rule: the MCA parameter"),
            Self::Crash => (Paint::boxed(Ink::Panel, Ink::Fault), "!: crashes"),
        }
    }
}

pub fn add(case: &Case, view: &mut View) {
    let own = case.call;
    // The user's call first, then the file's own steps, then round figures while there is room.
    let (mut sizes, mut ranks, mut is_whole) = (vec![own.bytes], vec![own.comm_size.into()], true);
    for (configuration, rule) in
        reachable(&case.reading.blocks, &case.mca, own.collective, own.level).0.iter().rev()
    {
        is_whole &= insert(&mut ranks, configuration.size.max(1) as u64, MOST_COLUMNS);
        is_whole &= insert(&mut sizes, rule.bytes, MOST_ROWS);
    }
    for stop in [0, 1 << 10, 1 << 15, 1 << 20, 1 << 25, 1 << 30] {
        insert(&mut sizes, stop, MOST_ROWS / 2);
    }
    for stop in [1, 8, 64, 512, 4096] {
        insert(&mut ranks, stop, MOST_COLUMNS / 2);
    }
    sizes.reverse();

    let call = |row: usize, column: usize| Call {
        bytes: sizes[row],
        comm_size: ranks[column] as u32,
        ..own
    };
    let rows: Vec<String> = sizes.iter().map(|&bytes| size(bytes)).collect();
    let columns: Vec<String> = ranks.iter().map(|&ranks| show::count(ranks)).collect();
    let places = 0..rows.len() * columns.len();
    let decisions: Vec<Decision> = places
        .map(|place| case.decide(call(place / columns.len(), place % columns.len())))
        .collect();
    let cell = |row: usize, column: usize| {
        let decision = &decisions[row * columns.len() + column];
        let outcome = Outcome::of(case, decision);
        let (chosen, name) = (case.choice(decision), decision.component.name());
        let tip =
            format!("{}, size {}: {chosen}, from {}", rows[row], columns[column], origin(decision));
        let marked = format!("{name} !");
        let labels = if outcome == Outcome::Crash {
            [&marked, "!", "!"]
        } else {
            [&chosen, name, &name[..1]]
        };
        Cell {
            outline: (call(row, column) == own).then_some(Ink::Text),
            ..Cell::new(outcome.legend().0, &labels, tip)
        }
    };
    let outcomes: BTreeSet<Outcome> =
        decisions.iter().map(|decision| Outcome::of(case, decision)).collect();
    let legend: Vec<_> = outcomes.into_iter().map(Outcome::legend).collect();
    let (row_title, column_title) = ("Message", "Communicator size");
    let grid = Grid {
        row_title,
        column_title,
        rows: &rows,
        columns: &columns,
        cell: &cell,
        legend: &legend,
    };
    let reach = if is_whole {
        "Each cell holds up to the next size"
    } else {
        "The file has more steps than are drawn"
    };
    view.drawing("Decision map", &|sheet| grid.draw(sheet)).caption(format!(
        "For {} at {}. {reach}. Yours is outlined.",
        own.collective.name(),
        own.level.name()
    ));
}

/// Keeps `stops` in rising order, and says whether `stop` is now among them.
fn insert(stops: &mut Vec<u64>, stop: u64, most: usize) -> bool {
    match stops.binary_search(&stop) {
        Err(_) if stops.len() >= most => return false,
        Err(place) => stops.insert(place, stop),
        Ok(_) => {}
    }
    true
}
