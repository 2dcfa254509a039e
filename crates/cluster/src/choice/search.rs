//! The search itself: which designs are worth wiring and timing, and in what order.

use fabricalc_fabric::live::LiveFabric;
use fabricalc_fabric::spec::Layout;
use fabricalc_model::choice::Choice;
use fabricalc_model::training::Job;
use fabricalc_model::units::{Dollars, Watts};

use super::bound::Bound;
use super::field::{Base, Candidate};
use super::standings::{AS_QUICK, Limits, Standings, Timed};
use crate::design::Design;
use crate::reliability::census::Census;
use crate::reliability::money::{Money, paid_gpus};
use crate::reliability::outlook::Risks;
use crate::routing::Routing;
use crate::training::bench::{Bench, Conditions};
use crate::training::timing::Assumptions;
use crate::wired::Cluster;

/// The [`Bench::effort`] that may go on finding the best design of each [`Circle`], and then on
/// filling in the frontier with each. A million takes about a fifth of a second.
const EFFORT_FOR_BEST: [usize; 3] = [120_000_000, 16_000_000, 4_000_000];
const EFFORT_FOR_FRONTIER: [usize; 3] = [1_500_000, 1_500_000, 500_000];
/// The same for showing one layout.
const EFFORT_FOR_SHOW: usize = 250_000;

/// The candidates are gone through in three circles, so that a search which is cut short has done
/// the most useful part. The bounds are loosest for the last.
#[derive(Clone, Copy, PartialEq)]
enum Circle {
    /// Fat-trees of the switches, the planes and the build that were given.
    Near,
    OtherTrees,
    OtherFamilies,
}

/// How many designs of one layout are timed, to find one that keeps the limits.
const TRIED_OF_A_LAYOUT: usize = 4;

/// The frontier is not followed past this many times the step of the design that was given.
const SLOWEST_OF_INTEREST: f64 = 2.0;

/// What the designs are weighed by.
pub struct Question {
    /// For each job, the layouts of it to try.
    pub jobs: Vec<Vec<Job>>,
    pub assumptions: Assumptions,
    /// On the design that was given.
    pub conditions: Conditions,
    pub limits: Limits,
    pub risks: Risks,
    pub money: Money,
}

pub struct Outcome {
    pub standings: Standings,
    pub considered: usize,
    /// Designs that no bound ruled out and that there was no time for: those that might have been
    /// the best, and those that might have been on the frontier.
    pub unsettled: [usize; 2],
}

/// What a candidate can be at best.
#[derive(Clone, Copy)]
struct Hope {
    cost: Dollars,
    power: Watts,
    slowness: f64,
    tokens_per_dollar: f64,
}

struct Search<'a> {
    question: &'a Question,
    bases: &'a [Base],
    candidates: &'a [Candidate],
    bounds: Vec<Vec<Bound>>,
    hopes: Vec<Hope>,
    is_done: Vec<bool>,
    standings: Standings,
    effort: usize,
    on_find: &'a dyn Fn(&Standings, f64),
}

impl Question {
    /// A routing that was the given design's own stands for each family's own.
    pub fn routing_on(&self, given: &Design, design: &Design) -> Routing {
        let is_own = self.conditions.routing == Routing::own(given.blueprint().family());
        let asked = if is_own { Routing::IDEAL } else { self.conditions.routing };
        asked.on(design.blueprint().family())
    }

    /// The jobs share the time equally.
    pub fn tokens_per_dollar(
        &self,
        design: &Design,
        steps: &[(Job, f64)],
        goodput: f64,
        cost: Dollars,
    ) -> f64 {
        let gpus = paid_gpus(&design.hardware(), &self.risks.recovery);
        let rates: f64 = steps.iter().map(|(job, step_s)| job.tokens_per_step() / step_s).sum();
        self.money.tokens_per_dollar(rates / steps.len() as f64 * goodput, gpus, cost)
    }

    /// Times every candidate, with no shortcut. The search is tested against this.
    pub fn time_all(&self, bases: &[Base], candidates: &[Candidate]) -> Standings {
        let mut search = Search::new(self, bases, candidates, &|_, _| {});
        for place in 1..candidates.len() {
            search.time(place, false);
        }
        search.standings
    }

