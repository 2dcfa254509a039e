//! The picture of a fat-tree: tiers as rows, with as many banks, groups and blocks as fit and marked
//! gaps for the rest.

use std::collections::BTreeMap;

use fabricalc_fabric::device::{Device, Role};
use fabricalc_fabric::graph::Graph;
use fabricalc_fabric::link::{Link, LinkClass};
use fabricalc_fabric::outline::{Bank, Block, Outline};
use fabricalc_figures::drawing::{Action, Anchor, Frame, Paint, Point, Sheet, TEXT_SIZE};
use fabricalc_figures::row::{choose, mark_gaps, spread};
use fabricalc_figures::{Ink, text_width};
use fabricalc_model::show;

pub const SWITCH: Paint = Paint { width: 0.75, ..Paint::boxed(Ink::Line, Ink::Wire) };
pub const LINK: Paint = Paint::stroke(Ink::Wire, 0.6);
pub(super) const GROUP: Paint = Paint::fill(Ink::Soft);

/// Unseen, but easier to point at than a thin line.
const HANDLE: Paint = Paint::stroke(Ink::Text, 5.0).faded(0.0);

/// A switch is a square of this side, at this pitch.
pub(super) const CELL: f64 = 13.0;
const PITCH: f64 = 16.0;
const GUTTER: f64 = 50.0;
/// The most switches drawn in a group's box.
const CELLS_IN_BOX: usize = 8;
const TIER_GAP: f64 = 58.0;
/// The most that a line within a tier rises above it.
const ARCH: f64 = 24.0;

/// With more lines than this, the thin ones are faded.
const DENSE_LINES: usize = 150;

/// How a tool wants switches and links to look.
pub trait Look {
    fn switch(&self, switch: Device) -> Mark;

    /// A drawn line stands for many links, and takes after the one that ranks highest.
    fn rank(&self, link: usize) -> f64;

    fn link(&self, link: usize) -> Mark;

    /// What choosing another network does, given its first leaf.
    fn network(&self, first_leaf: Device) -> Action;

    fn legend(&self) -> Vec<(Paint, &'static str)>;
}

pub struct Mark {
    pub paint: Paint,
    /// The hover read-out; none if empty.
    pub tip: String,
    pub action: Option<Action>,
    pub is_crossed_out: bool,
}

impl Mark {
    pub fn plain(paint: Paint) -> Self {
        Self { paint, tip: String::new(), action: None, is_crossed_out: false }
    }
}

pub struct Diagram<'a> {
    pub(super) graph: &'a Graph,
    pub(super) outline: Outline,
    /// Switches to keep in view, the most wanted first.
    pub(super) focus: Vec<Device>,
    pub(super) look: &'a dyn Look,
    hidden: Option<Role>,
}

/// What has a place on the sheet. Links are drawn between the frames, and then everything over
/// them.
#[derive(Default)]
struct Placed {
    frames: Vec<Frame>,
    frame_of: Vec<Option<u16>>,
    boxes: Vec<Frame>,
    cells: Vec<(Device, Frame, String)>,
    tags: Vec<(Point, String)>,
}

impl<'a> Diagram<'a> {
    pub fn new(graph: &'a Graph, focus: Vec<Device>, look: &'a dyn Look) -> Self {
        let outline = Outline::new(graph, focus.first().copied());
        Self { graph, outline, focus, look, hidden: None }
    }

    /// Leaves a tier's switches, and their lines, out of the picture.
    pub fn hiding(self, hidden: Option<Role>) -> Self {
        Self { hidden, ..self }
    }

    pub(super) fn shows(&self, device: Device) -> bool {
        self.hidden != Some(self.graph.role(device))
    }

