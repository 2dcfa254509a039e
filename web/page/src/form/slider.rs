//! The slider beside a number.

use fabricalc_kit::field::Slider;

use fabricalc_model::value::Value;
use leptos::prelude::*;

use super::binding::Binding;
use crate::state::use_state;

#[component]
pub fn SliderInput(
    /// What it shows and changes.
    binding: Binding,
    /// Where it stops.
    slider: Slider,
) -> impl IntoView {
    let (state, Binding { field, entry, .. }) = (use_state(), binding);
    let stops = Memo::new(move |_| match state.draft.read().working().form.values() {
        Ok(values) if entry.read().is_some() => slider.stops(&values),
        _ => Vec::new(),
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
            disabled=move || binding.is_locked()
            max=move || last().to_string()
            aria-valuetext=move || entry.get().map(|entry| entry.text)
            prop:value=move || position.get().min(last()).to_string()
            on:input=slide
        />
    }
}
