//! The picture of a dragonfly: its groups on a circle with the global links across it, and beside
//! that one group with its own links.

use std::collections::{BTreeMap, HashMap};
use std::f64::consts::TAU;

use fabricalc_fabric::device::{Device, Role};
use fabricalc_fabric::link::Link;
use fabricalc_figures::Ink;
use fabricalc_figures::drawing::{Anchor, Frame, Paint, Point, Sheet};
use fabricalc_figures::row::choose;
use fabricalc_model::show;

use super::diagram::{CELL, Diagram};

/// The most that are drawn on the two circles, and in a row of a dragonfly+'s group.
const MOST_GROUPS: usize = 20;
const MOST_SWITCHES: usize = 16;
const MOST_IN_ROW: usize = 12;

const TALLEST: f64 = 320.0;
const TITLE: f64 = 22.0;
const DISC: f64 = 12.0;
/// How far a leaf's link to its nodes reaches.
const STUB: f64 = 17.0;

pub fn draw(diagram: &Diagram, sheet: &mut Sheet) -> f64 {
    let graph = diagram.graph;
    let mut groups: BTreeMap<u32, Vec<Device>> = BTreeMap::new();
    let is_drawn = |&switch: &Device| graph.groups.network(switch) == diagram.network;
    for switch in graph.switches().filter(is_drawn) {
        groups.entry(graph.groups.group(switch)).or_default().push(switch);
    }
    let groups: Vec<Vec<Device>> = groups.into_values().collect();
    let focus = diagram.focused(&groups, |group, switch| group.contains(switch));
    let opened = focus.first().copied().unwrap_or(0);

    let is_beside = sheet.width > 500.0 && groups.len() > 1;
    let width = if is_beside { sheet.width / 2.0 } else { sheet.width };
    let mut panel = Frame::new(0.0, 0.0, width, width.min(TALLEST) + TITLE);
    if groups.len() > 1 {
        draw_groups(diagram, sheet, panel, &groups, &focus, opened);
        if is_beside { panel.x += width } else { panel.y += panel.height + 8.0 }
    }
    draw_group(diagram, sheet, panel, &groups[opened], opened);
    panel.y + panel.height + 4.0
}

/// Writes a panel's title, and returns the room below it.
fn titled(sheet: &mut Sheet, panel: Frame, title: &str, shown: usize, all: usize) -> Frame {
    let some = if shown < all { format!(", {shown} drawn") } else { String::new() };
    sheet.bold(
        (panel.centre().0, panel.y + 8.0),
        &format!("{title}{some}"),
        Anchor::Middle,
        Ink::Text,
    );
    Frame { y: panel.y + TITLE, height: panel.height - TITLE, ..panel }
}

/// The `nth` of `count` points round a circle, clockwise from the top.
fn on_circle((x, y): Point, radius: f64, nth: usize, count: usize) -> Point {
    let angle = TAU * nth as f64 / count as f64;
    (x + radius * angle.sin(), y - radius * angle.cos())
}

/// A chord bends towards the centre, which keeps it clear of the rim.
fn chord(sheet: &mut Sheet, from: Point, to: Point, centre: Point, paint: Paint) {
    let bend = |a: f64, b: f64, middle: f64| 0.6 * a.midpoint(b) + 0.4 * middle;
    sheet.curve(from, (bend(from.0, to.0, centre.0), bend(from.1, to.1, centre.1)), to, paint);
}

fn draw_groups(
    diagram: &Diagram,
    sheet: &mut Sheet,
    panel: Frame,
    groups: &[Vec<Device>],
    focus: &[usize],
    opened: usize,
) {
    let shown = choose(groups.len(), MOST_GROUPS, focus);
    let title = show::counted(groups.len() as u64, "group");
    let room = titled(sheet, panel, &title, shown.len(), groups.len());
    let (centre, radius) = (room.centre(), room.height / 2.0 - DISC - 6.0);
    let at = |nth: usize| on_circle(centre, radius, nth, shown.len());
    let mut places = vec![None; diagram.graph.ports.len()];
    for (nth, &group) in shown.iter().enumerate() {
        for &switch in &groups[group] {
            places[switch as usize] = Some(nth);
        }
    }
    diagram.strands(
        sheet,
        |link| {
            let (a, b) = places[link.lower as usize].zip(places[link.upper as usize])?;
            (a != b).then_some((a.min(b), a.max(b)))
        },
        |sheet, (a, b), paint| chord(sheet, at(a), at(b), centre, paint),
    );
    for (nth, &group) in shown.iter().enumerate() {
        let is_open = group == opened;
        let paint = if is_open {
            Paint::boxed(Ink::AccentSoft, Ink::Accent)
        } else {
            Paint::boxed(Ink::Soft, Ink::Wire)
        };
        let tip = format!("Group {group}: {}", show::counted(groups[group].len() as u64, "switch"));
        let action = (!is_open).then(|| (diagram.turn_to)(groups[group][0]));
        sheet.item(&tip, action.as_ref(), |sheet| {
            sheet.circle(at(nth), DISC, paint);
            sheet.text(at(nth), &group.to_string(), Anchor::Middle, Ink::Text);
        });
    }
}

