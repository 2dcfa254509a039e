//! Any tool's answer: the sentence, key figures, findings, blocks, method and limits.

use std::mem::discriminant;

use fabricalc_tools::field::Place;
use fabricalc_tools::link;
use fabricalc_tools::report::Finding;
use fabricalc_tools::scenario::{READ_AS, Scenario};
use fabricalc_tools::view::{Block, Content, Effect as OfferEffect, KeyFigure, Offer, Row, Table};
use leptos::html::Div;
use leptos::prelude::*;

use crate::browser::{self, button, copy_button};
use crate::figure::{self, Room};
use crate::live::live;
use crate::state::{State, use_state};
use crate::{form, route};

pub fn headline() -> AnyView {
    let state = use_state();
    let refusal = move || {
        let refusal = state.refusal.get()?;
        let field = refusal.input.as_ref().and_then(|input| state.tool.get().field(input).ok());
        let label = field.map(|field| format!("{}: ", field.label));
        let stale = (!state.shown.read().view.sentence.is_empty()).then_some(" The last good result is shown, greyed.");
        let fixes = field.is_none_or(|field| !state.may_change(field)).then(|| form::fixes(state, &refusal));
        Some(view! { <p class="refusal"><strong>{label}</strong>{refusal.message.clone()}"."{stale}{fixes}</p> })
    };
    let progress = move || {
        state.progress.get().map(|done| view! { <progress aria-label="Working" value=(done > 0.0).then_some(done) /> })
    };
    let notices = move || {
        let dismiss = move || state.notices.set(Vec::new());
        let notices = state.notices.read();
        (!notices.is_empty()).then(
            || view! { <div class="notices">{findings(&notices)}{button("Dismiss".into(), Box::new(dismiss))}</div> },
        )
    };
    view! {
        <div class="headline" class:stale=Signal::derive(move || state.refusal.read().is_some())>
            <h1>{live(move || state.tool.get().about.title)}<span>{live(move || state.tool.get().about.summary)}</span></h1>
            <div role="alert">{live(notices)}{live(refusal)}</div>
            <p class="sentence" role="status">{live(move || state.shown.read().view.sentence.clone())}</p>
            {live(progress)}
        </div>
    }
    .into_any()
}

pub fn body() -> AnyView {
    let state = use_state();
    let (column, room) = (NodeRef::<Div>::new(), Room(RwSignal::new(0.0)));
    provide_context(room);
    column.on_load(move |column| {
        browser::on_resize(&column.clone(), Box::new(move || room.0.set(column.client_width().into())));
    });
    // Blocks keep their elements from one answer to the next, so that focus stays and figures do not flicker.
    let keys = move || {
        let blocks = &state.shown.read().view.blocks;
        let repeats = |i: usize| blocks[..i].iter().filter(|earlier| earlier.title == blocks[i].title).count();
        (0..blocks.len())
            .map(|i| (blocks[i].title.clone(), repeats(i), discriminant(&blocks[i].content)))
            .collect::<Vec<_>>()
    };
    let keyed_block = move |(title, repeat, _): (String, usize, _)| {
        block(
            state,
            Memo::new(move |_| state.shown.read().view.blocks.iter().filter(|b| b.title == title).nth(repeat).cloned()),
        )
    };
    let method = Memo::new(move |_| state.shown.read().view.method.clone());
    let limits = Memo::new(move |_| state.shown.read().view.leaves_out.clone());
    let is_full_page = state.embed().is_none();
    view! {
        <div class="body" class:stale=Signal::derive(move || state.refusal.read().is_some()) aria-busy=Signal::derive(move || state.progress.read().is_some().to_string())>
            <div node_ref=column>
                <dl class="key-figures">{live(move || state.shown.read().view.key_figures.iter().map(key_figure).collect::<Vec<_>>())}</dl>
                {live(move || findings(&state.shown.read().findings))}
                {live(move || {
                    let file = state.shown.read().too_long_for_link.clone()?;
                    Some(button("Save what the link cannot carry".into(), Box::new(move || browser::save(&file))))
                })}
                <For each=keys key=Clone::clone children=keyed_block />
                <details class="block" open=is_full_page hidden=Signal::derive(move || method.read().is_empty())>
                    <summary><h2>"How this is computed"</h2></summary>
                    <dl class="method">{live(move || method.get().into_iter().map(|(what, formula)| view! { <dt>{what}</dt><dd>{formula}</dd> }).collect::<Vec<_>>())}</dl>
                </details>
                <details class="block" open=is_full_page hidden=Signal::derive(move || limits.read().is_empty())>
                    <summary><h2>"What this leaves out"</h2></summary>
                    <ul class="limits">{live(move || limits.get().into_iter().map(|limit| view! { <li>{limit}</li> }).collect::<Vec<_>>())}</ul>
                </details>
            </div>
        </div>
    }
    .into_any()
}

fn key_figure(figure: &KeyFigure) -> AnyView {
    let KeyFigure { label, value, note, basis } = figure.clone();
    view! {
        <div>
            <dt>{label}<span class=format!("basis {}", basis.name()) title=basis.meaning()>{basis.name()}</span></dt>
            <dd class="value">{value}</dd>
            <dd class="note">{note}</dd>
        </div>
    }
    .into_any()
}

