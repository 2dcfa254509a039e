//! How often a job stops, and the share of its time that is left for work that is kept.

use fabricalc_model::reliability::run::{Run, Stock};
use fabricalc_model::reliability::{
    Interrupted, from_fit, from_thousand_days, spares, waiting_share, with_one_more_place,
};

use super::census::{Census, Kind, Part};

/// How often one part fails.
#[derive(Clone, Copy, Debug)]
pub struct Rates {
    /// In 1,000 days.
    pub node_failures: f64,
    /// In 10⁹ hours, for a link with optics and for a switch.
    pub link_fit: f64,
    pub switch_fit: f64,
    /// What a copper link has of an optical one's failures and flaps.
    pub copper_share: f64,
    /// In 1,000 days, for a link with optics.
    pub flaps: f64,
    /// Their mean length. Lengths are taken to be exponential.
    pub flap_s: f64,
}

/// How a job and its operators get over a failure.
#[derive(Clone, Copy, Debug)]
pub struct Recovery {
    pub checkpoint_s: f64,
    pub restart_s: f64,
    /// By default the best.
    pub interval_s: Option<f64>,
    /// Cabled and idle. `None` for as many as are ever wanted.
    pub spare_nodes: Option<u32>,
    pub retry_window_s: f64,
    pub node_repair_s: f64,
    pub link_repair_s: f64,
    pub switch_repair_s: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Risks {
    pub rates: Rates,
    pub recovery: Recovery,
}

/// In a second of running, by cause.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stops {
    pub nodes: f64,
    pub links: f64,
    pub switches: f64,
    /// Those that outlast the retry window.
    pub flaps: f64,
    /// A GPU's second port, while its first is under repair.
    pub second_faults: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Outlook {
    pub stops: Stops,
    /// `None` if nothing ever stops it, like its interval unless that was given.
    pub job: Option<Interrupted>,
    pub interval_s: Option<f64>,
    /// The shares of its time that it waits for a node, and of the rest that short flaps stall it.
    pub waiting_share: f64,
    pub stalled_share: f64,
    pub goodput: f64,
    stock: Option<Stock>,
}

/// What to keep in stock.
pub struct Spares {
    pub links: Stocked,
    pub switches: Stocked,
    pub nodes: Stocked,
}

#[derive(Clone, Copy)]
pub struct Stocked {
    pub installed: u32,
    /// The mean of those that fail before the first is replaced.
    pub demand: f64,
    pub spares: u32,
}

impl Rates {
    /// The least and the most that have been published, for nodes, links and switches.
    pub const PUBLISHED: [[f64; 3]; 2] = [[2.34, 457.0, 700.0], [17.5, 22_800.0, 9200.0]];

    /// Of all the parts of a kind, in a second.
    pub fn failures(&self, kind: &Kind) -> f64 {
        match kind.part {
            Part::Link(_) => self.as_optical(kind) * from_fit(self.link_fit),
            Part::Switch(_) => f64::from(kind.count) * from_fit(self.switch_fit),
        }
    }

    /// The optical links that would fail as often.
    fn as_optical(&self, kind: &Kind) -> f64 {
        f64::from(kind.count - kind.copper) + f64::from(kind.copper) * self.copper_share
    }
}

impl Recovery {
    pub fn repair_s(&self, part: Part) -> f64 {
        if part.is_link() { self.link_repair_s } else { self.switch_repair_s }
    }
}

impl Stops {
    pub fn network(&self) -> f64 {
        self.links + self.switches + self.flaps + self.second_faults
    }

