//! The part of a form that takes files.

use std::ops::Range;

use fabricalc_kit::file::File;
use fabricalc_kit::tool::{Files, Takes};
use fabricalc_model::show;
use leptos::ev::ClipboardEvent;
use leptos::prelude::*;
use web_sys::HtmlInputElement;

use crate::intake;
use crate::state::{State, use_state};

/// A longer file is named, not shown for editing.
const LONGEST_TYPED: usize = 100_000;
const MOST_LISTED: usize = 8;

#[component]
pub fn FileInput(
    /// What the tool on show reads.
    files: Files,
) -> impl IntoView {
    let state = use_state();
    let example = if let Takes::Typed(example) = files.takes { Some(example) } else { None };
    let typed = Memo::new(move |_| match &state.scenario.read().files[..] {
        [file] if example.is_some() && file.bytes.len() <= LONGEST_TYPED => {
            String::from_utf8(file.bytes.clone()).ok()
        }
        _ => None,
    });
    let edit = move |event| {
        let text = event_target_value(&event);
        if example.is_some() {
            let files = if text.is_empty() { Vec::new() } else { vec![File::text("typed", text)] };
            state.change(|scenario| scenario.files = files);
        }
    };
    let paste = move |event: ClipboardEvent| {
        if example.is_none()
            && let Some(data) = event.clipboard_data()
        {
            event.prevent_default();
            intake::receive(state, &data);
        }
    };
    let names = Memo::new(move |_| match *typed.read() {
        Some(_) => Vec::new(),
        None => state.scenario.read().files.iter().map(|file| file.name.clone()).collect(),
    });
    let takes_several = files.takes == Takes::Several;
    view! {
        <div class="files">
            <label for="input-files">{files.label}</label>
            <textarea
                id="input-files"
                spellcheck="false"
                wrap="off"
                placeholder=example.unwrap_or("Paste here, or drop files anywhere")
                rows=if example.is_some() { 6 } else { 2 }
                aria-describedby="note-files"
                prop:value=move || typed.get().unwrap_or_default()
                on:input=edit
                on:paste=paste
            />
            <FileChooser
                label=if takes_several { "Choose files" } else { "Choose a file" }
                takes_several
            />
            <p class="note" id="note-files">{files.help}"."</p>
            <ul>{move || listed(state, &names.read())}</ul>
        </div>
    }
}

/// A button that opens the system's file dialog.
#[component]
pub fn FileChooser(
    /// What it says.
    label: &'static str,
    /// Whether the dialog allows more than one file.
    takes_several: bool,
) -> impl IntoView {
    let state = use_state();
    let choose = move |event| {
        let input = event_target::<HtmlInputElement>(&event);
        if let Some(list) = input.files() {
            intake::read(state, list);
        }
        input.set_value("");
    };
    view! {
        <label class="choose">
            <input type="file" class="unseen" multiple=takes_several on:change=choose />
            {label}
        </label>
    }
}

fn listed(state: State, names: &[String]) -> impl IntoView + use<> {
    let item = |label: String, places: Range<usize>| {
        let remove = move |_| state.change(|scenario| _ = scenario.files.drain(places.clone()));
        view! {
            <li><span>{label}</span><button type="button" on:click=remove>"Remove"</button></li>
        }
    };
    let mut items = Vec::new();
    for (place, name) in names.iter().take(MOST_LISTED).enumerate() {
        items.push(item(name.clone(), place..place + 1));
    }
    if names.len() > 1 {
        items.push(item(
            format!("All {}", show::counted(names.len() as u64, "file")),
            0..names.len(),
        ));
    }
    items
}
