//! A pinned design as a card that has a name and can be edited where it stands.

use fabricalc_kit::draft::Draft;
use fabricalc_kit::field::{Field, Place};
use fabricalc_kit::form::{Entry, Form};
use fabricalc_kit::pins::{self, Slot};
use fabricalc_kit::refusal::Refusal;
use fabricalc_tools::TOOLS;
use leptos::prelude::*;
use web_sys::Element;

use super::binding::{Binding, Problem, unreadable};
use super::field::Labelled;
use super::remedies::Remedies;
use crate::state::{State, Typo, use_state};

#[derive(Clone, Copy)]
struct Editing {
    state: State,
    pin: Slot,
    /// The design's inputs, with any text that cannot be read.
    form: Memo<Form>,
    entries: Memo<Vec<Entry>>,
    /// The input that holds the whole design.
    whole: Binding,
    last_changed: RwSignal<Option<&'static Field>>,
    /// The form as it was last written. Unlike its link, it knows what a preset has set aside.
    written: StoredValue<Option<Form>>,
}

#[component]
pub fn Card(
    /// The inputs that hold it.
    pin: Slot,
) -> impl IntoView {
    let state = use_state();
    let form = Memo::new(move |_| {
        let mut form = read(&state.draft.read(), pin);
        for typo in state.typos.read().iter().filter(|typo| typo.card == pin) {
            form.put(typo.field, Some(&typo.text));
        }
        form
    });
    let editing = Editing {
        state,
        pin,
        form,
        entries: Memo::new(move |_| form.read().entries()),
        whole: Binding::of_tool(state, pin.link),
        last_changed: RwSignal::new(None),
        written: StoredValue::new(None),
    };
    let is_unfolded = RwSignal::new(false);
    let unfold =
        move |event| is_unfolded.set(event_target::<Element>(&event).has_attribute("open"));
    let more = move || editing.fields(|place| matches!(place, Place::More(_)));
    view! {
        <div class="card" role="group" aria-label=pin.link.label>
            <Title pin />
            <div class="note">{move || editing.note()}</div>
            {editing.fields(|place| place == Place::Main)}
            <details on:toggle=unfold>
                <summary>"More of this design"</summary>
                {move || is_unfolded.get().then(more)}
            </details>
        </div>
    }
}

fn read(draft: &Draft, pin: Slot) -> Form {
    let card = pins::card(&TOOLS, &draft.typed().form, pin);
    card.unwrap_or_else(|| Form::new(TOOLS.home().fields()))
}

impl Editing {
    fn fields(self, is_wanted: fn(Place) -> bool) -> impl IntoView {
        let fields = TOOLS.home().fields().iter().filter(|field| is_wanted(field.place));
        let labelled =
            |&field| view! { <Labelled binding=self.binding(field) form=self.form.into() /> };
        view! { <div class="fields">{fields.map(labelled).collect_view()}</div> }
    }

    fn binding(self, field: &'static Field) -> Binding {
        let entry =
            Memo::new(move |_| self.entries.read().iter().find(|own| own.field == field).cloned());
        let problem = Memo::new(move |_| {
            let left_out = self.left_out().filter(|_| self.last_changed.get() == Some(field));
            let left_out = left_out.map(|why| Problem {
                refusal: Refusal::new(why),
                held: None,
                is_stale: false,
            });
            unreadable(entry.read().as_ref()?).or(left_out)
        });
        Binding {
            field,
            id: StoredValue::new(format!("{}-{}", self.pin.link.key(), field.key())),
            entry,
            problem,
            unused: Memo::new(|_| None),
            in_use: Memo::new(|_| None),
            edit: Callback::new(move |text: String| self.edit(field, &text)),
        }
    }

    /// Why the design is not in the comparison, if it is not.
    fn left_out(self) -> Option<String> {
        Some(format!("Left out: {}.", self.whole.unused.get()?.why))
    }

    /// What is wrong with the design, unless that stands at one of its fields.
    fn note(self) -> Option<AnyView> {
        if let Some(problem) = self.whole.problem.get() {
            let message = view! { <span class="problem">{problem.refusal.message.clone()}</span> };
            return Some(view! { {message}<Remedies problem /> }.into_any());
        }
        let why = self.left_out().filter(|_| self.last_changed.read().is_none())?;
        Some(view! { <span class="problem">{why}</span> }.into_any())
    }

    /// Text that cannot be read stays out of the link, so the design's other edits still count.
    fn edit(self, field: &'static Field, text: &str) {
        let Self { state, pin, .. } = self;
        let is_readable = field.read(text).is_ok();
        self.last_changed.set(Some(field));
        state.typos.update(|typos| {
            typos.retain(|typo| (typo.card, typo.field) != (pin, field));
            if !is_readable {
                typos.push(Typo { card: pin, field, text: text.to_owned() });
            }
        });
        let write = |draft: &mut Draft| {
            if is_readable {
                let linked = read(draft, pin);
                let is_current = |own: &Form| own.link_pairs() == linked.link_pairs();
                let mut form = self.written.get_value().filter(is_current).unwrap_or(linked);
                form.edit(field, text);
                draft.edit(pin.link, &pins::write(&TOOLS, &form));
                self.written.set_value(Some(form));
            }
        };
        if field.is_typed() {
            state.type_in(&format!("{}-{}", pin.link.name, field.name), Some(text), write);
        } else {
            state.revise(write);
        }
    }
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
        state.typos.write().retain(|typo| typo.card != pin);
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