    pub fn all(&self) -> f64 {
        self.nodes + self.network()
    }
}

impl Risks {
    pub fn outlook(&self, census: &Census) -> Outlook {
        let Self { rates, recovery } = self;
        let nodes = f64::from(census.nodes) * from_thousand_days(rates.node_failures);
        let (mut stops, mut flaps) = (Stops { nodes, ..Stops::default() }, 0.0);
        for kind in census.kinds.iter().filter(|kind| kind.stops_job) {
            if kind.part.is_link() {
                stops.links += rates.failures(kind);
                flaps += rates.as_optical(kind) * from_thousand_days(rates.flaps);
            } else {
                stops.switches += rates.failures(kind);
            }
        }
        let outlasting = self.share_of_flaps_that_stop();
        stops.flaps = flaps * outlasting;
        stops.second_faults = census.paired.map_or(0.0, |paired| self.second_faults(paired));
        // The mean length of a flap, counting only the time of those that end within the window.
        let stall_s = rates.flap_s - (rates.flap_s + recovery.retry_window_s) * outlasting;
        let stalled_share = 1.0 - 1.0 / (1.0 + flaps * stall_s.max(0.0));

        let Recovery { checkpoint_s, restart_s, node_repair_s: repair_s, .. } = *recovery;
        let job = Some(Interrupted { mtbf_s: 1.0 / stops.all(), checkpoint_s, restart_s })
            .filter(|job| job.mtbf_s.is_finite());
        let interval_s = recovery.interval_s.or(job.map(|job| job.best_interval_s()));
        let running = match (job, interval_s) {
            (Some(job), Some(interval_s)) => job.goodput(interval_s),
            (None, Some(interval_s)) => interval_s / (interval_s + checkpoint_s),
            (_, None) => 1.0,
        };
        let waiting_share =
            recovery.spare_nodes.map_or(0.0, |own| waiting_share(own, nodes * repair_s));
        Outlook {
            stops,
            job,
            interval_s,
            waiting_share,
            stalled_share,
            goodput: running * (1.0 - waiting_share) * (1.0 - stalled_share),
            stock: recovery.spare_nodes.map(|spares| Stock {
                spares,
                repair_s,
                share_of_stops: nodes / stops.all(),
            }),
        }
    }

    /// The goodput with a network that never fails.
    pub fn best_goodput(&self, nodes: u32) -> f64 {
        self.outlook(&Census { nodes, kinds: Vec::new(), paired: None }).goodput
    }

    /// The number of spare nodes at which one more would idle as much as it saved.
    pub fn best_spare_nodes(&self, census: &Census) -> u32 {
        let (nodes, running) = (
            f64::from(census.nodes),
            Risks { recovery: Recovery { spare_nodes: None, ..self.recovery }, ..*self },
        );
        let in_repair =
            nodes * from_thousand_days(self.rates.node_failures) * self.recovery.node_repair_s;
        let (goodput, mut waiting) = (running.outlook(census).goodput, waiting_share(0, in_repair));
        let saves_too_little = |spares: &u32| {
            let before = waiting;
            waiting = with_one_more_place(before, spares + 2, in_repair);
            (before - waiting) * goodput * nodes <= 1.0
        };
        (0..census.nodes).find(saves_too_little).unwrap_or(census.nodes)
    }

    pub fn share_of_flaps_that_stop(&self) -> f64 {
        libm::exp(-self.recovery.retry_window_s / self.rates.flap_s)
    }

    /// Links and switches come from a supplier, and nodes back from repair.
    pub fn spares(&self, census: &Census, lead_s: f64, confidence: f64) -> Spares {
        let stocked =
            |installed, demand| Stocked { installed, demand, spares: spares(demand, confidence) };
        let [links, switches] = [true, false].map(|is_link| {
            let kinds = census.kinds.iter().filter(|kind| kind.part.is_link() == is_link);
            let failures = kinds.clone().fold(0.0, |sum, kind| sum + self.rates.failures(kind));
            stocked(kinds.map(|kind| kind.count).sum(), failures * lead_s)
        });
        let failures = f64::from(census.nodes) * from_thousand_days(self.rates.node_failures);
        Spares {
            links,
            switches,
            nodes: stocked(census.nodes, failures * self.recovery.node_repair_s),
        }
    }

    /// A link or its leaf fails while the other link or leaf of one of its GPUs is down.
    fn second_faults(&self, (endpoints, leaves): (u32, u32)) -> f64 {
        let [link, switch] = [self.rates.link_fit, self.rates.switch_fit].map(from_fit);
        let (link_down, leaf_down) =
            (link * self.recovery.link_repair_s, switch * self.recovery.switch_repair_s);
        f64::from(endpoints) * (link * (link_down + leaf_down) + switch * link_down)
            + f64::from(leaves) * switch * leaf_down
    }
}

impl Outlook {
    /// Short flaps are not simulated: they scale the run's goodput as they do the formula's.
    pub fn simulate(&self, seed: u32) -> Option<Run> {
        let run = Run::new(&self.job?, self.interval_s?, self.stock, seed);
        Some(Run { goodput: run.goodput * (1.0 - self.stalled_share), ..run })
    }
}
