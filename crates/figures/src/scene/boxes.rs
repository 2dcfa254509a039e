//! Drawing gathered devices: a box, with a cell for each thing in it that there is room for.

use std::ops::Range;

use fabricalc_model::show;

use super::batch::Batch;
use super::model::{Classes, DeviceId, Spot, Tone};
use super::naming;
use super::palette::{Shade, hue_of};
use super::stage::{GUTTER, Lane, Part, Stage};
use crate::Ink;
use crate::drawing::{Frame, Paint};

pub const BOX: Paint = Paint { width: 0.75, ..Paint::boxed(Ink::Soft, Ink::Line) };
/// A device that has no link of the class that is shown alone.
pub const SET_ASIDE: Paint = Paint::fill(Ink::Line);
/// The most rows of GPUs in a node's cell.
const MOST_DOTS: u16 = 8;
/// GPUs are paler than the switches that they lead to.
const GPU_OPACITY: f64 = 0.55;
/// The least share of a cell that its marked devices take, so that one among many shows.
const LEAST_MARKED: f64 = 0.25;
const LABEL_HEIGHT: f64 = 16.0;

pub fn draw(stage: &Stage, part: &Part, lane: &Lane, batch: &mut Batch) {
    batch.rect(part.frame, BOX);
    for (seats, frame) in cells(part, lane) {
        let devices = lane.devices(&seats);
        match stage.teams().filter(|_| lane.row.holds_nodes) {
            Some(teams) if worst_tone(stage, devices).0 <= Tone::Stranded => {
                draw_teams(stage, teams, devices, frame, batch);
            }
            _ => draw_cell(stage, devices, frame, batch),
        }
    }
    let [long, short] = labels(stage, part, lane);
    let (left, right) = (part.frame.x.max(GUTTER), part.frame.x + part.frame.width);
    let (right, y) = (right.min(stage.lens.width), part.frame.bottom().1 - LABEL_HEIGHT / 2.0);
    let word = short.split(" (").next().unwrap_or_default();
    let number = &word[word.trim_end_matches(|letter: char| letter.is_ascii_digit()).len()..];
    batch.label(
        (left.midpoint(right), y),
        right - left - 2.0,
        &[&long, &short, word, number],
        Ink::Muted,
    );
}

/// The seats and the frame of each cell of a box that is in view.
pub fn cells<'a>(
    part: &'a Part,
    lane: &'a Lane,
) -> impl Iterator<Item = (Range<usize>, Frame)> + 'a {
    let seen = part.seats.start.max(lane.seats.start)..part.seats.end.min(lane.seats.end);
    let (whole, [start, end]) = (part.frame, lane.row.span_of(&part.seats));
    let margin = (whole.width / 8.0).min(2.5);
    let x = move |along: f64| {
        whole.x + margin + (along - start) / (end - start) * (whole.width - 2.0 * margin)
    };
    lane.cells.holding(&seen).map(move |cell| {
        let seats = lane.cells.seats(cell);
        let [left, right] = lane.row.span_of(&seats).map(x);
        let air = ((right - left) * 0.1).min(1.5);
        let height = whole.height - LABEL_HEIGHT - 3.0;
        (seats, Frame::new(left + air, whole.y + 3.0, right - left - 2.0 * air, height))
    })
}

/// What a part is called, at length and in short.
pub fn labels(stage: &Stage, part: &Part, lane: &Lane) -> [String; 2] {
    let count = show::counted(part.seats.len() as u64, &lane.row.noun);
    let name = |seat: usize| &stage.scene.device(lane.row.devices[seat]).name;
    let first = name(part.seats.start);
    match part.index.map(|index| lane.boxes.labels.get(index)) {
        _ if part.seats.len() == 1 => [first.clone(), first.clone()],
        Some(Some(label)) => [format!("{label}: {count}"), label.clone()],
        Some(None) if !lane.devices(&part.seats).windows(2).all(|pair| pair[0] + 1 == pair[1]) => {
            [format!("{count}, {first} among them"), count]
        }
        Some(None) => [format!("{first} … {}", name(part.seats.end - 1)), count],
        None => {
            let side = if part.frame.x < GUTTER { "left" } else { "right" };
            let noun = lane.row.title.to_lowercase();
            [format!("{noun} to the {side}"), count]
        }
    }
}

/// The worst tone among some devices, and how many have it.
pub fn worst_tone(stage: &Stage, devices: &[DeviceId]) -> (Tone, usize) {
    let scene = stage.scene;
    let tones = || devices.iter().map(|&device| scene.mark(scene.device(device).mark).tone);
    let worst = tones().max().unwrap_or_default();
    (worst, tones().filter(|&tone| tone == worst).count())
}

