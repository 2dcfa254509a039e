//! An answer below its sentence.

use std::mem::{Discriminant, discriminant};

use fabricalc_kit::view::{Block, Content, KeyFigure};
use leptos::html::Div;
use leptos::prelude::*;

use super::block::BlockSection;
use super::figure::Room;
use super::findings::findings;
use super::headline::worst;
use super::tabs::{TabBar, Tabs};
use crate::browser::{self, IS_PRERENDERING};
use crate::state::use_state;

/// Blocks keep their elements from one answer to the next, so that focus stays and figures do not
/// flicker.
#[derive(Clone, PartialEq, Eq, Hash)]
struct BlockKey {
    tab: String,
    title: String,
    /// How many earlier blocks have the same title.
    repeat: usize,
    content: Discriminant<Content>,
}

#[component]
pub fn Body() -> impl IntoView {
    let state = use_state();
    let (column, room) = (NodeRef::<Div>::new(), RwSignal::new(0.0));
    provide_context(Room(room));
    column.on_load(move |column| {
        browser::on_resize(&column.clone(), move || room.set(column.client_width().into()))
    });
    let tabs = Tabs::new(state);
    provide_context(tabs.open);
    let keyed_block = move |key: BlockKey| {
        let block = Memo::new(move |_| {
            let shown = state.shown.read();
            shown
                .view
                .blocks
                .iter()
                .filter(|block| block.title == key.title)
                .nth(key.repeat)
                .cloned()
        });
        view! { <BlockSection block /> }
    };
    let key_figures =
        move || state.shown.read().view.key_figures.iter().cloned().map(key_figure).collect_view();
    let further_findings = move || {
        let shown = state.shown.read();
        let rest = shown.findings.iter().skip(usize::from(worst(&shown).is_some()));
        findings(&rest.filter(|own| !shown.view.lists(own)).cloned().collect::<Vec<_>>())
    };
    let slack = move || Some(state.steady.slack.get()).filter(|&slack| slack > 0.0);
    let save_uncarried = move |_| {
        if let Some(file) = &state.shown.read_untracked().too_long_for_link {
            browser::save(file);
        }
    };
    view! {
        <div
            class="body"
            class:stale=move || state.problem().is_some()
            aria-busy=move || (IS_PRERENDERING || state.progress.read().is_some()).to_string()
        >
            <div node_ref=column>
                <dl class="key-figures">{key_figures}</dl>
                {further_findings}
                <Show when=move || state.shown.read().too_long_for_link.is_some()>
                    <button type="button" on:click=save_uncarried>
                        "Save what the link cannot carry"
                    </button>
                </Show>
                <TabBar tabs />
                <div style:height=move || slack().map(|slack| format!("{slack}px")) />
                <For
                    each=move || keys(&state.shown.read().view.blocks)
                    key=Clone::clone
                    children=keyed_block
                />
                <Workings />
            </div>
        </div>
    }
}

fn keys(blocks: &[Block]) -> Vec<BlockKey> {
    let key = |(place, block): (usize, &Block)| BlockKey {
        tab: block.tab.clone(),
        title: block.title.clone(),
        repeat: blocks[..place].iter().filter(|earlier| earlier.title == block.title).count(),
        content: discriminant(&block.content),
    };
    blocks.iter().enumerate().map(key).collect()
}

fn key_figure(KeyFigure { label, value, note, basis }: KeyFigure) -> impl IntoView {
    let class = format!("basis {}", basis.name());
    view! {
        <div>
            <dt>{label}<span class=class title=basis.meaning()>{basis.name()}</span></dt>
            <dd class="value">{value}</dd>
            <dd class="note">{note}</dd>
        </div>
    }
}

/// The method and its limits, which an embedded calculator folds away.
#[component]
fn Workings() -> impl IntoView {
    let state = use_state();
    let method = Memo::new(move |_| state.shown.read().view.method.clone());
    let limits = Memo::new(move |_| state.shown.read().view.leaves_out.clone());
    let step = |(what, formula): (String, String)| view! { <dt>{what}</dt><dd>{formula}</dd> };
    let limit = |limit: String| view! { <li>{limit}</li> };
    view! {
        <details class="block" open=!state.is_embedded() hidden=move || method.read().is_empty()>
            <summary><h2>"How this is computed"</h2></summary>
            <dl class="method">{move || method.get().into_iter().map(step).collect_view()}</dl>
        </details>
        <details class="block" open=!state.is_embedded() hidden=move || limits.read().is_empty()>
            <summary><h2>"What this leaves out"</h2></summary>
            <ul class="limits">{move || limits.get().into_iter().map(limit).collect_view()}</ul>
        </details>
    }
}
