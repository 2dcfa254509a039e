//! Every tool, in the order of the navigation.

use fabricalc_kit::engine::{self, Engine, Run};
use fabricalc_kit::tool::{Definition, Tool};
use fabricalc_kit::toolbox::Toolbox;

use crate::{
    accuracy, check, choose, compare, han, inference, learn, load, paths, predict, reliability,
    size, train,
};

macro_rules! tools {
    ($($tool:ty,)+) => {
        pub static TOOLS: Toolbox =
            Toolbox { tools: &[$(Definition::of::<$tool>()),+], home: size::Size::ABOUT.name };

        /// Answers every tool.
        pub static ENGINE: Engine = Engine {
            toolbox: &TOOLS,
            runs: &[$(Some(engine::run::<$tool>)),+],
            readers: &[$(<$tool>::inputs_in),+],
        };

        /// Gives the first screen of the tools that are in the page's first download.
        pub static LIGHT_ENGINE: Engine =
            Engine { toolbox: &TOOLS, runs: &[$(if_light::<$tool>()),+], readers: &[] };
    };
}

tools! {
    size::Size,
    choose::Choose,
    compare::Compare,
    load::Load,
    paths::Paths,
    train::Train,
    reliability::Reliability,
    inference::Inference,
    predict::Predict,
    accuracy::Accuracy,
    han::Han,
    check::Check,
    learn::torus::Torus,
    learn::fat_tree::FatTree,
    learn::allreduce::AllReduce,
    learn::oversubscription::Oversubscription,
    learn::placement::Placement,
    learn::staging::Staging,
    learn::injection::Injection,
}

const fn if_light<T: Tool>() -> Option<Run> {
    if T::IS_LIGHT { Some(engine::run_first_screen::<T>) } else { None }
}
