//! What only the printed page has. With the answer, it makes the review document.

use fabricalc_kit::field::Place;
use fabricalc_kit::form::Entry;
use fabricalc_kit::results::Basis;
use fabricalc_model::value::Value;
use leptos::prelude::*;

use crate::browser;
use crate::state::use_state;

#[component]
pub fn Appendix() -> impl IntoView {
    let state = use_state();
    let inputs = move || {
        let entries = state.entries.read();
        let listed = entries.iter().filter(|entry| entry.field.place != Place::Command);
        listed.map(|entry| pair(entry.field.label, written(entry))).collect_view()
    };
    let bases = [Basis::Exact, Basis::Modelled, Basis::Read, Basis::Measured];
    view! {
        <section class="printed">
            <h2>"Inputs"</h2>
            <dl class="columns">{inputs}</dl>
            <h2>"The basis of each figure"</h2>
            <dl>{bases.map(|basis| pair(basis.name(), basis.meaning().into())).collect_view()}</dl>
            <h2>"Link"</h2>
            <p>{move || browser::url_of(&state.link.get())}</p>
        </section>
    }
}

fn pair(term: &'static str, meaning: String) -> impl IntoView {
    view! { <div><dt>{term}</dt><dd>{meaning}</dd></div> }
}

/// A number with its unit, or a choice by its label.
fn written(entry: &Entry) -> String {
    if let (Some(unit), Ok(Value::Number(number))) = (entry.field.unit(), &entry.value) {
        return unit.brief(*number);
    }
    let chosen = entry.field.options().into_iter().find(|(name, _)| *name == entry.text);
    chosen.map_or_else(|| entry.text.clone(), |(_, label)| label.into())
}