    /// The first candidate is the design that was given, and must be small enough to route.
    /// `on_find` is told of each design that is timed, with the share of the work that is done.
    pub fn search(
        &self,
        bases: &[Base],
        candidates: &[Candidate],
        on_find: &dyn Fn(&Standings, f64),
    ) -> Outcome {
        let mut search = Search::new(self, bases, candidates, on_find);
        let hopes = search.hopes.clone();
        let order = |key: &dyn Fn(&Hope) -> f64| {
            let mut places: Vec<usize> = (0..hopes.len()).collect();
            places.sort_by(|&a, &b| hopes[a].cost.0.total_cmp(&hopes[b].cost.0));
            places.sort_by(|&a, &b| key(&hopes[a]).total_cmp(&key(&hopes[b])));
            places
        };
        let likeliest =
            order(&|hope| if self.limits.within.is_some() { hope.cost.0 } else { hope.slowness });
        let might_win = |search: &Search, place| search.might_win(place, search.standings.best());
        search.go_round(&likeliest, EFFORT_FOR_BEST, &might_win);
        for &layout in Layout::ALL {
            search.show(layout, &likeliest);
        }
        if search.standings.best().is_none() {
            // The answer then says what the least is that can be had.
            for key in [|hope: &Hope| hope.cost.0, |hope: &Hope| hope.power.0] {
                search.find_least(&order(&key), key);
            }
        }
        let most_promising = order(&|hope| -hope.tokens_per_dollar);
        search.go_round(&most_promising, EFFORT_FOR_FRONTIER, &Search::might_be_unbeaten);
        let left = |is_worth_it: &dyn Fn(usize) -> bool| {
            (0..candidates.len())
                .filter(|&place| !search.is_done[place] && is_worth_it(place))
                .count()
        };
        let unsettled = [
            left(&|place| might_win(&search, place)),
            left(&|place| search.might_be_unbeaten(place)),
        ];
        Outcome { standings: search.standings, considered: candidates.len(), unsettled }
    }
}

impl<'a> Search<'a> {
    fn new(
        question: &'a Question,
        bases: &'a [Base],
        candidates: &'a [Candidate],
        on_find: &'a dyn Fn(&Standings, f64),
    ) -> Self {
        let cluster = candidates[0].design.wire_unaudited();
        let fabric = LiveFabric::healthy(&cluster.graph);
        let bench = Bench::new(&cluster, &fabric, question.assumptions, question.conditions);
        let bounds = |layouts: &Vec<Job>| {
            layouts.iter().map(|&job| Bound::new(&cluster, &bench, job)).collect()
        };
        let mut search = Self {
            question,
            bases,
            candidates,
            bounds: question.jobs.iter().map(bounds).collect(),
            hopes: Vec::new(),
            is_done: vec![false; candidates.len()],
            standings: Standings { timed: Vec::new(), limits: question.limits },
            effort: 0,
            on_find,
        };
        search.time(0, false);
        search.hopes = candidates.iter().map(|candidate| search.hope(candidate)).collect();
        search
    }

    fn hope(&self, Candidate { design, least_cost, least_power, .. }: &Candidate) -> Hope {
        let least = |layouts: &Vec<Bound>| {
            let steps = layouts.iter().map(|bound| (bound.job, bound.least_s(design)));
            steps.min_by(|a, b| a.1.total_cmp(&b.1)).expect("a job has a layout")
        };
        let steps: Vec<(Job, f64)> = self.bounds.iter().map(least).collect();
        let goodput = self.question.risks.outlook(&Census::least(design.spec())).goodput;
        Hope {
            cost: *least_cost,
            power: *least_power,
            slowness: self.slowness(&steps),
            tokens_per_dollar: self.question.tokens_per_dollar(
                design,
                &steps,
                goodput,
                *least_cost,
            ),
        }
    }

    fn slowness(&self, steps: &[(Job, f64)]) -> f64 {
        let given = self.standings.timed.first().map_or(steps, |given| &given.steps);
        steps.iter().zip(given).map(|(own, given)| own.1 / given.1).fold(0.0, f64::max)
    }

    /// Goes through each circle in turn.
    fn go_round(
        &mut self,
        places: &[usize],
        efforts: [usize; 3],
        is_worth_it: &dyn Fn(&Self, usize) -> bool,
    ) {
        let circle = |Candidate { base, design, .. }: &Candidate| match design.spec() {
            spec if !spec.layout.is_tree() => Circle::OtherFamilies,
            spec if *base == 0 && spec.build == self.candidates[0].design.spec().build => {
                Circle::Near
            }
            _ => Circle::OtherTrees,
        };
        let circles: Vec<Circle> = self.candidates.iter().map(circle).collect();
        for (own, effort) in
            [Circle::Near, Circle::OtherTrees, Circle::OtherFamilies].into_iter().zip(efforts)
        {
            self.go_through(places, effort, &|search, place| {
                circles[place] == own && is_worth_it(search, place)
            });
        }
    }

    /// Times those that are still worth it, in this order, until the effort is spent.
    fn go_through(
        &mut self,
        places: &[usize],
        effort: usize,
        is_worth_it: &dyn Fn(&Self, usize) -> bool,
    ) {
        let most = self.effort + effort;
        for &place in places {
            if self.effort < most && !self.is_done[place] && is_worth_it(self, place) {
                self.time(place, true);
            }
        }
    }

