//! Changes to the tool on show. Each can be undone.

use fabricalc_figures::drawing::Action;
use fabricalc_kit::draft::Draft;
use fabricalc_kit::field::Field;
use fabricalc_kit::file::File;
use fabricalc_kit::scenario::Scenario;
use fabricalc_kit::wording;
use leptos::prelude::*;

use super::State;

impl State {
    /// `typing` names the control, if the change is one of a run of keystrokes or slider steps.
    pub fn revise(self, typing: Option<&str>, revise: impl FnOnce(&mut Draft)) {
        self.remember(typing);
        self.remark.set(None);
        self.draft.update(revise);
        self.answer();
    }

    pub fn change(self, change: impl FnOnce(&mut Scenario)) {
        self.revise(None, |draft| draft.change(change));
    }

    pub fn edit(self, field: &'static Field, text: &str) {
        let typing = field.is_typed().then_some(field.name);
        self.revise(typing, |draft| draft.edit(field, text));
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
        self.revise(None, |draft| *draft = Draft::new(untouched));
        self.notices.set(Vec::new());
        self.is_aside.set(false);
        self.say("This tool has been reset.".into(), true);
    }

    /// Notes the present for Undo, before a change.
    pub fn remember(self, typing: Option<&str>) {
        if !self.is_embedded() {
            self.undo.write().remember(typing, || self.moment());
        }
    }
}
