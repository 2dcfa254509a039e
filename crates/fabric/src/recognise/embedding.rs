//! Finding the torus that some switches make, and the place of each in it.
//!
//! The lattices whose places lie at about the same distances are tried. Each is grown from one
//! switch and its neighbours: a place gets the switch that is linked to those around it.

use std::collections::VecDeque;

use fabricalc_model::round::divisors;

use crate::lattice::{LONGEST_SIDE, Lattice};

/// Fewer make a torus by accident.
const FEWEST_ROUTERS: usize = 9;
/// Dead routers, which a capture leaves out.
const MOST_ABSENT: u32 = 2;
/// At least one router in this many has all its links.
const RAREST_WHOLE: usize = 16;
const LATTICES_TRIED: usize = 4;
const SEEDS_TRIED: usize = 3;

/// The share of its links that must be the lattice's, and of the lattice's that it must have.
const LEAST_MATCHED: f64 = 0.85;

/// The lattice, and each switch's index in it.
pub fn find(neighbours: &[Vec<u32>]) -> Option<(Lattice, Vec<u32>)> {
    if neighbours.len() < FEWEST_ROUTERS {
        return None;
    }
    // Lost links lower the degree of many switches, and stray ones raise that of only a few.
    let mut degrees: Vec<usize> = neighbours.iter().map(Vec::len).collect();
    degrees.sort_unstable();
    let with_strays = 2 + degrees.len() / RAREST_WHOLE;
    let degree =
        Some(degrees[degrees.len() - 1 - with_strays]).filter(|own| (3..=6).contains(own))?;
    let is_whole = |switch: u32| neighbours[switch as usize].len() == degree;
    let mut seeds: Vec<u32> = (0..neighbours.len() as u32).filter(|&own| is_whole(own)).collect();
    seeds.sort_by_cached_key(|&own| !neighbours[own as usize].iter().all(|&next| is_whole(next)));
    let links: usize = neighbours.iter().map(Vec::len).sum();
    // Its matched links less those that it lacks, counted from both ends.
    let mut best: Option<(usize, Lattice, Vec<u32>)> = None;
    for (lattice, around) in likeliest(neighbours, seeds[0], degree) {
        let wanted = around.len() * degree;
        for &seed in seeds.iter().step_by(seeds.len().div_ceil(2 * SEEDS_TRIED)).take(SEEDS_TRIED) {
            for order in orders(&neighbours[seed as usize], lattice) {
                let Some((matched, places)) = Growth::new(neighbours, &around).grow(seed, &order)
                else {
                    continue;
                };
                if matched == links && (matched == wanted || around.len() == neighbours.len()) {
                    return Some((lattice, places));
                }
                let score = (2 * matched).saturating_sub(wanted);
                let is_enough = matched as f64 >= LEAST_MATCHED * links.max(wanted) as f64;
                if is_enough && best.as_ref().is_none_or(|best| score > best.0) {
                    best = Some((score, lattice, places));
                }
            }
        }
    }
    best.map(|(_, lattice, places)| (lattice, places))
}

/// Lattices of this degree, each with the neighbours of its places.
fn likeliest(neighbours: &[Vec<u32>], seed: u32, degree: usize) -> Vec<(Lattice, Vec<Vec<u32>>)> {
    let (count, found) = (neighbours.len() as u32, counts_by_distance(neighbours, seed));
    let mut lattices = Vec::new();
    for places in count..=count + MOST_ABSENT {
        for x in divisors(places) {
            for y in divisors(places / x).into_iter().filter(|&y| x <= y && y <= places / x / y) {
                let sides = [x, y, places / x / y];
                // A flat one has its layer in x and y.
                let sides = if x == 1 { [sides[1], sides[2], 1] } else { sides };
                lattices.extend([false, true].map(|is_twisted| Lattice { sides, is_twisted }));
            }
        }
    }
    lattices.retain(|own| {
        own.sides.iter().all(|&side| side <= LONGEST_SIDE)
            && (!own.is_twisted || own.can_twist())
            && own.neighbours(0).len() == degree
    });
    let with_neighbours =
        |own: Lattice| (0..own.places()).map(|index| own.neighbours(index)).collect::<Vec<_>>();
    lattices.sort_by_cached_key(|&own| {
        let expected = counts_by_distance(&with_neighbours(own), 0);
        let at = |counts: &[usize], distance: usize| counts.get(distance).copied().unwrap_or(0);
        (0..found.len().max(expected.len()))
            .map(|own| at(&found, own).abs_diff(at(&expected, own)))
            .sum::<usize>()
    });
    lattices.into_iter().take(LATTICES_TRIED).map(|own| (own, with_neighbours(own))).collect()
}

