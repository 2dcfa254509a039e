//! What the layout and the leaves' place are worth on the floor.

use fabricalc_fabric::spec::{Layout, Spec};
use fabricalc_model::choice::Choice;
use fabricalc_model::finding::Findings;
use fabricalc_model::units::{Dollars, Watts};

use crate::brief::{Brief, Hall, LeafPlace};
use crate::equipment::Network;
use crate::order::Order;

/// One way to lay the cluster out. The figures but `racks` are those of today's compute fabric.
pub struct Way {
    pub layout: Layout,
    pub leaves: LeafPlace,
    pub is_chosen: bool,
    pub racks: u32,
    /// Of its cables.
    pub copper_share: f64,
    pub out_of_reach: usize,
    pub cost: Dollars,
    pub power: Watts,
}

/// The order's own way among the usual ones, where those fit. It must have a floor.
pub fn ways(order: &Order, brief: &Brief) -> Vec<Way> {
    let design = &order.sizing.design;
    let own = (design.spec().layout, brief.hall.leaves);
    let rails = if own.0 == Layout::TopOfRack { Layout::Rail } else { own.0 };
    let mut pairs = vec![
        (rails, LeafPlace::MiddleOfRow),
        (rails, LeafPlace::NetworkRow),
        (Layout::TopOfRack, LeafPlace::TopOfRack),
    ];
    if !own.0.is_tree() {
        let places = if brief.parts.are_on_chip { &[] } else { LeafPlace::ALL };
        pairs = places.iter().map(|&leaves| (own.0, leaves)).collect();
    }
    if !pairs.contains(&own) {
        pairs.push(own);
    }
    let way = |(layout, leaves): (Layout, LeafPlace)| {
        if (layout, leaves) == own {
            return measure(order, leaves, true);
        }
        let design = design.with_spec(Spec { layout, ..design.spec().clone() })?;
        let brief = Brief { hall: Hall { leaves, ..brief.hall }, ..brief.clone() };
        measure(&Order::new(design, &brief, &mut Findings::default()).ok()?, leaves, false)
    };
    pairs.into_iter().filter_map(way).collect()
}

fn measure(Order { sizing, site, .. }: &Order, leaves: LeafPlace, is_chosen: bool) -> Option<Way> {
    let site = site.as_ref()?;
    let media = site.media(0, |network| network == Network::Compute);
    let copper: u32 = media.iter().filter(|(medium, _)| medium.is_copper()).map(|own| own.1).sum();
    Some(Way {
        layout: sizing.design.spec().layout,
        leaves,
        is_chosen,
        racks: site.floor.racks_after(0),
        copper_share: f64::from(copper) / site.cablings[0].after(0).count().max(1) as f64,
        out_of_reach: site.out_of_reach().count(),
        cost: sizing.bill.cost(),
        power: sizing.bill.power(),
    })
}
