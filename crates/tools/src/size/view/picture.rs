//! A design as the explorable picture, with its cages, its owner's names and its other networks.

use fabricalc_fabric::device::{Device, Role};
use fabricalc_figures::drawing::Action;
use fabricalc_figures::scene::model::{self, Object};
use fabricalc_figures::scene::row::{Group, Row};
use fabricalc_kit::view::{Content, View};
use fabricalc_model::choice::Choice;
use fabricalc_ordering::equipment::{Kind, Network};
use fabricalc_ordering::networks::wired::Wired;
use fabricalc_ordering::site::Site;

use crate::fabric::picture;
use crate::fabric::scene::builder::Builder;
use crate::size::answer::Size;
use crate::size::input::Input;

/// Fills the place that the first screen has kept for it.
pub fn present(size: &Size, input: &Input, view: &mut View) {
    let cluster = &size.order.sizing.cluster;
    let graph = &cluster.graph;
    let mut builder = Builder::new(graph, Some(&cluster.hardware));
    builder.verb("List its ports", "switch", Object::Switch, true);
    builder.scene.chosen = size.switch.map(|switch| graph.called(switch));
    for switch in graph.switches() {
        builder.scene.devices[switch as usize].ports_per_cage =
            size.brief.parts.cage_size(graph.role(switch));
    }
    if !input.names.are_ours() {
        for (device, alias) in builder.scene.devices.iter_mut().zip(aliases(size)) {
            device.alias = alias.filter(|own| *own != device.name).unwrap_or_default();
        }
    }
    if let Some(site) = &size.order.site {
        for wired in &site.networks[1..] {
            add_layer(&mut builder, site, wired);
        }
    }
    view.blocks[0].content = Content::of_scene(&builder.scene);
    let turn_to = |switch: Device| Action::set("switch", graph.name(switch));
    picture::shape(&builder, size.switch, &turn_to, view);
}

/// For each device of today's fabric, its owner's name for it.
fn aliases(size: &Size) -> Vec<Option<String>> {
    let graph = &size.order.sizing.cluster.graph;
    let Some(site) = &size.order.site else {
        return (0..graph.switches().end)
            .map(|own| size.scheme.unplaced(graph.name(own)))
            .collect();
    };
    let compute = &site.networks[0];
    let standing = Role::ALL.into_iter().flat_map(|role| today(compute, role));
    standing.map(|own| Some(size.scheme.item(site, compute.item(own)))).collect()
}

/// Without those that later phases add, and the places that are only kept free.
fn today(wired: &Wired, role: Role) -> impl Iterator<Item = Device> {
    let stands = |&device: &Device| {
        wired.phased.phases[device as usize] == 0 && wired.members[device as usize].is_some()
    };
    wired.graph().devices(role).filter(stands)
}

/// Its switches go in rows below the nodes, and its other hosts in a row below those.
fn add_layer(builder: &mut Builder, site: &Site, wired: &Wired) {
    builder.scene.layers.push(wired.network.label().into());
    let (graph, layer) = (wired.graph(), builder.scene.layers.len() as u8);
    let short = if wired.network == Network::OutOfBand { "OOB" } else { wired.network.label() };
    let mut ids = vec![None; graph.ports.len()];
    let tiers = [
        (Role::Leaf, "leaves"),
        (Role::Spine, "spines"),
        (Role::Core, "cores"),
        (Role::Node, "others"),
    ];
    for (role, title) in tiers {
        let mut devices = Vec::new();
        for device in today(wired, role) {
            let item = &site.equipment[wired.item(device)];
            if item.kind == Kind::Node {
                ids[device as usize] = Some(item.number);
                continue;
            }
            // The same host may be on several networks.
            let name = match role.is_switch() {
                true => item.name(),
                false => format!("{} ({})", item.name(), wired.network.name()),
            };
            let id = builder.scene.devices.len() as u32;
            builder.scene.devices.push(model::Device {
                name,
                ports: graph.ports[device as usize],
                ports_per_cage: if role.is_switch() { wired.parts.cage_size(role) } else { 1 },
                ..model::Device::default()
            });
            ids[device as usize] = Some(id);
            devices.push(id);
        }
        if !devices.is_empty() {
            let noun = if role.is_switch() { role.name() } else { "host" };
            let group = Group { span: [0.0, 1.0], devices, ..Group::default() };
            builder.add_row(Row { layer, ..Row::new(&format!("{short} {title}"), noun, &[group]) });
        }
    }
    for (_, link) in wired.links_after(0) {
        if let (Some(lower), Some(upper)) = (ids[link.lower as usize], ids[link.upper as usize]) {
            builder.add_wires(graph, &[*link], [lower, upper], layer, [None; 2]);
        }
    }
}
