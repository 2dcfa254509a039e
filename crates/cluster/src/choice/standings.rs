//! The designs that have been timed, and which of them wins.

use fabricalc_fabric::spec::Layout;
use fabricalc_model::round::at_most;
use fabricalc_model::training::Job;
use fabricalc_model::units::{Dollars, Watts};

use crate::design::Design;
use crate::routing::Routing;

/// Steps that differ by less than this share are as quick as each other.
pub const AS_QUICK: f64 = 1e-3;

/// A design with its price and its steps.
#[derive(Clone, Debug)]
pub struct Timed {
    /// The place of its switches and planes among the search's.
    pub base: usize,
    pub design: Design,
    pub routing: Routing,
    pub cost: Dollars,
    pub power: Watts,
    /// For each job: the quickest of its layouts here, and that one's step.
    pub steps: Vec<(Job, f64)>,
    /// The most that any job's step is, over its step on the design that was given.
    pub slowness: f64,
    pub goodput: f64,
    /// With the jobs sharing the time equally.
    pub tokens_per_dollar: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The share by which a step may lengthen.
    pub within: Option<f64>,
    pub budget: Option<Dollars>,
    pub power: Option<Watts>,
}

/// The design that was given comes first.
#[derive(Clone, Debug)]
pub struct Standings {
    pub timed: Vec<Timed>,
    pub limits: Limits,
}

impl Limits {
    pub fn allow_step(&self, slowness: f64) -> bool {
        self.within.is_none_or(|within| slowness <= 1.0 + within)
    }

    pub fn allow_bill(&self, cost: Dollars, power: Watts) -> bool {
        self.budget.is_none_or(|most| at_most(cost.0, most.0))
            && self.power.is_none_or(|most| at_most(power.0, most.0))
    }

    pub fn allow(&self, timed: &Timed) -> bool {
        self.allow_step(timed.slowness) && self.allow_bill(timed.cost, timed.power)
    }
}

impl Timed {
    pub fn step_s(&self) -> f64 {
        self.steps[0].1
    }

    /// The place of the job whose step is longest against its step on `given`.
    pub fn worst_job(&self, given: &Self) -> usize {
        let slowness = |nth: usize| self.steps[nth].1 / given.steps[nth].1;
        (0..self.steps.len())
            .fold(0, |worst, nth| if slowness(nth) > slowness(worst) { nth } else { worst })
    }

    pub fn layout(&self) -> Layout {
        self.design.spec().layout
    }
}

impl Standings {
    pub fn given(&self) -> &Timed {
        &self.timed[0]
    }

    /// With a limit on the step, the cheapest that keeps every limit. Without one, the quickest.
    pub fn best(&self) -> Option<usize> {
        self.best_among(|_| true)
    }

    pub fn best_among(&self, is_wanted: impl Fn(&Timed) -> bool) -> Option<usize> {
        let mut allowed = self.by_cost();
        allowed.retain(|&place| {
            self.limits.allow(&self.timed[place]) && is_wanted(&self.timed[place])
        });
        match self.limits.within {
            Some(_) => allowed.first().copied(),
            None => self.unbeaten(allowed).last().copied(),
        }
    }

    /// Those that no cheaper one is as quick as, and the best. The cheapest comes first.
    pub fn frontier(&self) -> Vec<usize> {
        let (unbeaten, best) = (self.unbeaten(self.by_cost()), self.best());
        let mut frontier = self.by_cost();
        frontier.retain(|&place| unbeaten.contains(&place) || Some(place) == best);
        frontier
    }

    /// Whatever the limits.
    pub fn most_tokens_per_dollar(&self) -> usize {
        let tokens = |place: usize| self.timed[place].tokens_per_dollar;
        (0..self.timed.len())
            .fold(0, |best, place| if tokens(place) > tokens(best) { place } else { best })
    }

    /// The best of each layout that was timed, or its quickest if none keeps the limits. The
    /// cheapest comes first.
    pub fn of_each_layout(&self) -> Vec<usize> {
        let is_pick = |&place: &usize| {
            let is_alike = |other: &Timed| other.layout() == self.timed[place].layout();
            let mut alike = self.by_cost();
            alike.retain(|&other| is_alike(&self.timed[other]));
            self.best_among(is_alike).or(self.unbeaten(alike).last().copied()) == Some(place)
        };
        self.by_cost().into_iter().filter(is_pick).collect()
    }

    fn by_cost(&self) -> Vec<usize> {
        let mut places: Vec<usize> = (0..self.timed.len()).collect();
        let key = |place: usize| (self.timed[place].cost.0, self.timed[place].slowness);
        places.sort_by(|&a, &b| key(a).0.total_cmp(&key(b).0).then(key(a).1.total_cmp(&key(b).1)));
        places
    }

    fn unbeaten(&self, mut by_cost: Vec<usize>) -> Vec<usize> {
        let mut quickest = f64::INFINITY;
        by_cost.retain(|&place| {
            let is_quicker = self.timed[place].slowness * (1.0 + AS_QUICK) < quickest;
            quickest = if is_quicker { self.timed[place].slowness } else { quickest };
            is_quicker
        });
        by_cost
    }
}
