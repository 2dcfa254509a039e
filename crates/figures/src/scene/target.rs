//! What is under the pointer or was searched for: what to say of it, and what can be done to it.

use std::ops::Range;

use fabricalc_model::show;
use serde::Serialize;

use super::bands::{Course, Links, Tally};
use super::model::{Colouring, DeviceId, Mark, Object, Scene, Spot, Tone, Verb, Wire};
use super::palette::TONES;
use super::stage::{GUTTER, Lane, Part, Stage, ports_in_row};
use super::{boxes, naming};
use crate::drawing::{Action, Frame, Point};

/// A line this many pixels from the pointer is pointed at.
const REACH: f64 = 3.0;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Target {
    /// `None` for several devices.
    pub name: Option<String>,
    pub text: String,
    /// The stretch that shows it well.
    pub range: [f64; 2],
    pub choices: Vec<Choice>,
    /// In pixels, where it was pointed at.
    pub width: f64,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Choice {
    pub label: String,
    pub action: Action,
    pub is_immediate: bool,
}

pub fn at(stage: &Stage, point: Point) -> Option<Target> {
    if point.0 < GUTTER {
        return None;
    }
    let Some((part, lane)) = stage.in_view().find(|(part, _)| part.frame.holds(point)) else {
        return link_at(stage, point);
    };
    if lane.is_open {
        let id = lane.row.devices[part.seats.start];
        let device = stage.scene.device(id);
        let ports = (0..device.ports).map(|port| Spot::Port(id, port));
        let mut spots = ports.chain((0..device.gpus).map(|gpu| Spot::Gpu(id, gpu)));
        let spot = spots.find(|&spot| stage.frame_of(spot).is_some_and(|own| own.holds(point)));
        return Some(Target {
            width: part.frame.width,
            ..of(stage.scene, spot.unwrap_or(Spot::Device(id)))
        });
    }
    let distance = |frame: &Frame| (frame.centre().0 - point.0).abs();
    let nearest = boxes::cells(part, lane).min_by(|a, b| distance(&a.1).total_cmp(&distance(&b.1)));
    Some(match nearest.filter(|(_, frame)| point.1 <= frame.bottom().1 || part.seats.len() == 1) {
        Some((seats, frame)) if seats.len() == 1 => Target {
            width: frame.width,
            ..of(stage.scene, Spot::Device(lane.row.devices[seats.start]))
        },
        _ => of_part(stage, part, lane),
    })
}

pub fn of(scene: &Scene, spot: Spot) -> Target {
    let (id, name) = (spot.device(), naming::write(scene, spot));
    let (device, [left, right]) = (scene.device(id), scene.span(id));
    let wire = match spot {
        Spot::Device(_) => None,
        Spot::Port(_, port) => scene.wire_at(id, port),
        Spot::Gpu(_, gpu) => scene.wire_at(id, device.port_of(gpu)),
    };
    let text = match (spot, wire) {
        (Spot::Device(_), _) => describe_device(scene, id),
        (Spot::Port(..), Some(wire)) => describe_wire(scene, wire, id),
        (Spot::Port(..), None) => format!("{name}: no link"),
        (Spot::Gpu(_, gpu), _) => describe_gpu(scene, id, gpu),
    };
    let (mut centre, mut width) = (left.midpoint(right), 2.0 * (right - left));
    if let (Spot::Port(_, port), false) = (spot, scene.row_of(id).holds_nodes) {
        let half = ports_in_row(device.ports, device.ports_per_cage);
        let pitch = (right - left) / f64::from(half);
        (centre, width) = (left + pitch * (f64::from(port % half) + 0.5), 5.0 * pitch);
    }
    let choices = scene.verbs.iter().filter_map(|verb| choice(scene, verb, spot, wire)).collect();
    let range = [centre - width / 2.0, centre + width / 2.0];
    Target { name: Some(name), text, range, choices, width: 0.0 }
}

pub fn of_part(stage: &Stage, part: &Part, lane: &Lane) -> Target {
    if part.seats.len() == 1 {
        return of(stage.scene, Spot::Device(lane.row.devices[part.seats.start]));
    }
    let [long, count] = boxes::labels(stage, part, lane);
    let mut text = if long.contains(&count) { long } else { format!("{count}: {long}") };
    text.extend(troubles(stage, lane, &part.seats).map(|own| format!("; {own}")));
    let [left, right] = lane.row.span_of(&part.seats);
    let range = [left - (right - left) * 0.04, right + (right - left) * 0.04];
    Target { name: None, text, range, choices: Vec::new(), width: part.frame.width }
}

/// A group by its label, such as `bank 3`. The nodes' groups come first.
pub fn of_group(scene: &Scene, label: &str) -> Option<Target> {
    let plain = |text: &str| text.to_lowercase().replace(' ', "");
    for row in scene.rows.iter().rev() {
        for level in &row.levels {
            if let Some(part) = level.labels.iter().position(|own| plain(own) == plain(label)) {
                let (text, range) = (level.labels[part].clone(), row.span_of(&level.seats(part)));
                return Some(Target { name: None, text, range, choices: Vec::new(), width: 0.0 });
            }
        }
    }
    None
}

/// Such as `2 failed`, for each kind of mark that some of these devices have.
fn troubles(stage: &Stage, lane: &Lane, seats: &Range<usize>) -> impl Iterator<Item = String> {
    let (scene, devices) = (stage.scene, lane.devices(seats));
    TONES.into_iter().rev().filter_map(move |tone| {
        let has_it = |&&device: &&DeviceId| scene.mark(scene.device(device).mark).tone == tone;
        let count = devices.iter().filter(has_it).count() as u64;
        (count > 0).then(|| format!("{} {}", show::count(count), tone.meaning()))
    })
}

/// Such as `32 links, 12.8 Tb/s, the fullest at 113%`.
pub fn describe_tally(scene: &Scene, tally: &Tally) -> String {
    let (links, rate) = (show::counted(tally.links, "link"), show::gbps(tally.gbps));
    let state = match tally.worst {
        Some((Tone::Plain, wire)) if scene.colouring == Colouring::Load => {
            format!(", the fullest at {}", load(wire))
        }
        Some((Tone::Plain, _)) | None => String::new(),
        Some((tone, _)) => format!(", {}", tone.meaning()),
    };
    format!("{links}, {rate}{state}")
}

/// From its end on the device `near`.
pub fn describe_wire(scene: &Scene, wire: &Wire, near: DeviceId) -> String {
    let (style, first) = (scene.style(wire), usize::from(wire.ends[1] == near));
    let [from, to] = [first, 1 - first].map(|end| match scene.ports_taken(wire, wire.ends[end]) {
        ports if ports.is_empty() => scene.device(wire.ends[end]).name.clone(),
        ports => naming::write(scene, Spot::Port(wire.ends[end], ports.start)),
    });
    let mut text = format!("{from} to {to}, {}", show::gbps(style.gbps));
    text += &naming::classes(scene, style.classes);
    let mark = scene.mark(style.mark);
    if scene.colouring == Colouring::Load && mark.tone != Tone::Failed {
        text += &format!(", {} full", load(wire));
    }
    with_note(text, mark)
}

fn describe_device(scene: &Scene, id: DeviceId) -> String {
    let device = scene.device(id);
    let used: usize = scene.wires.iter().map(|wire| scene.ports_taken(wire, id).len()).sum();
    let mut text = device.name.clone();
    if !device.alias.is_empty() {
        text += &format!(" ({})", device.alias);
    }
    if device.gpus > 0 {
        text += &format!(", {}", show::counted(device.gpus, "GPU"));
    }
    text += &format!(", {used} of {} cabled", show::counted(device.ports, "port"));
    with_note(text + &naming::classes(scene, device.classes), scene.mark(device.mark))
}

fn describe_gpu(scene: &Scene, node: DeviceId, gpu: u16) -> String {
    let [name, nic] = [Spot::Gpu(node, gpu), Spot::Port(node, scene.device(node).port_of(gpu))]
        .map(|spot| naming::write(scene, spot));
    let mut text = format!("{name}, beside the NIC {nic}");
    for (place, teams) in scene.teams.iter().enumerate() {
        text.extend(
            scene.team(place, node, gpu).map(|own| format!(", {} group {own}", teams.name)),
        );
    }
    text
}

pub fn with_note(text: String, mark: &Mark) -> String {
    if mark.note.is_empty() { text } else { format!("{text}: {}", mark.note) }
}

fn load(wire: &Wire) -> String {
    let at_least = if wire.load == u16::MAX { "over " } else { "" };
    format!("{at_least}{}", show::percent(f64::from(wire.load) / 1000.0))
}

/// A band stands for its worst link.
fn link_at(stage: &Stage, (x, y): Point) -> Option<Target> {
    const STEPS: u32 = 48;
    let (scene, links) = (stage.scene, Links::new(stage));
    let passes = |course: Course, width: f64| {
        let points = (0..=STEPS).map(|step| course.at(f64::from(step) / f64::from(STEPS)));
        points.clone().zip(points.skip(1)).any(|(a, b)| {
            let between =
                |at: f64, a: f64, b: f64, by: f64| a.min(b) - by <= at && at <= a.max(b) + by;
            between(x, a.0, b.0, REACH.max(width / 2.0)) && between(y, a.1, b.1, 1.0)
        })
    };
    let of_wire = |wire: &Wire| {
        let end = usize::from(scene.ports_taken(wire, wire.ends[0]).is_empty());
        of(scene, Spot::Port(wire.ends[end], wire.ports[end]))
    };
    let singles = links.singles.iter().filter(|own| passes(own.course, 0.0));
    if let Some(single) = singles.max_by_key(|own| own.shade.rank()) {
        return Some(of_wire(single.wire));
    }
    let bands = links.bands.iter().filter(|band| passes(band.course, band.width));
    let band = bands.max_by_key(|band| band.shade.rank())?;
    let one = of_wire(band.tally.worst?.1);
    let text = format!("{}\nOne of them: {}", describe_tally(scene, &band.tally), one.text);
    Some(if band.tally.links == 1 { one } else { Target { text, ..one } })
}

/// `wire` is the link of a port or a GPU. Other networks are only looked at.
pub fn choice(scene: &Scene, verb: &Verb, spot: Spot, wire: Option<&Wire>) -> Option<Choice> {
    let (id, row) = (spot.device(), scene.row_of(spot.device()));
    let is_switch = matches!(spot, Spot::Device(_)) && !row.holds_nodes;
    let lower_port = |wire: &Wire| naming::write(scene, Spot::Port(wire.ends[0], wire.ports[0]));
    let (label, action) = match verb.object {
        _ if row.layer > 0 => return None,
        Object::Switch if is_switch => (None, Action::set(&verb.input, &scene.device(id).name)),
        Object::Switch => return None,
        Object::Endpoint => {
            let first = || scene.wires.iter().find(|wire| wire.ends.contains(&id));
            let wire = if matches!(spot, Spot::Device(_)) { first() } else { wire };
            let endpoint = wire.filter(|wire| scene.device(wire.ends[0]).gpus > 0)?;
            (None, Action::set(&verb.input, lower_port(endpoint)))
        }
        Object::Failures => {
            let (mark, name, label) = match spot {
                Spot::Device(_) => (scene.device(id).mark, scene.device(id).name.clone(), None),
                _ => (scene.style(wire?).mark, lower_port(wire?), Some("Fail this link".into())),
            };
            match &scene.mark(mark).undo {
                Some(undo) => (Some(format!("Restore {undo}")), Action::toggle(&verb.input, undo)),
                None => (label, Action::toggle(&verb.input, name)),
            }
        }
    };
    let label = label.unwrap_or_else(|| verb.label.clone());
    Some(Choice { label, action, is_immediate: verb.is_immediate && is_switch })
}
