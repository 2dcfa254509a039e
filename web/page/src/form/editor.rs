//! A text box for a file that may as well be typed, with the line numbers that findings refer to.

use fabricalc_kit::file::File;
use leptos::html::Div;
use leptos::prelude::*;
use web_sys::Element;

use crate::state::use_state;

#[component]
pub fn Editor(
    /// What it shows while it is empty.
    example: &'static str,
    /// The file's text, if it can be edited.
    text: Memo<Option<String>>,
) -> impl IntoView {
    let (state, gutter) = (use_state(), NodeRef::<Div>::new());
    let edit = move |event| {
        let text = event_target_value(&event);
        let files = if text.is_empty() { Vec::new() } else { vec![File::text("typed", text)] };
        state.type_in("files", None, |draft| draft.change(|scenario| scenario.give_files(files)));
    };
    let lines = Memo::new(move |_| text.read().as_deref().unwrap_or(example).split('\n').count());
    let numbers = move || (1..=lines.get()).map(|line| format!("{line}\n")).collect::<String>();
    let follow = move |event| {
        if let Some(gutter) = gutter.get_untracked() {
            gutter.set_scroll_top(event_target::<Element>(&event).scroll_top());
        }
    };
    view! {
        <div class="editor">
            <div class="gutter" aria-hidden="true" node_ref=gutter>{numbers}</div>
            <textarea
                id="input-files"
                spellcheck="false"
                wrap="off"
                placeholder=example
                rows="9"
                aria-describedby="note-files"
                prop:value=move || text.get().unwrap_or_default()
                on:input=edit
                on:scroll=follow
            />
        </div>
    }
}
