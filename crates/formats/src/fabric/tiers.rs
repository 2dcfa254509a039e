//! Inferring each switch's tier from where the hosts are.

use std::collections::{HashSet, VecDeque};

use fabricalc_fabric::device::Role;
use fabricalc_fabric::recognise::Flat;

/// The switches that one is compared with, to see whether it is their like.
const TWINS_TRIED: usize = 4;
/// A switch with at most this share of the usual leaf's hosts may be of a higher tier.
const FEW_HOSTS: f64 = 0.5;

pub struct Switch<'a> {
    /// The switch at the far end of each of its links to one.
    pub neighbours: Vec<usize>,
    pub hosts: usize,
    /// Only where it may be used as a hint.
    pub name: &'a str,
}

/// Anything above a spine is a core. `is_cabled` says that the links are cables, whose pattern
/// tells a switch's tier where its hosts do not.
pub fn infer(switches: &[Switch], is_cabled: bool) -> Vec<Role> {
    if is_cabled && is_flat(switches) {
        return vec![Role::Leaf; switches.len()];
    }
    let distinct: Vec<HashSet<usize>> =
        switches.iter().map(|switch| switch.neighbours.iter().copied().collect()).collect();
    let mut is_leaf: Vec<bool> = switches
        .iter()
        .map(|switch| switch.hosts > 0 || is_named(switch, &["leaf", "tor"]))
        .collect();
    if !is_leaf.contains(&true) {
        is_leaf = hostless_leaves(switches);
    }
    let mut is_spine = vec![false; switches.len()];
    if is_cabled {
        let tiers = Tiers { switches, distinct: &distinct };
        tiers.demote_hosts_above_leaves(&mut is_leaf);
        tiers.fold_empty_switches(&mut is_leaf, &mut is_spine);
    }
    let role = |switch: usize| match () {
        () if is_leaf[switch] => Role::Leaf,
        () if is_spine[switch] || distinct[switch].is_empty() => Role::Spine,
        () if distinct[switch].iter().any(|&peer| is_leaf[peer]) => Role::Spine,
        () => Role::Core,
    };
    (0..switches.len()).map(role).collect()
}

/// Whether they make a dragonfly or a torus, in which a switch without hosts is no higher for that.
fn is_flat(switches: &[Switch]) -> bool {
    let mut links = Vec::new();
    for (switch, own) in (0..).zip(switches) {
        links.extend(
            own.neighbours.iter().map(|&next| (switch, next as u32)).filter(|(a, b)| a < b),
        );
    }
    Flat::find(&links, &switches.iter().map(|own| own.hosts > 0).collect::<Vec<_>>()).is_some()
}

fn is_named(switch: &Switch, words: &[&str]) -> bool {
    let name = switch.name.to_ascii_lowercase();
    name.split(|c: char| !c.is_ascii_alphabetic()).any(|word| words.contains(&word))
}

/// Where nothing shows the leaves, they are the neighbours of what is called a spine, or all.
fn hostless_leaves(switches: &[Switch]) -> Vec<bool> {
    switches.iter().map(|switch| !is_named(switch, &["spine", "core"])).collect()
}

struct Tiers<'a> {
    switches: &'a [Switch<'a>],
    distinct: &'a [HashSet<usize>],
}

impl Tiers<'_> {
    /// Managers and storage are often cabled to spines and cores, which are no leaves for that.
    fn demote_hosts_above_leaves(&self, is_leaf: &mut [bool]) {
        let usual = usual_hosts(self.switches) as f64;
        let has_few = |switch: &Switch| {
            switch.hosts > 0
                && switch.hosts as f64 <= FEW_HOSTS * usual
                && 2 * switch.hosts <= switch.neighbours.len()
        };
        let is_full: Vec<bool> = self
            .switches
            .iter()
            .zip(&*is_leaf)
            .map(|(switch, &is_leaf)| is_leaf && !has_few(switch))
            .collect();
        let distances = self.distances(&is_full);
        for (switch, peers) in
            self.distinct.iter().enumerate().filter(|&(switch, _)| has_few(&self.switches[switch]))
        {
            let full = peers.iter().filter(|&&peer| is_full[peer]).count();
            let is_spine = full >= 2 && 3 * full >= peers.len();
            let is_core =
                distances[switch] == 2 && peers.len() >= 2 && !self.has_twin(switch, &is_full, 0.6);
            is_leaf[switch] = !is_spine && !is_core;
        }
    }

    /// A leaf whose hosts are all down looks like a core, but its spines all serve one other leaf,
    /// and a core's do not. Likewise a spine with no leaf has the cores of another spine.
    fn fold_empty_switches(&self, is_leaf: &mut [bool], is_spine: &mut [bool]) {
        let distances = self.distances(is_leaf);
        let at = |wanted: usize| {
            distances.iter().map(|&distance| distance == wanted).collect::<Vec<_>>()
        };
        let (leaves, spines) = (at(0), at(1));
        for (switch, &distance) in distances.iter().enumerate() {
            let has_peers = self.distinct[switch].len() >= 2;
            is_leaf[switch] |= distance == 2 && has_peers && self.has_twin(switch, &leaves, 1.0);
            is_spine[switch] = distance == 3 && has_peers && self.has_twin(switch, &spines, 0.75);
        }
        for (switch, peers) in self.distinct.iter().enumerate() {
            is_leaf[switch] |= distances[switch] == 4 && peers.iter().all(|&peer| is_spine[peer]);
        }
    }

    /// Whether one of the `others` is linked to this share of the switch's neighbours.
    fn has_twin(&self, switch: usize, others: &[bool], share: f64) -> bool {
        let peers = &self.distinct[switch];
        let through = self.switches[switch].neighbours.iter().take(TWINS_TRIED);
        let near = |&peer: &usize| {
            self.switches[peer]
                .neighbours
                .iter()
                .filter(|&&other| others[other])
                .step_by(2)
                .take(TWINS_TRIED)
        };
        through.flat_map(near).any(|&twin| {
            peers.intersection(&self.distinct[twin]).count() as f64 >= share * peers.len() as f64
        })
    }

    /// Each switch's hops from the nearest of these.
    fn distances(&self, starts: &[bool]) -> Vec<usize> {
        let mut distances: Vec<usize> =
            starts.iter().map(|&is_start| if is_start { 0 } else { usize::MAX }).collect();
        let mut queue: VecDeque<usize> =
            (0..starts.len()).filter(|&switch| starts[switch]).collect();
        while let Some(switch) = queue.pop_front() {
            for &peer in &self.switches[switch].neighbours {
                if distances[peer] == usize::MAX {
                    distances[peer] = distances[switch] + 1;
                    queue.push_back(peer);
                }
            }
        }
        distances
    }
}

/// The hosts on the switch of the median host.
fn usual_hosts(switches: &[Switch]) -> usize {
    let mut counts: Vec<usize> = switches.iter().map(|switch| switch.hosts).collect();
    counts.sort_unstable();
    let (total, mut seen) = (counts.iter().sum::<usize>(), 0);
    let is_past_half = |&count: &usize| {
        seen += count;
        2 * seen > total
    };
    counts.into_iter().find(is_past_half).unwrap_or(0)
}