/// The group of the chosen GPU, or else the first.
pub fn chosen_team(stage: &Stage, teams: usize) -> Option<u32> {
    match stage.chosen {
        Some(Spot::Gpu(node, gpu)) => stage.scene.team(teams, node, gpu),
        Some(spot) if stage.scene.device(spot.device()).gpus > 0 => {
            stage.scene.team(teams, spot.device(), 0)
        }
        _ => Some(0),
    }
}

/// A cell of several classes is striped: nodes by their GPUs' rails, and switches by their own.
/// Marked devices take their share of its height.
fn draw_cell(stage: &Stage, devices: &[DeviceId], mut frame: Frame, batch: &mut Batch) {
    let (scene, (tone, marked)) = (stage.scene, worst_tone(stage, devices));
    let paint = |classes: Classes| match stage.keeps(classes) {
        true => Shade::of_class(scene, classes, stage.lens.colour_by).cell(scene.colouring),
        false => SET_ASIDE,
    };
    if tone != Tone::Plain && tone != Tone::Stranded {
        let share = (marked as f64 / devices.len() as f64).max(LEAST_MARKED);
        let top = Frame { height: frame.height * share, ..frame };
        batch.rect(top, Shade::Marked(tone).cell(scene.colouring));
        if marked == devices.len() {
            return batch.label(frame.centre(), frame.width, &[tone.sign()], Ink::Panel);
        }
        frame = Frame { y: top.bottom().1, height: frame.height - top.height, ..frame };
    }
    if scene.device(devices[0]).gpus > 0 {
        for (gpus, dot) in dots(scene.gpu_classes.len() as u16, frame) {
            let own = paint(scene.gpu_classes[usize::from(gpus.start)]);
            let has_lost = |&node: &DeviceId| {
                scene.device(node).stranded_gpus.iter().any(|gpu| gpus.contains(gpu))
            };
            match tone == Tone::Stranded && devices.iter().any(has_lost) {
                true => batch.rect(dot, Shade::Marked(tone).cell(scene.colouring)),
                false => batch.rect(dot, own.faded(own.opacity * GPU_OPACITY)),
            }
        }
        return;
    }
    let mut paints: Vec<Paint> = Vec::new();
    for own in devices.iter().map(|&device| paint(scene.device(device).classes)) {
        if !paints.contains(&own) {
            paints.push(own);
        }
    }
    let height = frame.height / paints.len() as f64;
    for (nth, &own) in paints.iter().enumerate() {
        batch.rect(Frame { y: frame.y + height * nth as f64, height, ..frame }, own);
    }
    if let [only] = devices {
        let words = naming::class(scene, scene.device(*only).classes, stage.lens.colour_by);
        let ink =
            if paints[0].opacity < 1.0 || paints[0] == SET_ASIDE { Ink::Text } else { Ink::Panel };
        batch.label(frame.centre(), frame.width, &[words.trim_start_matches(", ")], ink);
    }
}

/// One node's GPUs each have the colour of their group. A cell of several shows only where the
/// chosen group is.
fn draw_teams(stage: &Stage, teams: usize, nodes: &[DeviceId], frame: Frame, batch: &mut Batch) {
    let (scene, chosen) = (stage.scene, chosen_team(stage, teams));
    for (gpus, dot) in dots(scene.device(nodes[0]).gpus, frame) {
        let holds_chosen = |&node: &DeviceId| {
            gpus.clone().any(|gpu| chosen.is_some() && scene.team(teams, node, gpu) == chosen)
        };
        let paint = match scene.team(teams, nodes[0], gpus.start) {
            _ if nodes.iter().any(holds_chosen) => Paint::fill(Ink::Text),
            Some(team) if nodes.len() == 1 => Paint::fill(hue_of(team)).faded(0.55),
            Some(_) => Paint::fill(Ink::Wire).faded(0.5),
            None => SET_ASIDE,
        };
        batch.rect(dot, paint);
    }
}

/// A node's GPUs from the top down, one or several to a dot.
fn dots(gpus: u16, frame: Frame) -> impl Iterator<Item = (Range<u16>, Frame)> {
    let each = gpus.div_ceil(MOST_DOTS).max(1);
    let pitch = frame.height / f64::from(gpus.div_ceil(each).max(1));
    (0..gpus.div_ceil(each)).map(move |nth| {
        let dot = Frame { y: frame.y + pitch * f64::from(nth), height: pitch - 1.2, ..frame };
        (nth * each..(nth * each + each).min(gpus), dot)
    })
}
