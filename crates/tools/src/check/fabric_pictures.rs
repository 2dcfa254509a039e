//! Two pictures of a fabric as built: every leaf at once, and the wiring.

use fabricalc_acceptance::fabric::built::Built;
use fabricalc_acceptance::punch_list::Item;
use fabricalc_fabric::device::{Device, Role};
use fabricalc_fabric::groups::Family;
use fabricalc_figures::Ink;
use fabricalc_figures::drawing::{Action, Paint};
use fabricalc_figures::grid::{Cell, Grid};
use fabricalc_model::show;

use super::fabric_scene;
use fabricalc_kit::view::{Annotate, View};

const MOST_CELLS: usize = 2048;
/// Past this, blocks share rows.
const MOST_ROWS: usize = 32;

const SOUND: Paint = Paint::fill(Ink::Soft);
const OVERSUBSCRIBED: Paint = Paint::fill(Ink::Second);
const ODD: Paint = Paint::boxed(Ink::SecondSoft, Ink::Second);
const ABSENT: Paint = Paint::fill(Ink::Fault);

pub fn draw(built: &Built, items: &[Item], selected: Option<Device>, view: &mut View) {
    if !view.with_pictures || built.nodes == 0 {
        return;
    }
    let graph = &built.capture.graph;
    let mut is_odd = match &built.design {
        Some(design) => design.lacking.iter().map(|&lacking| lacking > 0).collect(),
        None => vec![false; graph.ports.len()],
    };
    let link_ends = built
        .oddities
        .odd_links
        .iter()
        .flat_map(|&link| [graph.links[link].lower, graph.links[link].upper]);
    for device in link_ends.chain(built.oddities.odd_spines.iter().copied()) {
        is_odd[device as usize] = true;
    }
    let marks = Marks { built, blocks: graph.groups.blocks(), selected, is_odd };
    if built.capture.format.lists_cables()
        && (built.spines > 0 || graph.groups.family == Family::Tree)
    {
        marks.every_leaf(view);
    }
    let trouble = |switch: Device| {
        marks.paint(switch).map(|paint| {
            if paint == ODD { "uneven, or with a bad link" } else { "short of uplinks" }
        })
    };
    fabric_scene::present(built, items, selected, &trouble, view);
}

struct Marks<'a> {
    built: &'a Built,
    blocks: Vec<Vec<Device>>,
    selected: Option<Device>,
    is_odd: Vec<bool>,
}

impl Marks<'_> {
    /// `None` for a switch with nothing wrong.
    fn paint(&self, switch: Device) -> Option<Paint> {
        let built = self.built;
        let leaf = (built.capture.graph.role(switch) == Role::Leaf).then(|| built.leaf(switch));
        let is_cut_off = |up| up == 0 && built.spines > 0 && built.capture.format.lists_cables();
        if leaf.is_some_and(|leaf| leaf.is_above(built.allowed_ratio()) || is_cut_off(leaf.up)) {
            return Some(OVERSUBSCRIBED);
        }
        self.is_odd[switch as usize].then_some(ODD)
    }

    /// A block's leaves in the columns of their rails; one that has no column takes a free one.
    fn row(&self, block: usize) -> Vec<Option<Device>> {
        let rails = &self.built.oddities.rails;
        let mut row = vec![None; rails.len()];
        for &leaf in &self.blocks[block] {
            let own = rails.iter().position(|&rail| rail == self.built.leaf(leaf).rail);
            match own
                .filter(|&own| row[own].is_none())
                .or_else(|| row.iter().position(Option::is_none))
            {
                Some(column) => row[column] = Some(leaf),
                None => row.push(Some(leaf)),
            }
        }
        row
    }

    fn every_leaf(&self, view: &mut View) {
        let (blocks, rails, gaps) =
            (&self.blocks, &self.built.oddities.rails, &self.built.oddities.gaps);
        let width = blocks.iter().map(Vec::len).fold(rails.len(), usize::max).min(MOST_CELLS);
        // Where not all fit, blocks with something wrong are kept.
        let is_sound = |leaves: &Vec<Device>| {
            leaves.len() >= rails.len() && leaves.iter().all(|&leaf| self.paint(leaf).is_none())
        };
        let mut shown: Vec<usize> = (0..blocks.len()).collect();
        shown.sort_by_cached_key(|&block| is_sound(&blocks[block]));
        shown.truncate(MOST_CELLS / width);
        shown.sort_unstable();
        let seats: Vec<Vec<Option<Device>>> = shown.iter().map(|&block| self.row(block)).collect();
        let abreast =
            shown.len().div_ceil(MOST_ROWS).max(if width == 1 { shown.len().min(8) } else { 1 });

        let rows: Vec<String> = shown.iter().step_by(abreast).map(usize::to_string).collect();
        let heading = |column: usize| match rails.get(column % width) {
            _ if width == 1 => format!("+{column}"),
            rail => rail.map_or(String::new(), u16::to_string),
        };
        let columns: Vec<String> = (0..width * abreast).map(heading).collect();
        let cell = |row: usize, column: usize| {
            let (place, column) = (row * abreast + column / width, column % width);
            let gap = shown.get(place).zip(rails.get(column)).map(|(&block, &rail)| (block, rail));
            match (
                seats.get(place).and_then(|row| *row.get(column)?),
                gap.filter(|gap| gaps.contains(gap)),
            ) {
                (Some(device), _) => {
                    let (leaf, name) =
                        (self.built.leaf(device), self.built.capture.graph.name(device));
                    let tip = format!("{}: {} down, {} up", leaf.name, leaf.down, leaf.up);
                    let action = Some(Action::set("show-leaf", name.index));
                    let (paint, counts) =
                        (self.paint(device), format!("{}:{}", leaf.down, leaf.up));
                    let sign = paint.map_or("", |paint| if paint == ODD { "!" } else { "▲" });
                    let outline = (self.selected == Some(device)).then_some(Ink::Accent);
                    let labels =
                        [format!("{sign} {counts}").trim().to_owned(), counts, sign.to_owned()]
                            .into();
                    Cell { paint: paint.unwrap_or(SOUND), labels, tip, action, outline }
                }
                (None, Some((block, rail))) => Cell::new(
                    ABSENT,
                    &["missing", "✕"],
                    format!("No leaf serves rail {rail} of block {block}"),
                ),
                _ => Cell::new(Paint::fill(Ink::Panel), &[], String::new()),
            }
        };
        let above = format!("▲ above {}", show::ratio(self.built.allowed_ratio()));
        let legend = [
            (SOUND, "sound"),
            (OVERSUBSCRIBED, &above),
            (ODD, "! a slow, stray or missing link"),
            (ABSENT, "missing leaf"),
        ];
        let (row_title, column_title) = (
            if abreast > 1 { "First block" } else { "Block" },
            if width > 1 { "Rail" } else { "Block" },
        );
        let grid = Grid {
            row_title,
            column_title,
            rows: &rows,
            columns: &columns,
            cell: &cell,
            legend: &legend,
        };
        let cut = if shown.len() < blocks.len() {
            " Not every block fits, so those with something wrong are kept."
        } else {
            ""
        };
        view.drawing("Every leaf", &|sheet| grid.draw(sheet)).caption(format!(
            "A cell is a leaf, with its links down and up. A block is the leaves that share \
             hosts.{cut}"
        ));
    }
}
