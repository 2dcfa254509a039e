//! Where everything stands under a lens, and how far each row's devices are gathered.

use std::ops::Range;

use super::lens::Lens;
use super::model::{Classes, DeviceId, Move, Phase, Scene, Spot};
use super::naming;
use super::row::{Level, Row};
use crate::drawing::{Frame, Point};

/// The column of the rows' titles.
pub const GUTTER: f64 = 54.0;
/// How far outside the picture links end whose far end is out of view.
pub const BEYOND: f64 = 70.0;
/// The height of a line that names the groups of nodes.
pub const BRACKET: f64 = 16.0;
pub const PORT_HEIGHT: f64 = 12.0;

const SWITCH_HEIGHT: f64 = 44.0;
const NODE_HEIGHT: f64 = 76.0;
const ROW_GAP: f64 = 62.0;
const LAYER_GAP: f64 = 40.0;
const ARCH_ROOM: f64 = 130.0;
/// The least widths of a cell, of a switch's port, and of a node's NIC or GPU.
const LEAST_CELL: f64 = 4.0;
const LEAST_PORT: f64 = 7.0;
const LEAST_GPU: f64 = 11.0;
/// A device that shows its ports also has room for its name.
const LEAST_OPEN: f64 = 72.0;

pub struct Stage<'a> {
    pub scene: &'a Scene,
    pub lens: &'a Lens,
    /// For each row that is shown.
    pub lanes: Vec<Lane<'a>>,
    /// Row by row, from left to right.
    pub parts: Vec<Part>,
    pub chosen: Option<Spot>,
    /// Where the last row ends.
    pub bottom: f64,
}

pub struct Lane<'a> {
    pub row: &'a Row,
    pub y: f64,
    pub height: f64,
    /// The seats in view.
    pub seats: Range<usize>,
    /// The level whose parts are boxes, between which the bands run.
    pub boxes: &'a Level,
    /// The finest level that can be seen, inside those.
    pub cells: &'a Level,
    /// Whether its devices show their ports.
    pub is_open: bool,
}

/// A box, or all of a row that is out of view on one side.
pub struct Part {
    pub lane: usize,
    pub seats: Range<usize>,
    pub frame: Frame,
    /// Its place in its level; `None` out of view.
    pub index: Option<usize>,
}

impl<'a> Stage<'a> {
    pub fn new(scene: &'a Scene, lens: &'a Lens) -> Self {
        let chosen = lens.chosen.as_ref().and_then(|name| naming::read(scene, name));
        let mut stage =
            Self { scene, lens, lanes: Vec::new(), parts: Vec::new(), chosen, bottom: 0.0 };
        let is_on = |row: &&Row| row.layer == 0 || lens.layers.contains(&row.layer);
        for row in scene.rows.iter().filter(is_on).filter(|row| !row.is_hidden) {
            stage.add_lane(row);
        }
        stage
    }

    /// Pixels for the whole fabric.
    pub fn scale(&self) -> f64 {
        (self.lens.width - GUTTER) / (self.lens.range[1] - self.lens.range[0])
    }

    pub fn x(&self, along: f64) -> f64 {
        GUTTER + (along - self.lens.range[0]) * self.scale()
    }

    /// Keeps a point that is out of view near enough for a line to it to have a slope.
    pub fn near(&self, x: f64) -> f64 {
        x.clamp(GUTTER - BEYOND, self.lens.width + BEYOND)
    }

