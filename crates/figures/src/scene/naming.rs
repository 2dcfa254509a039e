//! The names of a scene's parts, both ways.

use super::model::{Classes, Device, DeviceId, Scene, Spot};

/// As [`read`] and the tools' inputs take it: `leaf3`, `leaf3:12` or `node3 GPU 2`.
pub fn write(scene: &Scene, spot: Spot) -> String {
    let device = scene.device(spot.device());
    match spot {
        Spot::Device(_) => device.name.clone(),
        Spot::Port(_, port) => format!("{}:{}", device.name, port_name(device, port)),
        Spot::Gpu(_, gpu) => format!("{} GPU {gpu}", device.name),
    }
}

pub fn port_name(device: &Device, port: u16) -> String {
    let own = device.port_names.iter().find(|(own, _)| *own == port);
    own.map_or_else(|| (port + device.first_port).to_string(), |(_, name)| name.clone())
}

/// Such as `, plane 1, rail 3`, to follow a name.
pub fn classes(scene: &Scene, classes: Classes) -> String {
    let known = scene.classings.iter().zip(classes);
    let named = known.filter_map(|(own, class)| Some((own, own.labels.get(usize::from(class?))?)));
    named.map(|(own, label)| format!(", {} {label}", own.title.to_lowercase())).collect()
}

/// The same for one classing alone.
pub fn class(scene: &Scene, all: Classes, classing: usize) -> String {
    let mut one = [None; 2];
    one[classing] = all[classing];
    classes(scene, one)
}

/// The one thing that some text names. `GPU 1000` counts through all the nodes.
pub fn read(scene: &Scene, text: &str) -> Option<Spot> {
    let text = text.trim();
    if let Some(device) = device_called(scene, text) {
        return Some(Spot::Device(device));
    }
    if let Some(gpu) = gpu_number(text) {
        let per_node = u32::from(scene.devices.first()?.gpus);
        let node = gpu.checked_div(per_node)?;
        let is_there = scene.devices.get(node as usize)?.gpus > 0;
        return is_there.then_some(Spot::Gpu(node, (gpu % per_node) as u16));
    }
    // Names may hold colons and spaces, so each is tried as the one after the device's.
    text.match_indices([':', ' ']).find_map(|(at, _)| {
        let (id, part) = (device_called(scene, &text[..at])?, text[at + 1..].trim());
        let device = scene.device(id);
        if let Some(gpu) = gpu_number(part) {
            return (gpu < device.gpus.into()).then_some(Spot::Gpu(id, gpu as u16));
        }
        let part = part.strip_prefix("port").unwrap_or(part).trim();
        let is_called = |&port: &u16| port_name(device, port).eq_ignore_ascii_case(part);
        (0..device.ports).find(is_called).map(|port| Spot::Port(id, port))
    })
}

/// The first few names that hold the text.
pub fn like(scene: &Scene, text: &str, most: usize) -> Vec<String> {
    let text = text.trim().to_lowercase();
    let names = scene.devices.iter().flat_map(|device| [&device.name, &device.alias]);
    let holds = |name: &&String| !name.is_empty() && name.to_lowercase().contains(&text);
    names.filter(holds).take(most).cloned().collect()
}

/// A device's own name comes before another's alias. `leaf 3` is `leaf3`.
fn device_called(scene: &Scene, name: &str) -> Option<DeviceId> {
    let find = |of: fn(&Device) -> &str, name: &str| {
        scene.devices.iter().position(|device| of(device).eq_ignore_ascii_case(name))
    };
    let joined = name.replace(' ', "");
    let found = [name, &joined].into_iter().filter(|name| !name.is_empty()).find_map(|name| {
        find(|device| &device.name, name).or_else(|| find(|device| &device.alias, name))
    });
    found.map(|place| place as DeviceId)
}

fn gpu_number(text: &str) -> Option<u32> {
    text.to_lowercase().strip_prefix("gpu")?.trim().parse().ok()
}
