//! Max-min fair rates by water-filling: all flows speed up together, and each stops when a link on
//! its route is full.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Flows, each with the directed links that it uses and its weight.
#[derive(Default)]
pub struct Routes {
    pub links: Vec<u32>,
    ends: Vec<(usize, f64)>,
}

impl Routes {
    /// Makes a flow of the links pushed since the last.
    pub fn finish(&mut self, weight: f64) {
        self.ends.push((self.links.len(), weight));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[u32], f64)> {
        (0..self.ends.len()).map(|flow| self.get(flow))
    }

    fn get(&self, flow: usize) -> (&[u32], f64) {
        let start = flow.checked_sub(1).map_or(0, |before| self.ends[before].0);
        (&self.links[start..self.ends[flow].0], self.ends[flow].1)
    }
}

/// Each flow's rate. `weights` is, for each directed link, the sum of the weights of its flows.
pub fn rates(routes: &Routes, weights: &[f64], capacity: &dyn Fn(usize) -> f64) -> Vec<f64> {
    let mut starts = vec![0u32; weights.len() + 1];
    for &link in &routes.links {
        starts[link as usize] += 1;
    }
    let mut waiting = starts.clone();
    for link in 0..weights.len() {
        starts[link + 1] += starts[link];
    }
    let mut flows_on = vec![0u32; routes.links.len()];
    for (flow, (links, _)) in (0..).zip(routes.iter()) {
        for &link in links {
            starts[link as usize] -= 1;
            flows_on[starts[link as usize] as usize] = flow;
        }
    }

    let mut room: Vec<(f64, f64)> =
        weights.iter().enumerate().map(|(link, &weight)| (capacity(link), weight)).collect();
    // Positive floats sort as their bits do. A link's level only rises, so a stale entry is simply
    // put back.
    let entry = |link: usize, (left, weight): (f64, f64)| {
        Reverse(((left / weight).max(0.0).to_bits(), link))
    };
    let mut heap: BinaryHeap<_> = (0..weights.len())
        .filter(|&link| waiting[link] > 0)
        .map(|link| entry(link, room[link]))
        .collect();
    let mut rates = vec![None; routes.ends.len()];
    while let Some(Reverse((level, link))) = heap.pop() {
        if waiting[link] == 0 {
            continue;
        }
        let (level, now) = (f64::from_bits(level), entry(link, room[link]));
        if f64::from_bits(now.0.0) > level * (1.0 + 1e-9) {
            heap.push(now);
            continue;
        }
        for &flow in &flows_on[starts[link] as usize..starts[link + 1] as usize] {
            if rates[flow as usize].is_none() {
                let (links, weight) = routes.get(flow as usize);
                rates[flow as usize] = Some(level * weight);
                for &used in links {
                    room[used as usize] =
                        (room[used as usize].0 - level * weight, room[used as usize].1 - weight);
                    waiting[used as usize] -= 1;
                }
            }
        }
    }
    rates.into_iter().map(Option::unwrap_or_default).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flow_held_back_elsewhere_leaves_its_share_to_the_others() {
        // Link 0 has capacity 1 and three flows; link 1 has 2, shared by one of those and two more.
        let mut routes = Routes::default();
        for links in [&[0][..], &[0], &[0, 1], &[1], &[1]] {
            routes.links.extend(links);
            routes.finish(1.0);
        }
        let found = rates(&routes, &[3.0, 3.0], &|link| link as f64 + 1.0);
        assert!(
            found
                .iter()
                .zip([2.0, 2.0, 2.0, 5.0, 5.0])
                .all(|(rate, sixths)| (rate * 6.0 - sixths).abs() < 1e-9),
            "{found:?}"
        );
    }
}
