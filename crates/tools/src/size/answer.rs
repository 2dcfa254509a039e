//! The designer's answer, and its figures.

use fabricalc_cluster::sizing::Sizing;
use fabricalc_fabric::device::{Device, Role};
use fabricalc_kit::results::{Basis, Results};
use fabricalc_model::choice::Choice;
use fabricalc_model::units::Dollars;
use fabricalc_ordering::brief::Brief;
use fabricalc_ordering::equipment::Network;
use fabricalc_ordering::growth::Step;
use fabricalc_ordering::names::Scheme;
use fabricalc_ordering::order::Order;
use fabricalc_ordering::site::Site;
use serde_json::{Map, Value, json};

use super::input::Input;

const HOURS_A_YEAR: f64 = 8760.0;

pub struct Size {
    pub order: Order,
    pub brief: Brief,
    pub scheme: Scheme,
    pub steps: Vec<Step>,
    /// What today's networks draw in the years that were asked about.
    pub energy: Dollars,
    pub switch: Option<Device>,
    pub rack: Option<u32>,
}

/// The cost of what an order's networks draw today, over the years.
pub fn energy(order: &Order, input: &Input) -> Dollars {
    input.kwh_price
        * (order.bills[0].power().0 / 1000.0 * input.pue * HOURS_A_YEAR * input.years.years)
}

/// Those of the compute fabric.
pub fn results(Sizing { cluster, survey, counts, bill, .. }: &Sizing) -> Results {
    Results::default()
        .exact("hardware", cluster.hardware.to_string())
        .exact("gpus", cluster.hardware.gpus())
        .each(Basis::Exact, survey)
        .each(Basis::Exact, counts)
        .modelled("power_w", bill.power())
        .modelled("max_power_w", bill.max_power())
        .modelled("cost_usd", bill.cost())
        .modelled("bill", &bill.lines)
        // An export's text goes here when the report is asked for whole.
        .exact("export", ())
}

impl Size {
    /// The site, if it has a floor plan.
    pub fn laid_out(&self) -> Option<&Site> {
        self.order.site.as_ref().filter(|_| self.brief.has_floor)
    }

    pub fn all_results(&self) -> Results {
        let bills = &self.order.bills[0];
        let others = self.order.site.as_ref().filter(|_| self.brief.others.is_some());
        results(&self.order.sizing)
            .modelled("floor", self.laid_out().map(floor))
            .modelled("other_networks", others.map(|site| self.other_networks(site)))
            .modelled("total_cost_usd", bills.cost())
            .modelled("total_power_w", bills.power())
            .modelled("lifetime_cost_usd", bills.cost() + self.energy)
            .modelled("phases", Some(&self.steps).filter(|steps| !steps.is_empty()))
    }

    /// A network that another one carries has nothing.
    fn other_networks(&self, site: &Site) -> Map<String, Value> {
        let figures = |&network: &Network| {
            let wired = site.networks.iter().find(|wired| wired.network == network);
            let switches = wired.map(|own| Role::SWITCHES.map(|role| own.switches_after(0, role)));
            let bill = self.order.bills[0].of(network).cloned().unwrap_or_default();
            let figures = json!({
                "switches": switches.unwrap_or_default().iter().sum::<u32>(),
                "links": wired.map_or(0, |own| own.links_after(0).count()),
                "cost_usd": bill.cost(),
                "power_w": bill.power(),
                "bill": bill.lines,
            });
            (network.name().replace('-', "_"), figures)
        };
        Network::ALL[1..].iter().map(figures).collect()
    }
}

fn floor(site: &Site) -> Value {
    let media = site.media(0, |_| true).into_iter();
    let cables: Map<String, Value> =
        media.map(|(own, count)| (own.name().into(), count.into())).collect();
    let (length_m, width_m) = site.floor.extent_m();
    json!({
        "racks": site.floor.racks_after(0),
        "rows": site.floor.rows,
        "length_m": length_m,
        "width_m": width_m,
        "max_rack_w": site.floor.racks.iter().map(|rack| rack.power(0, &site.equipment).0).fold(0.0, f64::max),
        "cables": cables,
        "out_of_reach": site.out_of_reach().count(),
    })
}
