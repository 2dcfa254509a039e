//! Keeping the URL and the state alike. Edits replace the history entry; changing tool adds one.

use std::time::Duration;

use fabricalc_kit::draft::Draft;
use fabricalc_kit::link;
use fabricalc_kit::scenario::Scenario;
use fabricalc_kit::tool::Definition;
use fabricalc_kit::undo::Undo;
use fabricalc_kit::workspace::Visit;
use fabricalc_tools::TOOLS;
use leptos::ev::{self, MouseEvent};
use leptos::prelude::*;
use wasm_bindgen::JsValue;
use web_sys::Url;

use crate::browser::hash;
use crate::state::{Moment, State, use_state};

/// Browsers ignore a page that rewrites its URL as often as a slider moves. So after a burst of
/// writes, which lets typing show at once, there is one for each pause.
const BURST: u32 = 20;
const PAUSE: Duration = Duration::from_millis(150);

pub fn follow(state: State) {
    if !state.is_embedded() {
        keep_url(state);
    }
    // The event comes a moment after the URL has changed. An answer that arrives in between writes
    // its own address there, so only the event still says where the user went.
    window_event_listener(ev::hashchange, move |event| {
        open(state, &Url::new(&event.new_url()).map_or_else(|_| hash(), |url| url.hash()));
    });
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
        <a href=Scenario::opening(tool).link() aria-current=current on:click=follow>{label}</a>
    }
}

/// Goes to another tool.
pub fn go(state: State, draft: Draft) {
    let tool = draft.typed().tool;
    in_new_entry(state, || state.show(Visit::new(draft)));
    state.notices.set(Vec::from_iter(state.workspace.read_untracked().unused_file(tool)));
}

/// Makes a move that Back comes back from.
pub fn in_new_entry(state: State, make_move: impl FnOnce()) {
    replace_url(state);
    make_move();
    push_url(state);
}

/// Undoes or redoes a step.
pub fn travel(state: State, step: fn(&mut Undo<Moment>, Moment) -> Option<Moment>) {
    replace_url(state);
    if state.travel(step) {
        push_url(state);
    }
}

fn keep_url(state: State) {
    let recent_writes = StoredValue::new(0);
    let forget_one = move || {
        recent_writes.update_value(|writes| *writes -= 1);
        if recent_writes.get_value() == BURST - 1 && hash() != *state.address.read_untracked() {
            state.link.notify();
        }
    };
    Effect::new(move || {
        state.link.track();
        state.address.track();
        if recent_writes.get_value() < BURST {
            recent_writes.update_value(|writes| *writes += 1);
            replace_url(state);
            set_timeout(forget_one, PAUSE * recent_writes.get_value());
        }
    });
}

/// Shows a link. Going back finds the text as it was typed, and the files whole.
pub fn open(state: State, address: &str) {
    let (tab, link) = link::split_tab(address);
    let link = link.as_str();
    state.tab.set(tab);
    let left = state.workspace.read_untracked().left_with(link).cloned();
    let is_on_show = !link.is_empty() && *state.link.read_untracked() == link;
    let known = if is_on_show { Some(state.draft.get_untracked()) } else { left };
    let (draft, notices) = match known.filter(|_| !state.is_embedded()) {
        Some(draft) => (draft, Vec::new()),
        None if link.is_empty() && !state.is_embedded() => {
            (Draft::new(Scenario::opening(TOOLS.home())), Vec::new())
        }
        None => {
            let (scenario, notices) = link::open(&TOOLS, link).for_form();
            (Draft::new(scenario), notices)
        }
    };
    let mut visit = Visit::new(draft);
    if !visit.draft.typed().files.is_empty() && link.starts_with('#') {
        // Only an answer can write the link to files, so until there is one this stays.
        link.clone_into(&mut visit.link);
    }
    state.replacing(visit.draft.typed().tool, || state.show(visit));
    state.notices.set(notices);
    state.is_aside.set(state.workspace.read_untracked().is_aside(link));
}

fn push_url(state: State) {
    if let Ok(history) = window().history() {
        history.push_state_with_url(&JsValue::NULL, "", Some(&state.address.get_untracked())).ok();
    }
    window().scroll_to_with_x_and_y(0.0, 0.0);
}

/// A needless write could cross with a press of Back.
fn replace_url(state: State) {
    let address = state.address.get_untracked();
    if address != hash()
        && let Ok(history) = window().history()
    {
        history.replace_state_with_url(&JsValue::NULL, "", Some(&address)).ok();
    }
}
