//! The slider beside a number.

use fabricalc_kit::field::{Field, Slider};
use fabricalc_kit::form::Entry;
use fabricalc_model::value::Value;
use leptos::prelude::*;

use crate::state::use_state;

#[component]
pub fn SliderInput(
    /// What it is for.
    field: &'static Field,
    /// Where it stops.
    slider: Slider,
    /// The field as it stands; `None` once another tool is on show.
    entry: Memo<Option<Entry>>,
) -> impl IntoView {
    let state = use_state();
    // While another field cannot be read, the stops stay as they were.
    let stops =
        Memo::new(move |before: Option<&Vec<f64>>| match state.scenario.read().form.values() {
            Ok(values) if entry.read().is_some() => slider.stops(&values),
            _ => before.cloned().unwrap_or_default(),
        });
    let position =
        Memo::new(move |before: Option<&usize>| match entry.get().map(|entry| entry.value) {
            Some(Ok(Value::Number(value))) => stops.read().partition_point(|&stop| stop < value),
            _ => before.copied().unwrap_or(0),
        });
    let slide = move |event| {
        let index = event_target_value(&event).parse::<usize>().ok();
        if let Some(stop) = index.and_then(|index| stops.read_untracked().get(index).copied()) {
            state.edit(field, &field.write(&Value::Number(stop)));
        }
    };
    let last = move || stops.read().len().saturating_sub(1);
    view! {
        <input
            type="range"
            aria-label=format!("{} slider", field.label)
            min="0"
            max=move || last().to_string()
            aria-valuetext=move || entry.get().map(|entry| entry.text)
            prop:value=move || position.get().min(last()).to_string()
            on:input=slide
        />
    }
}
