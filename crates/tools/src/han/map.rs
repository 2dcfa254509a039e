//! The decision map: what is chosen for each communicator size and message size.

use fabricalc_figures::Ink;
use fabricalc_figures::drawing::Paint;
use fabricalc_figures::grid::{Cell, Grid};
use fabricalc_han::lint::crashes;
use fabricalc_han::names::Component;
use fabricalc_han::resolve::{Call, reachable};
use fabricalc_model::show;

use super::Case;
use super::view::{choice, origin, size};
use crate::view::{Annotate, View};

const MOST_ROWS: usize = 24;
const MOST_COLUMNS: usize = 16;

const LEGEND: [(Paint, &str); 5] = [
    (Paint::fill(Ink::AccentSoft), "han"),
    (Paint::fill(Ink::SecondSoft), "tuned"),
    (Paint::boxed(Ink::Panel, Ink::Wire), "another component"),
    (Paint::fill(Ink::Soft), "no rule: the MCA parameter"),
    (Paint::boxed(Ink::Panel, Ink::Fault), "!: crashes"),
];

pub(super) fn add(case: &Case, view: &mut View) {
    let own = case.call;
    // The user's call first, then the file's own steps, then round figures while there is room.
    let (mut sizes, mut ranks, mut is_whole) = (vec![own.bytes], vec![own.comm_size.into()], true);
    for (configuration, rule) in reachable(&case.reading.blocks, &case.mca, own.collective, own.level).0.iter().rev() {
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

    let call = |row: usize, column: usize| Call { bytes: sizes[row], comm_size: ranks[column] as u32, ..own };
    let rows: Vec<String> = sizes.iter().map(|&bytes| size(bytes)).collect();
    let columns: Vec<String> = ranks.iter().map(|&ranks| show::count(ranks)).collect();
    let (mut cells, mut is_used) = (Vec::new(), [false; LEGEND.len()]);
    for index in 0..rows.len() * columns.len() {
        let decision = case.decide(call(index / columns.len(), index % columns.len()));
        let kind = match decision.component {
            component if crashes(&case.mca, own.collective, own.level, component) => 4,
            _ if decision.rule.is_none() => 3,
            Component::Han => 0,
            Component::Tuned => 1,
            _ => 2,
        };
        is_used[kind] = true;
        cells.push((decision, kind));
    }
    let cell = |row: usize, column: usize| {
        let (decision, kind) = &cells[row * columns.len() + column];
        let (chosen, name) = (choice(case, decision), decision.component.name());
        let tip = [&rows[row], ", size ", &columns[column], ": ", &chosen, ", from ", &origin(decision)].concat();
        let marked = [name, " !"].concat();
        let labels = if *kind == 4 { [&marked, "!", "!"] } else { [&chosen, name, &name[..1]] };
        Cell { outline: (call(row, column) == own).then_some(Ink::Text), ..Cell::new(LEGEND[*kind].0, &labels, tip) }
    };
    let legend: Vec<_> = (0..LEGEND.len()).filter(|&kind| is_used[kind]).map(|kind| LEGEND[kind]).collect();
    let (row_title, column_title) = ("Message", "Communicator size");
    let grid = Grid { row_title, column_title, rows: &rows, columns: &columns, cell: &cell, legend: &legend };
    let reach = if is_whole { "Each cell holds up to the next size" } else { "The file has more steps than are drawn" };
    view.drawing("Decision map", &|sheet| grid.draw(sheet)).caption(
        ["For ", own.collective.name(), " at ", own.level.name(), ". ", reach, ". Yours is outlined."].concat(),
    );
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