fn draw_group(
    diagram: &Diagram,
    sheet: &mut Sheet,
    panel: Frame,
    switches: &[Device],
    number: usize,
) {
    let graph = diagram.graph;
    let (leaves, spines) =
        switches.split_at(switches.partition_point(|&own| graph.role(own) == Role::Leaf));
    let most = if spines.is_empty() { MOST_SWITCHES } else { MOST_IN_ROW };
    let [shown_leaves, shown_spines] = [leaves, spines].map(|all| {
        let shown = choose(all.len(), most, &diagram.focused(all, PartialEq::eq));
        shown.into_iter().map(|nth| all[nth]).collect::<Vec<Device>>()
    });
    let title = format!("Group {number}: {}", show::counted(switches.len() as u64, "switch"));
    let room =
        titled(sheet, panel, &title, shown_leaves.len() + shown_spines.len(), switches.len());
    let centre = room.centre();
    // Each switch's point, and the end of its stub.
    let mut points = HashMap::<Device, (Point, Point)>::new();
    if spines.is_empty() {
        let radius = room.height / 2.0 - STUB - 10.0;
        for (nth, &leaf) in shown_leaves.iter().enumerate() {
            let at = |radius| on_circle(centre, radius, nth, shown_leaves.len());
            points.insert(leaf, (at(radius), at(radius + STUB)));
        }
    } else {
        for (row, down, label) in
            [(&shown_spines, -1.0, "to other groups"), (&shown_leaves, 1.0, "to nodes")]
        {
            let (pitch, y) =
                (((room.width - 24.0) / row.len() as f64).min(48.0), centre.1 + down * 70.0);
            for (nth, &switch) in row.iter().enumerate() {
                let x = centre.0 + pitch * (nth as f64 - (row.len() - 1) as f64 / 2.0);
                points.insert(switch, ((x, y), (x, y + down * (STUB + 4.0))));
            }
            if down > 0.0
                || switches.len() < graph.switches().len() / graph.groups.networks() as usize
            {
                sheet.text((centre.0, y + down * (STUB + 20.0)), label, Anchor::Middle, Ink::Muted);
            }
        }
    }
    let key = |link: &Link| {
        let [lower, upper] =
            [link.lower, link.upper].map(|end| points.contains_key(&end).then_some(end));
        let is_stub = |other: Device| {
            !graph.role(other).is_switch()
                || graph.role(other) == Role::Spine && !spines.contains(&other)
        };
        match (lower, upper) {
            (Some(lower), Some(upper)) => Some((lower, upper)),
            (None, Some(own)) if is_stub(link.lower) => Some((own, own)),
            (Some(own), None) if is_stub(link.upper) => Some((own, own)),
            _ => None,
        }
    };
    diagram.strands(sheet, key, |sheet, (a, b), paint| match (points[&a], points[&b].0) {
        ((from, end), _) if a == b => {
            sheet.line(&[from, end], paint);
            if graph.role(a) == Role::Leaf {
                sheet.circle(end, 3.0, Paint { fill: Some(Ink::Soft), ..paint });
            }
        }
        ((from, _), to) if spines.is_empty() => chord(sheet, from, to, centre, paint),
        ((from, _), to) => sheet.line(&[from, to], paint),
    });
    for &switch in shown_leaves.iter().chain(&shown_spines).filter(|&&own| diagram.shows(own)) {
        diagram.switch(sheet, Frame::around(points[&switch].0, CELL, CELL), switch);
    }
}
