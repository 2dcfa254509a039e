//! Keeping the URL and the state alike. Edits replace the history entry; changing tool adds one.

use std::time::Duration;

use fabricalc_tools::link;
use fabricalc_tools::scenario::Scenario;
use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::JsValue;

use crate::live::effect;
use crate::state::State;

/// Browsers ignore a page that rewrites its URL as often as a slider moves. So after a burst of writes, which lets
/// typing show at once, there is one for each pause.
const BURST: u32 = 20;
const PAUSE: Duration = Duration::from_millis(150);

/// The URL holds one tool. The others are kept for the life of the tab, so that a reload loses nothing.
const STORAGE_KEY: &str = "fabricalc-other-tools";

pub fn follow(state: State) {
    let storage = window().session_storage().ok().flatten().filter(|_| state.embed().is_none());
    if let Some(storage) = storage {
        let stored = storage.get_item(STORAGE_KEY).ok().flatten().unwrap_or_default();
        state.restore(&stored.lines().map(str::to_owned).collect::<Vec<_>>());
        effect(move || _ = storage.set_item(STORAGE_KEY, &state.other_links().join("\n")));
    }
    open_url(state);
    window_event_listener(ev::hashchange, move |_| open_url(state));
    if state.embed().is_some() {
        return;
    }
    let recent_writes = StoredValue::new(0);
    effect(move || {
        state.link.track();
        if recent_writes.get_value() < BURST {
            recent_writes.update_value(|writes| *writes += 1);
            replace_url(state);
            let forget_one = move || {
                recent_writes.update_value(|writes| *writes -= 1);
                if recent_writes.get_value() == BURST - 1 && hash() != *state.link.read_untracked() {
                    state.link.notify();
                }
            };
            set_timeout(forget_one, PAUSE * recent_writes.get_value());
        }
    });
}

/// Goes to another tool.
pub fn go(state: State, scenario: Scenario) {
    replace_url(state);
    state.notices.set(Vec::new());
    state.show(scenario);
    if let Ok(history) = window().history() {
        history.push_state_with_url(&JsValue::NULL, "", Some(&state.link.get_untracked())).ok();
    }
    window().scroll_to_with_x_and_y(0.0, 0.0);
}

fn open_url(state: State) {
    let hash = hash();
    // Going back finds the text as it was typed, and files that were too long for the link.
    let known = state.visited.read_untracked().iter().find(|(_, link)| !link.is_empty() && *link == hash).cloned();
    let (scenario, notices) = known.map(|(scenario, _)| (scenario, Vec::new())).unwrap_or_else(|| {
        let opened = link::open(&hash);
        opened.into_parts()
    });
    state.notices.set(notices);
    let has_files = !scenario.files.is_empty();
    state.show(scenario);
    if has_files {
        // Only an answer can write the link to files, so until there is one this stays.
        state.link.set(hash);
    }
}

fn replace_url(state: State) {
    if let Ok(history) = window().history() {
        history.replace_state_with_url(&JsValue::NULL, "", Some(&state.link.get_untracked())).ok();
    }
}

fn hash() -> String {
    window().location().hash().unwrap_or_default()
}
