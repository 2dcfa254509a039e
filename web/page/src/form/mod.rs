//! The form of any tool, made from its fields.

mod binding;
mod card;
mod cards;
mod control;
mod editor;
mod field;
mod files;
mod remedies;
mod slider;

use fabricalc_kit::field::{Field, Place};
use fabricalc_kit::pins;
use fabricalc_kit::tool::Definition;
use leptos::html::Details;
use leptos::prelude::*;

use self::binding::problem;
pub use self::binding::{Problem, problems};
use self::cards::Cards;
use self::field::Hint;
pub use self::field::InputField;
pub use self::files::FileChooser;
use self::files::FileInput;
pub use self::remedies::Remedies;
use crate::options::Options;
use crate::state::{State, use_state};

#[component]
pub fn Inputs() -> impl IntoView {
    let state = use_state();
    // Keyed, so that a tool's form does not reuse the elements of the last one, folded as they
    // were.
    view! {
        <For
            each=move || [(state.tool.get(), state.embed.get().map(Options::into_inputs))]
            key=|(tool, inputs)| (tool.about.name, inputs.clone())
            children=move |(tool, _)| form(state, tool)
        />
    }
}

fn form(state: State, tool: &'static Definition) -> impl IntoView {
    let hint = Hint(RwSignal::new(""));
    provide_context(hint);
    let mut main = Vec::new();
    let mut sections: Vec<(&str, Vec<&Field>)> = Vec::new();
    for &field in tool.fields().iter().filter(|field| state.may_change(field)) {
        match (tool.place)(field) {
            Place::More(title) if !state.is_embedded() => {
                match sections.iter_mut().find(|(own, _)| *own == title) {
                    Some((_, fields)) => fields.push(field),
                    None => sections.push((title, vec![field])),
                }
            }
            Place::Main | Place::More(_) => main.push(field),
            // An embedding page may ask for such an input by name.
            Place::Unlisted if state.is_embedded() => main.push(field),
            Place::Unlisted | Place::Figure | Place::Command | Place::Pin | Place::PinName(_) => {}
        }
    }
    let files = tool.kept_files().filter(|_| state.may_change_files());
    let mut slots = pins::slots(tool.fields());
    slots.retain(|slot| state.may_change(slot.link));
    if main.is_empty() && files.is_none() && slots.is_empty() {
        return None;
    }
    let file_input = files.map(|files| view! { <FileInput files /> });

    let (files_first, files_last) = if files.is_some_and(|files| files.leads) {
        (file_input, None)
    } else {
        (None, file_input)
    };
    let section = |(title, fields)| view! { <Section title fields /> };
    Some(view! {
        // Several embedded forms of one name would be landmarks that nobody can tell apart.
        <form
            class="inputs"
            aria-label=(!state.is_embedded()).then_some("Inputs")
            on:submit=|event| event.prevent_default()
        >
            <div class="controls">
                {files_first}
                {(!slots.is_empty()).then(|| view! { <Cards slots /> })}
                {field_grid(main)}
                {files_last}
                {(!sections.is_empty()).then(|| view! { <h2>"More"</h2> })}
                {sections.into_iter().map(section).collect_view()}
            </div>
            <p class="hint" aria-hidden="true">{move || Some(hint.0.get())}</p>
        </form>
    })
}

fn field_grid(fields: Vec<&'static Field>) -> impl IntoView {
    let fields = fields.into_iter().map(|field| view! { <InputField field /> });
    view! { <div class="fields">{fields.collect_view()}</div> }
}

/// Folded fields. The summary counts those that differ from their defaults, and one that is refused
/// or asked for unfolds them.
#[component]
fn Section(
    /// Its heading.
    title: &'static str,
    /// What it holds.
    fields: Vec<&'static Field>,
) -> impl IntoView {
    let (state, details, own) = (use_state(), NodeRef::<Details>::new(), fields.clone());
    let entries = Memo::new(move |_| {
        let all = state.entries.read();
        all.iter().filter(|entry| own.contains(&entry.field)).cloned().collect::<Vec<_>>()
    });
    Effect::new(move || {
        let shown = state.shown.read();
        let asked_for: Vec<&String> =
            shown.view.blocks.iter().flat_map(|block| &block.inputs).collect();
        let is_wanted = entries.read().iter().any(|entry| {
            problem(state, entry).is_some() || asked_for.iter().any(|input| entry.field.is(input))
        });
        if is_wanted && let Some(details) = details.get() {
            details.set_open(true);
        }
    });
    let changed = move || {
        let count = entries
            .read()
            .iter()
            .filter(|entry| entry.value.as_ref() != Ok(&entry.default))
            .count();
        (count > 0).then(|| format!("{count} set"))
    };
    view! {
        <details node_ref=details>
            <summary>{title}<span class="count">{changed}</span></summary>
            {field_grid(fields)}
        </details>
    }
}