    pub fn draw_tiers(&self, sheet: &mut Sheet) -> f64 {
        let Outline { banks, core_groups, .. } = &self.outline;
        let mut placed =
            Placed { frame_of: vec![None; self.graph.ports.len()], ..Placed::default() };
        let (left, width) = (GUTTER, sheet.width - GUTTER);
        let has_arches =
            self.graph.link_types.iter().any(|link_type| link_type.class == LinkClass::Local);
        let mut y = self.networks(sheet) + if has_arches { ARCH } else { 0.0 };
        if !core_groups.is_empty() {
            let height = self.groups(
                sheet,
                &mut placed,
                Frame::new(left, y + 14.0, width, 0.0),
                core_groups,
                4,
            );
            self.tier_label(
                sheet,
                "Cores",
                y + 14.0 + height / 2.0,
                core_groups.iter().map(Vec::len).sum(),
            );
            y += 14.0 + height + TIER_GAP;
        }

        let first = banks.first().cloned().unwrap_or_default();
        let block_width =
            banks.iter().flat_map(|bank| &bank.blocks).map(block_width).fold(0.0, f64::max);
        let bank_width = (first.spine_groups.len() as f64 * 42.0)
            .max(block_width * first.blocks.len().min(2) as f64 + 42.0);
        let in_bank = |bank: &Bank, switch: &Device| {
            bank.blocks.iter().any(|block| block.leaves.contains(switch))
                || bank.spine_groups.iter().any(|g| g.contains(switch))
        };
        let mut slots = spread(left, width, banks.len(), bank_width, &self.focused(banks, in_bank));
        if width < 2.0 * bank_width {
            // No room for gaps: the bank's own label says how many there are.
            slots.retain(|slot| slot.hidden == 0);
            for slot in &mut slots {
                (slot.x, slot.width) = (left, width);
            }
        }
        let spines: usize = banks.iter().flat_map(|bank| &bank.spine_groups).map(Vec::len).sum();
        let columns = if first.spine_groups.len() as f64 * 74.0 < slots[0].width.max(bank_width) {
            4
        } else {
            2
        };
        let spine_height = match (spines, core_groups.is_empty()) {
            (0, _) => 0.0,
            (_, true) => CELL,
            (_, false) => box_size(first.spine_groups.first().map_or(1, Vec::len), columns).1,
        };
        let (spine_y, leaf_y) =
            (y + 6.0, y + 6.0 + if spines > 0 { spine_height + TIER_GAP } else { 0.0 });
        for slot in mark_gaps(sheet, slots, leaf_y - TIER_GAP / 2.0) {
            let (bank, x, width) = (&banks[slot.index], slot.x + 4.0, slot.width - 8.0);
            if core_groups.is_empty() {
                let spines = bank.spine_groups.concat();
                let width_used = width.min(spines.len() as f64 * 64.0);
                let row = Frame::new(x + (width - width_used) / 2.0, spine_y, width_used, CELL);
                self.loose(sheet, &mut placed, row, &spines, 24.0, |_| String::new());
            } else {
                self.groups(
                    sheet,
                    &mut placed,
                    Frame::new(x, spine_y, width, 0.0),
                    &bank.spine_groups,
                    columns,
                );
                let (y, label) = (
                    leaf_y + 92.0,
                    format!("bank {} of {}", slot.index, show::count(banks.len() as u64)),
                );
                sheet.line(
                    &[(x, y - 5.0), (x, y), (x + width, y), (x + width, y - 5.0)],
                    Paint::stroke(Ink::Wire, 1.0),
                );
                sheet.tag((slot.centre(), y), &label, Ink::Muted);
            }
            let before = banks[..slot.index].iter().map(|bank| bank.blocks.len()).sum();
            self.blocks(
                sheet,
                &mut placed,
                Frame::new(x, leaf_y, width, 0.0),
                bank,
                before,
                block_width,
            );
        }

        let blocks = || banks.iter().flat_map(|bank| &bank.blocks);
        if spines > 0 {
            self.tier_label(sheet, "Spines", spine_y + spine_height / 2.0, spines);
        }
        self.tier_label(
            sheet,
            "Leaves",
            leaf_y + CELL / 2.0,
            blocks().map(|block| block.leaves.len()).sum(),
        );
        self.tier_label(
            sheet,
            "Nodes",
            leaf_y + 56.0,
            blocks().map(|block| self.nodes_in(block)).sum(),
        );
        self.links(sheet, &placed);
        self.finish(sheet, &placed);
        sheet
            .legend(leaf_y + if core_groups.is_empty() { 92.0 } else { 108.0 }, &self.look.legend())
    }

    /// Tabs for the separate networks, if there are several. Returns the height used.
    pub(super) fn networks(&self, sheet: &mut Sheet) -> f64 {
        let Outline { networks, network, .. } = &self.outline;
        if networks.len() < 2 {
            return 4.0;
        }
        let noun = self.graph.groups.network_noun();
        sheet.bold((0.0, 12.0), &show::capitalised(noun), Anchor::Start, Ink::Text);
        let width = (sheet.width - GUTTER).min(networks.len() as f64 * 30.0);
        let slots = spread(GUTTER, width, networks.len(), 28.0, &[*network]);
        for slot in mark_gaps(sheet, slots, 12.0) {
            let paint = if slot.index == *network {
                Paint::boxed(Ink::AccentSoft, Ink::Accent)
            } else {
                GROUP
            };
            let frame = Frame::around((slot.centre(), 12.0), 26.0, 20.0);
            let action = self.look.network(networks[slot.index]);
            sheet.item(&format!("Show {noun} {}", slot.index), Some(&action), |sheet| {
                sheet.labelled(frame, &slot.index.to_string(), paint);
            });
        }
        36.0
    }

