//! Who sends to whom among endpoints. Each sender offers the whole rate of its own link.

use fabricalc_model::random::Random;

use crate::live::LiveFabric;
use crate::load::traffic::{Flow, Mesh, Traffic};

/// The live endpoints, in sets that can reach each other.
pub(crate) fn parts(fabric: &LiveFabric) -> Vec<Vec<u32>> {
    fabric.by_part(0..fabric.graph.endpoints().len() as u32)
}

/// Every endpoint sends equally to every other that it can reach.
pub fn uniform(fabric: &LiveFabric) -> Traffic {
    let mesh = |part: Vec<u32>| {
        Mesh::new(part.into_iter().map(|endpoint| (endpoint, endpoint)).collect(), 1.0)
    };
    Traffic { meshes: parts(fabric).into_iter().filter_map(mesh).collect(), ..Traffic::default() }
}

/// Every endpoint sends to one other, and hears from one.
pub fn permutation(fabric: &LiveFabric, seed: u32) -> Traffic {
    let (mut random, mut traffic) = (Random::new(seed), Traffic::default());
    for mut part in parts(fabric).into_iter().filter(|part| part.len() > 1) {
        random.shuffle(&mut part);
        traffic.flows.extend(
            part.iter().zip(part.iter().cycle().skip(1)).map(|(&from, &to)| Flow {
                from,
                to,
                amount: 1.0,
            }),
        );
    }
    traffic
}

/// Up to `senders` endpoints of other nodes, drawn at random, all send to `target`.
pub fn incast(fabric: &LiveFabric, target: u32, senders: usize, seed: u32) -> Traffic {
    let node = |endpoint: u32| fabric.graph.links[endpoint as usize].lower;
    let all = 0..fabric.graph.endpoints().len() as u32;
    let mut others: Vec<u32> = all
        .filter(|&other| node(other) != node(target) && fabric.connects(other, target))
        .collect();
    Random::new(seed).shuffle(&mut others);
    Traffic {
        flows: others
            .into_iter()
            .take(senders)
            .map(|from| Flow { from, to: target, amount: 1.0 })
            .collect(),
        ..Traffic::default()
    }
}
