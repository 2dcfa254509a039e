//! Drawing a device that has room for its ports: a switch's cages, or a node's NICs and GPUs.

use super::bands::Links;
use super::batch::Batch;
use super::boxes::{BOX, SET_ASIDE, chosen_team};
use super::model::{DeviceId, Spot, Tone, Wire};
use super::naming;
use super::palette::{Shade, hue_of};
use super::stage::{GUTTER, Part, Stage, ports_in_row};
use crate::drawing::{Frame, Paint, TEXT_SIZE};
use crate::{Ink, text_width};

const FREE: Paint = Paint { width: 0.6, ..Paint::boxed(Ink::Panel, Ink::Wire) };
const CAGE: Paint = Paint::stroke(Ink::Muted, 0.7);
const BUS: Paint = Paint::stroke(Ink::Wire, 1.0);
const GPU: Paint = Paint { width: 0.75, ..Paint::boxed(Ink::Panel, Ink::Muted) };
const SCALE_UP: Paint = Paint::fill(Ink::Muted).faded(0.55);
/// How far down a node its scale-up links are.
pub const SCALE_UP_Y: f64 = 53.0;

pub fn draw(stage: &Stage, links: &Links, part: &Part, id: DeviceId, batch: &mut Batch) {
    let (scene, device) = (stage.scene, stage.scene.device(id));
    let tone = scene.mark(device.mark).tone;
    batch.rect(part.frame, BOX);
    if tone != Tone::Plain {
        batch.rect(part.frame, Paint::stroke(Shade::Marked(tone).ink(), 2.0));
    }
    let is_node = scene.row_of(id).holds_nodes;
    if is_node {
        draw_gpus(stage, part, id, batch);
    } else {
        draw_cages(stage, id, batch);
    }
    draw_ports(stage, links, id, batch);

    let name = format!("{} {}", tone.sign(), device.name);
    let both = if device.alias.is_empty() { &name } else { &format!("{name} ({})", device.alias) };
    let left = part.frame.x.max(GUTTER);
    let right = (part.frame.x + part.frame.width).min(stage.lens.width);
    let y = if is_node { part.frame.bottom().1 - 9.0 } else { part.frame.centre().1 };
    batch.label(
        (left.midpoint(right), y),
        right - left,
        &[both, &name, name.split(" (").next().unwrap_or_default()],
        Ink::Text,
    );
}

/// The frame of a spot of a device that is drawn, if it is in view.
fn seen(stage: &Stage, spot: Spot) -> Option<Frame> {
    stage.frame_of(spot).filter(|own| own.x + own.width > GUTTER && own.x < stage.lens.width)
}

fn draw_ports(stage: &Stage, links: &Links, id: DeviceId, batch: &mut Batch) {
    let (scene, device) = (stage.scene, stage.scene.device(id));
    let mut linked: Vec<Option<(Shade, &Wire)>> = vec![None; device.ports.into()];
    for single in &links.singles {
        for port in scene.ports_taken(single.wire, id) {
            linked[usize::from(port)] = Some((single.shade, single.wire));
        }
    }
    let longest = naming::port_name(device, device.ports.saturating_sub(1));
    for (port, link) in (0..).zip(linked) {
        let Some(frame) = seen(stage, Spot::Port(id, port)) else { continue };
        // Either all of a device's ports are numbered, or none is.
        let number = if text_width(&longest, TEXT_SIZE) + 2.0 <= frame.width {
            naming::port_name(device, port)
        } else {
            String::new()
        };
        let Some((shade, wire)) = link else {
            batch.rect(frame, if stage.lens.alone.is_some() { SET_ASIDE } else { FREE });
            batch.label(frame.centre(), frame.width, &[&number], Ink::Muted);
            continue;
        };
        let paint = shade.cell(scene.colouring);
        let far = usize::from(wire.ends[0] == id);
        let peer = naming::write(scene, Spot::Port(wire.ends[far], wire.ports[far]));
        let sign = scene.mark(scene.style(wire).mark).tone.sign();
        let ink = if paint.opacity < 1.0 { Ink::Text } else { Ink::Panel };
        batch.rect(frame, paint);
        let labels = [&format!("{sign} {number} → {peer}"), sign, &number];
        batch.label(frame.centre(), frame.width, &labels, ink);
    }
}

