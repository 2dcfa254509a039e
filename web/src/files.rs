//! Getting users' files into a tool: chosen, dropped, pasted or typed.

use fabricalc_model::show;
use fabricalc_tools::report::Refusal;
use fabricalc_tools::saved::{self, Saved};
use fabricalc_tools::scenario::{Scenario, too_large};
use fabricalc_tools::tool::{File, Files, MAX_FILE_BYTES};
use gloo::file::futures::read_as_bytes;
use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::{DataTransfer, Element, FileList, HtmlInputElement};

use crate::browser::button;
use crate::live::live;
use crate::route;
use crate::state::{State, use_state};

/// A longer file is named, not shown for editing.
const LONGEST_TYPED: usize = 100_000;
const MOST_LISTED: usize = 8;

pub fn file_input(files: Files) -> AnyView {
    let state = use_state();
    let typed = Memo::new(move |_| match &state.scenario.read().files[..] {
        [] => files.typed.map(|_| String::new()),
        [file] if files.typed.is_some() && file.bytes.len() <= LONGEST_TYPED => {
            String::from_utf8(file.bytes.clone()).ok()
        }
        _ => None,
    });
    let edit = move |event| {
        let text = event_target_value(&event);
        if files.typed.is_some() {
            state.change(&|scenario| {
                scenario.files = Vec::from_iter((!text.is_empty()).then(|| File::text("typed", text.clone())))
            });
        }
    };
    let paste = move |event: ev::ClipboardEvent| {
        if files.typed.is_none() {
            event.prevent_default();
            event.clipboard_data().iter().for_each(|data| receive(state, data));
        }
    };
    let names =
        Memo::new(move |_| state.scenario.read().files.iter().map(|file| file.name.clone()).collect::<Vec<_>>());
    let listed = move || {
        let names = if typed.read().is_some() { Vec::new() } else { names.get() };
        let item = |label: String, range: std::ops::Range<usize>| {
            let remove = move || state.change(&|scenario| _ = scenario.files.drain(range.clone()));
            view! { <li><span>{label}</span>{button("Remove".into(), Box::new(remove))}</li> }
        };
        let mut items: Vec<_> =
            names.iter().take(MOST_LISTED).zip(0..).map(|(name, i)| item(name.clone(), i..i + 1)).collect();
        if names.len() > 1 {
            items.push(item(format!("All {}", show::counted(names.len() as u64, "file")), 0..names.len()));
        }
        items
    };
    view! {
        <div class="files">
            <label for="input-files">{files.label}</label>
            <textarea id="input-files" spellcheck="false" wrap="off" placeholder=files.typed.unwrap_or("Paste here, or drop files anywhere")
                rows=if files.typed.is_some() { 6 } else { 2 } aria-describedby="note-files"
                prop:value=Signal::derive(move || typed.get().unwrap_or_default()) on:input=edit on:paste=paste />
            {chooser(state, if files.typed.is_some() { "Choose a file" } else { "Choose files" }, files.typed.is_none())}
            <p class="note" id="note-files">{files.help}"."</p>
            <ul>{live(listed)}</ul>
        </div>
    }
    .into_any()
}

/// A button that opens the system's file dialog.
pub fn chooser(state: State, label: &'static str, takes_several: bool) -> AnyView {
    let choose = move |event| {
        let input = event_target::<HtmlInputElement>(&event);
        input.files().iter().for_each(|list| read(state, list));
        input.set_value("");
    };
    view! { <label class="choose"><input type="file" class="unseen" multiple=takes_several on:change=choose />{label}</label> }.into_any()
}

/// Takes files dropped anywhere on the page, and text pasted outside a field.
pub fn accept_anywhere(state: State) {
    let is_for_a_field =
        |event: &web_sys::Event| event_target::<Element>(event).matches("input, textarea").unwrap_or(false);
    window_event_listener(ev::dragover, |event| event.prevent_default());
    window_event_listener(ev::drop, move |event| {
        let has_files = |data: &DataTransfer| data.files().is_some_and(|files| files.length() > 0);
        if let Some(data) = event.data_transfer().filter(|data| has_files(data) || !is_for_a_field(&event)) {
            event.prevent_default();
            receive(state, &data);
        }
    });
    window_event_listener(ev::paste, move |event| {
        event.clipboard_data().iter().filter(|_| !is_for_a_field(&event)).for_each(|data| receive(state, data));
    });
}

fn receive(state: State, data: &DataTransfer) {
    match (data.files().filter(|files| files.length() > 0), data.get_data("text/plain")) {
        (Some(files), _) => read(state, &files),
        (None, Ok(text)) if !text.trim().is_empty() => add(state, vec![File::text("pasted text", text)]),
        _ => {}
    }
}

fn read(state: State, list: &FileList) {
    let list = gloo::file::FileList::from(list.clone());
    spawn_local(async move {
        let (mut files, mut notices) = (Vec::new(), Vec::new());
        for file in list.iter() {
            let name = file.name();
            if file.size() > MAX_FILE_BYTES as u64 {
                notices.push(too_large(&name).into());
                continue;
            }
            match read_as_bytes(file).await {
                Ok(bytes) => files.push(File { name, bytes }),
                Err(_) => notices
                    .push(Refusal::new(format!("{} could not be read; is it a folder?", show::quoted(&name))).into()),
            }
        }
        add(state, files);
        state.notices.update(|shown| shown.extend(notices));
    });
}

/// Gives the files to the tool that they belong to, going there if need be. A saved scenario is opened.
fn add(state: State, files: Vec<File>) {
    match files.first().filter(|_| state.embed().is_none()).and_then(saved::read) {
        Some(Ok(Saved { opened, other_links })) => {
            let (scenario, notices) = opened.into_parts();
            route::go(state, scenario);
            state.restore(&other_links);
            return state.notices.set(notices);
        }
        Some(Err(refusal)) => return state.notices.set(vec![refusal.into()]),
        None => {}
    }
    let current = state.tool.get_untracked();
    let tool = if state.embed().is_some() {
        Some(current)
    } else {
        files.first().and_then(|file| fabricalc_tools::reader_of(file, current))
    };
    let Some((tool, taken)) = tool.filter(|_| !files.is_empty()).and_then(|tool| Some((tool, tool.about.files?)))
    else {
        return;
    };
    let give = |scenario: &mut Scenario| {
        // Tools that read one file take the new one in place of the old.
        scenario.files.retain(|old| taken.typed.is_none() && !tool.has_fabric() && !files.contains(old));
        scenario.files.extend(files.iter().cloned());
    };
    if tool == current {
        state.notices.set(Vec::new());
        state.change(&give);
    } else {
        let mut scenario = state.resume(tool);
        give(&mut scenario);
        route::go(state, scenario);
    }
}
