//! What a buyer would want pointed out about an order.

use fabricalc_catalogue::part::Kind as PartKind;
use fabricalc_catalogue::switches::UNMANAGED;
use fabricalc_cluster::design::Design;
use fabricalc_fabric::device::Role;

use fabricalc_fabric::spec::{Build, Spec};
use fabricalc_model::choice::Choice;
use fabricalc_model::finding::Findings;
use fabricalc_model::{codes, show};

use crate::brief::Brief;
use crate::names::Scheme;
use crate::order::Order;

codes!(
    pub enum Code {
        /// No cable or module in the price list reaches between two devices.
        OutOfReach = "out-of-reach",
        /// The lean build keeps the same ratios with far fewer switches.
        LeanSaves = "lean-saves",
        /// The price list has no part for some lines of the bill, which have placeholder figures.
        Unlisted = "unlisted",
        /// The switches have no subnet manager of their own, and the design has none.
        NoManager = "no-manager",
    }
);

/// The lean build is offered where it saves this share of the switches.
const MUCH: f64 = 0.1;

pub fn review(order: &Order, brief: &Brief, scheme: &Scheme, findings: &mut Findings) {
    offer_lean(order, brief, findings);
    let switches = &brief.parts.switches[..order.sizing.survey.tiers as usize];
    if !order.sizing.design.spec().fabric_manager
        && !brief.parts.are_on_chip
        && switches.iter().all(|switch| UNMANAGED.contains(&&*switch.name))
    {
        let message = format!(
            "A {} has no subnet manager: add the fabric manager, or run one on a host.",
            switches[0].name
        );
        findings.warn(Code::NoManager, message);
    }
    note_reach(order, Some(scheme), findings);
    if order.site.is_some() {
        note_unlisted(order, brief, findings);
    }
}

fn offer_lean(Order { sizing, .. }: &Order, brief: &Brief, findings: &mut Findings) {
    let (design, spec) = (&sizing.design, sizing.design.spec());
    if spec.build == Build::Lean || !spec.layout.is_tree() {
        return;
    }
    let Some(lean) = design.with_spec(Spec { build: Build::Lean, ..spec.clone() }) else { return };
    let [whole, fewer] = [design, &lean].map(Design::switches);
    if f64::from(fewer) > (1.0 - MUCH) * f64::from(whole) {
        return;
    }
    let price = |own: &Design| -> f64 {
        let tiers = own.blueprint().switches(spec).into_iter().zip(&brief.parts.switches);
        tiers.map(|(count, part)| f64::from(count) * part.price.0).sum()
    };
    let at_last = if spec.grow_to.is_empty() { "" } else { " at the last size" };
    let message = format!(
        "The lean build keeps these ratios with {} in place of {}{at_last}, which saves {} on \
         switches alone. Set build to lean.",
        show::counted(fewer, "switch"),
        show::count(whole),
        show::millions(price(design) - price(&lean)),
    );
    findings.info(Code::LeanSaves, message);
}

/// Without a scheme, devices have our names.
pub fn note_reach(order: &Order, scheme: Option<&Scheme>, findings: &mut Findings) {
    let Some(site) = &order.site else { return };
    let longest = site.out_of_reach().max_by(|a, b| a.1.length_m.total_cmp(&b.1.length_m));
    let Some((wired, cable)) = longest else { return };
    let link = &wired.graph().links[cable.link as usize];
    let [from, to] = wired
        .ends(link)
        .map(|id| scheme.map_or_else(|| site.equipment[id].name(), |own| own.item(site, id)));
    let message = format!(
        "Nothing in the price list reaches for {}, and the cost leaves them out. The longest is \
         {} m at {} on the {} network, from {from} to {to}. Move the leaves, change the rows' \
         length or add a part that reaches.",
        show::counted(site.out_of_reach().count() as u64, "cable"),
        cable.length_m,
        wired.graph().type_of(link).rate,
        wired.network.name(),
    );
    findings.fault(Code::OutOfReach, message);
}

fn note_unlisted(order: &Order, brief: &Brief, findings: &mut Findings) {
    let bills = &order.bills[0].0[usize::from(!brief.has_floor)..];
    let lines = bills.iter().flat_map(|(_, bill)| &bill.lines);
    let mut items: Vec<String> =
        lines.filter(|line| line.part.is_none()).map(|line| show::quoted(&line.item)).collect();
    items.dedup();
    if !items.is_empty() {
        let choose = if brief.parts.switch(Role::Spine).name.is_empty() && !brief.parts.are_on_chip
        {
            "Choose a switch model, or add"
        } else {
            "Add"
        };
        let message = format!(
            "Placeholders stand on the bill for what the price list lacks: {}. {choose} your own \
             parts.",
            show::list(&items, "and")
        );
        findings.info(Code::Unlisted, message);
    }
    let rate = order.sizing.design.spec().port_rate;
    let has_nic =
        brief.prices.stocked().any(|part| part.kind == PartKind::Nic && part.rate >= rate);
    if brief.has_floor && !has_nic && !brief.parts.are_on_chip {
        findings.info(
            Code::Unlisted,
            format!("The price list has no NIC of {rate}, so the bill has none."),
        );
    }
}
