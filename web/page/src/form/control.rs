//! The checkbox, menu or text box of a field.
//!
//! Each has its value twice: as an attribute for the page that is drawn at build time, and as a
//! property that follows the state.

use fabricalc_kit::field::{Accepts, Field};
use fabricalc_kit::form::Entry;
use fabricalc_model::read::Unit;
use fabricalc_model::show;
use fabricalc_model::value::Value;
use leptos::prelude::*;

use crate::state::{State, use_state};

#[component]
pub fn Control(
    /// What it is for.
    field: &'static Field,
    /// The field as it stands; `None` once another tool is on show.
    entry: Memo<Option<Entry>>,
    /// Whether the value was refused.
    is_invalid: Signal<bool>,
) -> impl IntoView {
    let state = use_state();
    match field.accepts {
        Accepts::Flag => checkbox(state, field, entry).into_any(),
        Accepts::Choice(_) | Accepts::Preset(_) => menu(state, field, entry).into_any(),
        Accepts::Number(_)
        | Accepts::Numbers(_)
        | Accepts::Text
        | Accepts::List(_)
        | Accepts::Link => text_box(state, field, entry, is_invalid).into_any(),
    }
}

fn checkbox(state: State, field: &'static Field, entry: Memo<Option<Entry>>) -> impl IntoView {
    let change =
        move |event| state.edit(field, if event_target_checked(&event) { "on" } else { "off" });
    let is_on = move || value(entry) == Some(Value::Flag(true));
    let key = field.key();
    view! {
        <input
            type="checkbox"
            id=format!("input-{key}")
            name=key.clone()
            aria-describedby=format!("note-{key}")
            checked=untrack(is_on)
            prop:checked=is_on
            on:change=change
        />
    }
}

fn menu(state: State, field: &'static Field, entry: Memo<Option<Entry>>) -> impl IntoView {
    let chosen = Memo::new(move |_| value(entry).map(|value| field.write(&value)));
    let option = move |name: &'static str, label: Signal<String>| {
        let is_chosen = move || chosen.read().as_deref() == Some(name);
        view! {
            <option value=name selected=untrack(is_chosen) prop:selected=is_chosen>{label}</option>
        }
    };
    let unset_label =
        Signal::derive(move || show::capitalised(&unset_text(state, field).unwrap_or_default()));
    let options = field.options().into_iter().map(|(name, label)| option(name, label.into()));
    let key = field.key();
    view! {
        <select
            id=format!("input-{key}")
            name=key.clone()
            aria-describedby=format!("note-{key}")
            on:change=move |event| state.edit(field, &event_target_value(&event))
        >
            {field.unset.map(|word| option(word, unset_label))}
            {options.collect_view()}
        </select>
    }
}

fn text_box(
    state: State,
    field: &'static Field,
    entry: Memo<Option<Entry>>,
    is_invalid: Signal<bool>,
) -> impl IntoView {
    let text = move || match entry.get() {
        Some(entry) if Some(entry.text.as_str()) != field.unset => entry.text,
        _ => String::new(),
    };
    let suffix = move || {
        let symbol =
            field.unit().map(|unit| if unit == Unit::Ratio { ":1" } else { unit.symbol() });
        let text = text();
        let is_bare_number =
            !text.is_empty() && text.chars().all(|c| c.is_ascii_digit() || ",.".contains(c));
        symbol.filter(|_| is_bare_number)
    };
    let key = field.key();
    view! {
        <span class="box">
            <input
                type="text"
                id=format!("input-{key}")
                name=key.clone()
                autocomplete="off"
                spellcheck="false"
                placeholder=move || unset_text(state, field)
                aria-describedby=format!("note-{key}")
                aria-invalid=move || is_invalid.get().then_some("true")
                value=untrack(text)
                prop:value=text
                on:input=move |event| state.edit(field, &event_target_value(&event))
            />
            <span class="unit" aria-hidden="true">{suffix}</span>
        </span>
    }
}

fn value(entry: Memo<Option<Entry>>) -> Option<Value> {
    entry.get()?.value.ok()
}

/// The word for no value, or the value that the answer used in its place, as in `auto: 32`.
fn unset_text(state: State, field: &Field) -> Option<String> {
    let (word, shown) = (field.unset?, state.shown.read());
    Some(match shown.view.in_use.iter().find(|(key, _)| field.is(key)) {
        Some((_, used)) if state.scenario.read().form.is_unset(field) => format!("auto: {used}"),
        _ => word.to_owned(),
    })
}
