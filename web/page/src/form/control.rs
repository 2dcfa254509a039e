//! The checkbox, menu or text box of a field.
//!
//! Each has its value twice: as an attribute for the page that is drawn at build time, and as a
//! property that follows the state.

use fabricalc_kit::field::{Accepts, Place};
use fabricalc_model::read::Unit;
use fabricalc_model::show;
use fabricalc_model::value::Value;
use leptos::prelude::*;

use super::binding::Binding;

#[component]
pub fn Control(
    /// What it shows and changes.
    binding: Binding,
) -> impl IntoView {
    match binding.field.accepts {
        Accepts::Flag => checkbox(binding).into_any(),
        Accepts::Choice(_) | Accepts::Preset(_) => menu(binding).into_any(),
        Accepts::Number(_)
        | Accepts::Numbers(_)
        | Accepts::Text
        | Accepts::List(_)
        | Accepts::Link
        | Accepts::OwnLink => text_box(binding).into_any(),
    }
}

fn checkbox(binding: Binding) -> impl IntoView {
    let change = move |event| {
        binding.edit.run(if event_target_checked(&event) { "on" } else { "off" }.into())
    };
    let is_on = move || value(binding) == Some(Value::Flag(true));
    let id = binding.id.get_value();
    view! {
        <input
            type="checkbox"
            id=format!("input-{id}")
            name=id.clone()
            aria-describedby=format!("note-{id}")
            aria-invalid=move || binding.is_invalid().then_some("true")
            disabled=move || binding.is_locked()
            checked=untrack(is_on)
            prop:checked=is_on
            on:change=change
        />
    }
}

fn menu(binding: Binding) -> impl IntoView {
    let field = binding.field;
    let chosen = Memo::new(move |_| value(binding).map(|value| field.write(&value)));
    let option = move |name: &'static str, label: Signal<String>| {
        let is_chosen = move || chosen.read().as_deref() == Some(name);
        view! {
            <option value=name selected=untrack(is_chosen) prop:selected=is_chosen>{label}</option>
        }
    };
    let unset_label =
        Signal::derive(move || show::capitalised(&unset_text(binding).unwrap_or_default()));
    let options = field.options().into_iter().map(|(name, label)| option(name, label.into()));
    let id = binding.id.get_value();
    view! {
        <select
            id=format!("input-{id}")
            name=id.clone()
            aria-describedby=format!("note-{id}")
            aria-invalid=move || binding.is_invalid().then_some("true")
            disabled=move || binding.is_locked()
            on:change=move |event| binding.edit.run(event_target_value(&event))
        >
            {field.unset.map(|word| option(word, unset_label))}
            {options.collect_view()}
        </select>
    }
}

fn text_box(binding: Binding) -> impl IntoView {
    let field = binding.field;
    let text = move || match binding.entry.get() {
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
    let id = binding.id.get_value();
    view! {
        <span class="box">
            <input
                type="text"
                id=format!("input-{id}")
                name=id.clone()
                autocomplete="off"
                spellcheck="false"
                placeholder=move || unset_text(binding)
                aria-describedby=format!("note-{id}")
                aria-invalid=move || binding.is_invalid().then_some("true")
                disabled=move || binding.is_locked()
                value=untrack(text)
                prop:value=text
                on:input=move |event| binding.edit.run(event_target_value(&event))
            />
            <span class="unit" aria-hidden="true">{suffix}</span>
        </span>
    }
}

fn value(binding: Binding) -> Option<Value> {
    binding.entry.get()?.value.ok()
}

/// The word for no value, or the value that the answer used in its place, as in `auto: 32`.
fn unset_text(binding: Binding) -> Option<String> {
    if binding.field.place == Place::Pin {
        return Some("or paste a design's link".into());
    }
    let word = binding.field.unset?;
    Some(binding.in_use.get().map_or_else(|| word.to_owned(), |used| format!("auto: {used}")))
}
