//! The way that data takes between two GPUs, as a move in the picture.

use fabricalc_fabric::gpus::Gpus;
use fabricalc_fabric::live::LiveFabric;
use fabricalc_fabric::paths::one_way;
use fabricalc_figures::scene::model::{Move, Scene, Spot};

/// From the GPU beside one endpoint to the GPU beside another, by one of the shortest paths.
/// `turn` picks among those.
pub fn between_endpoints(
    scene: &Scene,
    fabric: &LiveFabric,
    ends: [u32; 2],
    turn: usize,
) -> Option<Move> {
    let links = &fabric.graph.links;
    let [first, last] = ends.map(|endpoint| gpu_beside(scene, endpoint));
    let (mut spots, mut here) = (vec![first], first.device());
    for link in one_way(fabric, ends, turn)? {
        let (there, far_port) = links[link].far_end(here);
        spots.extend([Spot::Port(here, links[link].far_end(there).1), Spot::Port(there, far_port)]);
        here = there;
    }
    spots.push(last);
    Some(Move { spots, is_cut: false })
}

/// Inside a scale-up domain where that will do, and otherwise as the load engine sends it.
pub fn between_gpus(scene: &Scene, gpus: &Gpus, [from, to]: [u32; 2], turn: usize) -> Option<Move> {
    let spot = |gpu: u32| Spot::Gpu(gpu / gpus.per_node, (gpu % gpus.per_node) as u16);
    if gpus.domain(from) == gpus.domain(to) {
        return Some(Move { spots: vec![spot(from), spot(to)], is_cut: false });
    }
    let mut own = between_endpoints(scene, gpus.fabric, gpus.endpoints_between(from, to)?, turn)?;
    // A GPU that shares a NIC goes straight to it. One that relays passes the NIC's own GPU.
    let Spot::Port(node, port) = own.spots[1] else { return None };
    if scene.device(node).port_of((from % gpus.per_node) as u16) == port {
        own.spots.remove(0);
    }
    own.spots.insert(0, spot(from));
    own.spots.pop();
    own.spots.push(spot(to));
    own.spots.dedup();
    Some(own)
}

pub fn gpu_beside(scene: &Scene, endpoint: u32) -> Spot {
    let wire = scene.wires[endpoint as usize];
    Spot::Gpu(wire.ends[0], scene.device(wire.ends[0]).gpu_of(wire.ports[0]))
}
