//! Getting users' files, chosen, dropped or pasted, to the tool that reads them.

use std::collections::BTreeSet;

use fabricalc_kit::file::File;
use fabricalc_kit::link;
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::saved::{self, Restored};
use fabricalc_kit::tool::{Definition, Files, Filling, Takes};

use fabricalc_tools::{TOOLS, reader_of};

use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::{DataTransfer, Element, Event, FileList};

use crate::reading::Search;
use crate::state::State;
use crate::{engine, route};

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
        (Some(_), _) => read(state, Search::dropped(data)),
        (None, Ok(text)) if link::is_link(&text) && !state.is_embedded() => {
            route::in_new_entry(state, || route::open(state, &text));
        }
        (None, Ok(text)) if !text.trim().is_empty() => {
            spawn_local(add(state, vec![File::text("pasted text", text)]));
        }
        _ => {}
    }
}

pub fn read(state: State, search: Search) {
    spawn_local(async move {
        let (files, refusals) =
            search.read(Box::new(move |done| state.reading.set(Some(done)))).await;
        add(state, files).await;
        state.reading.set(None);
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
async fn add(state: State, files: Vec<File>) {
    let Some(first) = files.first().filter(|_| untrack(|| state.may_change_files())) else {
        return;
    };
    let current = state.tool.get_untracked();
    if !state.is_embedded()
        && let Some(saved) = saved::read(&TOOLS, first)
    {
        return open_saved(state, saved);
    }
    if files.len() > 1 || first.bytes.len() > Filling::MOST_BYTES {
        return keep(state, files);
    }
    match engine::filling_from(first.clone(), current, !state.is_embedded()).await {
        Some((tool, filling)) => {
            fill_in(state, TOOLS.find(&tool).expect("the engine has the same tools"), filling)
        }
        None => keep(state, files),
    }
}

fn keep(state: State, files: Vec<File>) {
    let current = state.tool.get_untracked();
    let tool = if state.is_embedded() { current } else { reader_of(&files, current) };
    let Some(Files { takes, .. }) = tool.kept_files() else { return };
    let mut draft = state.resume(tool);
    // Tools that read one file take the new one in place of the old.
    let mut all = draft.working().files.to_vec();
    let new: BTreeSet<&File> = files.iter().collect();
    all.retain(|old| takes == Takes::Several && !new.contains(old));
    all.extend(files);
    if tool == current {
        state.notices.set(Vec::new());
        state.set_files(all);
    } else {
        let mut remark = None;
        draft.change(|scenario| remark = scenario.change_files(all));
        route::go(state, draft);
        if let Some(remark) = remark {
            state.say(remark, true);
        }
    }
}

/// For a file that only holds values of inputs, and is not kept.
fn fill_in(state: State, tool: &'static Definition, filling: Result<Filling, Refusal>) {
    let Filling { mut inputs, remarks } = match filling {
        Ok(filling) => filling,
        Err(refusal) => return state.notices.set(vec![refusal.into()]),
    };
    if tool != state.tool.get_untracked() {
        route::go(state, state.resume(tool));
    }
    inputs.retain(|(key, _)| state.may_change_input(key));
    let is_lost = |(key, text): &(String, String)| {
        let (field, draft) = (tool.field(key).ok()?, state.draft.read_untracked());
        draft.typed().form.given(field).filter(|own| !text.contains(own)).map(|_| field.label)
    };
    let lost = inputs.iter().find_map(is_lost);
    state.change(|scenario| {
        for (key, text) in &inputs {
            scenario.form.edit(tool.field(key).expect("a file fills in inputs of its tool"), text);
        }
    });
    state.notices.set(remarks);
    if let Some(label) = lost {
        state.say(format!("The file has replaced what you had in {label}."), true);
    }
}

fn open_saved(state: State, saved: Result<Restored, Refusal>) {
    match saved {
        Ok(Restored { saved, opened }) => {
            // Even if the tool on show stays as it is, the others may not.
            state.remember();
            route::in_new_entry(state, || state.switch_to(saved.current));
            for visit in saved.others {
                state.workspace.write().leave(visit);
            }
            state.is_aside.set(saved.is_aside);
            state.notices.set(opened.for_form().1);
        }
        Err(refusal) => state.notices.set(vec![refusal.into()]),
    }
}
