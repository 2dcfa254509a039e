//! `size`: what to buy, and how it is wired.

mod export;
mod findings;
mod handover;
mod method;
mod view;

use fabricalc_fabric::bill::{Bill, Catalogue, Part, bill};
use fabricalc_fabric::graph::{Device, Name, Role};
use fabricalc_fabric::survey::{Survey, survey};
use fabricalc_model::read::Unit;
use fabricalc_model::show;
use serde::Serialize;

use self::export::Export;
use crate::fabric::{Design, FabricInput};
use crate::field::{Accepts, Field, Place};
use crate::inputs::Choice;
use crate::report::{Basis, Refusal};
use crate::tool::{About, Job, Question, Tool};
use crate::view::View;

const PARTS: &str = "Parts and power";
const PRICES: &str = "Prices (placeholders)";

const fn watts(label: &'static str, default: &'static str) -> Field {
    Field::number(label, Unit::Plain("W"), 0.0, 1e6, default).under(PARTS)
}

const fn price(label: &'static str, default: &'static str) -> Field {
    Field::number(label, Unit::Plain("$"), 0.0, 1e9, default).under(PRICES)
}

inputs! {
    pub struct Input {
        ..fabric: FabricInput,
        /// Logical ports that share one cage, and so one transceiver, on a switch.
        ports_per_cage: u32 = Field::count("Ports per switch cage", 1, 16, "2").under(PARTS),
        /// Logical ports that share one cage on a node.
        node_ports_per_cage: u32 = Field::count("Ports per node cage", 1, 16, "1").under(PARTS),
        /// Logical links that are bought as one cable.
        links_per_cable: u32 = Field::count("Links per cable", 1, 16, "1").under(PARTS),
        /// Spares of every part, rounded up. They cost money but take no rack space or power.
        spares_percent: f64 = Field::number("Spares", Unit::Plain("%"), 0.0, 100.0, "2").under(PARTS),
        /// The height of a switch.
        switch_rack_units: u32 = Field::count("Switch rack units", 1, 64, "1").under(PARTS),
        /// The power of a switch without transceivers; by default a QM9700's typical figure.
        switch_watts: f64 = watts("Switch power", "747"),
        /// The power of a switch's transceiver; by default the most that a twin 400G module draws.
        transceiver_watts: f64 = watts("Switch optic power", "17"),
        /// The power of a node's transceiver; the default is a placeholder.
        node_transceiver_watts: f64 = watts("Node optic power", "9"),
        /// The price of a switch; the default is a placeholder.
        switch_price: f64 = price("Switch price", "30000"),
        /// The price of a cable; the default is a placeholder.
        cable_price: f64 = price("Cable price", "100"),
        /// The price of a switch's transceiver; the default is a placeholder.
        transceiver_price: f64 = price("Switch optic price", "1000"),
        /// The price of a node's transceiver; the default is a placeholder.
        node_transceiver_price: f64 = price("Node optic price", "600"),
        /// A GPU's scale-up rate, one way, for the ASTRA-sim export; by default the preset's GPU's, or an H100's.
        scale_up_gbs: Option<f64> = Field::rate("Scale-up rate", "auto").optional().under("Export"),
        /// A switch whose ports to show, such as leaf0, spine12 or core3.
        switch: Option<String> = Field::new("Show the ports of", Accepts::Text, "none").optional().at(Place::Figure),
        /// Print this file in place of the report.
        export: Option<Export> = Field::new("Export", Accepts::Choice(Export::OPTIONS), "none").optional().at(Place::Command),
    }
}

#[derive(Serialize)]
pub struct Size {
    gpus: u32,
    #[serde(flatten)]
    survey: Survey,
    #[serde(flatten)]
    bill: Bill,
    /// Filled in when the report is asked for whole, so that a large file is not held twice.
    export: Option<String>,
    #[serde(skip)]
    design: Design,
    #[serde(skip)]
    selected: Option<Device>,
}

impl Tool for Size {
    type Input = Input;

    const ABOUT: About = About {
        name: "size",
        title: "Size a fabric",
        question: Question::Design,
        summary: "What do I buy, and can it be wired?",
        examples: &[
            "--gpus 16k --preset dgx-b200",
            "--gpus 3072 --oversubscription 3:1 --json",
            "--export cables > cables.csv",
        ],
        files: None,
    };

    fn run(input: &Input, job: &mut Job) -> Result<Self, Refusal> {
        let design = input.fabric.design(job)?;
        let size = Self {
            gpus: design.gpus(),
            survey: survey(&design.graph),
            bill: bill(&design.graph, design.spec.radix, &input.catalogue()),
            export: None,
            selected: input.switch.as_deref().map(|name| select(&design, name, job)).transpose()?.flatten(),
            design,
        };
        findings::note(&size, job);
        job.export = input.export.map(|export| export.write(&size, input)).transpose()?;
        Ok(size)
    }

    fn basis(&self, path: &str) -> Basis {
        if matches!(path, "power_w" | "cost_usd" | "bill") { Basis::Modelled } else { Basis::Exact }
    }

    fn present(&self, input: &Input, view: &mut View) {
        view::present(self, input, view);
        method::explain(self, input, view);
    }

    fn is_slow(input: &Input) -> bool {
        input.fabric.links() > 50_000 || input.export.is_some()
    }
}

impl Input {
    fn catalogue(&self) -> Catalogue {
        Catalogue {
            ports_per_cage: self.ports_per_cage as u16,
            node_ports_per_cage: self.node_ports_per_cage as u16,
            links_per_cable: self.links_per_cable,
            spares_percent: self.spares_percent,
            switch: Part { rack_units: self.switch_rack_units, watts: self.switch_watts, price: self.switch_price },
            switch_transceiver: Part { rack_units: 0, watts: self.transceiver_watts, price: self.transceiver_price },
            node_transceiver: Part {
                rack_units: 0,
                watts: self.node_transceiver_watts,
                price: self.node_transceiver_price,
            },
            cable: Part { price: self.cable_price, ..Part::default() },
        }
    }
}

/// A switch that the fabric has shrunk past is only a warning, so that a selection never blocks resizing.
fn select(design: &Design, text: &str, job: &mut Job) -> Result<Option<Device>, Refusal> {
    let Some(name) = text.parse::<Name>().ok().filter(|name| name.role >= Role::Leaf) else {
        return Err(
            Refusal::of("switch", format!("{} is not a switch's name", show::quoted(text))).try_values(["leaf0"])
        );
    };
    let found = design.graph.find(name);
    if found.is_none() {
        let count = show::counted(design.graph.count(name.role), name.role.name());
        job.warn("no-such-switch", format!("There is no {name} to show: this fabric has {count}, counted from 0."));
    }
    Ok(found)
}
