//! Undo, Redo and Reset, and the remark that says what an action did.

use fabricalc_kit::undo::Undo;
use leptos::ev;
use leptos::prelude::*;
use web_sys::Element;

use crate::route;
use crate::state::{Remark, State, use_state};

/// Ctrl+Z and Ctrl+Shift+Z, except in a text box, which has its own.
pub fn listen(state: State) {
    window_event_listener(ev::keydown, move |event| {
        let is_in_text = event_target::<Element>(&event).matches("[type=text], textarea");
        let is_chord =
            (event.ctrl_key() || event.meta_key()) && event.key().eq_ignore_ascii_case("z");
        if is_chord && is_in_text != Ok(true) {
            event.prevent_default();
            route::travel(state, if event.shift_key() { Undo::redo } else { Undo::undo });
        }
    });
}

#[component]
pub fn Steps() -> impl IntoView {
    let state = use_state();
    let untouched = Memo::new(move |_| state.untouched());
    view! {
        <div class="actions steps">
            <button
                type="button"
                disabled=move || !state.undo.read().can_undo()
                on:click=move |_| route::travel(state, Undo::undo)
            >
                "Undo"
            </button>
            <button
                type="button"
                disabled=move || !state.undo.read().can_redo()
                on:click=move |_| route::travel(state, Undo::redo)
            >
                "Redo"
            </button>
            <button
                type="button"
                disabled=move || *state.draft.read().typed() == *untouched.read()
                on:click=move |_| state.reset()
            >
                "Reset this tool"
            </button>
        </div>
    }
}

/// It stays in sight wherever the page is scrolled to, until the next change.
#[component]
pub fn Remarks() -> impl IntoView {
    let state = use_state();
    let remark = move |Remark { text, offers_undo }| {
        let undo = move |_| route::travel(state, Undo::undo);
        let undo = view! { <button type="button" on:click=undo>"Undo that"</button> };
        view! {
            <p class="remark">
                <span>{text}</span>
                {(offers_undo && !state.is_embedded()).then_some(undo)}
                <button type="button" on:click=move |_| state.remark.set(None)>"Close"</button>
            </p>
        }
    };
    view! { <div role="status">{move || state.remark.get().map(remark)}</div> }
}