    fn tier_label(&self, sheet: &mut Sheet, tier: &str, y: f64, count: usize) {
        sheet.bold((0.0, y - 6.0), tier, Anchor::Start, Ink::Text);
        sheet.text((0.0, y + 7.0), &show::count(count as u64), Anchor::Start, Ink::Muted);
    }

    /// The places of the items that hold a focused switch.
    pub(super) fn focused<T>(
        &self,
        items: &[T],
        holds: impl Fn(&T, &Device) -> bool,
    ) -> Vec<usize> {
        self.focus
            .iter()
            .filter_map(|switch| items.iter().position(|item| holds(item, switch)))
            .collect()
    }

    /// A row of boxes, each a group of switches. Returns their height.
    fn groups(
        &self,
        sheet: &mut Sheet,
        placed: &mut Placed,
        row: Frame,
        groups: &[Vec<Device>],
        columns: usize,
    ) -> f64 {
        let (width, height) = box_size(groups.iter().map(Vec::len).max().unwrap_or(1), columns);
        let slots = spread(
            row.x,
            row.width,
            groups.len(),
            width + if columns > 2 { 8.0 } else { 0.5 },
            &self.focused(groups, |group, s| group.contains(s)),
        );
        for slot in mark_gaps(sheet, slots, row.y + height / 2.0) {
            let (group, frame) = (
                &groups[slot.index],
                Frame::new(slot.centre() - width / 2.0, row.y, width, height),
            );
            placed.frame(frame, group);
            placed.boxes.push(frame);
            let shown = choose(group.len(), CELLS_IN_BOX, &self.focused(group, PartialEq::eq));
            for (i, &member) in shown.iter().enumerate() {
                let (x, y) = (
                    frame.x + 2.5 + (i % columns) as f64 * PITCH,
                    frame.y + 2.5 + (i / columns) as f64 * PITCH,
                );
                placed.cells.push((group[member], Frame::new(x, y, CELL, CELL), String::new()));
            }
            if group.len() > shown.len() {
                placed.tags.push((
                    (slot.centre(), frame.y + height - 8.0),
                    format!("+{}", group.len() - shown.len()),
                ));
            }
            let label = format!("group {}", slot.index);
            if self.graph.role(group[0]) == Role::Core && text_width(&label, TEXT_SIZE) < slot.width
            {
                sheet.text((slot.centre(), row.y - 9.0), &label, Anchor::Middle, Ink::Muted);
            }
        }
        height
    }

    /// A row of switches that each have their own lines.
    fn loose(
        &self,
        sheet: &mut Sheet,
        placed: &mut Placed,
        row: Frame,
        switches: &[Device],
        pitch: f64,
        label: impl Fn(usize) -> String,
    ) {
        let slots =
            spread(row.x, row.width, switches.len(), pitch, &self.focused(switches, PartialEq::eq));
        for slot in mark_gaps(sheet, slots, row.y + CELL / 2.0) {
            let frame = Frame::new(slot.centre() - CELL / 2.0, row.y, CELL, CELL);
            placed.frame(frame, &[switches[slot.index]]);
            placed.cells.push((switches[slot.index], frame, label(slot.index)));
        }
    }

    fn blocks(
        &self,
        sheet: &mut Sheet,
        placed: &mut Placed,
        row: Frame,
        bank: &Bank,
        before: usize,
        least: f64,
    ) {
        let focus = self.focused(&bank.blocks, |block, switch| block.leaves.contains(switch));
        let slots = spread(row.x, row.width, bank.blocks.len(), least, &focus);
        for slot in mark_gaps(sheet, slots, row.y + 56.0) {
            let block = &bank.blocks[slot.index];
            let width = (slot.width - 8.0).min(least.max(block.leaves.len() as f64 * 26.0));
            let x = slot.centre() - width / 2.0;
            let rail = |place: usize| {
                let rail = self.graph.groups.rail(self.graph.groups.seat(block.leaves[place]).port);
                if block.leaves.len() > 1 && rail < 100 { rail.to_string() } else { String::new() }
            };
            self.loose(
                sheet,
                placed,
                Frame::new(x, row.y, width, CELL),
                &block.leaves,
                PITCH,
                rail,
            );

            let frame = Frame::new(x, row.y + 38.0, width, 38.0);
            placed.frame(frame, &block.hosts);
            let nodes = self.nodes_in(block);
            let ends = [block.hosts.first(), block.hosts.last()]
                .map(|host| host.map(|&host| self.graph.called(host)));
            let tip = if let [Some(first), Some(last)] = ends {
                format!("{first} to {last}")
            } else {
                "No hosts".into()
            };
            let manager = if block.hosts.len() > nodes && width > 110.0 { " + ufm0" } else { "" };
            sheet.item(&tip, None, |sheet| {
                sheet.rect(frame, 4.0, GROUP);
                let count = format!("{}{manager}", show::counted(nodes as u64, "node"));
                sheet.text((slot.centre(), frame.y + 12.0), &count, Anchor::Middle, Ink::Text);
                sheet.text(
                    (slot.centre(), frame.y + 26.0),
                    &format!("block {}", before + slot.index),
                    Anchor::Middle,
                    Ink::Muted,
                );
            });
        }
    }

