//! A table whose second column can be typed into, and a form that adds a row to it.

use fabricalc_kit::view::{Block, Content, Question, Setting, Settings};
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use crate::state::{State, use_state};

#[component]
pub fn SettingsTable(
    /// Its content is settings, whose input, columns and questions stay the same.
    block: Memo<Option<Block>>,
) -> impl IntoView {
    let state = use_state();
    let Block { title, content: Content::Settings(settings), .. } = block.get_untracked()? else {
        return None;
    };
    let Settings { input, columns, adding, questions, .. } = settings;
    let (is_locked, input) = (!state.may_change_input(&input), StoredValue::new(input));
    let rows = Memo::new(move |_| match block.get() {
        Some(Block { content: Content::Settings(settings), .. }) => settings.rows,
        _ => Vec::new(),
    });
    let noun = columns[1].clone();
    // Keyed, so that the focus stays in the table while answers come.
    let row = move |key: String| {
        let own = key.clone();
        let setting = Memo::new(move |_| rows.read().iter().find(|row| row.key == own).cloned());
        let of = move |part: fn(Setting) -> String| {
            Memo::new(move |_| setting.get().map(part).unwrap_or_default())
        };
        let (text, default) = (of(|own| own.text), of(|own| own.default));
        let change = move |event| {
            let Some(Setting { key, suffix, .. }) = setting.get_untracked() else { return };
            let text = event_target_value(&event);
            assign(
                state,
                input,
                &key,
                (!text.trim().is_empty()).then(|| format!("{}{suffix}", text.trim())),
            );
        };
        let cells = move || {
            let cells = setting.get().map(|own| own.cells).unwrap_or_default();
            cells.into_iter().map(|cell| view! { <td>{cell}</td> }).collect_view()
        };
        let label = format!("{noun} of {key}");
        view! {
            <tr>
                <td>{key}</td>
                <td>
                    <input
                        type="text"
                        autocomplete="off"
                        aria-label=label
                        disabled=is_locked
                        placeholder=default
                        prop:value=text
                        on:change=change
                    />
                </td>
                {cells}
            </tr>
        }
    };
    let headings = columns.into_iter().map(|name| view! { <th scope="col">{name}</th> });
    let keys = move || rows.read().iter().map(|row| row.key.clone()).collect::<Vec<_>>();
    Some(view! {
        <div class="scroller settings" tabindex="0" role="group" aria-label=title>
            <table>
                <thead><tr>{headings.collect_view()}</tr></thead>
                <tbody><For each=keys key=Clone::clone children=row /></tbody>
            </table>
        </div>
        {(!is_locked).then(|| adding_form(state, input, adding, questions))}
    })
}

fn adding_form(
    state: State,
    input: StoredValue<String>,
    adding: String,
    questions: Vec<Question>,
) -> impl IntoView {
    let first_option =
        |question: &Question| question.options.first().map(|(value, _)| value.clone());
    let answers: Vec<String> =
        questions.iter().map(|own| first_option(own).unwrap_or_default()).collect();
    let answers = StoredValue::new(answers);
    let control = move |(place, Question { label, options }): (usize, Question)| {
        let note = move |event| answers.write_value()[place] = event_target_value(&event);
        let control = if options.is_empty() {
            view! { <input type="text" autocomplete="off" required={place < 2} on:input=note /> }
                .into_any()
        } else {
            let options = options
                .into_iter()
                .map(|(value, label)| view! { <option value=value>{label}</option> });
            view! { <select on:input=note>{options.collect_view()}</select> }.into_any()
        };
        view! { <label>{label}{control}</label> }
    };
    let add = move |event: SubmitEvent| {
        event.prevent_default();
        let answers = answers.get_value();
        assign(state, input, answers[0].trim(), Some(answers[1..].join(":")));
    };
    view! {
        <details class="adding">
            <summary>{adding}</summary>
            <form on:submit=add>
                {questions.into_iter().enumerate().map(control).collect_view()}
                <button type="submit">"Add"</button>
            </form>
        </details>
    }
}

fn assign(state: State, input: StoredValue<String>, key: &str, text: Option<String>) {
    let field =
        state.tool.get_untracked().field(&input.read_value()).expect("settings name an input");
    state.change(|scenario| scenario.form.assign(field, key, text.as_deref()));
}
