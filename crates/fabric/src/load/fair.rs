//! Max-min fair rates by water-filling: all flows speed up together, and each stops when a link on
//! its route is full.

/// Within this factor two links fill at the same moment.
const SAME: f64 = 1.0 + 1e-9;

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
///
/// A link fills as soon as it is the tightest on the route of every flow that it still has. Each
/// round settles all such links at once, which takes far fewer steps than one link at a time.
pub fn rates(routes: &Routes, weights: &[f64], capacity: &dyn Fn(usize) -> f64) -> Vec<f64> {
    let room =
        |(link, &weight): (usize, &f64)| Room { left: capacity(link), weight, undercut_in: 0 };
    let mut rooms: Vec<Room> = weights.iter().enumerate().map(room).collect();
    let mut rates = vec![0.0; routes.ends.len()];
    let mut open: Vec<usize> = (0..rates.len()).filter(|&flow| routes.get(flow).1 > 0.0).collect();
    let (mut round, mut settled) = (0, Vec::new());
    while !open.is_empty() {
        round += 1;
        for &flow in &open {
            let (links, weight) = routes.get(flow);
            let level =
                links.iter().map(|&link| rooms[link as usize].level()).fold(f64::MAX, f64::min);
            rates[flow] = level * weight;
            for &link in links {
                let room = &mut rooms[link as usize];
                if room.level() > level * SAME {
                    room.undercut_in = round;
                }
            }
        }
        let has_a_full_link = |flow: &mut usize| {
            routes.get(*flow).0.iter().any(|&link| rooms[link as usize].undercut_in != round)
        };
        settled.extend(open.extract_if(.., has_a_full_link));
        for flow in settled.drain(..) {
            let (links, weight) = routes.get(flow);
            for &link in links {
                rooms[link as usize].left -= rates[flow];
                rooms[link as usize].weight -= weight;
            }
        }
    }
    rates
}

/// What a link has for the flows that are not yet settled.
struct Room {
    left: f64,
    weight: f64,
    /// The last round in which one of them had a tighter link.
    undercut_in: u32,
}

impl Room {
    /// The rate for each unit of weight at which it is full.
    fn level(&self) -> f64 {
        (self.left / self.weight).max(0.0)
    }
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

    /// Rates are max-min fair if no link is over full, and each flow is the largest on a full one.
    #[test]
    fn every_flow_has_a_bottleneck() {
        let mut random = fabricalc_model::random::Random::new(1);
        for _ in 0..200 {
            let (mut routes, mut weights, mut carried) = (Routes::default(), [0.0; 24], [0.0; 24]);
            for _ in 0..30 {
                let (links, weight) = (
                    [0, 8, 16].map(|tier| tier + random.below(8)),
                    1.0 + f64::from(random.below(3)),
                );
                routes.links.extend(links);
                routes.finish(weight);
                for link in links {
                    weights[link as usize] += weight;
                }
            }
            let capacity = |link: usize| 1.0 + (link % 3) as f64;
            let (rates, mut highest) = (rates(&routes, &weights, &capacity), [0.0_f64; 24]);
            for ((links, weight), rate) in routes.iter().zip(&rates) {
                for &link in links {
                    carried[link as usize] += rate;
                    highest[link as usize] = highest[link as usize].max(rate / weight);
                }
            }
            assert!((0..24).all(|link| carried[link] < capacity(link) + 1e-6));
            for ((links, weight), rate) in routes.iter().zip(&rates) {
                let holds_it = |link: usize| {
                    carried[link] > capacity(link) - 1e-6 && rate / weight > highest[link] - 1e-6
                };
                assert!(links.iter().any(|&link| holds_it(link as usize)));
            }
        }
    }
}
