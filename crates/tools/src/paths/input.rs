//! The inputs of `paths`.

use fabricalc_fabric::device::Role;
use fabricalc_kit::field::{Accepts, Field, Place, Tie};
use fabricalc_kit::inputs;
use fabricalc_model::choices;

use crate::fabric::subject::FailInput;
use crate::inputs::cluster::ClusterInput;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Click {
    Fail,
    From,
    To,
}

choices!(Click {
    Fail: "fail" "Fails it",
    From: "from" "Starts at that leaf",
    To: "to" "Ends at that leaf",
});

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layer {
    Cores,
    Spines,
    Leaves,
}

choices!(Layer {
    Cores: "cores" "Cores",
    Spines: "spines" "Spines",
    Leaves: "leaves" "Leaves",
});

impl Layer {
    pub fn role(self) -> Role {
        match self {
            Self::Cores => Role::Core,
            Self::Spines => Role::Spine,
            Self::Leaves => Role::Leaf,
        }
    }
}

inputs! {
    pub struct Input {
        ..cluster: ClusterInput,
        ..fail: FailInput,
        /// An endpoint, such as node3:1; by default the first.
        from: Option<String> = Field::new("From", Accepts::Text, "auto").optional().tied(Tie::Part),
        /// The other endpoint; by default the furthest on the same rail.
        to: Option<String> = Field::new("To", Accepts::Text, "auto").optional().tied(Tie::Part),
        /// What selecting a switch in the page's drawing does.
        click: Click = Field::choice::<Click>("Selecting a switch", "fail").at(Place::Figure),
        /// A layer to leave out of the drawing. It changes no connectivity.
        hide: Option<Layer> =
            Field::choice::<Layer>("Hide from the drawing", "nothing").optional().at(Place::Figure),
    }
}
