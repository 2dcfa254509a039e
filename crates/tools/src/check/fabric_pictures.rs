//! Two pictures of a fabric as built: every leaf at once, and the wiring.

use fabricalc_acceptance::fabric::built::Built;
use fabricalc_acceptance::fabric::list::whereabouts;
use fabricalc_fabric::device::{Device, Role};
use fabricalc_fabric::groups::Family;
use fabricalc_figures::Ink;
use fabricalc_figures::drawing::{Action, Paint};
use fabricalc_figures::grid::{Cell, Grid};
use fabricalc_model::show;

use crate::fabric::diagram::{Diagram, LINK, Look, Mark, SWITCH};
use crate::fabric::picture;
use crate::fabric::subject;
use fabricalc_kit::view::{Annotate, View};

const MOST_CELLS: usize = 2048;
/// Past this, blocks share rows.
const MOST_ROWS: usize = 32;

const SOUND: Paint = Paint::fill(Ink::Soft);
const OVERSUBSCRIBED: Paint = Paint::fill(Ink::Second);
const ODD: Paint = Paint::boxed(Ink::SecondSoft, Ink::Second);
const ABSENT: Paint = Paint::fill(Ink::Fault);
const ODD_LINK: Paint = Paint::stroke(Ink::Fault, 1.6);

pub fn draw(built: &Built, selected: Option<Device>, view: &mut View) {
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
    let troubled = graph.switches().filter(|&switch| marks.paint(switch).is_some()).take(3);
    let diagram = Diagram::new(graph, selected.into_iter().chain(troubled).collect(), &marks);
    view.drawing("Wiring as built", &|sheet| picture::draw(&diagram, sheet))
        .caption("The shape is inferred. A line stands for all the links between its ends.")
        .input("show-leaf")
        .carry("Put traffic on it", "load", || subject::anonymous(&built.capture));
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
                    let (leaf, Mark { tip, action, .. }) =
                        (self.built.leaf(device), self.switch(device));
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

impl Look for Marks<'_> {
    fn switch(&self, switch: Device) -> Mark {
        let graph = &self.built.capture.graph;
        let mut mark =
            Mark { tip: graph.called(switch), ..Mark::plain(self.paint(switch).unwrap_or(SWITCH)) };
        if graph.role(switch) == Role::Leaf {
            let leaf = self.built.leaf(switch);
            mark.tip += &format!(": {} down, {} up", leaf.down, leaf.up);
            mark.action = Some(self.network(switch));
        }
        mark
    }

    fn rank(&self, link: usize) -> f64 {
        f64::from(self.built.oddities.odd_links.contains(&link))
    }

    fn link(&self, link: usize) -> Mark {
        if self.rank(link) == 0.0 {
            return Mark::plain(LINK);
        }
        Mark { tip: whereabouts(&self.built.capture.graph, link), ..Mark::plain(ODD_LINK) }
    }

    fn network(&self, leaf: Device) -> Action {
        Action::set("show-leaf", self.built.capture.graph.name(leaf).index)
    }

    fn legend(&self) -> Vec<(Paint, &'static str)> {
        let mut legend = vec![(SWITCH, "switch"), (LINK, "links")];
        if self.built.capture.format.lists_cables() {
            legend.extend([
                (OVERSUBSCRIBED, "oversubscribed"),
                (ODD, "uneven, or with a bad link"),
                (ODD_LINK, "slow or stray link"),
            ]);
        }
        legend
    }
}
