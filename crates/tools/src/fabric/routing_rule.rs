//! What a routing does on a family, in words.

use fabricalc_cluster::routing::Routing;
use fabricalc_fabric::groups::Family;
use fabricalc_fabric::load::router::{ADAPTIVE_SHARE, Spreading};
use fabricalc_model::show;

pub fn describe(routing: Routing, family: Family) -> String {
    let spreading = match routing {
        Routing::Spread(spreading) => spreading,
        Routing::Ecmp(ecmp) => {
            let flows = show::counted(ecmp.flows_per_pair, "flow");
            return format!(
                "{flows} a pair, each taking a random shortest next hop at every switch"
            );
        }
    };
    let has_groups = family.has_global_links();
    match spreading {
        Spreading::Adaptive if family == Family::Tree => {
            let share = show::percent(ADAPTIVE_SHARE);
            return format!(
                "as the ideal spread, with links between switches reaching {share} of their rate, \
                 which is a vendor's figure"
            );
        }
        Spreading::Adaptive => {
            "the share of all traffic that leaves the fullest link emptiest takes Valiant's detour, \
             and the rest goes directly; this is an upper bound"
        }
        Spreading::Minimal if has_groups => {
            "equally over the global links between the two groups, and by the shortest way to and \
             from those"
        }
        Spreading::Valiant if has_groups => {
            "minimally to a random third group, and minimally from there"
        }
        Spreading::Valiant if family != Family::Tree => "to a random router, and from there",
        Spreading::DimensionOrder => "along x, then y, then z, each the short way round",
        _ => "each pair's traffic is spread equally over all its shortest link-level paths",
    }
    .into()
}
