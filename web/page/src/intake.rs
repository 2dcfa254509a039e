//! Getting users' files, chosen, dropped or pasted, to the tool that reads them.

use fabricalc_kit::file::{File, MAX_FILE_BYTES, too_large};
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::saved::{self, Saved};
use fabricalc_kit::scenario::Scenario;
use fabricalc_kit::tool::Takes;
use fabricalc_model::show;
use fabricalc_tools::{TOOLS, reader_of};
use gloo::file::futures::read_as_bytes;
use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::{DataTransfer, Element, Event, FileList};

use crate::route;
use crate::state::State;

/// Takes files dropped anywhere on the page, and text pasted outside a field.
pub fn accept_anywhere(state: State) {
    window_event_listener(ev::dragover, |event| event.prevent_default());
    window_event_listener(ev::drop, move |event| {
        if let Some(data) = event.data_transfer()
            && (files_in(&data).is_some() || !is_for_a_field(&event))
        {
            event.prevent_default();
            receive(state, &data);
        }
    });
    window_event_listener(ev::paste, move |event| {
        if let Some(data) = event.clipboard_data()
            && !is_for_a_field(&event)
        {
            receive(state, &data);
        }
    });
}

pub fn receive(state: State, data: &DataTransfer) {
    match (files_in(data), data.get_data("text/plain")) {
        (Some(files), _) => read(state, files),
        (None, Ok(text)) if !text.trim().is_empty() => {
            add(state, vec![File::text("pasted text", text)])
        }
        _ => {}
    }
}

pub fn read(state: State, list: FileList) {
    let list = gloo::file::FileList::from(list);
    spawn_local(async move {
        let (mut files, mut refusals) = (Vec::new(), Vec::new());
        for file in list.iter() {
            let name = file.name();
            if file.size() > MAX_FILE_BYTES as u64 {
                refusals.push(too_large(&name));
            } else if let Ok(bytes) = read_as_bytes(file).await {
                files.push(File { name, bytes });
            } else {
                refusals.push(Refusal::new(format!(
                    "{} could not be read; is it a folder?",
                    show::quoted(&name)
                )));
            }
        }
        add(state, files);
        state.notices.write().extend(refusals.into_iter().map(Into::into));
    });
}

fn is_for_a_field(event: &Event) -> bool {
    event_target::<Element>(event).matches("input, textarea").unwrap_or(false)
}

fn files_in(data: &DataTransfer) -> Option<FileList> {
    data.files().filter(|files| files.length() > 0)
}

/// Gives the files to the tool that they belong to, going there if need be. A saved scenario is
/// opened.
fn add(state: State, files: Vec<File>) {
    let Some(first) = files.first() else { return };
    let current = state.tool.get_untracked();
    if !state.is_embedded()
        && let Some(saved) = saved::read(&TOOLS, first)
    {
        return open_saved(state, saved);
    }
    let tool = if state.is_embedded() { current } else { reader_of(first, current) };
    let Some(takes) = tool.takes() else { return };
    let give = |scenario: &mut Scenario| {
        // Tools that read one file take the new one in place of the old.
        scenario.files.retain(|old| takes == Takes::Several && !files.contains(old));
        scenario.files.extend(files);
    };
    if tool == current {
        state.notices.set(Vec::new());
        state.change(give);
    } else {
        let mut scenario = state.resume(tool);
        give(&mut scenario);
        route::go(state, scenario);
    }
}

fn open_saved(state: State, saved: Result<Saved, Refusal>) {
    match saved {
        Ok(Saved { opened, other_links }) => {
            let (scenario, notices) = opened.for_form();
            route::go(state, scenario);
            state.workspace.write().restore(&other_links);
            state.notices.set(notices);
        }
        Err(refusal) => state.notices.set(vec![refusal.into()]),
    }
}
