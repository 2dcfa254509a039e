//! What the drawings of a dragonfly's and a torus's shapes share. They take their colours from the
//! fabric's scene.

use std::collections::BTreeMap;

use fabricalc_fabric::device::Device;
use fabricalc_fabric::graph::Graph;
use fabricalc_fabric::link::Link;
use fabricalc_figures::drawing::{Action, Frame, Paint, Sheet};
use fabricalc_figures::scene::model::{Scene, Tone};

/// A switch is a square of this side.
pub const CELL: f64 = 13.0;

pub struct Diagram<'a> {
    pub graph: &'a Graph,
    scene: &'a Scene,
    /// The one of the separate networks that is drawn.
    pub network: u32,
    /// Switches to keep in view, the most wanted first.
    pub focus: Vec<Device>,
    /// What has a switch kept in view.
    pub turn_to: &'a dyn Fn(Device) -> Action,
}

impl<'a> Diagram<'a> {
    /// After `wanted` it keeps in view the switches that are marked, the worst first.
    pub fn new(
        graph: &'a Graph,
        scene: &'a Scene,
        wanted: Option<Device>,
        turn_to: &'a dyn Fn(Device) -> Action,
    ) -> Self {
        let mut focus = Vec::from_iter(wanted);
        for tone in [Tone::Failed, Tone::Fault, Tone::Warning, Tone::OnPath] {
            let has_it = |&own: &Device| scene.mark(scene.device(own).mark).tone == tone;
            focus.extend(graph.switches().filter(has_it).take(4));
        }
        let network = focus.first().map_or(0, |&switch| graph.groups.network(switch));
        Self { graph, scene, network, focus, turn_to }
    }

    pub fn shows(&self, device: Device) -> bool {
        !self.scene.row_of(device).is_hidden
    }

    /// The places of the items that hold a focused switch.
    pub fn focused<T>(&self, items: &[T], holds: impl Fn(&T, &Device) -> bool) -> Vec<usize> {
        let place = |switch| items.iter().position(|item| holds(item, switch));
        self.focus.iter().filter_map(place).collect()
    }

    /// Draws the links that `key` gives a line. A line takes after the most telling of its links,
    /// and the most telling lines are on top. `stroke` traces one.
    pub fn strands<Key: Ord + Copy>(
        &self,
        sheet: &mut Sheet,
        key: impl Fn(&Link) -> Option<Key>,
        stroke: impl Fn(&mut Sheet, Key, Paint),
    ) {
        let mut lines = BTreeMap::new();
        for (link, wire) in self.graph.links.iter().zip(&self.scene.wires) {
            if let Some(key) =
                key(link).filter(|_| self.shows(link.lower) && self.shows(link.upper))
            {
                let look = self.scene.line_of(wire);
                let best = lines.entry(key).or_insert(look);
                if look.0 > best.0 {
                    *best = look;
                }
            }
        }
        for rank in 0..=lines.values().map(|&(rank, _)| rank).max().unwrap_or(0) {
            for (&key, &(_, paint)) in lines.iter().filter(|(_, look)| look.0 == rank) {
                stroke(sheet, key, paint);
            }
        }
    }

    pub fn switch(&self, sheet: &mut Sheet, frame: Frame, switch: Device) {
        self.scene.draw_switch(sheet, frame, switch);
    }
}
