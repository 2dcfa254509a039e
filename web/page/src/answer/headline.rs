//! The top of an answer: what it is for, and either its sentence or why there is none.

use std::slice;

use fabricalc_kit::message::Shown;
use fabricalc_model::finding::{Finding, Level};
use fabricalc_tools::TOOLS;
use leptos::prelude::*;

use super::findings::findings;
use super::problems::Problems;
use crate::route::ToolLink;
use crate::state::use_state;

#[component]
pub fn Headline() -> impl IntoView {
    let state = use_state();
    let progress = move || {
        let done = state.reading.get().or(state.progress.get())?;
        Some(view! { <progress aria-label="Working" value=(done > 0.0).then_some(done) /> })
    };
    let level = move || worst(&state.shown.read()).map(|finding| finding.level.name());
    let unlisted = move || {
        let shown = state.shown.read();
        let worst = worst(&shown).filter(|worst| !shown.view.lists(worst));
        worst.map(|worst| findings(slice::from_ref(worst)))
    };
    view! {
        <div class="headline" class:stale=move || state.problem().is_some()>
            <h1>
                {move || state.tool.get().about.title}
                <span>{move || state.tool.get().about.summary}</span>
            </h1>
            <Problems />
            <div class="verdict" role="status" data-level=level>
                <p class="sentence">{move || state.shown.read().view.sentence.clone()}</p>
                {unlisted}
            </div>
            <Hardware />
            {progress}
        </div>
    }
}

/// The line that says which hardware the answer is for.
#[component]
fn Hardware() -> impl IntoView {
    let state = use_state();
    let line = Memo::new(move |_| state.shown.read().view.hardware.clone());
    let ending = move || {
        if state.is_aside.get() {
            Some(view! { <span>"Your own cluster is left as it was."</span> }.into_any())
        } else if state.is_embedded() || state.tool.get() == TOOLS.home() {
            None
        } else {
            Some(view! { <ToolLink tool=TOOLS.home() label="Change the cluster" /> }.into_any())
        }
    };
    view! {
        <Show when=move || !line.read().is_empty()>
            <p class="for"><span class="hardware">{line}</span>{ending}</p>
        </Show>
    }
}

/// The worst finding, where that is a warning or a fault. It sets the level of the whole answer.
pub fn worst(shown: &Shown) -> Option<&Finding> {
    shown.findings.first().filter(|finding| finding.level != Level::Info)
}
