//! What is said above an answer about things that are not in force.

use fabricalc_kit::field::Place;
use fabricalc_kit::scenario::Part;
use fabricalc_kit::wording;
use fabricalc_model::show;
use leptos::prelude::*;

use super::findings::findings;
use crate::form::{Problem, Remedies, problems};
use crate::state::{State, use_state};

#[component]
pub fn Problems() -> impl IntoView {
    let state = use_state();
    let listed = Memo::new(move |_| problems(state));
    view! {
        <div role="alert">
            <Show when=move || !state.notices.read().is_empty()>
                <div class="notices">
                    {move || findings(&state.notices.read())}
                    <button type="button" on:click=move |_| state.notices.set(Vec::new())>
                        "Dismiss"
                    </button>
                </div>
            </Show>
            {move || listed.get().into_iter().map(|own| problem(state, own)).collect_view()}
        </div>
    }
}

/// Its remedies are here unless they are beside the field at fault.
fn problem(state: State, problem: Problem) -> impl IntoView {
    let tool = state.tool.get();
    let field = problem.refusal.input.as_ref().and_then(|input| tool.field(input).ok());
    let (message, held, is_stale) = (&problem.refusal.message, problem.held, problem.is_stale);
    let (label, message) = match field {
        Some(field) if is_stale => (format!("{} is not in force: ", field.label), message.clone()),
        Some(field) => (format!("{}: ", field.label), message.clone()),
        // Without a label the message starts the sentence. What was typed is in quotes, and stays.
        None => (String::new(), show::capitalised(message)),
    };
    let stop = if message.ends_with(['.', '?']) { "" } else { "." };
    let is_in_form = field.is_some_and(|field| {
        state.may_change(field) && !matches!((tool.place)(field), Place::Unlisted | Place::Figure)
    });
    view! {
        <p class="refusal" class:idle=is_stale>
            <strong>{label}</strong>
            {message}
            {stop}
            {move || held.filter(|_| !is_stale).and_then(|part| stand_in(state, part))}
            {(!is_in_form).then(|| view! { <Remedies problem /> })}
            {move || held.is_none().then(|| without_lost_files(state))}
        </p>
    }
}

fn stand_in(state: State, part: Part) -> Option<String> {
    state.refusal.read().is_none().then(|| match wording::last_good(&state.draft.read(), part) {
        Some(value) => format!(" The greyed result uses its last good value, {value}."),
        None => " The greyed result is the last good one.".to_owned(),
    })
}

fn without_lost_files(state: State) -> Option<impl IntoView> {
    let go_on = move |_| state.set_files(Vec::new());
    let is_offered = state.draft.read().typed().lost_files.is_some() && state.may_change_files();
    is_offered.then(|| {
        view! {
            <span class="fixes">
                <button type="button" on:click=go_on>"Go on without the files"</button>
            </span>
        }
    })
}
