//! `size`: what to buy, how it is wired, and where it stands.

mod answer;
mod export;
mod family_method;
mod format;
pub mod input;
mod method;
mod price_file;
mod remarks;
pub mod unmet;
pub mod view;

use fabricalc_cluster::{design, sizing};
use fabricalc_fabric::device::{Device, Name};
use fabricalc_fabric::graph::Graph;
use fabricalc_kit::context::Context;
use fabricalc_kit::field::{Field, Place};
use fabricalc_kit::file::File;
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::results::Results;
use fabricalc_kit::tool::{About, Files, Filling, Question, Takes, Tool};
use fabricalc_kit::view::View;
use fabricalc_model::finding::{Code as _, Findings};
use fabricalc_model::{codes, show};
use fabricalc_ordering::names::Scheme;
use fabricalc_ordering::order::Order;
use fabricalc_ordering::site::Site;
use fabricalc_ordering::{growth, misfits, review};

pub use self::answer::{Size, results};
use self::input::Input;
use crate::inputs::cluster;
use crate::inputs::matched::Matched;

codes!(
    enum Code {
        /// The switch whose ports were asked for is not in this fabric.
        NoSuchSwitch = "no-such-switch",
        /// The rack that was asked for is not on this floor.
        NoSuchRack = "no-such-rack",
    }
);

/// A design with more links than this may take longer than a frame, and one with a floor or other
/// networks sooner.
const MOST_QUICK_LINKS: u64 = 50_000;
const MOST_QUICK_LINKS_ON_SITE: u64 = 15_000;

impl Tool for Size {
    type Input = Input;

    const ABOUT: About = About {
        name: "size",
        title: "Size a fabric",
        question: Question::Design,
        summary: "What do I buy, where does it stand, and can it be wired?",
        examples: &[
            "--gpus 16k --preset dgx-b200",
            "--gpus 72 --build lean --floor on --other-networks on",
            "--gpus 2k --grow-to 4k,8k --json",
            "--floor on --export cables > cables.csv",
        ],
        files: Some(Files {
            label: "A price list",
            help: "A price list as CSV, with a part and a price_usd in each row",
            takes: Takes::Inputs,
            leads: false,
        }),
        codes: &[
            Code::MEANINGS,
            design::Code::MEANINGS,
            sizing::Code::MEANINGS,
            review::Code::MEANINGS,
            misfits::Code::MEANINGS,
            price_file::Code::MEANINGS,
            remarks::Code::MEANINGS,
        ],
    };
    const IS_LIGHT: bool = true;
    const TABS_BEHIND: &[&str] = &view::TABS_BEHIND;
    const OPENS_WITH: &[(&str, &str)] =
        &[("build", "lean"), ("floor", "on"), ("other-networks", "on")];

    fn run(input: &Input, context: &mut Context) -> Result<Self, Refusal> {
        if let Some(file) = context.files.first() {
            return Err(
                file.refusal(&"this is not a price list, which has the columns part and price_usd")
            );
        }
        let (matched, findings) = (Matched::of(&context.form.values()?), &mut context.findings);
        let design = cluster::design(input.cluster.description())?;
        let (spec, brief, scheme) =
            (design.spec().clone(), input.brief(&matched)?, input.names.scheme()?);
        if input.phase as usize > spec.grow_to.len() + 1 {
            let phases = show::counted(spec.grow_to.len() as u64 + 1, "phase");
            let message =
                format!("there is no phase {}, since the design has {phases}", input.phase);
            return Err(Refusal::of("phase", message).try_values([spec.grow_to.len() + 1]));
        }
        let order = Order::new(design, &brief, findings)
            .map_err(|own| unmet::explain(own, &spec, &brief))?;
        if let Some(site) = order.site.as_ref().filter(|_| !input.names.are_ours()) {
            input.names.names(site, &scheme)?;
        }
        let switch = match &input.switch {
            Some(name) => select_switch(&order.sizing.cluster.graph, name, findings)?,
            None => None,
        };
        let rack = match (&input.rack, &order.site) {
            (Some(name), Some(site)) if brief.has_floor => {
                select_rack(site, &scheme, name, findings)
            }
            _ => None,
        };
        sizing::review(&order.sizing, findings);
        review::review(&order, &brief, &scheme, findings);
        misfits::review(&order.sizing.design, &brief, findings);
        remarks::placeholder(&matched, input, &brief, findings);
        remarks::floor_for_export(input, findings);
        remarks::unused(&order, input, &brief, context);
        let (steps, energy) = (growth::steps(&order, &brief), answer::energy(&order, input));
        Ok(Self { order, brief, scheme, steps, energy, switch, rack })
    }

    fn export(&self, input: &Input) -> Result<Option<File>, Refusal> {
        input.export.map(|format| export::write(format, self, input)).transpose()
    }

    fn results(&self) -> Results {
        self.all_results()
    }

    fn present(&self, input: &Input, view: &mut View) {
        view::present(self, input, view);
    }

    fn present_behind(&self, input: &Input, view: &mut View) {
        view::present_behind(self, input, view);
        method::explain(self, input, view);
    }

    fn place(field: &Field) -> Place {
        if field.is("years") { Place::Figure } else { field.place }
    }

    fn is_slow(input: &Input) -> bool {
        let is_on_site = input.purchase.floor.floor || input.others.other_networks;
        let most = if is_on_site { MOST_QUICK_LINKS_ON_SITE } else { MOST_QUICK_LINKS };
        // Only a fat-tree's first tab is in the page's first download.
        input.export.is_some()
            || !input.cluster.layout.is_tree()
            || input.cluster.has_more_links_than(most)
    }

    fn inputs_in(file: &File) -> Option<Result<Filling, Refusal>> {
        price_file::read(file)
    }
}

/// A switch that the fabric has shrunk past is only a warning, so that a selection never blocks
/// resizing.
fn select_switch(
    graph: &Graph,
    text: &str,
    findings: &mut Findings,
) -> Result<Option<Device>, Refusal> {
    let Some(name) = text.parse::<Name>().ok().filter(|name| name.role.is_switch()) else {
        let message = format!("{} is not a switch's name", show::quoted(text));
        return Err(Refusal::of("switch", message).try_values(["leaf0"]));
    };
    let found = graph.find(name);
    if found.is_none() {
        let count = show::counted(graph.count(name.role), name.role.name());
        let message =
            format!("There is no {name} to show: this fabric has {count}, counted from 0.");
        findings.warn(Code::NoSuchSwitch, message);
    }
    Ok(found)
}

fn select_rack(site: &Site, scheme: &Scheme, name: &str, findings: &mut Findings) -> Option<u32> {
    let count = site.floor.racks.len() as u32;
    let found = (0..count).find(|&rack| scheme.rack(site, rack).eq_ignore_ascii_case(name));
    if found.is_none() {
        let [first, last] = [0, count - 1].map(|rack| scheme.rack(site, rack));
        let message = format!(
            "There is no rack {} to show: they run from {first} to {last}.",
            show::quoted(name)
        );
        findings.warn(Code::NoSuchRack, message);
    }
    found
}