fn counts_by_distance(neighbours: &[Vec<u32>], from: u32) -> Vec<usize> {
    let (mut is_reached, mut ring, mut counts) =
        (vec![false; neighbours.len()], vec![from], Vec::new());
    is_reached[from as usize] = true;
    while !ring.is_empty() {
        counts.push(ring.len());
        let next = ring.iter().flat_map(|&own| &neighbours[own as usize]).copied();
        ring =
            next.filter(|&own| !std::mem::replace(&mut is_reached[own as usize], true)).collect();
    }
    counts
}

/// The ways to deal a switch's neighbours to those of a lattice's first place. Mirror images are
/// left out.
fn orders(neighbours: &[u32], lattice: Lattice) -> Vec<Vec<u32>> {
    let mut orders = vec![Vec::new()];
    for axis in lattice.axes() {
        let has_two = lattice.step(0, axis, true) != lattice.step(0, axis, false);
        let mut longer = Vec::new();
        for order in &orders {
            let free = || neighbours.iter().copied().filter(|own| !order.contains(own));
            for ahead in free() {
                if has_two {
                    let behind = free().filter(|&behind| behind > ahead);
                    longer.extend(behind.map(|behind| [order, &[ahead, behind][..]].concat()));
                } else {
                    longer.push([order, &[ahead][..]].concat());
                }
            }
        }
        orders = longer;
    }
    orders
}

struct Growth<'a> {
    neighbours: &'a [Vec<u32>],
    /// The neighbours of each place.
    around: &'a [Vec<u32>],
    at_places: Vec<Option<u32>>,
    places: Vec<Option<u32>>,
    /// Empty places beside one that has just been filled.
    fresh: VecDeque<u32>,
}

impl<'a> Growth<'a> {
    fn new(neighbours: &'a [Vec<u32>], around: &'a [Vec<u32>]) -> Self {
        let (at_places, places) = (vec![None; around.len()], vec![None; neighbours.len()]);
        Self { neighbours, around, at_places, places, fresh: VecDeque::new() }
    }

    /// The links that match, from both ends, and each switch's place. `None` if one has none.
    fn grow(mut self, seed: u32, order: &[u32]) -> Option<(usize, Vec<u32>)> {
        self.fill(0, seed);
        for (&place, &switch) in self.around[0].iter().zip(order) {
            self.fill(place, switch);
        }
        // One link is weaker evidence than two, so it is used only when no place has two.
        let mut doubtful = VecDeque::new();
        loop {
            if let Some(place) = self.fresh.pop_front() {
                match self.linked_to_two(place) {
                    Some(switch) => self.fill(place, switch),
                    None => doubtful.push_back(place),
                }
            } else if let Some(place) = doubtful.pop_front() {
                if let Some(switch) = self.only_one_left(place) {
                    self.fill(place, switch);
                }
            } else {
                break;
            }
        }
        let places: Vec<u32> = self.places.into_iter().collect::<Option<_>>()?;
        let matched = |(own, &place): (&Vec<u32>, &u32)| {
            own.iter()
                .filter(|&&next| self.around[place as usize].contains(&places[next as usize]))
                .count()
        };
        Some((self.neighbours.iter().zip(&places).map(matched).sum(), places))
    }

    fn fill(&mut self, place: u32, switch: u32) {
        (self.at_places[place as usize], self.places[switch as usize]) =
            (Some(switch), Some(place));
        let empty = self.around[place as usize]
            .iter()
            .filter(|&&next| self.at_places[next as usize].is_none());
        self.fresh.extend(empty);
    }

    /// The switches around an empty place, each with its own place.
    fn beside(&self, place: u32) -> impl Iterator<Item = (u32, u32)> {
        let around = self.around[place as usize]
            .iter()
            .filter(move |_| self.at_places[place as usize].is_none());
        around.filter_map(|&next| Some((next, self.at_places[next as usize]?)))
    }

    fn unplaced_beside(&self, switch: u32) -> impl Iterator<Item = u32> {
        self.neighbours[switch as usize]
            .iter()
            .copied()
            .filter(|&next| self.places[next as usize].is_none())
    }

    fn linked_to_two(&self, place: u32) -> Option<u32> {
        let votes: Vec<u32> =
            self.beside(place).flat_map(|(_, switch)| self.unplaced_beside(switch)).collect();
        let count = |switch: &u32| votes.iter().filter(|&own| own == switch).count();
        let best = votes.iter().copied().max_by_key(count).filter(|best| count(best) >= 2)?;
        votes.iter().all(|own| *own == best || count(own) < count(&best)).then_some(best)
    }

    /// The last unplaced neighbour of a switch that has no other empty place around it.
    fn only_one_left(&self, place: u32) -> Option<u32> {
        self.beside(place).find_map(|(own, switch)| {
            let empty = self.around[own as usize]
                .iter()
                .filter(|&&next| self.at_places[next as usize].is_none());
            let mut unplaced = self.unplaced_beside(switch);
            unplaced.next().filter(|_| unplaced.next().is_none() && empty.count() == 1)
        })
    }
}
