//! Laying the leading designs out on the floor. The search takes every link as optical, since laying
//! out each design would take far longer than timing it.

use fabricalc_cluster::choice::search::Question;
use fabricalc_cluster::choice::standings::{Standings, Timed};
use fabricalc_cluster::design::Design;
use fabricalc_cluster::reliability::census::Census;
use fabricalc_fabric::live::LiveFabric;
use fabricalc_kit::refusal::Refusal;
use fabricalc_model::finding::Findings;
use fabricalc_ordering::brief::{Brief, Hall};
use fabricalc_ordering::order::Order;

use super::input::Input;
use super::shelf::Shelf;
use crate::size::unmet;

/// Keeps the design that was given, the frontier and the best of each layout, at their floors' prices.
/// One that cannot be laid out or cabled is dropped, unless it was given.
pub fn reprice(
    standings: &mut Standings,
    question: &Question,
    shelf: &Shelf,
    input: &Input,
) -> Result<(), Refusal> {
    let mut kept = [
        standings.frontier(),
        standings.of_each_layout(),
        vec![0, standings.most_tokens_per_dollar()],
    ]
    .concat();
    kept.sort_unstable();
    kept.dedup();
    let mut repriced = Vec::new();
    for place in kept {
        let timed = &standings.timed[place];
        let (order, brief) = match lay_out(timed.base, &timed.design, shelf, input) {
            Ok(laid_out) => laid_out,
            Err(refusal) if place == 0 => return Err(refusal),
            Err(_) => continue,
        };
        if place > 0 && order.site.iter().any(|site| site.out_of_reach().next().is_some()) {
            continue;
        }
        let (copper, bill) = (order.copper_links(&brief), &order.sizing.bill);
        let fabric = LiveFabric::healthy(&order.sizing.cluster.graph);
        let goodput = question
            .risks
            .outlook(&Census::new(&fabric, timed.design.spec(), &|link| copper[link]))
            .goodput;
        let tokens_per_dollar =
            question.tokens_per_dollar(&timed.design, &timed.steps, goodput, bill.cost());
        repriced.push(Timed {
            cost: bill.cost(),
            power: bill.power(),
            goodput,
            tokens_per_dollar,
            ..timed.clone()
        });
    }
    standings.timed = repriced;
    Ok(())
}

pub fn lay_out(
    base: usize,
    design: &Design,
    shelf: &Shelf,
    input: &Input,
) -> Result<(Order, Brief), Refusal> {
    let own = &shelf.briefs[base];
    let leaves = input.purchase.floor.hall(design.spec()).leaves;
    let brief = Brief { hall: Hall { leaves, ..own.hall }, ..own.clone() };
    match Order::new(design.clone(), &brief, &mut Findings::default()) {
        Ok(order) => Ok((order, brief)),
        Err(why) => Err(unmet::explain(why, design.spec(), &brief)),
    }
}
