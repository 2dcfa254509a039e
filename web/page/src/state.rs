//! The page's state: the scenario as typed, and what has been derived from it.

use std::sync::Arc;

use fabricalc_figures::drawing::Action;
use fabricalc_kit::field::Field;
use fabricalc_kit::form::Entry;
use fabricalc_kit::message::{self, Reply, Shown};
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::scenario::Scenario;
use fabricalc_kit::tool::Definition;
use fabricalc_kit::workspace::Workspace;
use fabricalc_model::finding::Finding;
use fabricalc_tools::{LIGHT_ENGINE, TOOLS};
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::options::Options;
use crate::{browser, engine};

#[derive(Clone, Copy)]
pub struct State {
    pub scenario: RwSignal<Scenario>,
    pub tool: Memo<&'static Definition>,
    pub entries: Memo<Vec<Entry>>,
    /// The last good answer of this tool.
    pub shown: RwSignal<Arc<Shown>>,
    /// Why the scenario as it stands has no answer.
    pub refusal: RwSignal<Option<Refusal>>,
    /// The share done, while the engine is busy.
    pub progress: RwSignal<Option<f64>>,
    /// What could not be read of a link or a file.
    pub notices: RwSignal<Vec<Finding>>,
    /// The link to the latest scenario whose inputs could all be read.
    pub link: RwSignal<String>,
    /// The other tools. It hears of this one when this one is left.
    pub workspace: RwSignal<Workspace>,
    /// Whether the scenario is a side trip, whose inputs the other tools do not follow.
    pub is_aside: RwSignal<bool>,
    embed: StoredValue<Option<Options>>,
    /// Counts changes, so that a late answer can tell that it is not wanted.
    revision: StoredValue<u32>,
}

pub fn use_state() -> State {
    expect_context()
}

impl State {
    pub fn new(embed: Option<Options>) -> Self {
        let scenario = RwSignal::new(Scenario::new(TOOLS.home()));
        Self {
            scenario,
            tool: Memo::new(move |_| scenario.read().tool),
            entries: Memo::new(move |_| scenario.read().form.entries()),
            shown: RwSignal::default(),
            refusal: RwSignal::default(),
            progress: RwSignal::default(),
            notices: RwSignal::default(),
            link: RwSignal::default(),
            workspace: RwSignal::new(Workspace::new(&TOOLS)),
            is_aside: RwSignal::default(),
            embed: StoredValue::new(embed),
            revision: StoredValue::new(0),
        }
    }

    pub fn embed(self) -> Option<Options> {
        self.embed.get_value()
    }

    pub fn is_embedded(self) -> bool {
        self.embed.read_value().is_some()
    }

    /// An embedded calculator lets its reader change only some inputs.
    pub fn may_change(self, field: &Field) -> bool {
        self.embed
            .read_value()
            .as_ref()
            .is_none_or(|options| options.offers(self.tool.get_untracked(), field))
    }

    /// The same, for an input of this tool by its name.
    pub fn may_change_input(self, name: &str) -> bool {
        self.tool.get_untracked().field(name).is_ok_and(|field| self.may_change(field))
    }

    pub fn change(self, change: impl FnOnce(&mut Scenario)) {
        self.scenario.update(change);
        self.answer();
    }

    pub fn edit(self, field: &'static Field, text: &str) {
        self.change(|scenario| scenario.form.edit(field, text));
    }

    pub fn apply(self, actions: &[Action]) {
        if actions.iter().all(|action| self.may_change_input(action.input())) {
            self.change(|scenario| {
                for action in actions {
                    scenario.form.apply(action);
                }
            });
        }
    }

    /// Moves to another scenario, remembering the one that is left.
    pub fn show(self, scenario: Scenario) {
        let (tool, link) = (scenario.tool, scenario.link());
        let left = std::mem::replace(&mut *self.scenario.write(), scenario);
        if left.tool != tool {
            self.shown.set(Arc::default());
            self.refusal.set(None);
        }
        let left_link = std::mem::replace(&mut *self.link.write(), link);
        if self.is_aside.get_untracked() {
            self.workspace.write().set_aside(left_link);
        } else if !left_link.is_empty() {
            // The scenario that the page starts with was never shown, and has no link.
            self.workspace.write().leave(left, left_link);
        }
        self.is_aside.set(false);
        self.answer();
    }

    /// The workspace, once it has heard of the scenario on show.
    pub fn with_workspace<T>(self, read: impl FnOnce(&Workspace) -> T) -> T {
        if !self.is_aside.get_untracked() {
            self.workspace.write().update(&self.scenario.read_untracked());
        }
        read(&self.workspace.read_untracked())
    }

    /// The scenario that `tool` was left with, brought up to date with the inputs that it shares.
    pub fn resume(self, tool: &'static Definition) -> Scenario {
        if tool == self.tool.get_untracked() {
            return self.scenario.get_untracked();
        }
        self.with_workspace(|workspace| workspace.scenario(tool).clone())
    }

    /// The link to what the designer would show now.
    pub fn current_design(self) -> String {
        self.with_workspace(Workspace::home_link)
    }

    /// This tool with nothing typed into it.
    pub fn untouched(self) -> Scenario {
        self.workspace.read().afresh(self.tool.get())
    }

    pub fn reset(self) {
        let untouched = untrack(|| self.untouched());
        self.notices.set(Vec::new());
        self.is_aside.set(false);
        self.change(|scenario| *scenario = untouched);
    }

    pub fn export(self, export: &str) {
        let mut scenario = self.scenario.get_untracked();
        scenario.set("export", export).expect("only a tool that exports offers to");
        let running = engine::ask(export, &scenario, Box::new(|_| {}));
        spawn_local(async move {
            match running.await {
                Some(Ok(Shown { export: Some(file), .. })) => browser::save(&file),
                Some(Err(refusal)) => self.notices.set(vec![refusal.into()]),
                _ => {}
            }
        });
    }

    fn answer(self) {
        self.revision.update_value(|revision| *revision += 1);
        let (scenario, revision) = (self.scenario.read_untracked(), self.revision.get_value());
        let unread =
            self.entries.read_untracked().iter().find_map(|entry| entry.value.clone().err());
        if let Some(refusal) = unread {
            return self.receive(Err(refusal));
        }
        if scenario.files.is_empty() {
            self.link.set(scenario.link());
        }
        if LIGHT_ENGINE.has(scenario.tool) && !scenario.is_slow() {
            return self.receive(message::reply(&LIGHT_ENGINE, &scenario, &|_| {}));
        }
        let is_wanted = move || self.revision.get_value() == revision;
        self.progress.set(Some(0.0));
        let on_progress = move |done| {
            if is_wanted() {
                self.progress.set(Some(done));
            }
        };
        let running = engine::ask("answer", &scenario, Box::new(on_progress));
        spawn_local(async move {
            if let Some(reply) = running.await
                && is_wanted()
            {
                self.receive(reply);
            }
        });
    }

    fn receive(self, reply: Reply) {
        self.progress.set(None);
        self.refusal.set(reply.as_ref().err().cloned());
        if let Ok(shown) = reply {
            if *self.link.read_untracked() != shown.link {
                self.link.set(shown.link.clone());
            }
            self.shown.set(Arc::new(shown));
        }
    }
}