    fn nodes_in(&self, block: &Block) -> usize {
        block.hosts.iter().filter(|&&host| self.graph.role(host) == Role::Node).count()
    }

    fn links(&self, sheet: &mut Sheet, placed: &Placed) {
        let key = |link: &Link| {
            let [lower, upper] = [link.lower, link.upper].map(|end| placed.frame_of[end as usize]);
            Some((lower?, upper?, self.graph.type_of(link).class))
        };
        self.strands(sheet, key, |sheet, (lower, upper, class), paint| {
            let [lower, upper] = [lower, upper].map(|frame| placed.frames[usize::from(frame)]);
            sheet.line(&course(class, lower, upper), paint);
        });
    }

    /// Draws the links that `key` gives a line, the most telling on top. `stroke` traces one line.
    pub(super) fn strands<Key: Ord + Copy>(
        &self,
        sheet: &mut Sheet,
        key: impl Fn(&Link) -> Option<Key>,
        stroke: impl Fn(&mut Sheet, Key, Paint),
    ) {
        let mut lines = BTreeMap::new();
        for (index, link) in self.graph.links.iter().enumerate() {
            if let Some(key) =
                key(link).filter(|_| self.shows(link.lower) && self.shows(link.upper))
            {
                let ranked = (self.look.rank(index), index);
                let best = lines.entry(key).or_insert(ranked);
                if ranked.0 > best.0 {
                    *best = ranked;
                }
            }
        }
        let mut lines: Vec<_> = lines.into_iter().collect();
        lines.sort_by(|(_, (a, _)), (_, (b, _))| a.total_cmp(b));
        let is_dense = lines.len() > DENSE_LINES;
        for (key, (_, link)) in lines {
            let mark = self.look.link(link);
            let paint = match mark.paint.width {
                _ if !is_dense => mark.paint,
                ..1.0 => mark.paint.faded(0.55),
                width => Paint { width: width.min(1.5), ..mark.paint },
            };
            if mark.tip.is_empty() {
                stroke(sheet, key, paint);
            } else {
                sheet.item(&mark.tip, mark.action.as_ref(), |sheet| {
                    stroke(sheet, key, paint);
                    stroke(sheet, key, HANDLE);
                });
            }
        }
    }

    fn finish(&self, sheet: &mut Sheet, placed: &Placed) {
        for &frame in &placed.boxes {
            sheet.rect(frame, 4.0, GROUP);
        }
        for (at, text) in &placed.tags {
            sheet.text(*at, text, Anchor::Middle, Ink::Muted);
        }
        for (switch, frame, label) in placed.cells.iter().filter(|(switch, ..)| self.shows(*switch))
        {
            cell(sheet, *frame, label, &self.look.switch(*switch));
        }
    }
}

/// The points of a line between two frames. One within a tier arches over it.
fn course(class: LinkClass, lower: Frame, upper: Frame) -> Vec<Point> {
    match class {
        LinkClass::EndpointLeaf => vec![(upper.bottom().0, lower.top().1), upper.bottom()],
        LinkClass::LeafSpine | LinkClass::SpineCore => vec![lower.top(), upper.bottom()],
        LinkClass::Local | LinkClass::Global => {
            let (from, to) = (lower.top(), upper.top());
            let y = from.1.min(to.1) - ((from.0 - to.0).abs() / 16.0).clamp(4.0, ARCH);
            vec![from, (from.0, y), (to.0, y), to]
        }
    }
}

/// A switch or a port.
pub fn cell(sheet: &mut Sheet, frame: Frame, label: &str, mark: &Mark) {
    sheet.item(&mark.tip, mark.action.as_ref(), |sheet| {
        sheet.labelled(frame, if mark.is_crossed_out { "✕" } else { label }, mark.paint);
    });
}

impl Placed {
    fn frame(&mut self, frame: Frame, devices: &[Device]) {
        for &device in devices {
            self.frame_of[device as usize] = Some(self.frames.len() as u16);
        }
        self.frames.push(frame);
    }
}

fn block_width(block: &Block) -> f64 {
    (block.leaves.len().min(16) as f64 * PITCH + 9.0).max(74.0)
}

fn box_size(switches: usize, columns: usize) -> (f64, f64) {
    let shown = switches.min(CELLS_IN_BOX);
    let count_line = if switches > shown { 13.0 } else { 0.0 };
    (
        shown.min(columns) as f64 * PITCH + 2.0,
        shown.div_ceil(columns) as f64 * PITCH + 2.0 + count_line,
    )
}
