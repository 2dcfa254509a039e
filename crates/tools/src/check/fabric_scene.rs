//! A fabric as built, with each thing on the punch list where it is.

use std::collections::HashMap;

use fabricalc_acceptance::codes::Code;
use fabricalc_acceptance::fabric::built::Built;
use fabricalc_acceptance::punch_list::Item;
use fabricalc_fabric::device::{Device, Role};
use fabricalc_figures::drawing::Action;
use fabricalc_figures::scene::model::{Colouring, Tone};
use fabricalc_kit::view::{Annotate, View};
use fabricalc_model::finding::{Code as _, Level};
use fabricalc_model::show;

use crate::fabric::scene::builder::Builder;
use crate::fabric::{picture, subject};

/// `trouble` says what is odd about a switch, by the capture's own evidence.
pub fn present(
    built: &Built,
    items: &[Item],
    selected: Option<Device>,
    trouble: &dyn Fn(Device) -> Option<&'static str>,
    view: &mut View,
) {
    let graph = &built.capture.graph;
    let mut builder = Builder::new(graph, None);
    builder.scene.colouring = Colouring::Nothing;
    builder.scene.chosen = selected.map(|leaf| graph.called(leaf));
    mark_items(&mut builder, built, items);
    if let Some(design) = &built.design {
        let is_fault = items
            .iter()
            .any(|item| item.level == Level::Fault && item.code == Code::Missing.name());
        let tone = if is_fault { Tone::Fault } else { Tone::Warning };
        for (device, &lacking) in (0..).zip(&design.lacking).filter(|(_, lacking)| **lacking > 0) {
            let mark = builder.mark(
                tone,
                &format!("it lacks {} of the design's", show::counted(lacking, "link")),
            );
            builder.mark_device(device, mark);
        }
    }
    for (switch, note) in graph.switches().filter_map(|switch| Some((switch, trouble(switch)?))) {
        let mark = builder.mark(Tone::Warning, note);
        builder.mark_device(switch, mark);
    }
    for &link in &built.oddities.odd_links {
        let mark = builder.mark(Tone::Warning, "slow, or where it does not belong");
        builder.mark_link(link, mark);
    }
    let assumed = match (built.lists_cables(), built.capture.has_rates) {
        (false, _) => " This file lists no cables, so its lines only say what is near what.",
        (true, false) => " The file gives no rates, so those shown are assumed.",
        (true, true) => "",
    };
    view.scene("Wiring as built", &builder.scene).caption(format!("The shape is inferred. Grey means that nothing was found, not that it was checked. What the capture lacks cannot be drawn: the punch list has it.{assumed}"))
        .input("show-leaf")
        .carry("Put traffic on it", "load", || subject::anonymous(&built.capture));
    let turn_to = |switch: Device| {
        let is_leaf = graph.role(switch) == Role::Leaf;
        Action::set("show-leaf", if is_leaf { graph.name(switch).index } else { 0 })
    };
    picture::shape(&builder, selected, &turn_to, view);
}

/// An item marks its hosts and the links on its ports. A port with no link marks its device.
fn mark_items(builder: &mut Builder, built: &Built, items: &[Item]) {
    let graph = &built.capture.graph;
    let named = (0..).zip(&builder.scene.devices).map(|(id, own)| (own.name.to_lowercase(), id));
    let devices: HashMap<String, usize> = named.collect();
    let find = |name: &str| devices.get(&name.to_lowercase()).map(|&id| id as Device);
    for item in items {
        let tone = if item.level == Level::Fault { Tone::Fault } else { Tone::Warning };
        let mark = builder.mark(tone, &item.sentence());
        for host in item.hosts.iter().filter_map(|host| find(host)) {
            builder.mark_device(host, mark);
        }
        for (device, port) in item.ports.iter().filter_map(|(name, port)| Some((find(name)?, port)))
        {
            let is_on_port = |&&link: &&usize| {
                let (peer, _) = graph.links[link].far_end(device);
                graph.port_called(device, graph.links[link].far_end(peer).1) == *port
            };
            match built.links_of[device as usize].iter().find(is_on_port) {
                Some(&link) => builder.mark_link(link, mark),
                None => builder.mark_device(device, mark),
            }
        }
    }
}
