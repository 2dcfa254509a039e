//! The buttons beside a block, and what they do.

use fabricalc_figures::drawing::Action;
use fabricalc_kit::draft::Draft;
use fabricalc_kit::link;
use fabricalc_kit::message::Shown;
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::scenario::Scenario;
use fabricalc_kit::tool::Definition;
use fabricalc_kit::view::{Effect, Offer};
use fabricalc_tools::TOOLS;
use leptos::ev::MouseEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::form::FileChooser;
use crate::state::State;
use crate::{browser, engine, pinning, route};

/// Why the latest of a block's exports was refused. The block shows it.
pub type Refused = RwSignal<Option<Refusal>>;

/// `None` where an embedding page does not allow it.
pub fn offer(
    state: State,
    Offer { label, effect }: Offer,
    refused: Refused,
) -> Option<impl IntoView> {
    let is_allowed = match &effect {
        Effect::Export(_) => true,
        Effect::Load => state.may_change_files(),
        Effect::Print => !state.is_embedded(),
        Effect::Pin { .. } | Effect::Carry { .. } => !state.is_embedded(),
        Effect::Open { tool, inputs, .. } => {
            named(tool) != state.tool.get_untracked()
                || inputs.iter().all(|(key, _)| state.may_change_input(key))
        }
    };
    if effect == Effect::Load {
        return is_allowed.then(|| view! { <FileChooser>{label}</FileChooser> }.into_any());
    }
    let take = move |event| take(state, effect.clone(), &event, refused);
    is_allowed.then(|| view! { <button type="button" on:click=take>{label}</button> }.into_any())
}

/// Does what choosing a shape or a table row asks for.
pub fn choose(state: State, actions: &[Action]) {
    match actions {
        [Action::Open { link }] if state.is_embedded() => open_in_new_tab(link),
        [Action::Open { link }] => {
            route::go(state, Draft::new(link::open(&TOOLS, link).for_form().0));
            state.is_aside.set(true);
        }
        _ => state.apply(actions),
    }
}

fn open_in_new_tab(link: &str) {
    window().open_with_url(&browser::url_of(&format!("./{link}"))).ok();
}

fn take(state: State, effect: Effect, event: &MouseEvent, refused: Refused) {
    match effect {
        Effect::Export(format) => {
            state.with_answer("The export", move || export(state, &format, refused))
        }
        Effect::Print => _ = window().print(),
        // Its button is a file input, which does the rest.
        Effect::Load => {}
        Effect::Pin { tool, mut links } => {
            state.with_answer("The pin", move || {
                if links.is_empty() {
                    links.push(state.current_design());
                }
                pinning::pin(state, named(&tool), &links);
            });
        }
        Effect::Carry { tool, file } => {
            let mut scenario = state.with_workspace(|workspace| workspace.afresh(named(&tool)));
            scenario.give_files(vec![file]);
            route::go(state, Draft::new(scenario));
        }
        Effect::Open { tool, inputs, resets_others } => {
            if named(&tool) == state.tool.get_untracked() {
                state.steady.hold(event);
            }
            open(state, named(&tool), &inputs, resets_others)
        }
    }
}

fn export(state: State, format: &str, refused: Refused) {
    let mut scenario = state.draft.read_untracked().working();
    scenario.set("export", format).expect("only a tool that exports offers to");
    refused.try_set(None);
    let running = engine::ask(format, &Draft::new(scenario), true, Box::new(|_| {}));
    spawn_local(async move {
        match running.await.map(|reply| reply?.answer) {
            Some(Ok(Shown { export: Some(file), .. })) => browser::save(&file),
            Some(Err(refusal)) => _ = refused.try_set(Some(refusal)),
            _ => {}
        }
    });
}

fn open(state: State, tool: &'static Definition, inputs: &[(String, String)], resets_others: bool) {
    let mut draft =
        if resets_others { Draft::new(Scenario::new(tool)) } else { state.resume(tool) };
    draft.change(|scenario| {
        for (key, text) in inputs {
            let field = tool.field(key).expect("an offer names inputs of its tool");
            if resets_others {
                scenario.form.put(field, Some(text));
            } else {
                scenario.form.edit(field, text);
            }
        }
    });
    if tool == state.tool.get_untracked() {
        state.revise(|current| *current = draft);
    } else if state.is_embedded() {
        open_in_new_tab(&draft.working().link());
    } else if resets_others && tool == TOOLS.home() {
        state.replacing(tool, || route::go(state, draft));
    } else {
        route::go(state, draft);
        // Trying some other hardware in a tool must not replace the user's cluster.
        state.is_aside.set(resets_others && tool.follows_home());
    }
}

fn named(tool: &str) -> &'static Definition {
    TOOLS.find(tool).expect("an offer names a tool")
}