    pub fn lane_of(&self, device: DeviceId) -> Option<&Lane<'a>> {
        let row = self.scene.row_of(device);
        self.lanes.iter().find(|lane| std::ptr::eq(lane.row, row))
    }

    pub fn in_view(&self) -> impl Iterator<Item = (&Part, &Lane<'a>)> {
        let parts = self.parts.iter().filter(|part| part.index.is_some());
        parts.map(|part| (part, &self.lanes[part.lane]))
    }

    pub fn phase(&self) -> Option<&'a Phase> {
        let (story, phase) = self.lens.phase?;
        self.scene.stories.get(story)?.phases.get(phase)
    }

    /// Those of the phase that plays, or else the scene's own.
    pub fn moves(&self) -> &'a [Move] {
        self.phase().map_or(&self.scene.resting, |phase| &phase.moves)
    }

    pub fn teams(&self) -> Option<usize> {
        self.phase().map_or(self.lens.teams, |phase| phase.teams)
    }

    /// Whether something stays when one class is shown alone. What several classes share does.
    pub fn keeps(&self, classes: Classes) -> bool {
        let is_other = |(classing, class): (usize, u16)| {
            classes.get(classing).copied().flatten().is_some_and(|own| own != class)
        };
        !self.lens.alone.is_some_and(is_other)
    }

    /// That of a run of seats, with a little air on each side.
    pub fn frame(&self, lane: &Lane, seats: &Range<usize>) -> Frame {
        let [left, right] = lane.row.span_of(seats).map(|along| self.x(along));
        let air = ((right - left) * 0.03).clamp(0.5, 5.0).min((right - left) / 4.0);
        Frame::new(left + air, lane.y, right - left - 2.0 * air, lane.height)
    }

    /// Where a spot is, however small. `None` in a row that is not shown.
    pub fn frame_of(&self, spot: Spot) -> Option<Frame> {
        let (lane, device) = (self.lane_of(spot.device())?, self.scene.device(spot.device()));
        let whole = self.frame(lane, &(device.seat as usize..device.seat as usize + 1));
        let margin = (whole.width * 0.03).min(5.0);
        let nth_of = |nth: u16, count: u16, down: f64, height: f64| {
            let pitch = (whole.width - 2.0 * margin) / f64::from(count.max(1));
            let air = (pitch * 0.08).min(3.0);
            let x = whole.x + margin + pitch * f64::from(nth) + air;
            Frame::new(x, whole.y + down, pitch - 2.0 * air, height)
        };
        Some(match spot {
            Spot::Device(_) => whole,
            Spot::Gpu(_, gpu) => nth_of(gpu, device.gpus, 25.0, 19.0),
            Spot::Port(_, port) if lane.row.holds_nodes => {
                nth_of(port, device.ports, 4.0, PORT_HEIGHT)
            }
            // The first ports lead down in a design, so they are the lower row.
            Spot::Port(_, port) => {
                let half = ports_in_row(device.ports, device.ports_per_cage);
                let down = if port < half { whole.height - PORT_HEIGHT - 3.0 } else { 3.0 };
                nth_of(port % half, half, down, PORT_HEIGHT)
            }
        })
    }

    /// Where a route passes a spot, clear of its label; or a point beside the picture in its direction.
    pub fn point_of(&self, spot: Spot) -> Option<Point> {
        let frame = self.frame_of(spot)?;
        let x = frame.centre().0 - if frame.width > 22.0 { frame.width / 2.0 - 1.0 } else { 0.0 };
        Some((self.near(x), frame.centre().1))
    }

    /// The levels whose parts a row of nodes names beneath it.
    pub fn brackets(row: &Row) -> impl Iterator<Item = &Level> {
        row.levels.iter().filter(|level| row.holds_nodes && !level.labels.is_empty())
    }

    fn add_lane(&mut self, row: &'a Row) {
        let gap = match self.lanes.is_empty() {
            true if row.has_arches => ARCH_ROOM,
            true => 6.0,
            false if row.layer > 0 => LAYER_GAP,
            false => ROW_GAP,
        };
        let ([from, to], scale) = (self.lens.range, self.scale());
        let finest = |least: f64| {
            let is_wide = |level: &&Level| level.width * scale >= least;
            row.levels.iter().find(is_wide).unwrap_or(&row.levels[row.levels.len() - 1])
        };
        let first = self.scene.device(row.devices[0]);
        let opens_at = match row.holds_nodes {
            true => LEAST_GPU * f64::from(first.gpus.max(first.ports)),
            false => LEAST_PORT * f64::from(ports_in_row(first.ports, first.ports_per_cage)),
        };
        let lane = Lane {
            row,
            y: self.bottom + gap,
            height: if row.holds_nodes { NODE_HEIGHT } else { SWITCH_HEIGHT },
            seats: row.spans.partition_point(|span| span[1] <= from)
                ..row.spans.partition_point(|span| span[0] < to),
            boxes: finest((self.lens.width / 24.0).clamp(24.0, 36.0)),
            cells: finest(LEAST_CELL),
            is_open: row.levels[0].width * scale >= opens_at.max(LEAST_OPEN),
        };
        self.add_parts(&lane);
        self.bottom = lane.y + lane.height + BRACKET * Self::brackets(row).count() as f64;
        self.lanes.push(lane);
    }

    fn add_parts(&mut self, lane: &Lane) {
        let (place, mut boxed) = (self.lanes.len(), lane.seats.clone());
        for index in lane.boxes.holding(&lane.seats) {
            let seats = lane.boxes.seats(index);
            boxed = boxed.start.min(seats.start)..boxed.end.max(seats.end);
            let frame = self.frame(lane, &seats);
            self.parts.push(Part { lane: place, seats, frame, index: Some(index) });
        }
        let sides = [
            (0..boxed.start, GUTTER - BEYOND),
            (boxed.end..lane.row.devices.len(), self.lens.width + BEYOND),
        ];
        for (seats, x) in sides.into_iter().filter(|(seats, _)| !seats.is_empty()) {
            let frame = Frame::new(x, lane.y, 0.0, lane.height);
            self.parts.push(Part { lane: place, seats, frame, index: None });
        }
    }
}

impl Lane<'_> {
    pub fn devices(&self, seats: &Range<usize>) -> &[DeviceId] {
        &self.row.devices[seats.clone()]
    }
}

/// A switch has two rows of ports, which no cage straddles.
pub fn ports_in_row(ports: u16, ports_per_cage: u16) -> u16 {
    ports.div_ceil(2).next_multiple_of(ports_per_cage.max(1)).max(1)
}
