//! The part of a form that takes files.

use std::ops::Range;

use fabricalc_kit::scenario::Part;
use fabricalc_kit::tool::{Files, Takes};
use fabricalc_model::show;
use leptos::ev::ClipboardEvent;
use leptos::prelude::*;
use web_sys::HtmlInputElement;

use super::binding::problems;
use super::editor::Editor;
use crate::intake;
use crate::reading::Search;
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
    let typed = Memo::new(move |_| match &state.draft.read().typed().files[..] {
        [file] if example.is_some() && file.bytes.len() <= LONGEST_TYPED => {
            String::from_utf8(file.bytes.clone()).ok()
        }
        _ => None,
    });

    let paste = move |event: ClipboardEvent| {
        if let Some(data) = event.clipboard_data() {
            event.prevent_default();
            intake::receive(state, &data);
        }
    };
    let names = Memo::new(move |_| match *typed.read() {
        Some(_) => Vec::new(),
        None => state.draft.read().typed().files.iter().map(|file| file.name.clone()).collect(),
    });
    let takes_several = files.takes == Takes::Several;
    let text_box = match example {
        Some(example) => view! { <Editor example text=typed /> }.into_any(),
        None => view! {
            <textarea
                id="input-files"
                spellcheck="false"
                placeholder="Paste here, or drop files anywhere"
                rows="2"
                aria-describedby="note-files"
                on:paste=paste
            />
        }
        .into_any(),
    };
    let problem = move || {
        let held = problems(state).into_iter().find(|problem| problem.held == Some(Part::Files))?;
        Some(view! { <span class="problem">{held.refusal.message}</span> })
    };
    view! {
        <div class="files">
            <label for="input-files">{files.label}</label>
            {text_box}
            <FileChooser takes_several>
                {if takes_several { "Choose files" } else { "Choose a file" }}
            </FileChooser>
            {takes_several.then(|| view! { <FileChooser takes_folder=true>"Choose a folder"</FileChooser> })}
            <p class="note" id="note-files">{files.help}"."{problem}</p>
            <ul>{move || listed(state, &names.read())}</ul>
        </div>
    }
}

/// A button that opens the system's file dialog.
#[component]
pub fn FileChooser(
    /// What it says.
    children: Children,
    /// Whether the dialog allows more than one file.
    #[prop(optional)]
    takes_several: bool,
    /// Whether it asks for a folder in place of files.
    #[prop(optional)]
    takes_folder: bool,
) -> impl IntoView {
    let state = use_state();
    let choose = move |event| {
        let input = event_target::<HtmlInputElement>(&event);
        if let Some(list) = input.files() {
            intake::read(state, Search::chosen(&list));
        }
        input.set_value("");
    };
    view! {
        <label class="choose">
            {view! { <input type="file" class="unseen" multiple=takes_several on:change=choose /> }
                .attr("webkitdirectory", takes_folder)}
            {children()}
        </label>
    }
}

fn listed(state: State, names: &[String]) -> impl IntoView + use<> {
    let item = |label: String, places: Range<usize>| {
        let remove = move |_| {
            let mut files = state.draft.read_untracked().typed().files.to_vec();
            files.drain(places.clone());
            state.set_files(files);
        };
        view! {
            <li><span>{label}</span><button type="button" on:click=remove>"Remove"</button></li>
        }
    };
    let mut items = Vec::new();
    // A folder is one item.
    let folder = |name: &String| name.split_once('/').map(|(folder, _)| folder.to_owned());
    let mut start = 0;
    for own in
        names.chunk_by(|a, b| folder(a).is_some() && folder(a) == folder(b)).take(MOST_LISTED)
    {
        let label = match folder(&own[0]) {
            Some(folder) => format!("{folder}/ ({})", show::counted(own.len() as u64, "file")),
            None => own[0].clone(),
        };
        items.push(item(label, start..start + own.len()));
        start += own.len();
    }
    if items.len() > 1 {
        items.push(item(
            format!("All {}", show::counted(names.len() as u64, "file")),
            0..names.len(),
        ));
    }
    items
}
