//! Changes to the tool on show. Each can be undone.

use fabricalc_figures::drawing::Action;
use fabricalc_kit::draft::Draft;
use fabricalc_kit::field::Field;
use fabricalc_kit::file::File;
use fabricalc_kit::keystrokes::Word;
use fabricalc_kit::scenario::Scenario;
use fabricalc_kit::wording;
use js_sys::Date;
use leptos::prelude::*;

use super::{State, Typing};

/// After a pause of this many milliseconds, what has been typed counts as meant.
const PAUSE_MS: f64 = 1500.0;

impl State {
    /// The draft is locked meanwhile, so `revise` must not read the state.
    pub fn revise(self, revise: impl FnOnce(&mut Draft)) {
        self.remember();
        self.revise_in_same_step(revise);
    }

    /// The same for a keystroke in the named control. If that holds one value, `text` is its text.
    pub fn type_in(self, control: &str, text: Option<&str>, revise: impl FnOnce(&mut Draft)) {
        self.is_edited.set_value(true);
        let now_ms = Date::now();
        let earlier = self.typing.try_update_value(Option::take).flatten();
        let earlier =
            earlier.filter(|own| own.control == control && now_ms - own.latest_ms < PAUSE_MS);
        if earlier.is_none() {
            self.remember();
        }
        self.revise_in_same_step(|draft| {
            let word = text.map(|text| Word::go_on(earlier.and_then(|own| own.word), text, draft));
            self.typing.set_value(Some(Typing {
                control: control.into(),
                latest_ms: now_ms,
                word,
            }));
            revise(draft);
        });
    }

    pub fn stop_typing(self) {
        self.typing.set_value(None);
    }

    pub fn change(self, change: impl FnOnce(&mut Scenario)) {
        self.revise(|draft| draft.change(change));
    }

    pub fn edit(self, field: &'static Field, text: &str) {
        if field.is_typed() {
            self.type_in(field.name, Some(text), |draft| draft.edit(field, text));
        } else {
            self.is_edited.set_value(true);
            self.revise(|draft| draft.edit(field, text));
        }
    }

    /// Does what choosing a shape or a row asks for, and says if that fixes an automatic input that
    /// the row does not show.
    pub fn apply(self, actions: &[Action]) {
        let before = self.draft.read_untracked().typed().form.clone();
        self.change(|scenario| {
            for action in actions {
                scenario.form.apply(action);
            }
        });
        let fixed = wording::newly_fixed(&before, &self.draft.read_untracked().typed().form);
        if let Some(fixed) = fixed.filter(|_| actions.len() > 1) {
            self.say(fixed, true);
        }
    }

    /// Puts these files in place of the others.
    pub fn set_files(self, files: Vec<File>) {
        let mut remark = None;
        self.change(|scenario| remark = scenario.change_files(files));
        if let Some(remark) = remark {
            self.say(remark, true);
        }
    }

    /// This tool with nothing typed into it.
    pub fn untouched(self) -> Scenario {
        self.workspace.read().afresh(self.tool.get())
    }

    pub fn reset(self) {
        let untouched = untrack(|| self.untouched());
        self.revise(|draft| *draft = Draft::new(untouched));
        self.notices.set(Vec::new());
        self.is_aside.set(false);
        self.say("This tool has been reset.".into(), true);
    }

    /// Notes the present for Undo, before a change.
    pub fn remember(self) {
        self.stop_typing();
        if !self.is_embedded() {
            self.undo.write().remember(self.moment());
        }
    }

    fn revise_in_same_step(self, revise: impl FnOnce(&mut Draft)) {
        self.remark.set(None);
        self.draft.update(revise);
        self.answer();
    }
}
