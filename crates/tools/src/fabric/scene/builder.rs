//! A graph as a scene, to which a tool adds what it has found. Devices and links keep their
//! places in the graph.

use fabricalc_cluster::hardware::Hardware;
use fabricalc_fabric::device::{Device, Name, Role};
use fabricalc_fabric::graph::Graph;
use fabricalc_fabric::link::Link;
use fabricalc_figures::scene::model::{
    self, Classes, Mark, Object, Scene, Style, Tone, Verb, Wire,
};
use fabricalc_figures::scene::row::Row;

use super::classes::Classifier;
use super::rows::rows;

pub struct Builder<'a> {
    pub graph: &'a Graph,
    pub scene: Scene,
    /// The tier of each of the graph's rows.
    roles: Vec<Role>,
}

impl<'a> Builder<'a> {
    /// Without `hardware` the nodes show no GPUs.
    pub fn new(graph: &'a Graph, hardware: Option<&Hardware>) -> Self {
        let classifier = Classifier::new(graph);
        let scene = Scene {
            marks: vec![Mark::default()],
            classings: classifier.classings(),
            nodes_per_domain: hardware.map_or(1, |own| own.nodes_per_domain),
            wires: Vec::with_capacity(graph.links.len()),
            ..Scene::default()
        };
        let mut builder = Self { graph, scene, roles: Vec::new() };
        for device in 0..graph.switches().end {
            let (name, ours) = (graph.called(device), graph.name(device).to_string());
            let gpus = hardware.filter(|_| graph.role(device) == Role::Node);
            builder.scene.devices.push(model::Device {
                // Where a capture names its devices as we do, ours would find the wrong one.
                alias: if name.parse::<Name>().is_ok() { String::new() } else { ours },
                name,
                gpus: gpus.map_or(0, |own| own.gpus_per_node as u16),
                ports: graph.ports[device as usize],
                ports_per_cage: 1,
                first_port: graph.first_port(device),
                classes: classifier.of_device(device),
                ..model::Device::default()
            });
        }
        if let Some(node) = builder.scene.devices.first() {
            builder.scene.gpu_classes =
                (0..node.gpus).map(|gpu| classifier.of_port(node.port_of(gpu))).collect();
        }
        for (&(device, port), name) in &graph.own.ports {
            builder.scene.devices[device as usize].port_names.push((port, name.clone()));
        }
        for (role, row) in rows(graph) {
            builder.roles.push(role);
            builder.add_row(row);
        }
        // Links between the same two switches come in runs, and are alike.
        for run in graph.links.chunk_by(|a, b| {
            (a.lower, a.upper, a.link_type) == (b.lower, b.upper, b.link_type)
                && graph.role(a.lower).is_switch()
        }) {
            builder.add_wires(
                graph,
                run,
                [run[0].lower, run[0].upper],
                0,
                classifier.of_link(&run[0]),
            );
        }
        builder
    }

    /// Its devices must be in the scene.
    pub fn add_row(&mut self, row: Row) {
        for (seat, &device) in (0..).zip(&row.devices) {
            let device = &mut self.scene.devices[device as usize];
            (device.row, device.seat) = (self.scene.rows.len() as u8, seat);
        }
        self.scene.rows.push(row);
    }

    /// Adds like links of `graph`. `ends` are the scene's devices for theirs.
    pub fn add_wires(
        &mut self,
        graph: &Graph,
        links: &[Link],
        ends: [u32; 2],
        layer: u8,
        classes: Classes,
    ) {
        let own = graph.type_of(&links[0]);
        let style = Style { classes, mark: 0, layer, width: own.width, gbps: own.rate.0 };
        let style = place_in(&mut self.scene.styles, style).unwrap_or_default();
        for link in links {
            self.scene.wires.push(Wire {
                ends,
                ports: [link.lower_port, link.upper_port],
                style,
                load: 0,
            });
        }
    }

    pub fn hide(&mut self, role: Role) {
        for (row, &own) in self.scene.rows.iter_mut().zip(&self.roles) {
            row.is_hidden |= own == role;
        }
    }

    /// The number of a mark, for giving to devices and links.
    pub fn mark(&mut self, tone: Tone, note: &str) -> u16 {
        self.add_mark(Mark { tone, note: note.into(), undo: None })
    }

    /// Once there are too many to number, a mark takes the words of another of its tone.
    pub fn add_mark(&mut self, mark: Mark) -> u16 {
        let (marks, tone) = (&mut self.scene.marks, mark.tone);
        let alike = |marks: &[Mark]| marks.iter().position(|own| own.tone == tone).unwrap_or(0);
        place_in(marks, mark).unwrap_or_else(|| alike(marks) as u16)
    }

    /// It keeps an earlier mark that is as pressing.
    pub fn mark_device(&mut self, device: Device, mark: u16) {
        if self.outweighs(mark, self.scene.device(device).mark) {
            self.scene.devices[device as usize].mark = mark;
        }
    }

    pub fn mark_link(&mut self, link: usize, mark: u16) {
        let style = *self.scene.style(&self.scene.wires[link]);
        if self.outweighs(mark, style.mark)
            && let Some(style) = place_in(&mut self.scene.styles, Style { mark, ..style })
        {
            self.scene.wires[link].style = style;
        }
    }

    pub fn verb(&mut self, label: &str, input: &str, object: Object, is_immediate: bool) {
        self.scene.verbs.push(Verb {
            label: label.into(),
            input: input.into(),
            object,
            is_immediate,
        });
    }

    fn outweighs(&self, mark: u16, other: u16) -> bool {
        self.scene.mark(mark).tone > self.scene.mark(other).tone
    }
}

/// Adds the item unless it is there. `None` if the list is full.
fn place_in<T: PartialEq>(items: &mut Vec<T>, item: T) -> Option<u16> {
    if let Some(place) = items.iter().rposition(|own| *own == item) {
        return Some(place as u16);
    }
    let place = u16::try_from(items.len()).ok()?;
    items.push(item);
    Some(place)
}
