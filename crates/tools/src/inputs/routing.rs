//! The inputs that say how the fabric routes, which load and training share.

use fabricalc_cluster::load::hashing::TooManyFlows;
use fabricalc_cluster::routing::{Ecmp, Routing};
use fabricalc_fabric::groups::Family;
use fabricalc_fabric::lattice::Lattice;
use fabricalc_fabric::load::router::{Router, Spreading};
use fabricalc_fabric::spec::Layout;
use fabricalc_kit::context::Context;
use fabricalc_kit::field::Field;
use fabricalc_kit::inputs;
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::values::Values;
use fabricalc_model::choice::Choice;
use fabricalc_model::choices;

pub const HASHING: &str = "Pattern and hashing";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    Ideal,
    Adaptive,
    Ecmp,
    Minimal,
    Valiant,
    DimensionOrder,
}

choices!(Method {
    Ideal: "ideal" "Ideal spreading",
    Adaptive: "adaptive" "Adaptive",
    Ecmp: "ecmp" "ECMP hashing",
    Minimal: "minimal" "Minimal",
    Valiant: "valiant" "Valiant",
    DimensionOrder: "dimension-order" "Dimension order",
});

impl Method {
    fn own(family: Family) -> Self {
        Spreading::own(family).into()
    }
}

impl From<Spreading> for Method {
    fn from(spreading: Spreading) -> Self {
        match spreading {
            Spreading::Ideal => Self::Ideal,
            Spreading::Minimal => Self::Minimal,
            Spreading::Valiant => Self::Valiant,
            Spreading::Adaptive => Self::Adaptive,
            Spreading::DimensionOrder => Self::DimensionOrder,
        }
    }
}

/// The default, on any layout but a fat-tree's.
fn of_layout(values: &Values) -> Option<&'static str> {
    let family = match values.get("layout")? {
        Layout::Dragonfly | Layout::DragonflyPlus => Family::Dragonfly,
        Layout::Torus => Family::Torus(Lattice { sides: [1; 3], is_twisted: values.get("twist")? }),
        _ => return None,
    };
    Some(Method::own(family).name())
}

inputs! {
    pub struct RoutingInput: Shared {
        /// Ideal spreads a pair over all its shortest paths; adaptive comes within 5% of that; ECMP
        /// hashes each flow onto one. A dragonfly or a torus starts with its own routing.
        routing: Method = Field::choice::<Method>("Routing", "ideal").derived_word(of_layout),
        /// Flows (queue pairs) between two endpoints, each hashed on its own.
        flows_per_pair: u32 = Field::count("Flows per pair", 1, 64, "1").under(HASHING),
        /// Seeds the random patterns, a scattered job's nodes and the first hashing.
        seed: u32 = Field::seed("1").under(HASHING),
    }
}

impl RoutingInput {
    /// Under ECMP, up to `seeds` hashings are tried.
    pub fn routing(&self, seeds: u32) -> Routing {
        Routing::Spread(match self.routing {
            Method::Ideal => Spreading::Ideal,
            Method::Adaptive => Spreading::Adaptive,
            Method::Minimal => Spreading::Minimal,
            Method::Valiant => Spreading::Valiant,
            Method::DimensionOrder => Spreading::DimensionOrder,
            Method::Ecmp => return Routing::Ecmp(self.ecmp(seeds)),
        })
    }

    /// For a captured fabric, whose family no input tells. Its link says the layout, so that it
    /// has the same default and keeps any other routing.
    pub fn on_capture(&self, family: Family, context: &mut Context) -> Self {
        let layout = match family {
            Family::Tree => Layout::Rail,
            Family::Dragonfly => Layout::Dragonfly,
            Family::DragonflyPlus => Layout::DragonflyPlus,
            Family::Torus(_) => Layout::Torus,
        };
        let is_twisted = matches!(family, Family::Torus(lattice) if lattice.is_twisted);
        if family != Family::Tree
            || context.form.values().is_ok_and(|own| of_layout(&own).is_some())
        {
            context.link_says("layout", layout.name().into());
            context.link_says("twist", is_twisted.to_string());
        }
        let is_given = context.form.all_given().any(|(field, _)| field.is("routing"));
        Self { routing: if is_given { self.routing } else { Method::own(family) }, ..self.clone() }
    }

    /// Refuses a routing that the fabric lacks, or is too large for.
    pub fn check(&self, router: &Router) -> Result<(), Refusal> {
        self.routing(1).check(router).map_err(|why| {
            let own = Method::own(router.fabric.graph.groups.family);
            Refusal::of("routing", format!("{} {why}", self.routing.name()))
                .try_values([own.name(), Method::Minimal.name()])
                .try_setting("twist", "off")
                .try_setting("fail", "none")
        })
    }

    pub fn ecmp(&self, seeds: u32) -> Ecmp {
        Ecmp { flows_per_pair: self.flows_per_pair, first_seed: self.seed, seeds }
    }

    pub fn refusal(&self, too_many: TooManyFlows) -> Refusal {
        let message = format!("{} {too_many}", self.flows_per_pair);
        Refusal::of("flows-per-pair", message).try_setting("routing", "ideal")
    }
}
