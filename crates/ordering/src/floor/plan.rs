//! The floor plan, and how long a cable has to be on it.

use fabricalc_fabric::phases::Phase;
use fabricalc_model::units::Watts;

use super::pods::{Filled, Pod};
use crate::brief::Hall;
use crate::equipment::{Equipment, Id};

pub const RACK_WIDTH_M: f64 = 0.6;
/// From one row to the next. Halls have 2.4 to 3 m.
pub const ROW_PITCH_M: f64 = 2.7;
/// EIA-310.
const UNIT_M: f64 = 0.04445;
/// The tray's height above a rack.
const TRAY_M: f64 = 0.3;
/// For dressing: a length at each end, and then a share of the whole.
const END_SLACK_M: f64 = 0.5;
const SLACK: f64 = 0.1;

#[derive(Clone, Debug)]
pub struct Floor {
    /// Row by row.
    pub racks: Vec<Rack>,
    /// For each item.
    pub seats: Vec<Seat>,
    pub rows: u32,
    /// The racks that the longest row has room for.
    pub bays: u32,
    pub rack_units: u32,
}

#[derive(Clone, Debug)]
pub struct Rack {
    /// Both count from 0.
    pub row: u32,
    pub bay: u32,
    pub items: Vec<Id>,
    pub has_nodes: bool,
    pub phase: Phase,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Seat {
    pub rack: u32,
    /// The lowest that it takes, from 1.
    pub unit: u32,
}

impl Rack {
    /// Metres along the rows, and across them.
    pub fn position(&self) -> (f64, f64) {
        (f64::from(self.bay) * RACK_WIDTH_M, f64::from(self.row) * ROW_PITCH_M)
    }

    /// The most that it draws after a phase.
    pub fn power(&self, phase: Phase, equipment: &Equipment) -> Watts {
        let items = self.items.iter().map(|&id| &equipment[id]);
        items.filter(|item| item.phase <= phase).map(|item| item.power).sum()
    }
}

impl Floor {
    /// Rows take whole pods where they can, and the network rows run through the middle.
    pub(crate) fn new(pods: &[Pod], equipment: &Equipment, hall: &Hall) -> Self {
        let (with_nodes, central) =
            pods.split_at(pods.partition_point(|pod| !pod.node_racks.is_empty()));
        let width = hall.racks_per_row.unwrap_or_else(|| square_row(pods, with_nodes));
        let mut rows = rows_of(with_nodes, width);
        let middle = rows.len().div_ceil(2);
        rows.splice(middle..middle, rows_of(central, width));
        let bays = rows.iter().map(Vec::len).max().unwrap_or(0) as u32;

        let mut floor = Self {
            racks: Vec::new(),
            seats: vec![Seat::default(); equipment.items.len()],
            rows: rows.len() as u32,
            bays,
            rack_units: hall.rack_units,
        };
        for (racks, row) in rows.iter().zip(0..) {
            let is_central = !racks.iter().any(|rack| rack.has_nodes);
            let first_bay = if is_central { (bays - racks.len() as u32) / 2 } else { 0 };
            for (filled, bay) in racks.iter().zip(first_bay..) {
                let (items, has_nodes) = (filled.items.clone(), filled.has_nodes);
                floor.add(
                    Rack { row, bay, items, has_nodes, phase: filled.phase(equipment) },
                    equipment,
                );
            }
        }
        floor
    }

    /// Along the rows and across them, with an aisle for each row.
    pub fn extent_m(&self) -> (f64, f64) {
        let to_decimetres = |metres: f64| (metres * 10.0).round() / 10.0;
        (
            to_decimetres(f64::from(self.bays) * RACK_WIDTH_M),
            to_decimetres(f64::from(self.rows) * ROW_PITCH_M),
        )
    }

    pub fn racks_after(&self, phase: Phase) -> u32 {
        self.racks.iter().filter(|rack| rack.phase <= phase).count() as u32
    }

    /// With its slack, before it is rounded up to a stocked length.
    pub fn cable_m(&self, a: Id, b: Id) -> f64 {
        let (a, b) = (self.seats[a as usize], self.seats[b as usize]);
        let run = if a.rack == b.rack {
            f64::from(a.unit.abs_diff(b.unit)) * UNIT_M
        } else {
            let to_tray = |seat: Seat| f64::from(self.rack_units + 1 - seat.unit) * UNIT_M + TRAY_M;
            let [from, to] = [a, b].map(|seat| self.racks[seat.rack as usize].position());
            to_tray(a) + (from.0 - to.0).abs() + (from.1 - to.1).abs() + to_tray(b)
        };
        (run + 2.0 * END_SLACK_M) * (1.0 + SLACK)
    }

    /// Nodes are heavy and start from the bottom, with any switches straight above them. Without
    /// nodes a rack fills from the top, where the tray is. A PDU hangs at the side, by the top.
    fn add(&mut self, rack: Rack, equipment: &Equipment) {
        let mut used = 0;
        for &id in &rack.items {
            let unit = match equipment[id].height {
                0 => self.rack_units,
                _ if rack.has_nodes => used + 1,
                height => self.rack_units + 1 - used - height,
            };
            used += equipment[id].height;
            self.seats[id as usize] = Seat { rack: self.racks.len() as u32, unit };
        }
        self.racks.push(rack);
    }
}

/// The length of row, in whole pods, that makes the hall most nearly square.
fn square_row(all: &[Pod], with_nodes: &[Pod]) -> u32 {
    let racks: u32 = all.iter().map(Pod::rack_count).sum();
    let longest = with_nodes.iter().map(Pod::rack_count).max().unwrap_or(1);
    let side = (f64::from(racks) * ROW_PITCH_M / RACK_WIDTH_M).sqrt();
    longest * ((side / f64::from(longest)).round() as u32).max(1)
}

fn rows_of(pods: &[Pod], width: u32) -> Vec<Vec<&Filled>> {
    let mut rows: Vec<Vec<_>> = Vec::new();
    for pod in pods {
        let racks: Vec<_> = pod.racks().collect();
        for run in racks.chunks(width as usize) {
            match rows.last_mut().filter(|row| row.len() + run.len() <= width as usize) {
                Some(row) => row.extend(run),
                None => rows.push(run.to_vec()),
            }
        }
    }
    rows
}
