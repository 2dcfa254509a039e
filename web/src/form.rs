//! The form of any tool, made from its fields.

use fabricalc_figures::drawing::Action;
use fabricalc_model::read::Unit;
use fabricalc_tools::field::{Accepts, Field, Place, Slider, Value};
use fabricalc_tools::report::Refusal;
use fabricalc_tools::scenario::Entry;
use fabricalc_tools::tool::Question;
use leptos::html::Details;
use leptos::prelude::*;

use crate::browser::button;
use crate::files::file_input;
use crate::live::{effect, live};
use crate::state::{State, use_state};

/// The help of the field that has the focus or the pointer.
#[derive(Clone, Copy)]
struct Hint(RwSignal<&'static str>);

pub fn form() -> AnyView {
    let state = use_state();
    let hint = Hint(RwSignal::new(""));
    provide_context(hint);
    live(move || {
        let tool = state.tool.get();
        hint.0.set("");
        let mut fields = tool.fields();
        fields.retain(|field| state.may_change(field) && matches!(field.place, Place::Main | Place::More(_)));
        let (main, more): (Vec<&Field>, Vec<&Field>) =
            fields.into_iter().partition(|f| tool.place(f) == Place::Main || state.embed().is_some());
        let mut sections: Vec<(&str, Vec<&'static Field>)> = Vec::new();
        for (field, title) in more
            .into_iter()
            .filter_map(|f| if let Place::More(title) = tool.place(f) { Some((f, title)) } else { None })
        {
            match sections.iter_mut().find(|(existing, _)| *existing == title) {
                Some((_, fields)) => fields.push(field),
                None => sections.push((title, vec![field])),
            }
        }
        let files = tool.about.files.filter(|_| state.embed().is_none_or(|options| options.offers_files()));
        // A tool that is all about its files leads with them.
        let (files_first, files_last) =
            if tool.about.question == Question::Check { (files, None) } else { (None, files) };
        (!main.is_empty() || files.is_some()).then(|| {
            view! {
                <form class="inputs" aria-label="Inputs" on:submit=|event| event.prevent_default()>
                    {files_first.map(file_input)}
                    <div class="fields">{main.into_iter().map(field).collect::<Vec<_>>()}</div>
                    {files_last.map(file_input)}
                    {(!sections.is_empty()).then(|| view! { <h2>"More"</h2> })}
                    {sections.into_iter().map(|(title, fields)| section(state, title, fields)).collect::<Vec<_>>()}
                    <p class="hint" aria-hidden="true">{live(move || Some(hint.0.get()))}</p>
                </form>
            }
        })
    })
}

/// Folded fields. The summary counts those that differ from their defaults, and one that is refused or asked for
/// unfolds them.
fn section(state: State, title: &'static str, fields: Vec<&'static Field>) -> AnyView {
    let (details, own) = (NodeRef::<Details>::new(), StoredValue::new(fields.clone()));
    let entries = move || state.entries.get().into_iter().filter(move |entry| own.read_value().contains(&entry.field));
    effect(move || {
        let shown = state.shown.read();
        let is_asked_for =
            |field: &Field| shown.view.blocks.iter().flat_map(|block| &block.inputs).any(|input| field.is(input));
        if let Some(details) = details
            .get()
            .filter(|_| entries().any(|entry| problem(state, &entry).is_some() || is_asked_for(entry.field)))
        {
            details.set_open(true);
        }
    });
    let changed = move || {
        let count = entries().filter(|entry| entry.value != entry.field.read(entry.field.default)).count();
        (count > 0).then(|| format!("{count} set"))
    };
    view! {
        <details node_ref=details>
            <summary>{title}<span class="count">{live(changed)}</span></summary>
            <div class="fields">{fields.into_iter().map(field).collect::<Vec<_>>()}</div>
        </details>
    }
    .into_any()
}

fn problem(state: State, entry: &Entry) -> Option<Refusal> {
    let is_its_own = |refusal: &Refusal| refusal.input.as_ref().is_some_and(|input| entry.field.is(input));
    entry.value.clone().err().or_else(|| state.refusal.get().filter(is_its_own))
}

/// One input with its label, and beneath it how it was read or why it was not.
pub fn field(field: &'static Field) -> AnyView {
    let (state, hint) = (use_state(), use_context::<Hint>());
    let entry = Memo::new(move |_| state.entries.read().iter().find(|entry| entry.field == field).cloned());
    let problem = Memo::new(move |_| problem(state, entry.read().as_ref()?));
    let value = move || entry.get().and_then(|entry| entry.value.ok());
    let key = field.key();
    let (id, note_id) = (format!("input-{key}"), format!("note-{key}"));
    let edit = move |event| state.edit(field, &event_target_value(&event));
    let control = match field.accepts {
        Accepts::Flag => view! {
            <input type="checkbox" id=id.clone() name=key aria-describedby=note_id.clone()
                prop:checked=Signal::derive(move || value() == Some(Value::Flag(true)))
                on:change=move |event| state.edit(field, if event_target_checked(&event) { "on" } else { "off" }) />
        }
        .into_any(),
        Accepts::Choice(_) | Accepts::Preset(_) => {
            let unset = field.unset.map(|word| (word, format!("{}{}", word[..1].to_uppercase(), &word[1..])));
            let options =
                unset.into_iter().chain(field.options().into_iter().map(|(name, label)| (name, label.to_owned())));
            let option = move |(name, label): (&'static str, String)| {
                view! { <option value=name prop:selected=Signal::derive(move || value().is_some_and(|v| field.write(&v) == name))>{label}</option> }
            };
            view! {
                <select id=id.clone() name=key aria-describedby=note_id.clone() on:change=edit>{options.map(option).collect::<Vec<_>>()}</select>
            }.into_any()
        }
        Accepts::Number(_) | Accepts::Numbers(_) | Accepts::Text | Accepts::Design => {
            let text = move || {
                entry
                    .get()
                    .map(|entry| entry.text)
                    .filter(|text| Some(text.as_str()) != field.unset)
                    .unwrap_or_default()
            };
            let suffix = move || {
                let symbol = field.unit().map(|unit| if unit == Unit::Ratio { ":1" } else { unit.symbol() });
                symbol.filter(|_| !text().is_empty() && text().chars().all(|c| c.is_ascii_digit() || ",.".contains(c)))
            };
            view! {
                <span class="box">
                    <input type="text" id=id.clone() name=key autocomplete="off" spellcheck="false" placeholder=field.unset
                        aria-describedby=note_id.clone() aria-invalid=Signal::derive(move || problem.read().is_some().then(|| "true".to_owned()))
                        prop:value=Signal::derive(text) on:input=edit />
                    <span class="unit" aria-hidden="true">{live(suffix)}</span>
                </span>
            }.into_any()
        }
    };
    let note = move || match problem.get() {
        Some(refusal) => {
            Some(view! { <span class="problem">{refusal.message.clone()}</span>{fixes(state, &refusal)} }.into_any())
        }
        None => {
            let (text, value) = entry.get().and_then(|entry| Some((entry.text, entry.value.ok()?)))?;
            match field.preset(&value) {
                Some(preset) => Some(
                    view! { {preset.note}" "<a href=preset.source target="_blank" rel="noreferrer">"Source"</a> }
                        .into_any(),
                ),
                None => field.echo(&text, &value).map(IntoAny::into_any),
            }
        }
    };
    let explain = move || _ = hint.map(|hint| hint.0.set(field.help));
    let class = match field.accepts {
        Accepts::Flag => "field flag",
        Accepts::Number(_) if field.slider.is_some() => "field sliding",
        Accepts::Number(_) => "field",
        _ => "field wide",
    };
    view! {
        <div class=class on:focusin=move |_| explain() on:pointerenter=move |_| explain()>
            <label for=id>{field.label}</label>
            {control}
            {field.slider.map(|stops| slider(state, field, stops, entry))}
            {(field.name == "seed").then(|| button("New seed".into(), Box::new(move || reseed(state, field))))}
            {(matches!(field.accepts, Accepts::Design) && state.embed().is_none())
                .then(|| button("Use the current design".into(), Box::new(move || state.edit(field, &state.current_design()))))}
            <div class="note" id=note_id>{live(note)}<span class="unseen">{field.help}</span></div>
        </div>
    }
    .into_any()
}

/// The page's only randomness, and it goes into the link.
fn reseed(state: State, field: &'static Field) {
    if let Ok(random) = getrandom::u32() {
        state.edit(field, &(random % 1_000_000).to_string());
    }
}

/// Buttons for the nearest values that work.
pub fn fixes(state: State, refusal: &Refusal) -> AnyView {
    let tool = state.tool.get_untracked();
    let allowed = refusal.fixes.iter().filter(|fix| tool.field(&fix.input).is_ok_and(|field| state.may_change(field)));
    let buttons = allowed.map(|fix| {
        let action = [Action::set(&fix.input, &fix.value)];
        button(format!("Use {}", refusal.describe(fix)), Box::new(move || state.apply(&action)))
    });
    view! { <span class="fixes">{buttons.collect::<Vec<_>>()}</span> }.into_any()
}

fn slider(state: State, field: &'static Field, slider: Slider, entry: Memo<Option<Entry>>) -> AnyView {
    // While another field cannot be read, the stops stay as they were.
    let stops = Memo::new(move |before: Option<&Vec<f64>>| match state.scenario.read().values() {
        Ok(values) if state.tool.get().fields().contains(&field) => slider.stops(&values),
        _ => before.cloned().unwrap_or_default(),
    });
    let position = Memo::new(move |before: Option<&usize>| match entry.get().map(|entry| entry.value) {
        Some(Ok(Value::Number(value))) => stops.read().partition_point(|&stop| stop < value),
        _ => before.copied().unwrap_or(0),
    });
    let slide = move |event| {
        let stop =
            event_target_value(&event).parse().ok().and_then(|index: usize| stops.read_untracked().get(index).copied());
        if let Some(stop) = stop {
            state.edit(field, &field.write(&Value::Number(stop)));
        }
    };
    let last = move || stops.read().len().saturating_sub(1);
    view! {
        <input type="range" aria-label=format!("{} slider", field.label) min="0" max=Signal::derive(move || last().to_string())
            aria-valuetext=Signal::derive(move || entry.get().map(|entry| entry.text))
            prop:value=Signal::derive(move || position.get().min(last()).to_string()) on:input=slide />
    }
    .into_any()
}
