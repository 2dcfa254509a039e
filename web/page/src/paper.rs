//! What only the printed page has. With the answer, it makes the review document.

use fabricalc_kit::field::Place;
use fabricalc_kit::form::Entry;
use fabricalc_kit::results::Basis;
use fabricalc_kit::unused;
use fabricalc_model::value::Value;
use leptos::prelude::*;

use crate::browser;
use crate::state::use_state;

const MOST_FILES: usize = 24;

#[component]
pub fn Appendix() -> impl IntoView {
    let state = use_state();
    let inputs = move || {
        let (scenario, shown) = (state.draft.read().working(), state.shown.read());
        let mut entries = scenario.form.entries();
        entries.retain(|entry| entry.field.place != Place::Command);
        entries.retain(|entry| unused::find(&shown.unused, entry.field).is_none());
        let files =
            scenario.files.iter().take(MOST_FILES).map(|file| pair("File", file.name.clone()));
        let all = (scenario.files.len() > MOST_FILES)
            .then(|| pair("Files in all", scenario.files.len().to_string()));
        let inputs =
            entries.iter().map(|entry| pair(entry.field.label, written(entry, &shown.view)));
        inputs.chain(files).chain(all).collect_view()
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

/// Its value, or the one that the answer used in place of none.
fn written(entry: &Entry, view: &fabricalc_kit::view::View) -> String {
    match view.in_use.iter().find(|(key, _)| entry.field.is(key)) {
        Some((_, used)) if *entry.readable() == Value::Unset => format!("auto: {used}"),
        _ => entry.field.spell(entry.readable()),
    }
}
