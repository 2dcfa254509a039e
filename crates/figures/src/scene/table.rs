//! What is in view, in words: for those who cannot see the picture, and for reading figures off it.

use serde::Serialize;

use super::bands::Links;
use super::model::{DeviceId, Spot};
use super::palette::Shade;
use super::stage::{Lane, Part, Stage};
use super::target::{self, describe_tally, describe_wire};
use super::{boxes, naming};

#[derive(Debug, Serialize)]
pub struct Line {
    /// Such as `Leaves` or `Links`.
    pub kind: String,
    pub text: String,
    /// What selects it, if it is one thing.
    pub name: Option<String>,
    /// The stretch that shows it, if it is several devices.
    pub range: Option<[f64; 2]>,
}

pub fn lines(stage: &Stage) -> Vec<Line> {
    let (scene, links, mut lines) = (stage.scene, Links::new(stage), Vec::new());
    let line = |kind: &str, text, name| Line { kind: kind.into(), text, name, range: None };
    for (part, within) in stage.parts.iter().zip(&links.within) {
        let lane = &stage.lanes[part.lane];
        if part.index.is_none() {
            continue;
        }
        let own = target::of_part(stage, part, lane);
        let mut text = own.text + &teams_in(stage, part, lane);
        if within.links > 0 {
            text += &format!("; among them {}", describe_tally(scene, within));
        }
        lines.push(Line { range: Some(own.range), ..line(&lane.row.title, text, own.name) });
        let node = lane.row.devices[part.seats.start];
        for gpu in (0..scene.device(node).gpus).filter(|_| lane.is_open) {
            let own = target::of(scene, Spot::Gpu(node, gpu));
            lines.push(line("GPU", own.text, own.name));
        }
    }
    for band in &links.bands {
        let [from, to] = band.parts.map(|part| {
            let (part, lane) = (&stage.parts[part], &stage.lanes[stage.parts[part].lane]);
            let [long, _] = boxes::labels(stage, part, lane);
            long
        });
        let classes = match (band.shade, band.tally.worst) {
            (Shade::Hue(_), Some((_, wire))) => {
                naming::class(scene, scene.style(wire).classes, stage.lens.colour_by)
            }
            _ => String::new(),
        };
        let tally = describe_tally(scene, &band.tally);
        lines.push(line("Band", format!("From {from} to {to}{classes}: {tally}"), None));
    }
    for single in &links.singles {
        let (wire, end) = (single.wire, usize::from(scene.style(single.wire).layer > 0));
        let name = naming::write(scene, Spot::Port(wire.ends[end], wire.ports[end]));
        lines.push(line("Link", describe_wire(scene, wire, wire.ends[0]), Some(name)));
    }
    for own in stage.moves() {
        let names: Vec<String> = own.spots.iter().map(|&spot| naming::write(scene, spot)).collect();
        lines.push(line(if own.is_cut { "Cut route" } else { "Route" }, names.join(" → "), None));
    }
    lines
}

/// How many GPUs of the chosen group some nodes hold.
fn teams_in(stage: &Stage, part: &Part, lane: &Lane) -> String {
    let scene = stage.scene;
    let shown = stage.teams().filter(|&teams| lane.row.holds_nodes && teams < scene.teams.len());
    let Some((teams, team)) = shown.and_then(|own| Some((own, boxes::chosen_team(stage, own)?)))
    else {
        return String::new();
    };
    let held = |&node: &DeviceId| {
        (0..scene.device(node).gpus)
            .filter(|&gpu| scene.team(teams, node, gpu) == Some(team))
            .count()
    };
    let count: usize = lane.devices(&part.seats).iter().map(held).sum();
    format!("; {count} of the GPUs of {} group {team}", scene.teams[teams].name)
}
