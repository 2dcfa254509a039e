//! Keeping the URL and the state alike. Edits replace the history entry; changing tool adds one.

use std::time::Duration;

use fabricalc_kit::link;
use fabricalc_kit::scenario::Scenario;
use fabricalc_kit::tool::Definition;
use fabricalc_tools::TOOLS;
use leptos::ev::{self, MouseEvent};
use leptos::prelude::*;
use wasm_bindgen::JsValue;

use crate::state::{State, use_state};

/// Browsers ignore a page that rewrites its URL as often as a slider moves. So after a burst of
/// writes, which lets typing show at once, there is one for each pause.
const BURST: u32 = 20;
const PAUSE: Duration = Duration::from_millis(150);

/// The URL holds one tool. The others are kept for the life of the tab, so that a reload loses
/// nothing.
const STORAGE_KEY: &str = "fabricalc-other-tools";

pub fn follow(state: State) {
    if !state.is_embedded() {
        keep_other_tools(state);
        keep_url(state);
    }
    open_url(state);
    window_event_listener(ev::hashchange, move |_| open_url(state));
}

/// A link that goes to a tool as it was left.
#[component]
pub fn ToolLink(
    /// Where it goes.
    tool: &'static Definition,
    /// Its text.
    label: &'static str,
    /// Its `aria-current`.
    #[prop(optional_no_strip)]
    current: Option<&'static str>,
) -> impl IntoView {
    let state = use_state();
    let follow = move |event: MouseEvent| {
        if !(event.ctrl_key() || event.meta_key() || event.shift_key()) {
            event.prevent_default();
            if tool != state.tool.get_untracked() {
                go(state, state.resume(tool));
            }
        }
    };
    view! {
        <a href=format!("#/v1/{}", tool.about.name) aria-current=current on:click=follow>{label}</a>
    }
}

/// Goes to another tool.
pub fn go(state: State, scenario: Scenario) {
    replace_url(state);
    let tool = scenario.tool;
    state.show(scenario);
    state.notices.set(Vec::from_iter(state.workspace.read_untracked().unused_file(tool)));
    if let Ok(history) = window().history() {
        history.push_state_with_url(&JsValue::NULL, "", Some(&state.link.get_untracked())).ok();
    }
    window().scroll_to_with_x_and_y(0.0, 0.0);
}

fn keep_other_tools(state: State) {
    let Ok(Some(storage)) = window().session_storage() else { return };
    let stored = storage.get_item(STORAGE_KEY).ok().flatten().unwrap_or_default();
    state.workspace.write().restore(&stored.lines().map(str::to_owned).collect::<Vec<_>>());
    Effect::new(move || {
        _ = storage.set_item(STORAGE_KEY, &state.workspace.read().links().join("\n"))
    });
}

fn keep_url(state: State) {
    let recent_writes = StoredValue::new(0);
    let forget_one = move || {
        recent_writes.update_value(|writes| *writes -= 1);
        if recent_writes.get_value() == BURST - 1 && hash() != *state.link.read_untracked() {
            state.link.notify();
        }
    };
    Effect::new(move || {
        state.link.track();
        if recent_writes.get_value() < BURST {
            recent_writes.update_value(|writes| *writes += 1);
            replace_url(state);
            set_timeout(forget_one, PAUSE * recent_writes.get_value());
        }
    });
}

fn open_url(state: State) {
    let hash = hash();
    // Going back finds the text as it was typed, and files that were too long for the link.
    let known = state.workspace.read_untracked().left_with(&hash).cloned();
    let (scenario, notices) = match known {
        Some(scenario) => (scenario, Vec::new()),
        None => link::open(&TOOLS, &hash).for_form(),
    };
    state.notices.set(notices);
    let has_files = !scenario.files.is_empty();
    state.show(scenario);
    state.is_aside.set(state.workspace.read_untracked().is_aside(&hash));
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
