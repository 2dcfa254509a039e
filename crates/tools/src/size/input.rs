//! The inputs of `size`.

use fabricalc_kit::field::{Accepts, Field, Place, Tie};
use fabricalc_kit::inputs;
use fabricalc_kit::refusal::Refusal;

use fabricalc_model::read::Unit;
use fabricalc_model::units::Dollars;
use fabricalc_ordering::brief::Brief;

use super::format::Export;
use crate::inputs::cluster::ClusterInput;
use crate::inputs::failures::YearsInput;
use crate::inputs::matched::Matched;
use crate::inputs::names::NamesInput;
use crate::inputs::other_networks::OthersInput;
use crate::inputs::purchase::PurchaseInput;

inputs! {
    pub struct Input {
        ..cluster: ClusterInput,
        ..purchase: PurchaseInput,
        ..others: OthersInput,
        ..names: NamesInput,
        ..years: YearsInput,
        /// The price of a kilowatt-hour; the default is a placeholder.
        kwh_price: Dollars =
            Field::number("Price of a kWh", Unit::Dollars, 0.0, 100.0, "0.1").at(Place::Figure),
        /// All that the site draws for each watt of equipment; the default is a placeholder.
        pue: f64 = Field::number("PUE", Unit::Plain(""), 1.0, 5.0, "1.3").at(Place::Figure),
        /// What it costs to move one cable; the default is a placeholder.
        move_price: Dollars =
            Field::number("Moving a cable", Unit::Dollars, 0.0, 1e6, "100").at(Place::Figure),
        /// A switch whose ports to show, such as leaf0, spine12 or core3.
        switch: Option<String> =
            Field::new("Show the ports of", Accepts::Text, "none").optional().at(Place::Figure),
        /// A rack to show, such as A05.
        rack: Option<String> = Field::new("Show rack", Accepts::Text, "auto").optional().at(Place::Figure),
        /// Exports hold all that stands after this phase of growth; today's is 1.
        phase: u32 = Field::count("Up to phase", 1, 9, "1").at(Place::Figure).tied(Tie::Part),
        /// Print this file in place of the report.
        export: Option<Export> =
            Field::choice::<Export>("Export", "none").optional().at(Place::Command),
    }
}

impl Input {
    pub fn brief(&self, matched: &Matched) -> Result<Brief, Refusal> {
        let brief = self.purchase.brief(&self.cluster, matched)?;
        Ok(Brief {
            others: self.others.others(&self.cluster.description().spec, &brief.node),
            ..brief
        })
    }
}
