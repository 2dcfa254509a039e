//! The inputs that say how often parts fail, what that costs, and what is kept in stock.

use fabricalc_cluster::bill::Sparing;
use fabricalc_cluster::reliability::money::Money;
use fabricalc_cluster::reliability::outlook::{Rates, Recovery, Risks};
use fabricalc_kit::field::{Field, Place};
use fabricalc_kit::inputs;
use fabricalc_kit::inputs::Inputs;
use fabricalc_model::read::Unit;
use fabricalc_model::reliability::{DAY_S, HOUR_S, from_fit, retry_window_s};
use fabricalc_model::units::Dollars;

pub const STOCK: &str = "Spares";
const FLAPS: &str = "Copper and flaps";
const REPAIRS: &str = "Repairs and prices";

const fn plain(label: &'static str, unit: &'static str, max: f64, default: &'static str) -> Field {
    Field::number(label, Unit::Plain(unit), 0.0, max, default)
}

inputs! {
    pub struct FitInput: Extra {
        /// Failures of a link with optics in 1e9 hours. Published: 457 to 22,800.
        link_fit: f64 = plain("Link failures", "FIT", 1e6, "780").under(STOCK),
        /// Failures of a switch in 1e9 hours. Published: 700 to 9,200.
        switch_fit: f64 = plain("Switch failures", "FIT", 1e6, "700").under(STOCK),
    }
}

inputs! {
    pub struct StockInput: Extra {
        /// How long a new link or switch takes to arrive.
        lead_days: f64 = plain("Lead time", "days", 3650.0, "90").under(STOCK),
        /// How sure it should be that the spares last until then.
        confidence: f64 = Field::number("Confidence", Unit::Fraction, 0.5, 0.999_999, "0.95").under(STOCK),
    }
}

inputs! {
    pub struct RisksInput: Shared {
        ..fit: FitInput,
        /// Stops from a node or its software, in 1,000 node-days. Published: 2.3 to 17.5.
        node_failures: f64 = plain("Node failures", "/1k days", 1000.0, "3.5"),
        /// How long a checkpoint blocks the job.
        checkpoint_s: f64 = plain("Checkpoint", "s", 1e5, "100"),
        /// From a stop until work goes on, finding the fault included.
        restart_s: f64 = plain("Restart", "s", 1e6, "600"),
        /// Work between checkpoints; by default the best.
        interval_s: Option<f64> =
            Field::number("Checkpoint every", Unit::Plain("s"), 1.0, 1e8, "auto").optional(),
        /// Idle nodes that stand in for failed ones. With none left, the job waits for a repair.
        spare_nodes: Option<u32> = Field::count("Spare nodes", 0, 1 << 16, "enough").optional(),
        /// A copper link's share of an optical one's failures and flaps; the default is a guess.
        copper_share: f64 = Field::number("Copper's share", Unit::Fraction, 0.0, 1.0, "0.1").under(FLAPS),
        /// Flaps in 1,000 link-days. No rate has been published.
        flaps: f64 = plain("Flaps", "", 1e5, "0").under(FLAPS),
        /// The mean length of a flap.
        flap_s: f64 = Field::number("A flap lasts", Unit::Plain("s"), 0.001, 1e4, "5").under(FLAPS),
        /// NCCL_IB_TIMEOUT. Each step doubles how long NCCL waits.
        ib_timeout: u32 = Field::count("NCCL timeout", 1, 31, "20").under(FLAPS),
        /// NCCL_IB_RETRY_CNT.
        ib_retries: u32 = Field::count("NCCL retries", 0, 7, "7").under(FLAPS),
        /// How long a failed node is away.
        node_repair_days: f64 = plain("Node repair", "days", 365.0, "3").under(REPAIRS),
        /// How long a failed link is down.
        link_repair_h: f64 = plain("Link repair", "h", 8760.0, "4").under(REPAIRS),
        /// How long a failed switch is down.
        switch_repair_h: f64 = plain("Switch repair", "h", 8760.0, "8").under(REPAIRS),
        /// All that a GPU costs for an hour, but this fabric; the default is a placeholder.
        gpu_hour_price: Dollars =
            Field::number("Price of a GPU-hour", Unit::Dollars, 0.01, 1e4, "2.5").under(REPAIRS),
    }
}

inputs! {
    pub struct YearsInput: Extra {
        /// The years over which the fabric's cost is spread, and its power totalled.
        years: f64 = Field::number("Years", Unit::Plain(""), 0.1, 50.0, "5").under(REPAIRS),
    }
}

/// The section that a tool other than Reliability folds one of these fields into.
pub fn folded(field: &Field) -> Option<Place> {
    let is_ours = RisksInput::fields().contains(&field) || YearsInput::fields().contains(&field);
    is_ours.then_some(Place::More("Failures and GPU-hours"))
}

impl StockInput {
    pub fn lead_s(&self) -> f64 {
        self.lead_days * DAY_S
    }

    pub fn sparing(&self, fit: &FitInput) -> Sparing {
        let [of_switch, of_link] =
            [fit.switch_fit, fit.link_fit].map(|own| from_fit(own) * self.lead_s());
        Sparing::ForFailures { of_switch, of_link, confidence: self.confidence }
    }
}

impl RisksInput {
    pub fn risks(&self) -> Risks {
        let Self { node_failures, copper_share, flaps, flap_s, .. } = *self;
        let Self { checkpoint_s, restart_s, interval_s, spare_nodes, .. } = *self;
        let FitInput { link_fit, switch_fit } = self.fit;
        Risks {
            rates: Rates { node_failures, link_fit, switch_fit, copper_share, flaps, flap_s },
            recovery: Recovery {
                checkpoint_s,
                restart_s,
                interval_s,
                spare_nodes,
                retry_window_s: retry_window_s(self.ib_timeout, self.ib_retries),
                node_repair_s: self.node_repair_days * DAY_S,
                link_repair_s: self.link_repair_h * HOUR_S,
                switch_repair_s: self.switch_repair_h * HOUR_S,
            },
        }
    }

    pub fn money(&self, years: &YearsInput) -> Money {
        Money { gpu_hour: self.gpu_hour_price, years: years.years }
    }
}