fn draw_cages(stage: &Stage, id: DeviceId, batch: &mut Batch) {
    let device = stage.scene.device(id);
    let (size, half) = (device.ports_per_cage, ports_in_row(device.ports, device.ports_per_cage));
    for first in (0..device.ports).step_by(size.max(1).into()).filter(|_| size > 1) {
        let last = (first + size).min(device.ports).min((first / half + 1) * half) - 1;
        let [left, right] = [first, last].map(|port| seen(stage, Spot::Port(id, port)));
        if let Some((left, right)) = left.or(right).zip(right.or(left)) {
            let air = (left.width * 0.05).min(1.5);
            let width = right.x + right.width - left.x + 2.0 * air;
            batch.rect(Frame::new(left.x - air, left.y - 1.5, width, left.height + 3.0), CAGE);
        }
    }
}

fn draw_gpus(stage: &Stage, part: &Part, id: DeviceId, batch: &mut Batch) {
    let (scene, device) = (stage.scene, stage.scene.device(id));
    let bar_y = part.frame.y + SCALE_UP_Y;
    let mut join = |gpu: u16, port: u16| {
        let frames = stage.frame_of(Spot::Gpu(id, gpu)).zip(stage.frame_of(Spot::Port(id, port)));
        if let Some((gpu, port)) = frames {
            let outline = batch.outline(BUS);
            outline.start(port.bottom());
            outline.line(gpu.top());
            outline.start(gpu.bottom());
            outline.line((gpu.centre().0, bar_y));
        }
    };
    if device.gpus >= device.ports {
        for gpu in 0..device.gpus {
            join(gpu, device.port_of(gpu));
        }
    } else if device.gpus > 0 {
        for port in 0..device.ports {
            join(device.gpu_of(port), port);
        }
    }
    for gpu in 0..device.gpus {
        let Some(frame) = seen(stage, Spot::Gpu(id, gpu)) else { continue };
        let (mut paint, mut labels) = (GPU, [format!("GPU {gpu}"), gpu.to_string()]);
        if let Some(teams) = stage.teams()
            && let Some(team) = scene.team(teams, id, gpu)
        {
            let is_chosen = chosen_team(stage, teams) == Some(team);
            paint = Paint::fill(if is_chosen { Ink::Text } else { hue_of(team) });
            labels = [format!("{} {team}", scene.teams[teams].name), team.to_string()];
        }
        batch.rect(frame, paint);
        let ink = if paint == GPU { Ink::Text } else { Ink::Panel };
        batch.label(frame.centre(), frame.width, &[&labels[0], &labels[1]], ink);
    }
    if device.gpus > 0 {
        draw_scale_up(stage, part, id, batch);
    }
}

/// The bar runs on to the next node where that is in the same scale-up domain.
fn draw_scale_up(stage: &Stage, part: &Part, id: DeviceId, batch: &mut Batch) {
    let (scene, size) = (stage.scene, stage.scene.nodes_per_domain.max(1));
    let next = scene
        .row_of(id)
        .devices
        .get(part.seats.end)
        .filter(|&&next| next / size == id / size && scene.device(next).gpus > 0);
    let next = next.and_then(|&next| stage.frame_of(Spot::Device(next)));
    let right = next.map_or(part.frame.x + part.frame.width - 5.0, |next| next.x + 5.0);
    let left = part.frame.x + 5.0;
    let bar = Frame::new(left, part.frame.y + SCALE_UP_Y - 2.0, right - left, 4.0);
    batch.rect(bar, SCALE_UP);
}
