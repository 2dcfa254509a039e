//! The inputs that decide what a design's compute fabric is made of, and what that costs.

use fabricalc_cluster::bill::Sparing;
use fabricalc_kit::field::{Field, Place};
use fabricalc_kit::inputs;
use fabricalc_kit::inputs::Inputs;
use fabricalc_kit::refusal::Refusal;
use fabricalc_model::choices;
use fabricalc_ordering::brief::Brief;

use super::cluster::ClusterInput;
use super::failures::{FitInput, STOCK, StockInput};
use super::floor::FloorInput;
use super::matched::Matched;
use super::parts::{PRICES, PartsInput};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Nics {
    Bought,
    Supplied,
}

choices!(Nics {
    Bought: "bought" "Bought",
    Supplied: "supplied" "In the nodes",
});

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SparesBy {
    Percent,
    Failures,
}

choices!(SparesBy {
    Percent: "percent" "A flat share",
    Failures: "failures" "Failure rates",
});

inputs! {
    pub struct PurchaseInput: Extra {
        ..floor: FloorInput,
        ..parts: PartsInput,
        ..fit: FitInput,
        ..stock: StockInput,
        /// Whether the NICs are bought, or come in the nodes as a DGX's do. They are on the bill
        /// with a floor.
        nics: Option<Nics> = Field::choice::<Nics>("NICs", "auto").optional().under(PRICES),
        /// A flat share of every part, or enough for the failures in a lead time.
        spares_by: SparesBy = Field::choice::<SparesBy>("Spares by", "percent").under(STOCK),
    }
}

/// For a tool that follows the designer's floor and prices, and leaves changing them to that.
pub fn unlisted(field: &Field) -> Option<Place> {
    PurchaseInput::fields().contains(&field).then_some(Place::Unlisted)
}

impl PurchaseInput {
    /// Without the other networks.
    pub fn brief(&self, cluster: &ClusterInput, matched: &Matched) -> Result<Brief, Refusal> {
        let (description, prices) = (cluster.description(), self.parts.price_list()?);
        let (node, spec) = (self.floor.node(cluster), &description.spec);
        let has_nics = node.has_nics_for(spec.ports_per_node, spec.port_rate);
        let spares = match self.spares_by {
            SparesBy::Percent => Sparing::Percent(self.parts.spares_percent),
            SparesBy::Failures => self.stock.sparing(&self.fit),
        };
        Ok(Brief {
            parts: self.parts.parts(&description, matched, &prices, self.floor.floor, spares),
            prices,
            node,
            buys_nics: self.nics.map_or(!has_nics, |nics| nics == Nics::Bought),
            has_floor: self.floor.floor,
            hall: self.floor.hall(spec),
            others: None,
        })
    }
}
