//! A scenario that is being edited: what was typed, and what of that is in force.
//!
//! A change that does not work is held back. Its text stays in the form, while the answer, the link
//! and the other tools go on with the last good value and with every other change.

use serde::{Deserialize, Serialize};

use crate::field::Field;
use crate::form::Entry;
use crate::refusal::Refusal;
use crate::scenario::{Part, Scenario};

#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    pub(crate) typed: Scenario,
    /// All of its inputs can be read. It has an answer unless the draft has never had one.
    pub(crate) in_force: Scenario,
    /// Where the two differ, the oldest first.
    pub(crate) changes: Vec<Change>,
}

/// What one action changed. Choosing a preset, for one, changes many inputs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    /// The first is the one that the user touched.
    pub parts: Vec<Part>,
    /// Why it is held back. `None` until it has been tried.
    pub refusal: Option<Refusal>,
    /// Whether it was in force until something else took away what it names.
    pub is_stale: bool,
}

/// What came of trying a draft's changes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settled {
    pub(crate) in_force: Vec<Option<String>>,
    pub(crate) held: Vec<Change>,
}

impl Draft {
    pub fn new(scenario: Scenario) -> Self {
        let mut readable = scenario.clone();
        for entry in scenario.form.entries().iter().filter(|entry| entry.value.is_err()) {
            readable.form.put(entry.field, None);
        }
        let untried = |part| Change { parts: vec![part], refusal: None, is_stale: false };
        let changes = scenario.differences(&readable).into_iter().map(untried).collect();
        Self { typed: scenario, in_force: readable, changes }
    }

    pub fn typed(&self) -> &Scenario {
        &self.typed
    }

    /// What the form shows: the text as typed, and defaults worked out from what is in force.
    pub fn entries(&self) -> Vec<Entry> {
        let mut entries = self.typed.form.entries();
        let is_derived = |entry: &Entry| entry.field.derive.is_some() && !entry.is_given;
        if entries.iter().any(is_derived) {
            for (own, working) in entries.iter_mut().zip(self.working().form.entries()) {
                if is_derived(own) && is_derived(&working) {
                    *own = working;
                }
            }
        }
        entries
    }

    /// What is in force, with the readable changes that have not been tried yet.
    pub fn working(&self) -> Scenario {
        let mut working = self.in_force.clone();
        for change in self.changes.iter().filter(|change| change.refusal.is_none()) {
            if self.unreadable(change).is_none() {
                working.copy(&change.parts, &self.typed);
            }
        }
        working
    }

    /// Gives an input as a person does in the page.
    pub fn edit(&mut self, field: &Field, text: &str) {
        let touched = self.typed.part_of(field);
        self.record(touched, |scenario| scenario.form.edit(field, text));
    }

    /// Makes a change that stands or falls as a whole.
    pub fn change(&mut self, change: impl FnOnce(&mut Scenario)) {
        self.record(None, change);
    }

    /// Takes in what another tool has put in force. What was held back here stays, unless the same
    /// input was changed there.
    pub fn follow(&mut self, change: impl FnOnce(&mut Scenario)) {
        let before = self.working();
        let mut after = before.clone();
        change(&mut after);
        let parts = after.differences(&before);
        self.typed.copy(&parts, &after);
        self.in_force.copy(&parts, &after);
        self.typed.form.set_aside.clone_from(&after.form.set_aside);
        self.tidy();
    }

    /// Takes back the held change that began at `part`.
    pub fn discard(&mut self, part: Part) {
        if let Some(change) = self.changes.iter().find(|change| change.parts[0] == part) {
            self.typed.copy(&change.parts, &self.in_force);
        }
        self.tidy();
    }

    /// Takes in what came of trying the draft as it stands.
    pub fn accept(&mut self, Settled { in_force, held }: Settled) {
        if !held.iter().any(|change| change.parts.contains(&Part::Files)) {
            self.in_force.copy(&[Part::Files], &self.typed);
        }
        self.in_force.form.given = in_force;
        self.changes = held;
        self.tidy();
    }

    /// The changes that were tried and are held back, with the reason for each.
    pub fn held(&self) -> impl Iterator<Item = (&Change, &Refusal)> {
        self.changes.iter().filter_map(|change| Some((change, change.refusal.as_ref()?)))
    }

    /// Whether an answer to it may outlast a frame.
    pub fn is_slow(&self) -> bool {
        let mut readable = self.in_force.clone();
        for change in self.changes.iter().filter(|change| self.unreadable(change).is_none()) {
            readable.copy(&change.parts, &self.typed);
        }
        let is_held = self.changes.iter().any(|change| change.refusal.is_some());
        readable.is_slow() || self.in_force.is_slow() || is_held && self.working().is_slow()
    }

    /// Why some text of a change cannot be read.
    pub(crate) fn unreadable(&self, change: &Change) -> Option<Refusal> {
        change.parts.iter().find_map(|&part| {
            let field = self.typed.field_of(part)?;
            field.read(self.typed.form.given(field)?).err()
        })
    }

    fn record(&mut self, touched: Option<Part>, change: impl FnOnce(&mut Scenario)) {
        let before = self.typed.clone();
        change(&mut self.typed);
        let mut parts = self.typed.differences(&before);
        parts.sort_by_key(|&part| Some(part) != touched);
        let mut carried_on = Vec::new();
        for earlier in &mut self.changes {
            let is_redone = parts.contains(&earlier.parts[0]);
            earlier.parts.retain(|part| !parts.contains(part));
            if is_redone {
                carried_on.append(&mut earlier.parts);
            }
        }
        parts.append(&mut carried_on);
        self.changes.push(Change { parts, refusal: None, is_stale: false });
        self.tidy();
    }

    /// Forgets the changes that no longer change anything.
    pub(crate) fn tidy(&mut self) {
        self.in_force.form.set_aside.clone_from(&self.typed.form.set_aside);
        let differing = self.typed.differences(&self.in_force);
        for change in &mut self.changes {
            change.parts.retain(|part| differing.contains(part));
        }
        self.changes.retain(|change| !change.parts.is_empty());
    }
}