    /// Times a layout's likeliest designs, or if none can keep the limits its quickest.
    fn show(&mut self, layout: Layout, likeliest: &[usize]) {
        let mut own = likeliest.to_vec();
        own.retain(|&place| self.candidates[place].design.spec().layout == layout);
        let is_alike = |timed: &Timed| timed.layout() == layout;

        let most = self.standings.timed.len() + TRIED_OF_A_LAYOUT;
        self.go_through(&own, EFFORT_FOR_SHOW, &|search, place| {
            search.standings.timed.len() < most
                && search.might_win(place, search.standings.best_among(is_alike))
        });
        if self.standings.best_among(is_alike).is_none() {
            let quickest = own
                .into_iter()
                .min_by(|&a, &b| self.hopes[a].slowness.total_cmp(&self.hopes[b].slowness));
            self.go_through(&Vec::from_iter(quickest), EFFORT_FOR_SHOW, &|_, _| true);
        }
    }

    /// Finds the design with the least of something, among those that are quick enough.
    fn find_least(&mut self, rising: &[usize], key: fn(&Hope) -> f64) {
        self.go_through(rising, EFFORT_FOR_BEST[2], &|search, place| {
            let (hope, Standings { timed, limits }) = (&search.hopes[place], &search.standings);
            let has_less = |own: &Timed| {
                limits.allow_step(own.slowness)
                    && key(&Hope { cost: own.cost, power: own.power, ..*hope }) <= key(hope)
            };
            limits.allow_step(hope.slowness) && !timed.iter().any(has_less)
        });
    }

    fn might_win(&self, place: usize, best: Option<usize>) -> bool {
        let (hope, limits) = (self.hopes[place], self.standings.limits);
        let might_beat = |best: &Timed| match limits.within {
            Some(_) => hope.cost < best.cost,
            None => !beats(best, &hope) && hope.slowness <= best.slowness * (1.0 + AS_QUICK),
        };
        limits.allow_step(hope.slowness)
            && limits.allow_bill(hope.cost, hope.power)
            && best.is_none_or(|best| might_beat(&self.standings.timed[best]))
    }

    /// In its cost and its step together, or in its tokens for a dollar.
    fn might_be_unbeaten(&self, place: usize) -> bool {
        let (hope, timed) = (self.hopes[place], &self.standings.timed);
        let most_tokens = timed[self.standings.most_tokens_per_dollar()].tokens_per_dollar;
        hope.tokens_per_dollar > most_tokens * (1.0 + AS_QUICK)
            || hope.slowness <= SLOWEST_OF_INTEREST && !timed.iter().any(|own| beats(own, &hope))
    }

    /// One that is too large to route is left out.
    fn time(&mut self, place: usize, takes_shortcuts: bool) {
        self.is_done[place] = true;
        let (question, Candidate { base, design, .. }) = (self.question, &self.candidates[place]);
        let routing = match place {
            0 => question.conditions.routing,
            _ => question.routing_on(&self.candidates[0].design, design),
        };
        let cluster @ Cluster { graph, .. } = &design.wire_unaudited();
        let fabric = LiveFabric::healthy(graph);
        let conditions = Conditions { routing, ..question.conditions };
        let bench = Bench::new(cluster, &fabric, question.assumptions, conditions);
        if place > 0 && routing.check(&bench.router).is_err() {
            return;
        }
        let mut steps = Vec::new();
        for layouts in &self.bounds {
            let mut quickest = (layouts[0].job, f64::INFINITY);
            for bound in layouts {
                if takes_shortcuts && quickest.1.is_finite() && bound.least_s(design) >= quickest.1
                {
                    continue;
                }
                let step_s = bench.step(&bound.job).seconds;
                self.effort += bench.effort(routing);
                quickest = if step_s < quickest.1 { (bound.job, step_s) } else { quickest };
            }
            steps.push(quickest);
        }
        let parts = &self.bases[*base].parts;
        let bill = parts.bill(graph, &parts.count(graph));
        let goodput =
            question.risks.outlook(&Census::new(&fabric, design.spec(), &|_| false)).goodput;
        self.standings.timed.push(Timed {
            base: *base,
            design: design.clone(),
            routing,
            cost: bill.cost(),
            power: bill.power(),
            slowness: self.slowness(&steps),
            goodput,
            tokens_per_dollar: question.tokens_per_dollar(design, &steps, goodput, bill.cost()),
            steps,
        });
        let effort = self.effort as f64;
        (self.on_find)(&self.standings, effort / (effort + EFFORT_FOR_FRONTIER[0] as f64));
    }
}

/// Whether it is no dearer and no slower than the other can be.
fn beats(timed: &Timed, hope: &Hope) -> bool {
    timed.cost <= hope.cost && timed.slowness <= hope.slowness * (1.0 + AS_QUICK)
}
