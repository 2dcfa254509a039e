//! One input with its label, and beneath it how it was read or why it was not.

use fabricalc_figures::drawing::Action;
use fabricalc_kit::field::{Accepts, Field};
use fabricalc_kit::form::Entry;
use fabricalc_kit::refusal::Refusal;
use fabricalc_model::show;
use leptos::prelude::*;

use super::control::Control;
use super::slider::SliderInput;
use crate::state::{State, use_state};

/// The help of the field that has the focus or the pointer.
#[derive(Clone, Copy)]
pub struct Hint(pub RwSignal<&'static str>);

#[component]
pub fn InputField(
    /// One of the fields of the tool on show.
    field: &'static Field,
) -> impl IntoView {
    let (state, hint) = (use_state(), use_context::<Hint>());
    let entry =
        Memo::new(move |_| state.entries.read().iter().find(|entry| entry.field == field).cloned());
    let problem = Memo::new(move |_| problem(state, entry.read().as_ref()?));
    let note = move || match problem.get() {
        Some(refusal) => Some(
            view! { <span class="problem">{refusal.message.clone()}</span><Fixes refusal /> }
                .into_any(),
        ),
        None => reading(state, entry.read().as_ref()?),
    };
    let explain = move || {
        if let Some(Hint(hint)) = hint {
            hint.set(field.help);
        }
    };
    let class = match field.accepts {
        Accepts::Flag => "field flag",
        Accepts::Number(_) if field.slider.is_some() => "field sliding",
        Accepts::Number(_) => "field",
        _ => "field wide",
    };
    let key = field.key();
    view! {
        <div class=class on:focusin=move |_| explain() on:pointerenter=move |_| explain()>
            <label for=format!("input-{key}")>{field.label}</label>
            <Control field entry is_invalid=Signal::derive(move || problem.read().is_some()) />
            {field.slider.map(|slider| view! { <SliderInput field slider entry /> })}
            {shortcut(state, field)}
            <div class="note" id=format!("note-{key}")>
                {note}
                <span class="unseen">{field.help}</span>
            </div>
        </div>
    }
}

/// Buttons for the nearest values that work.
#[component]
pub fn Fixes(
    /// What they would mend.
    refusal: Refusal,
) -> impl IntoView {
    let state = use_state();
    let allowed = refusal.fixes.iter().filter(|fix| state.may_change_input(&fix.input));
    let buttons = allowed.map(|fix| {
        let (label, actions) =
            (format!("Use {}", refusal.describe(fix)), [Action::set(&fix.input, &fix.value)]);
        view! { <button type="button" on:click=move |_| state.apply(&actions)>{label}</button> }
    });
    view! { <span class="fixes">{buttons.collect_view()}</span> }
}

pub fn problem(state: State, entry: &Entry) -> Option<Refusal> {
    let is_its_own =
        |refusal: &Refusal| refusal.input.as_ref().is_some_and(|input| entry.field.is(input));
    entry.value.clone().err().or_else(|| state.refusal.get().filter(is_its_own))
}

/// How the text was read. For a preset, that is where it comes from and what has been changed
/// since.
fn reading(state: State, Entry { field, text, value, .. }: &Entry) -> Option<AnyView> {
    let value = value.as_ref().ok()?;
    let Some(preset) = field.preset(value) else {
        return field.echo(text, value).map(IntoAny::into_any);
    };
    let changed: Vec<&str> =
        state.scenario.read().form.departures(field).iter().map(|field| field.label).collect();
    let departures = (!changed.is_empty()).then(|| {
        view! {
            <strong class="departures">
                {format!("Changed from it: {}.", show::list(&changed, "and"))}
            </strong>
        }
    });
    let source = view! { <a href=preset.source target="_blank" rel="noreferrer">"Source"</a> };
    Some(view! { {preset.note}" "{source}{departures} }.into_any())
}

/// A button that fills the field in.
fn shortcut(state: State, field: &'static Field) -> Option<impl IntoView> {
    let (label, text): (_, fn(State) -> Option<String>) = match field.accepts {
        Accepts::Link if !state.is_embedded() => {
            ("Use the current design", |state| Some(state.current_design()))
        }
        _ if field.name == "seed" => ("New seed", |_| new_seed()),
        _ => return None,
    };
    let fill = move |_| {
        if let Some(text) = text(state) {
            state.edit(field, &text);
        }
    };
    Some(view! { <button type="button" on:click=fill>{label}</button> })
}

/// The page's only randomness, and it goes into the link.
fn new_seed() -> Option<String> {
    Some((getrandom::u32().ok()? % 1_000_000).to_string())
}
