//! Moving from one tool or scenario to another.

use std::sync::Arc;

use fabricalc_kit::draft::Draft;
use fabricalc_kit::saved::Saved;
use fabricalc_kit::tool::Definition;
use fabricalc_kit::undo::Undo;
use fabricalc_kit::workspace::{Visit, Workspace};
use fabricalc_tools::TOOLS;
use leptos::prelude::*;

use super::{Moment, State};

impl State {
    /// Moves to another draft, remembering the one that is left. Unless that only resumes a tool,
    /// it can be undone.
    pub fn show(self, visit: Visit) {
        let tool = visit.draft.typed().tool;
        if self.has_started() && visit.draft.typed() != self.resume(tool).typed() {
            self.remember();
        }
        self.switch_to(visit);
    }

    /// Makes a move to `tool` that puts something else in place of its inputs, and says so if the
    /// user had given it any.
    pub fn replacing(self, tool: &'static Definition, make_move: impl FnOnce()) {
        let before = self.has_started().then(|| self.resume(tool).working().link());
        make_move();
        let Some(before) = before else { return };
        let is_lost = before != self.draft.read_untracked().working().link()
            && before != Workspace::new(&TOOLS).draft(tool).working().link();
        if is_lost && !self.is_embedded() {
            self.say(format!("This has replaced what you had in {}.", tool.about.title), true);
        }
    }

    /// As [`Self::show`], without a step to undo.
    pub fn switch_to(self, visit: Visit) {
        if self.has_started() {
            let left = self.visit();
            if self.is_aside.get_untracked() {
                self.workspace.write().set_aside(left.link);
            } else {
                self.workspace.write().leave(left);
            }
        }
        self.is_aside.set(false);
        self.put_on_show(visit);
    }

    /// Goes a step back or forward. Returns whether that changed the tool.
    pub fn travel(self, step: fn(&mut Undo<Moment>, Moment) -> Option<Moment>) -> bool {
        let (present, tool) = (self.moment(), self.tool.get_untracked());
        let Some(Moment { visit, is_aside, workspace }) = step(&mut self.undo.write(), present)
        else {
            return false;
        };
        self.workspace.set(workspace);
        self.is_aside.set(is_aside);
        self.notices.set(Vec::new());
        self.put_on_show(visit);
        self.tool.get_untracked() != tool
    }

    /// The workspace, once it has heard of the draft on show.
    pub fn with_workspace<T>(self, read: impl FnOnce(&Workspace) -> T) -> T {
        if !self.is_aside.get_untracked() {
            self.workspace.write().update(&self.draft.read_untracked());
        }
        read(&self.workspace.read_untracked())
    }

    /// The draft that `tool` was left with, brought up to date with the inputs that it shares.
    pub fn resume(self, tool: &'static Definition) -> Draft {
        if tool == self.tool.get_untracked() {
            return self.draft.get_untracked();
        }
        self.with_workspace(|workspace| workspace.draft(tool).clone())
    }

    /// The link to what the designer would show now.
    pub fn current_design(self) -> String {
        self.with_workspace(Workspace::home_link)
    }

    /// All of the tab's work.
    pub fn saved(self) -> Saved {
        Saved {
            current: self.visit(),
            is_aside: self.is_aside.get_untracked(),
            others: self.workspace.read_untracked().latest_visits(),
        }
    }

    /// The scenario that the page starts with is never shown, and has no link.
    fn has_started(self) -> bool {
        !self.link.read_untracked().is_empty()
    }

    fn put_on_show(self, Visit { draft, link }: Visit) {
        if draft.typed().tool != self.tool.get_untracked() {
            self.shown.set(Arc::default());
            self.refusal.set(None);
        }
        self.remark.set(None);
        self.typos.set(Vec::new());
        self.stop_typing();
        self.draft.set(draft);
        self.link.set(link);
        self.answer();
    }
}
