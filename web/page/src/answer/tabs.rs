//! The tabs of an answer. Every block is in the page, so that all of them print.

use fabricalc_kit::field::Place;
use fabricalc_kit::link::tab_key;
use leptos::prelude::*;

use crate::state::State;

/// The title of the tab on show, which is empty in an answer without tabs.
#[derive(Clone, Copy)]
pub struct OpenTab(pub Memo<String>);

#[derive(Clone, Copy)]
pub struct Tabs {
    titles: Memo<Vec<String>>,
    chosen: RwSignal<Option<String>>,
    pub open: OpenTab,
}

impl Tabs {
    /// Until one is chosen it is the tab on which the link selects something, or else the first.
    pub fn new(state: State) -> Self {
        let titles = Memo::new(move |_| state.shown.read().view.tabs());
        let is_partial = Memo::new(move |_| state.shown.read().view.is_partial);
        let chosen = state.tab;
        let selecting = move || {
            let (shown, entries) = (state.shown.read_untracked(), state.entries.read_untracked());
            let place = state.tool.get_untracked().place;
            let is_given = |key: &String| {
                entries.iter().any(|own| {
                    own.field.is(key) && place(own.field) == Place::Figure && own.is_changed()
                })
            };
            let block = shown.view.blocks.iter().find(|block| block.inputs.iter().any(is_given));
            block.map(|block| block.tab.clone())
        };
        let open = Memo::new(move |_| {
            // What is selected can be told only from the whole answer.
            is_partial.track();
            let (titles, key) = (titles.read(), chosen.get());
            let chosen = titles.iter().find(|title| Some(tab_key(title)) == key).cloned();
            chosen.or_else(selecting).or_else(|| titles.first().cloned()).unwrap_or_default()
        });
        Self { titles, chosen, open: OpenTab(open) }
    }
}

#[component]
pub fn TabBar(
    /// What it shows and changes.
    tabs: Tabs,
) -> impl IntoView {
    let Tabs { titles, chosen, open: OpenTab(open) } = tabs;
    let button = move |title: String| {
        let (own, key) = (title.clone(), tab_key(&title));
        view! {
            <button
                type="button"
                aria-pressed=move || (*open.read() == own).to_string()
                on:click=move |_| chosen.set(Some(key.clone()))
            >
                {title}
            </button>
        }
    };
    view! {
        <Show when=move || { titles.read().len() > 1 }>
            <div class="tabs" role="group" aria-label="Parts of the answer">
                <For each=move || titles.get() key=Clone::clone children=button />
            </div>
        </Show>
    }
}
