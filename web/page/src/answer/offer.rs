//! The buttons beside a block, and what they do.

use fabricalc_kit::scenario::Scenario;
use fabricalc_kit::tool::Definition;
use fabricalc_kit::view::{Effect, Offer};
use fabricalc_tools::TOOLS;
use leptos::prelude::*;

use crate::state::State;
use crate::{browser, route};

/// `None` where an embedding page does not allow it.
pub fn offer(state: State, Offer { label, effect }: Offer) -> Option<impl IntoView> {
    let is_allowed = match &effect {
        Effect::Export(_) => true,
        Effect::Pin { .. } | Effect::Carry { .. } => !state.is_embedded(),
        Effect::Open { tool, inputs, .. } => {
            named(tool) != state.tool.get_untracked()
                || inputs.iter().all(|(key, _)| state.may_change_input(key))
        }
    };
    is_allowed.then(
        || view! { <button type="button" on:click=move |_| take(state, &effect)>{label}</button> },
    )
}

fn take(state: State, effect: &Effect) {
    match effect {
        Effect::Export(export) => state.export(export),
        Effect::Pin { tool } => {
            let mut scenario = state.resume(named(tool));
            scenario.form.pin(&state.current_design());
            route::go(state, scenario);
        }
        Effect::Carry { tool, file } => {
            let mut scenario = state.with_workspace(|workspace| workspace.afresh(named(tool)));
            scenario.files = vec![file.clone()];
            route::go(state, scenario);
        }
        Effect::Open { tool, inputs, resets_others } => {
            open(state, named(tool), inputs, *resets_others)
        }
    }
}

fn open(state: State, tool: &'static Definition, inputs: &[(String, String)], resets_others: bool) {
    let mut scenario = if resets_others { Scenario::new(tool) } else { state.resume(tool) };
    for (key, text) in inputs {
        scenario.form.edit(tool.field(key).expect("an offer names inputs of its tool"), text);
    }
    if tool == state.tool.get_untracked() {
        state.change(|current| *current = scenario);
    } else if state.is_embedded() {
        window().open_with_url(&browser::url_of(&format!("./{}", scenario.link()))).ok();
    } else {
        route::go(state, scenario);
        // Trying some other hardware in a tool must not replace the user's cluster.
        state.is_aside.set(resets_others && tool != TOOLS.home() && tool.follows_home());
    }
}

fn named(tool: &str) -> &'static Definition {
    TOOLS.find(tool).expect("an offer names a tool")
}
