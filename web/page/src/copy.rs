//! The button that copies text.

use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen_futures::JsFuture;

use crate::state::use_state;

/// It says when it has copied. Where the clipboard is closed to the page, it shows the text to copy
/// by hand.
#[component]
pub fn CopyButton(
    /// What it copies, for the start of a sentence.
    subject: &'static str,
    /// The text of that.
    text: Signal<String>,
    /// What it says until it is pressed.
    children: ChildrenFn,
) -> impl IntoView {
    let (state, is_done) = (use_state(), RwSignal::new(false));
    let copy = move || {
        let Some(text) = text.try_get_untracked() else { return };
        let clipboard = window().navigator().clipboard();
        spawn_local(async move {
            if clipboard.is_undefined()
                || JsFuture::from(clipboard.write_text(&text)).await.is_err()
            {
                window().prompt_with_message_and_default("Copy this:", &text).ok();
            } else {
                is_done.try_set(true);
                set_timeout(move || _ = is_done.try_set(false), Duration::from_millis(1500));
            }
        });
    };
    view! {
        <button type="button" aria-live="polite" on:click=move |_| state.with_answer(subject, copy)>
            {move || if is_done.get() { "Copied".into_any() } else { children() }}
        </button>
    }
}
