//! Keeping a tab's work through a reload. The URL holds one tool, without the user's own files.

use fabricalc_kit::codes::Code;
use fabricalc_kit::link;
use fabricalc_kit::saved::Saved;
use fabricalc_model::finding::{Finding, Level};
use fabricalc_tools::TOOLS;
use gloo::events::EventListener;
use leptos::prelude::*;
use web_sys::Storage;

use crate::browser;
use crate::state::State;

const WORK: &str = "fabricalc-work";
/// The fragment that the URL had, which can lag behind the work.
const ADDRESS: &str = "fabricalc-address";
/// Set if there was no room for the files.
const WITHOUT_FILES: &str = "fabricalc-without-files";

/// Stores the work whenever the page is hidden, as it is before a reload. Large files make that too
/// slow to do at each change.
pub fn keep(state: State) {
    let store = move |_: &_| {
        if let Some(storage) = storage() {
            store(&storage, &state.saved());
        }
    };
    EventListener::new(&window(), "pagehide", store).forget();
    // A phone may discard a tab that is in the background without further notice.
    let when_hidden = move |event: &_| {
        if document().hidden() {
            store(event);
        }
    };
    EventListener::new(&document(), "visibilitychange", when_hidden).forget();
}

/// Brings back the stored work. Returns whether the URL still asks for the tool that was on show.
pub fn restore(state: State) -> bool {
    let item = |key| storage()?.get_item(key).ok()?;
    let saved = item(WORK).and_then(|text| Saved::from_packed(&TOOLS, &text));
    let Some(Saved { current, is_aside, others }) = saved else { return false };
    for visit in others {
        state.workspace.write().leave(visit);
    }
    if item(ADDRESS) != Some(browser::hash()) {
        if !is_aside {
            state.workspace.write().leave(current);
        }
        return false;
    }
    state.tab.set(link::split_tab(&browser::hash()).0);
    state.show(current);
    state.is_aside.set(is_aside);
    if item(WITHOUT_FILES).is_some() {
        let message = "The files were too large for the browser to keep through a reload. Give \
                       them again, and use Save scenario to keep them.";
        state.notices.set(vec![Finding::new(Level::Warning, Code::LinkWithoutFile, message)]);
    }
    true
}

fn store(storage: &Storage, saved: &Saved) {
    for key in [WORK, WITHOUT_FILES] {
        storage.remove_item(key).ok();
    }
    storage.set_item(ADDRESS, &browser::hash()).ok();
    if saved.to_packed().is_none_or(|text| storage.set_item(WORK, &text).is_err()) {
        storage.set_item(WORK, &saved.to_packed_without_files()).ok();
        storage.set_item(WITHOUT_FILES, "").ok();
    }
}

fn storage() -> Option<Storage> {
    window().session_storage().ok()?
}
