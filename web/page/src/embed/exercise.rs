//! The task of an embedded calculator that has one. `exercise.js` works it.

use leptos::html::Div;
use leptos::prelude::*;
use serde_json::json;

use crate::lazy;
use crate::state::use_state;

#[component]
pub fn Exercise() -> impl IntoView {
    let (state, holder) = (use_state(), NodeRef::<Div>::new());
    Effect::new(move |was_shown: Option<bool>| {
        let (Some(holder), Some(options)) = (holder.get(), state.embed.get()) else { return false };
        if !options.is_exercise && was_shown != Some(true) {
            return false;
        }
        // Nothing is judged by an answer that is not the one to what was typed.
        let is_sound = state.problem().is_none() && state.draft.read().held().next().is_none();
        let shown = state.shown.read();
        let data = json!({
            "query": options.query,
            "tool": state.tool.get().about.name,
            "isEdited": state.is_edited.get_value(),
        "isBusy": state.progress.read().is_some(),
            "report": if is_sound { shown.report_json.as_str() } else { "" },
        });
        lazy::show(state, "teaching/exercise", &holder, &data, &[]);
        true
    });
    view! { <div node_ref=holder /> }
}
