//! The search and its bounds, against timing every design.

use fabricalc_catalogue::part::{Kind, Part};
use fabricalc_catalogue::{gpus, models};
use fabricalc_cluster::bill::Sparing;
use fabricalc_cluster::choice::field::{Base, candidates};
use fabricalc_cluster::choice::search::Question;
use fabricalc_cluster::choice::standings::{AS_QUICK, Limits};
use fabricalc_cluster::description::Description;
use fabricalc_cluster::design::Design;
use fabricalc_cluster::parts::Parts;
use fabricalc_cluster::reliability::money::Money;
use fabricalc_cluster::reliability::outlook::{Rates, Recovery, Risks};
use fabricalc_cluster::routing::{Ecmp, Routing};
use fabricalc_cluster::training::bench::Conditions;
use fabricalc_cluster::training::request::{Batch, Request};
use fabricalc_cluster::training::timing::Assumptions;
use fabricalc_cluster::training::traffic::{Placement, Seating};
use fabricalc_fabric::spec::{Layout, Spec};
use fabricalc_model::choice::Choice;
use fabricalc_model::collective::Transport;
use fabricalc_model::fit::FITTED;
use fabricalc_model::random::Random;
use fabricalc_model::software::{Precision, Software};
use fabricalc_model::training::{Dimension, Job, Recompute, Sharding};
use fabricalc_model::units::{Dollars, Gbps, Watts};

/// The prices are invented.
fn base(gpus: u32, radix: u32) -> Base {
    let part = |price| Part {
        price: Dollars(price),
        typical: Watts(price / 50.0),
        ..Part::new("", Kind::Nic, 0, 0.0)
    };
    Base {
        description: Description {
            gpu: gpus::named("H100").unwrap(),
            custom_scale_up: None,
            transport: Transport::InfiniBand,
            spec: Spec {
                gpus,
                gpus_per_node: 4,
                ports_per_node: 4,
                radix,
                port_rate: Gbps(50.0),
                ..Spec::REFERENCE
            },
            switch_models: [None; 3],
        },
        parts: Parts {
            switches: [(); 3].map(|()| part(8000.0)),
            ports_per_cage: [2; 3],
            node_ports_per_cage: 1,
            links_per_cable: 1,
            spares: Sparing::Percent(2.0),
            are_on_chip: false,
            switch_transceiver: part(900.0),
            node_transceiver: part(500.0),
            cable: part(80.0),
        },
    }
}

fn job(gpus: u32, [tp, pp, ep]: [u32; 3]) -> Job {
    let request = Request {
        shape: models::MODELS.iter().find(|model| model.name == "mixtral-8x7b").unwrap().shape,
        tp,
        cp: 1,
        pp,
        dp: None,
        ep,
        tp_splits_experts: None,
        order: [Dimension::Tp, Dimension::Cp, Dimension::Dp, Dimension::Pp],
        batch: Batch::Exactly(4 * gpus),
        microbatch: 1,
        sequence: 4096,
        interleave: Some(1),
        sharding: Sharding::Optimizer,
        shards: None,
        recompute: Recompute::Nothing,
    };
    request.job(gpus).unwrap()
}

fn question(gpus: u32, case: u32, limits: Limits) -> Question {
    let routing = if case % 3 == 2 {
        Routing::Ecmp(Ecmp { flows_per_pair: 1, first_seed: 1, seeds: 1 })
    } else {
        Routing::IDEAL
    };
    let placement = Placement::ALL[case as usize % 2];
    let layouts = if case % 4 < 2 { vec![[1, 2, 8], [2, 4, 4]] } else { vec![[4, 2, 1]] };
    Question {
        jobs: vec![layouts.into_iter().map(|degrees| job(gpus, degrees)).collect()],
        assumptions: Assumptions {
            precision: Precision::Bf16,
            software: Software::Tuned,
            utilisation: None,
            overlap: None,
            dp_overlap: None,
            scale: 1.0,
            constants: FITTED,
        },
        conditions: Conditions {
            routing,
            seating: Seating { placement, seed: case, relays: true },
        },
        limits,
        risks: Risks {
            rates: Rates {
                node_failures: 3.0,
                link_fit: 9000.0,
                switch_fit: 700.0,
                copper_share: 0.1,
                flaps: 0.0,
                flap_s: 5.0,
            },
            recovery: Recovery {
                checkpoint_s: 60.0,
                restart_s: 600.0,
                interval_s: None,
                spare_nodes: None,
                retry_window_s: 30.0,
                node_repair_s: 1e5,
                link_repair_s: 1e4,
                switch_repair_s: 1e4,
            },
        },
        money: Money { gpu_hour: Dollars(2.0), years: 5.0 },
    }
}

#[test]
fn the_bounds_lose_no_design_that_matters() {
    let mut random = Random::new(1);
    for case in 0..12 {
        let gpus = 32 * (2 + random.below(4));
        let bases = [base(gpus, 12 + 4 * random.below(3))];
        let candidates =
            candidates(&Design::new(bases[0].description.clone()).unwrap(), &bases, Layout::ALL);
        let limits = match case % 5 {
            0 => Limits { within: None, budget: Some(candidates[0].least_cost * 0.7), power: None },
            _ => Limits { within: Some(0.2 * random.fraction()), budget: None, power: None },
        };
        let question = question(gpus, case, limits);
        let (all, found) = (
            question.time_all(&bases, &candidates),
            question.search(&bases, &candidates, &|_, _| {}),
        );
        assert!(
            candidates
                .iter()
                .zip(&all.timed)
                .all(|(own, timed)| own.least_cost <= timed.cost && own.least_power <= timed.power)
        );
        let (unsettled, found) = (found.unsettled, found.standings);
        assert!(unsettled == [0, 0] && found.timed.len() < all.timed.len(), "case {case}");

        let [best, expected] = [&found, &all].map(|own| &own.timed[own.best().unwrap()]);
        match limits.within {
            Some(_) => assert_eq!(best.cost, expected.cost, "case {case}"),
            None => {
                assert!(best.slowness <= expected.slowness * (1.0 + 2.0 * AS_QUICK), "case {case}")
            }
        }
        for own in all.timed.iter().filter(|own| own.slowness <= 2.0) {
            let is_matched = found.timed.iter().any(|other| {
                other.cost <= own.cost && other.slowness <= own.slowness * (1.0 + AS_QUICK)
            });
            assert!(is_matched, "case {case}: {:?}", own.design.spec());
        }
        let [most, expected] =
            [&found, &all].map(|own| own.timed[own.most_tokens_per_dollar()].tokens_per_dollar);
        assert!(most * (1.0 + AS_QUICK) >= expected, "case {case}");
    }
}
