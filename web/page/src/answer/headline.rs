//! The top of an answer: what it is for, and either its sentence or why there is none.

use fabricalc_kit::field::Place;
use fabricalc_kit::refusal::Refusal;
use fabricalc_tools::TOOLS;
use leptos::prelude::*;

use super::findings::findings;
use crate::form::Fixes;
use crate::route::ToolLink;
use crate::state::{State, use_state};

#[component]
pub fn Headline() -> impl IntoView {
    let state = use_state();
    let progress = move || {
        let done = state.progress.get()?;
        Some(view! { <progress aria-label="Working" value=(done > 0.0).then_some(done) /> })
    };
    view! {
        <div class="headline" class:stale=move || state.refusal.read().is_some()>
            <h1>
                {move || state.tool.get().about.title}
                <span>{move || state.tool.get().about.summary}</span>
            </h1>
            <div role="alert">
                <Notices />
                {move || state.refusal.get().map(|refusal| refused(state, refusal))}
            </div>
            <p class="sentence" role="status">{move || state.shown.read().view.sentence.clone()}</p>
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

#[component]
fn Notices() -> impl IntoView {
    let state = use_state();
    view! {
        <Show when=move || !state.notices.read().is_empty()>
            <div class="notices">
                {move || findings(&state.notices.read())}
                <button type="button" on:click=move |_| state.notices.set(Vec::new())>
                    "Dismiss"
                </button>
            </div>
        </Show>
    }
}

/// Its fixes are here unless they are beside the field at fault.
fn refused(state: State, refusal: Refusal) -> impl IntoView {
    let tool = state.tool.get();
    let field = refusal.input.as_ref().and_then(|input| tool.field(input).ok());
    let label = field.map(|field| format!("{}: ", field.label));
    let has_result = !state.shown.read().view.sentence.is_empty();
    let is_in_form = field
        .is_some_and(|field| state.may_change(field) && (tool.place)(field) != Place::Unlisted);
    view! {
        <p class="refusal">
            <strong>{label}</strong>
            {refusal.message.clone()}
            "."
            {has_result.then_some(" The last good result is shown, greyed.")}
            {(!is_in_form).then(|| view! { <Fixes refusal /> })}
        </p>
    }
}
