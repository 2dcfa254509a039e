//! Where the cables of one rack go.

use std::collections::BTreeMap;

use crate::cabling::medium::Medium;
use crate::equipment::Network;
use crate::site::Site;

/// The cables to one rack.
pub struct Route {
    pub rack: u32,
    pub cables: u32,
    pub networks: Vec<Network>,
    /// `None` for those that nothing reaches for.
    pub media: Vec<Option<Medium>>,
    /// The shortest and the longest.
    pub lengths_m: (f32, f32),
}

/// Those that stand once the rack does, the most cables first.
pub fn routes(site: &Site, from: u32) -> Vec<Route> {
    let (mut routes, phase) = (BTreeMap::new(), site.floor.racks[from as usize].phase);
    for (wired, cabling) in site.cabled() {
        for cable in cabling.after(phase) {
            let ends = wired.ends(&wired.graph().links[cable.link as usize]);
            let rack = match ends.map(|item| site.floor.seats[item as usize].rack) {
                [own, other] | [other, own] if own == from => other,
                _ => continue,
            };
            let (medium, length_m) = (cabling.medium(cable), cable.length_m);
            let route = routes.entry(rack).or_insert(Route {
                rack,
                cables: 0,
                networks: Vec::new(),
                media: Vec::new(),
                lengths_m: (length_m, length_m),
            });
            route.cables += 1;
            route.lengths_m = (route.lengths_m.0.min(length_m), route.lengths_m.1.max(length_m));
            if !route.networks.contains(&wired.network) {
                route.networks.push(wired.network);
            }
            if !route.media.contains(&medium) {
                route.media.push(medium);
            }
        }
    }
    let mut routes: Vec<Route> = routes.into_values().collect();
    routes.sort_by_key(|route| std::cmp::Reverse(route.cables));
    routes
}
