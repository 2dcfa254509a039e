//! Who sends to whom among endpoints. Each sender offers the whole rate of its own link.

use fabricalc_model::random::Random;

use crate::groups::Family;
use crate::live::LiveFabric;
use crate::load::traffic::{Flow, Mesh, Spray, Traffic};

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

/// Each group spreads its traffic evenly over the one `offset` further on. A torus's groups are its
/// slices across the longest axis, and a fat-tree's its leaves. One that has more endpoints than the
/// next sends only what those can take.
pub fn shift(fabric: &LiveFabric, offset: &dyn Fn(usize) -> usize) -> Traffic {
    let groups = &fabric.graph.groups;
    let group = |&endpoint: &u32| {
        let leaf = fabric.device(fabric.leaf(endpoint));
        match groups.family {
            Family::Tree => leaf,
            Family::Dragonfly | Family::DragonflyPlus => groups.group(leaf),
            Family::Torus(lattice) => lattice.place(groups.place(leaf))[lattice.longest_axis()],
        }
    };
    let mut traffic = Traffic::default();
    for mut part in parts(fabric) {
        part.sort_by_cached_key(group);
        let ring: Vec<&[u32]> = part.chunk_by(|a, b| group(a) == group(b)).collect();
        let offset = offset(ring.len()) % ring.len();
        for (from, to) in ring.iter().zip(ring.iter().cycle().skip(offset)).filter(|_| offset > 0) {
            let amount = (to.len() as f64 / from.len() as f64).min(1.0);
            traffic.sprays.push(Spray { from: from.to_vec(), to: to.to_vec(), amount });
        }
    }
    traffic
}

/// In a torus each endpoint sends to its like on the router just short of halfway round every
/// axis. Elsewhere it is the shift that goes as far round the groups.
pub fn tornado(fabric: &LiveFabric) -> Traffic {
    let (groups, almost_half) = (&fabric.graph.groups, |ring: usize| ring.div_ceil(2) - 1);
    let Family::Torus(lattice) = groups.family else { return shift(fabric, &almost_half) };
    let mut traffic = Traffic::default();
    for part in parts(fabric) {
        let mut on_routers = vec![Vec::new(); lattice.places() as usize];
        for endpoint in part {
            on_routers[groups.place(fabric.device(fabric.leaf(endpoint))) as usize].push(endpoint);
        }
        for (index, senders) in (0..).zip(&on_routers) {
            let mut place = lattice.place(index);
            for (at, side) in place.iter_mut().zip(lattice.sides) {
                *at = (*at + almost_half(side as usize) as u32) % side;
            }
            let pairs = senders.iter().zip(&on_routers[lattice.index(place) as usize]);
            let flows = pairs.map(|(&from, &to)| Flow { from, to, amount: 1.0 });
            traffic.flows.extend(flows.filter(|flow| flow.from != flow.to));
        }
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
