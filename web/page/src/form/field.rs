//! One input with its label, and beneath it how it was read or why it is not in force.

use fabricalc_kit::field::{Accepts, Field, Place};
use fabricalc_kit::form::{Entry, Form};
use fabricalc_model::show;
use leptos::prelude::*;

use super::binding::Binding;
use super::control::Control;
use super::remedies::Remedies;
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
    let state = use_state();
    let binding = Binding::of_tool(state, field);
    let form = Signal::derive(move || state.draft.read().typed().form.clone());
    let slider = field.slider.map(|slider| view! { <SliderInput binding slider /> });
    view! { <Labelled binding form>{slider}{shortcut(state, field)}</Labelled> }
}

#[component]
pub fn Labelled(
    /// What its control shows and changes.
    binding: Binding,
    /// The form that it is in.
    form: Signal<Form>,
    /// What stands between the control and the note.
    #[prop(optional)]
    children: Option<Children>,
) -> impl IntoView {
    let (field, hint) = (binding.field, use_context::<Hint>());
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
    let id = binding.id.get_value();
    view! {
        <div
            class=class
            class:unused=move || binding.unused.read().is_some()
            on:focusin=move |_| explain()
            on:pointerenter=move |_| explain()
        >
            <label for=format!("input-{id}")>{field.label}</label>
            <Control binding />
            {children.map(|children| children())}
            <div class="note" id=format!("note-{id}")>
                {move || note(binding, form)}
                <span class="unseen">{field.help}</span>
            </div>
        </div>
    }
}

fn note(binding: Binding, form: Signal<Form>) -> Option<AnyView> {
    if let Some(problem) = binding.problem.get() {
        let (class, start) =
            if problem.is_stale { ("idle", "Not in force: ") } else { ("problem", "") };
        let message = format!("{start}{}", problem.refusal.message);
        return Some(view! { <span class=class>{message}</span><Remedies problem /> }.into_any());
    }
    if let Some(unused) = binding.unused.get() {
        let way_out = binding.field.gives_way_to.map(|_| " Change this to use it.");
        return Some(
            format!("Not used: {}.{}", unused.why, way_out.unwrap_or_default()).into_any(),
        );
    }
    reading(binding.entry.read().as_ref()?, form)
}

/// How the text was read. For a preset, that is where it comes from and what has been changed
/// since.
fn reading(Entry { field, text, value, .. }: &Entry, form: Signal<Form>) -> Option<AnyView> {
    let value = value.as_ref().ok()?;
    let Some(preset) = field.preset(value) else {
        return field.echo(text, value).map(IntoAny::into_any);
    };
    let changed: Vec<&str> =
        form.read().departures(field).iter().map(|field| field.label).collect();
    let departures = (!changed.is_empty()).then(|| {
        view! {
            <strong class="departures">
                {format!("Changed from it: {}.", show::list(&changed, "and"))}
            </strong>
        }
    });
    let source = view! { <a href=preset.source target="_blank" rel="noreferrer">"Source"</a> };
    Some(view! { <span class="about">{preset.note}" "{source}</span>{departures} }.into_any())
}

/// A button that fills the field in.
fn shortcut(state: State, field: &'static Field) -> Option<impl IntoView> {
    let (label, text): (_, fn(State) -> Option<String>) = match field.accepts {
        Accepts::Link if !state.is_embedded() && field.place != Place::Pin => {
            ("Use the current design", |state| Some(state.current_design()))
        }
        _ if field.is_seed() => ("New seed", |_| new_seed()),
        _ => return None,
    };
    let fill = move |_| {
        if let Some(text) = text(state) {
            state.revise(|draft| draft.edit(field, &text));
        }
    };
    Some(view! { <button type="button" on:click=fill>{label}</button> })
}

/// The page's only randomness, and it goes into the link.
fn new_seed() -> Option<String> {
    Some((getrandom::u32().ok()? % 1_000_000).to_string())
}
