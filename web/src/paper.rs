//! What only the printed page has. With the answer, it makes the review document.

use fabricalc_tools::field::{Place, Value};
use fabricalc_tools::report::Basis;
use leptos::prelude::*;

use crate::browser;
use crate::live::live;
use crate::state::use_state;

pub fn appendix() -> AnyView {
    let state = use_state();
    let pair = |term: String, meaning: String| view! { <div><dt>{term}</dt><dd>{meaning}</dd></div> }.into_any();
    let inputs = move || {
        let entries = state.entries.get().into_iter().filter(|entry| entry.field.place != Place::Command);
        entries
            .map(|entry| {
                let written = match (entry.field.unit(), &entry.value) {
                    (Some(unit), Ok(Value::Number(number))) => unit.brief(*number),
                    _ => entry
                        .field
                        .options()
                        .into_iter()
                        .find(|(name, _)| *name == entry.text)
                        .map_or(entry.text.clone(), |(_, label)| label.into()),
                };
                pair(entry.field.label.into(), written)
            })
            .collect::<Vec<_>>()
    };
    let bases = [Basis::Exact, Basis::Modelled, Basis::Read, Basis::Measured]
        .map(|basis| pair(basis.name().into(), basis.meaning().into()));
    view! {
        <section class="printed">
            <h2>"Inputs"</h2>
            <dl class="columns">{live(inputs)}</dl>
            <h2>"The basis of each figure"</h2>
            <dl>{Vec::from(bases)}</dl>
            <h2>"Link"</h2>
            <p>{live(move || browser::url_of(&state.link.get()))}</p>
        </section>
    }
    .into_any()
}
