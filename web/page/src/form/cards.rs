//! Pinned designs, each as a card that has a name and can be edited where it stands.

use fabricalc_kit::field::{Field, Place};
use fabricalc_kit::form::Form;
use fabricalc_kit::pins::{self, Slot};
use fabricalc_tools::TOOLS;
use leptos::prelude::*;
use web_sys::Element;

use super::binding::{Binding, unreadable};
use super::field::{InputField, Labelled};
use super::remedies::Remedies;
use crate::pinning;
use crate::state::{State, use_state};

#[component]
pub fn Cards(
    /// Those of the tool on show.
    slots: Vec<Slot>,
) -> impl IntoView {
    let (state, slots) = (use_state(), StoredValue::new(slots));
    let has_card =
        move |slot: &Slot| pins::card(&TOOLS, &state.draft.read().typed().form, *slot).is_some();
    let taken = move || Vec::from_iter(slots.get_value().into_iter().filter(has_card));
    let free = Memo::new(move |_| slots.get_value().into_iter().find(|slot| !has_card(slot)));
    let vacancy = move |slot: Slot| {
        let pin = move |_| pinning::pin_current_design(state, state.tool.get_untracked());
        let button = view! { <button type="button" on:click=pin>"Pin the current design"</button> };
        view! {
            <div class="card vacant">
                {(!state.is_embedded()).then_some(button)}
                <InputField field=slot.link />
            </div>
        }
    };
    view! {
        <div class="cards">
            <For each=taken key=|slot| slot.link.name children=move |slot| card(state, slot) />
            <For each=move || free.get() key=|slot| slot.link.name children=vacancy />
        </div>
    }
}

fn card(state: State, slot: Slot) -> impl IntoView {
    let blank = || Form::new(TOOLS.home().fields());
    let form = Memo::new(move |_| {
        pins::card(&TOOLS, &state.draft.read().typed().form, slot).unwrap_or_else(blank)
    });
    let entries = Memo::new(move |_| form.read().entries());
    let whole = Binding::of_tool(state, slot.link);
    let inputs = move |is_wanted: fn(Place) -> bool| {
        let fields = TOOLS.home().fields().iter().filter(|field| is_wanted(field.place));
        let labelled = fields.map(|&field| {
            let entry =
                Memo::new(move |_| entries.read().iter().find(|own| own.field == field).cloned());
            let binding = Binding {
                field,
                id: StoredValue::new(format!("{}-{}", slot.link.key(), field.key())),
                entry,
                problem: Memo::new(move |_| unreadable(entry.read().as_ref()?)),
                unused: Memo::new(|_| None),
                in_use: Memo::new(|_| None),
                edit: Callback::new(move |text: String| {
                    edit(state, slot, form.get(), field, &text)
                }),
            };
            view! { <Labelled binding form=form.into() /> }
        });
        view! { <div class="fields">{labelled.collect_view()}</div> }
    };
    let note = move || match (whole.problem.get(), whole.unused.get()) {
        (Some(problem), _) => {
            let message = problem.refusal.message.clone();
            Some(view! { <span class="problem">{message}</span><Remedies problem /> }.into_any())
        }
        (None, Some(unused)) => {
            Some(view! { <span class="problem">"Left out: "{unused.why}"."</span> }.into_any())
        }
        (None, None) => None,
    };
    let is_unfolded = RwSignal::new(false);
    let unfold =
        move |event| is_unfolded.set(event_target::<Element>(&event).has_attribute("open"));
    view! {
        <div class="card" role="group" aria-label=slot.link.label>
            <Title pin=slot />
            <div class="note">{note}</div>
            {inputs(|place| place == Place::Main)}
            <details on:toggle=unfold>
                <summary>"More of this design"</summary>
                {move || is_unfolded.get().then(|| inputs(|place| matches!(place, Place::More(_))))}
            </details>
        </div>
    }
}

fn edit(state: State, slot: Slot, mut card: Form, field: &'static Field, text: &str) {
    card.edit(field, text);
    let (link, control) = (pins::write(&TOOLS, &card), [slot.link.name, field.name].join(" "));
    state.revise(field.is_typed().then_some(&control), |draft| draft.edit(slot.link, &link));
}

#[component]
fn Title(
    /// The card's inputs.
    pin: Slot,
) -> impl IntoView {
    let state = use_state();
    let name =
        move || state.draft.read().typed().form.given(pin.name).unwrap_or_default().to_owned();
    let title = move || pin.title(&state.draft.read().typed().form);
    let remove = move |_| {
        let title = untrack(title);
        state.change(|scenario| {
            scenario.form.put(pin.link, None);
            scenario.form.put(pin.name, None);
        });
        state.say(format!("{title} has been removed."), true);
    };
    view! {
        <div class="title">
            <input
                type="text"
                id=format!("input-{}", pin.name.key())
                autocomplete="off"
                maxlength="40"
                aria-label=pin.name.label
                placeholder=pin.link.label
                prop:value=name
                on:input=move |event| state.edit(pin.name, &event_target_value(&event))
            />
            <button type="button" aria-label=move || format!("Remove {}", title()) on:click=remove>
                "Remove"
            </button>
        </div>
    }
}