fn findings(findings: &[Finding]) -> AnyView {
    // Each field echoes its own reading.
    let items = findings.iter().filter(|finding| finding.code != READ_AS).map(|finding| {
        view! { <li class=finding.level.name()><strong>{finding.level.name()}</strong><span>{finding.message.clone()}</span></li> }
    });
    view! { <ul class="findings">{items.collect::<Vec<_>>()}</ul> }.into_any()
}

fn block(state: State, block: Memo<Option<Block>>) -> AnyView {
    let Some(first) = block.get_untracked() else { return ().into_any() };
    let (content, own_button) = match first.content {
        Content::Chart(_) => (figure::chart(block), Some(figure::save_button(block))),
        Content::Drawing(_) => (figure::drawing(block), Some(figure::save_button(block))),
        Content::Table(_) => {
            let rows = move || {
                if let Content::Table(content) = &block.read().as_ref()?.content {
                    Some(table(state, content))
                } else {
                    None
                }
            };
            (view! { <div class="scroller" tabindex="0" role="group" aria-label=first.title.clone()>{live(rows)}</div> }.into_any(), None)
        }
        Content::Code(_) => {
            let code = move || {
                if let Some(Block { content: Content::Code(code), .. }) = block.get() { code } else { String::new() }
            };
            (
                view! { <pre tabindex="0">{live(code)}</pre> }.into_any(),
                Some(copy_button("Copy", Callback::new(move |()| untrack(code)))),
            )
        }
        Content::Nothing => (().into_any(), None),
    };
    let offers = Memo::new(move |_| block.read().as_ref().map(|block| block.offers.clone()).unwrap_or_default());
    let inputs = Memo::new(move |_| block.read().as_ref().map(|block| block.inputs.clone()).unwrap_or_default());
    let fields = move || {
        let fields = inputs.get().into_iter().filter_map(|key| state.tool.get_untracked().field(&key).ok());
        fields
            .filter(|field| field.place == Place::Figure && state.may_change(field))
            .map(form::field)
            .collect::<Vec<_>>()
    };
    view! {
        <section class="block">
            <header>
                <h2>{first.title}</h2>
                <div class="actions">{live(move || offers.get().into_iter().filter_map(|o| offer(state, o)).collect::<Vec<_>>())}{own_button}</div>
            </header>
            {content}
            <div class="below">
                <p class="caption">{live(move || block.read().as_ref().map(|block| block.caption.clone()))}</p>
                {live(fields)}
            </div>
        </section>
    }
    .into_any()
}

fn offer(state: State, Offer { label, effect }: Offer) -> Option<AnyView> {
    let (tool, inputs, resets_others) = match effect {
        OfferEffect::Export(export) => return Some(button(label, Box::new(move || state.export(&export)))),
        OfferEffect::Pin => return state.embed().is_none().then(|| button(label, Box::new(move || pin(state)))),
        OfferEffect::Carry { tool, file } => {
            let tool = fabricalc_tools::find(&tool).ok().filter(|_| state.embed().is_none())?;
            let carry = move || {
                let mut scenario = Scenario::new(tool);
                scenario.files.push(file.clone());
                route::go(state, scenario);
            };
            return Some(button(label, Box::new(carry)));
        }
        OfferEffect::Open { tool, inputs, resets_others } => {
            (fabricalc_tools::find(&tool).ok()?, inputs, resets_others)
        }
    };
    let is_this_tool = tool == state.tool.get_untracked();
    if is_this_tool && !inputs.iter().all(|(key, _)| tool.field(key).is_ok_and(|field| state.may_change(field))) {
        return None;
    }
    let open = move || {
        let mut scenario = if resets_others { Scenario::new(tool) } else { state.resume(tool) };
        for (key, text) in &inputs {
            tool.field(key).iter().for_each(|field| scenario.edit(field, text));
        }
        if is_this_tool {
            state.change(&|current| *current = scenario.clone());
        } else if state.embed().is_none() {
            route::go(state, scenario);
        } else if let Ok(values) = scenario.values() {
            window().open_with_url(&browser::url_of(&format!("./{}", link::write(tool, &values, None)))).ok();
        }
    };
    Some(button(label, Box::new(open)))
}

fn pin(state: State) {
    if let Ok(compare) = fabricalc_tools::find("compare") {
        let mut scenario = state.resume(compare);
        scenario.pin(&state.current_design());
        route::go(state, scenario);
    }
}

fn table(state: State, table: &Table) -> AnyView {
    let classes: Vec<_> = (0..table.columns.len()).map(|column| table.is_numeric(column).then_some("number")).collect();
    let heading =
        |(name, class): (&String, &Option<&'static str>)| view! { <th scope="col" class=*class>{name.clone()}</th> };
    let row = |row: &Row| {
        let mut actions = Some(row.actions.clone()).filter(|actions| !actions.is_empty());
        let cells = row.cells.iter().zip(&classes).map(|(cell, &class)| {
            let content = match actions.take() {
                Some(actions) => button(cell.clone(), Box::new(move || state.apply(&actions))),
                None => cell.clone().into_any(),
            };
            view! { <td class=class>{content}</td> }
        });
        view! { <tr class=row.stands_out.then_some("stands-out")>{cells.collect::<Vec<_>>()}</tr> }
    };
    view! {
        <table>
            <thead><tr>{table.columns.iter().zip(&classes).map(heading).collect::<Vec<_>>()}</tr></thead>
            <tbody>{table.rows.iter().map(row).collect::<Vec<_>>()}</tbody>
        </table>
    }
    .into_any()
}
