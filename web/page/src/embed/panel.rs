//! The panel that builds an embedded calculator or an exercise. `embed-panel.js` works it.

use fabricalc_kit::exercise::parts;
use fabricalc_kit::field::Place;
use fabricalc_kit::tool::Definition;
use leptos::html::Section;
use leptos::prelude::*;
use serde_json::{Value, json};

use crate::lazy;
use crate::options::{FILES, is_offered_by_default};
use crate::state::use_state;

#[component]
pub fn EmbedPanel(
    /// The tool on show.
    tool: &'static Definition,
) -> impl IntoView {
    let (state, holder) = (use_state(), NodeRef::<Section>::new());
    Effect::new(move || {
        let (Some(holder), shown) = (holder.get(), state.shown.read()) else { return };
        let data = json!({
            "tool": tool.about.name,
            "title": tool.about.title,
            "link": state.address.get(),
            "inputs": inputs(tool),
            "parts": parts::of(&shown.view),
            "report": shown.report_json,
        });
        lazy::show(state, "teaching/embed-panel", &holder, &data, &[]);
    });
    view! { <section class="embed-panel" aria-label="Embed this calculator" node_ref=holder /> }
}

/// Each one's key, its label, and whether a reader may change it by default.
fn inputs(tool: &Definition) -> Vec<Value> {
    let mut inputs = Vec::new();
    for field in tool.fields() {
        if !matches!((tool.place)(field), Place::Command | Place::Unlisted) {
            inputs.push(json!([field.key(), field.label, is_offered_by_default(tool, field)]));
        }
    }
    inputs.extend(tool.about.files.map(|files| json!([FILES, files.label, true])));
    inputs
}
