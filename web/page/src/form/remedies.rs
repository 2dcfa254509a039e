//! The buttons beside a problem.

use fabricalc_kit::refusal::{Fix, Refusal};
use fabricalc_kit::scenario::Part;
use fabricalc_kit::wording;
use leptos::prelude::*;

use super::binding::Problem;
use crate::state::{State, use_state};

/// Values that were tried and work, and the way back to the last good one.
#[component]
pub fn Remedies(
    /// What they would mend.
    problem: Problem,
) -> impl IntoView {
    let state = use_state();
    let Problem { refusal, held, is_stale } = problem;
    let is_allowed = |fix: &&Fix| fix.0.iter().all(|(input, _)| state.may_change_input(input));
    let offered = refusal.fixes.iter().filter(is_allowed).filter(|_| !is_stale);
    let fixes = offered.map(|fix| fix_button(state, &refusal, fix)).collect_view();
    let is_readers = |&part: &Part| {
        let field = state.draft.read_untracked().typed().field_of(part);
        field.is_none_or(|field| state.may_change(field))
    };
    let held = held.filter(is_readers);
    view! { <span class="fixes">{fixes}{held.map(|part| way_back(state, part, is_stale))}</span> }
}

fn fix_button(state: State, refusal: &Refusal, fix: &Fix) -> impl IntoView + use<> {
    let (label, fix) = (wording::fix(state.tool.get_untracked(), refusal, fix), fix.clone());
    let mend = move |_| {
        state.change(|scenario| scenario.mend(&fix).expect("the engine has tried this fix"));
    };
    view! { <button type="button" on:click=mend>{label}</button> }
}

fn way_back(state: State, part: Part, is_stale: bool) -> impl IntoView {
    let label = move || match wording::last_good(&state.draft.read(), part) {
        _ if is_stale => "Clear it".to_owned(),
        Some(value) => format!("Back to {value}"),
        None => "Take that back".to_owned(),
    };
    let discard = move |_| state.revise(|draft| draft.discard(part));
    view! { <button type="button" on:click=discard>{label}</button> }
}
