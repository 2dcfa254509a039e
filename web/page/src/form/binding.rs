//! What a control shows and what it changes: an input of the tool, or one inside a card.

use fabricalc_kit::field::Field;
use fabricalc_kit::form::Entry;
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::scenario::Part;
use fabricalc_kit::unused::{self, Unused};
use leptos::prelude::*;

use crate::state::State;

#[derive(Clone, Copy)]
pub struct Binding {
    pub field: &'static Field,
    /// What follows `input-` and `note-` in the ids of its elements.
    pub id: StoredValue<String>,
    /// The field as it stands; `None` just before it goes.
    pub entry: Memo<Option<Entry>>,
    pub problem: Memo<Option<Problem>>,
    pub unused: Memo<Option<Unused>>,
    /// The value that the answer used, where the field has none.
    pub in_use: Memo<Option<String>>,
    pub edit: Callback<String>,
}

/// Why what was given is not in force.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub refusal: Refusal,
    /// Set if there is a last good value to go back to.
    pub held: Option<Part>,
    /// Whether it is no mistake, but names something that is no longer there.
    pub is_stale: bool,
}

impl Binding {
    pub fn of_tool(state: State, field: &'static Field) -> Self {
        let entry = Memo::new(move |_| {
            state.entries.read().iter().find(|entry| entry.field == field).cloned()
        });
        let in_use = Memo::new(move |_| {
            let shown = state.shown.read();
            let (_, used) = shown.view.in_use.iter().find(|(key, _)| field.is(key))?;
            state.draft.read().typed().form.is_unset(field).then(|| used.clone())
        });
        Self {
            field,
            id: StoredValue::new(field.key()),
            entry,
            problem: Memo::new(move |_| problem(state, entry.read().as_ref()?)),
            unused: Memo::new(move |_| unused::find(&state.shown.read().unused, field).cloned()),
            in_use,
            edit: Callback::new(move |text: String| state.edit(field, &text)),
        }
    }

    pub fn is_invalid(self) -> bool {
        self.problem.read().as_ref().is_some_and(|problem| !problem.is_stale)
    }

    /// One with a mistake in it stays open, so that the mistake can be mended.
    pub fn is_locked(self) -> bool {
        let is_replaced = self.unused.read().as_ref().is_some_and(|unused| unused.is_replaced);
        is_replaced && self.problem.read().is_none()
    }
}

/// Everything that is not in force, and why.
pub fn problems(state: State) -> Vec<Problem> {
    let draft = state.draft.read();
    let held = draft.held().map(|(change, refusal)| Problem {
        refusal: refusal.clone(),
        held: Some(change.parts[0]),
        is_stale: change.is_stale,
    });
    let unanswered =
        state.refusal.get().map(|refusal| Problem { refusal, held: None, is_stale: false });
    held.chain(unanswered).collect()
}

pub fn problem(state: State, entry: &Entry) -> Option<Problem> {
    let is_its_own = |problem: &Problem| {
        problem.refusal.input.as_ref().is_some_and(|input| entry.field.is(input))
    };
    problems(state).into_iter().find(is_its_own).or_else(|| unreadable(entry))
}

/// Text that cannot be read is marked at once, before its fixes have been tried.
pub fn unreadable(entry: &Entry) -> Option<Problem> {
    let refusal = Refusal { fixes: Vec::new(), ..entry.value.clone().err()? };
    Some(Problem { refusal, held: None, is_stale: false })
}
