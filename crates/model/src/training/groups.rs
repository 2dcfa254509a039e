//! Which ranks of a job work together.

use super::job::{Dimension, Job, Sharding};

/// Which ranks take part in a stage together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Peers {
    Along(Dimension),
    /// Those that hold the same experts.
    ExpertReplicas,
    /// Under hybrid sharding, those that share one copy of the weights,
    Shards,
    /// and those that hold the same part of different copies.
    ShardReplicas,
}

/// How a line of ranks is cut into groups.
enum Cut {
    Whole,
    /// Runs of this many neighbours.
    Within(usize),
    /// The ranks at the same place in each such run.
    Across(usize),
}

impl Job {
    pub fn group_size(&self, peers: Peers) -> u32 {
        let (varying, cut) = self.grouping(peers);
        let line: u32 = varying.iter().map(|&dimension| self.degree(dimension)).product();
        match cut {
            Cut::Whole => line,
            Cut::Within(run) => run as u32,
            Cut::Across(run) => line / run as u32,
        }
    }

    /// The ranks of the group that holds rank 0, in rising order.
    pub fn first_group(&self, peers: Peers) -> Vec<u32> {
        let (varying, cut) = self.grouping(peers);
        let line = self.span(varying);
        match cut {
            Cut::Whole => line,
            Cut::Within(run) => line[..run].to_vec(),
            Cut::Across(run) => line.into_iter().step_by(run).collect(),
        }
    }

    pub fn each_group(&self, peers: Peers, visit: &mut dyn FnMut(&[u32])) {
        let (varying, cut) = self.grouping(peers);
        let fixed: Vec<Dimension> =
            self.order.into_iter().filter(|dimension| !varying.contains(dimension)).collect();
        let first = self.span(varying);
        for base in self.span(&fixed) {
            let line: Vec<u32> = first.iter().map(|rank| base + rank).collect();
            match cut {
                Cut::Whole => visit(&line),
                Cut::Within(run) => {
                    for group in line.chunks(run) {
                        visit(group);
                    }
                }
                Cut::Across(run) => {
                    for place in 0..run {
                        visit(&line[place..].iter().copied().step_by(run).collect::<Vec<_>>());
                    }
                }
            }
        }
    }

    /// Parameters on a GPU before any sharding, by the ranks among which they would be sharded.
    pub(super) fn weights(&self) -> [(Peers, f64); 2] {
        let [tp, pp, ep] = [self.tp, self.pp, self.ep].map(f64::from);
        let are_apart = self.ep > 1 || !self.tp_splits_experts;
        let experts = if are_apart { self.shape.expert_parameters() } else { 0.0 };
        let sharers = match self.sharding {
            Sharding::Hybrid => Peers::Shards,
            _ => Peers::Along(Dimension::Dp),
        };
        [
            (sharers, (self.shape.parameters() - experts) / (tp * pp)),
            (Peers::ExpertReplicas, experts / (self.expert_tp() * pp) / ep),
        ]
    }

    /// The dimensions along which the peers lie, and how that line of ranks is cut.
    fn grouping(&self, peers: Peers) -> (&'static [Dimension], Cut) {
        use Dimension::{Cp, Dp, Ep, Pp, Tp};
        let experts: &[Dimension] = if self.tp_splits_experts { &[Cp, Dp] } else { &[Tp, Cp, Dp] };
        let (ep, shards) = (self.ep as usize, self.shards as usize);
        match peers {
            Peers::Along(Tp) => (&[Tp], Cut::Whole),
            Peers::Along(Cp) => (&[Cp], Cut::Whole),
            Peers::Along(Pp) => (&[Pp], Cut::Whole),
            Peers::Along(Dp) => (&[Cp, Dp], Cut::Whole),
            Peers::Along(Ep) => (experts, Cut::Within(ep)),
            Peers::ExpertReplicas => (experts, Cut::Across(ep)),
            Peers::Shards => (&[Cp, Dp], Cut::Within(shards)),
            Peers::ShardReplicas => (&[Cp, Dp], Cut::Across(shards)),
        }
    }

    /// The ranks reached from 0 by moving along `dimensions`, in rising order.
    fn span(&self, dimensions: &[Dimension]) -> Vec<u32> {
        let (mut ranks, mut stride) = (vec![0], 1);
        for dimension in self.order {
            if dimensions.contains(&dimension) {
                ranks = (0..self.degree(dimension))
                    .flat_map(|i| ranks.iter().map(move |rank| rank + i * stride))
                    .collect();
            }
            stride *= self.degree(dimension);
        }
        ranks
    }

    fn degree(&self, dimension: Dimension) -> u32 {
        match dimension {
            Dimension::Tp => self.tp,
            Dimension::Cp => self.cp,
            Dimension::Pp => self.pp,
            Dimension::Dp => self.dp,
            Dimension::Ep => self.ep,
        }
    }
}
