//! A tier of devices, and the ever coarser ways of gathering them.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A device's place in its scene.
pub type DeviceId = u32;

/// Where a group has more parts than this, a level between the two gathers them in runs.
const MOST_IN_GROUP: usize = 12;
const RUN: usize = 8;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Row {
    /// Such as `Leaves`.
    pub title: String,
    /// Such as `leaf`.
    pub noun: String,
    pub layer: u8,
    pub holds_nodes: bool,
    /// Whether links join devices of this row, and need room above it.
    pub has_arches: bool,
    /// Whether it is left out of the picture, with its links.
    pub is_hidden: bool,
    /// From left to right.
    pub devices: Vec<DeviceId>,
    pub spans: Vec<[f64; 2]>,
    /// The first has each device alone, and the last has all together.
    pub levels: Vec<Level>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Level {
    /// Each part's first seat, and after the last their total.
    starts: Vec<u32>,
    /// Empty unless its parts are groups that people name, such as blocks.
    pub labels: Vec<String>,
    /// That of its widest part.
    pub width: f64,
}

/// Neighbouring devices that share a stretch of the picture.
#[derive(Clone, Debug, Default)]
pub struct Group {
    /// Empty if it has no name.
    pub label: String,
    /// That of the larger group which holds it, or nothing.
    pub outer: String,
    pub span: [f64; 2],
    pub devices: Vec<DeviceId>,
}

impl Row {
    /// Groups go from left to right. Devices are all as wide, and centred in their groups.
    pub fn new(title: &str, noun: &str, groups: &[Group]) -> Self {
        let groups: Vec<&Group> = groups.iter().filter(|own| !own.devices.is_empty()).collect();
        let room = |group: &&Group| (group.span[1] - group.span[0]) / group.devices.len() as f64;
        let pitch = groups.iter().map(room).fold(1.0, f64::min);
        let mut row = Self {
            title: title.into(),
            noun: noun.into(),
            layer: 0,
            holds_nodes: false,
            has_arches: false,
            is_hidden: false,
            devices: Vec::new(),
            spans: Vec::new(),
            levels: Vec::new(),
        };
        let (mut inner, mut outer) = (Vec::new(), Vec::new());
        for (place, group) in groups.iter().enumerate() {
            let seat = row.devices.len() as u32;
            inner.push((seat, group.label.as_str()));
            if place == 0 || groups[place - 1].outer != group.outer {
                outer.push((seat, group.outer.as_str()));
            }
            let count = group.devices.len();
            let left = group.span[0].midpoint(group.span[1]) - pitch * count as f64 / 2.0;
            let edge = |nth: usize| left + pitch * nth as f64;
            row.spans.extend((0..count).map(|nth| [edge(nth), edge(nth + 1)]));
            row.devices.extend(&group.devices);
        }
        row.add_level((0..row.devices.len() as u32).collect(), Vec::new());
        for parts in [inner, outer, vec![(0, "")]] {
            row.gather(&parts);
        }
        row
    }

    pub fn span_of(&self, seats: &Range<usize>) -> [f64; 2] {
        [self.spans[seats.start][0], self.spans[seats.end - 1][1]]
    }

    /// Adds the level whose parts start at these seats, after any that it takes to get there.
    fn gather(&mut self, parts: &[(u32, &str)]) {
        let starts: Vec<u32> = parts.iter().map(|&(seat, _)| seat).collect();
        while let Some(runs) = self.runs_within(&starts) {
            self.add_level(runs, Vec::new());
        }
        let labels: Vec<String> =
            parts.iter().filter(|own| !own.1.is_empty()).map(|own| own.1.into()).collect();
        if self.levels.last().is_some_and(|finer| finer.parts() > starts.len()) {
            self.add_level(starts, labels);
        }
    }

    /// The coarsest level so far in runs that keep within these groups, if any group is crowded.
    fn runs_within(&self, groups: &[u32]) -> Option<Vec<u32>> {
        let finer = self.levels.last()?;
        let group_of = |seat: &u32| groups.partition_point(|start| start <= seat);
        let crowds = || finer.starts[..finer.parts()].chunk_by(|a, b| group_of(a) == group_of(b));
        let runs = crowds().flat_map(|crowd| crowd.iter().copied().step_by(RUN));
        crowds().any(|crowd| crowd.len() > MOST_IN_GROUP).then(|| runs.collect())
    }

    fn add_level(&mut self, mut starts: Vec<u32>, labels: Vec<String>) {
        starts.push(self.devices.len() as u32);
        let mut level = Level { starts, labels, width: 0.0 };
        for part in 0..level.parts() {
            let [left, right] = self.span_of(&level.seats(part));
            level.width = level.width.max(right - left);
        }
        self.levels.push(level);
    }
}

impl Level {
    pub fn parts(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn seats(&self, part: usize) -> Range<usize> {
        self.starts[part] as usize..self.starts[part + 1] as usize
    }

    /// The parts that hold any of these seats.
    pub fn holding(&self, seats: &Range<usize>) -> Range<usize> {
        let part_of = |seat: usize| self.starts.partition_point(|&own| own as usize <= seat) - 1;
        if seats.is_empty() { 0..0 } else { part_of(seats.start)..part_of(seats.end - 1) + 1 }
    }
}
