//! One calculator inside someone else's page.

mod exercise;
mod host;
mod panel;

use fabricalc_kit::codes::Code;
use fabricalc_model::finding::{Finding, Level};
use leptos::html::Main;
use leptos::prelude::*;

use self::exercise::Exercise;
pub use self::panel::EmbedPanel;
use crate::answer::{Body, Headline, findings};
use crate::browser;
use crate::form::Inputs;
use crate::state::use_state;
use crate::undo::Remarks;

#[component]
pub fn Embedded() -> impl IntoView {
    let (state, root) = (use_state(), NodeRef::<Main>::new());
    if state.embed.get_untracked().is_some_and(|options| options.is_hosted) {
        root.on_load(|root| browser::on_resize(&root.clone(), move || host::tell_size(&root)));
        Effect::new(move |early: Option<Option<String>>| host::tell_answer(state, early.flatten()));
        host::listen(state, expect_context());
    }
    let mistakes = move || {
        let mut mistakes = state.embed.read().as_ref()?.mistakes(state.tool.get());
        let absent = state.absent_parts.get().into_iter();
        mistakes.extend(absent.map(|own| Finding::new(Level::Info, Code::Refused, own)));
        (!mistakes.is_empty()).then(|| view! { <div class="notices">{findings(&mistakes)}</div> })
    };
    let title = move || {
        let own = state.embed.read().as_ref().and_then(|options| options.title.clone());
        own.unwrap_or_else(|| state.tool.get().about.title.into())
    };
    // The full page would give the answer away.
    let is_concealing = move || {
        !state.has_guessed.get()
            && state.embed.read().as_ref().is_some_and(|own| own.parts.has_guess)
    };
    view! {
        <main class="tool embedded" aria-label=title node_ref=root>
            <Exercise />
            <Headline />
            {mistakes}
            <Remarks />
            <Inputs />
            <Body />
            <a
                class="full"
                target="_blank"
                rel="noopener"
                hidden=is_concealing
                href=move || format!("./{}", state.address.get())
            >
                "Open in full in fabricalc"
            </a>
        </main>
    }
}
