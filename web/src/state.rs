//! The page's state: the scenario as typed, and what has been derived from it.

use std::sync::Arc;

use fabricalc_figures::drawing::Action;
use fabricalc_tools::field::Field;
use fabricalc_tools::report::{Finding, Refusal};
use fabricalc_tools::scenario::{Entry, Scenario};
use fabricalc_tools::tool::Definition;
use fabricalc_tools::{TOOLS, link};
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::work::{self, Reply, Shown};
use crate::{browser, embed};

#[derive(Clone, Copy)]
pub struct State {
    pub scenario: RwSignal<Scenario>,
    pub tool: Memo<&'static Definition>,
    pub entries: Memo<Vec<Entry>>,
    /// The last good answer of this tool.
    pub shown: RwSignal<Arc<Shown>>,
    /// Why the scenario as it stands has no answer.
    pub refusal: RwSignal<Option<Refusal>>,
    /// The share done, while the worker is busy.
    pub progress: RwSignal<Option<f64>>,
    /// What could not be read of a link or a file.
    pub notices: RwSignal<Vec<Finding>>,
    /// The link to the latest scenario whose inputs could all be read.
    pub link: RwSignal<String>,
    /// The tools that have been left, each with its link, the most recent last.
    pub visited: RwSignal<Vec<(Scenario, String)>>,
    embed: StoredValue<Option<embed::Options>>,
    /// Counts changes, so that a late answer can tell that it is not wanted.
    revision: StoredValue<u32>,
}

pub fn use_state() -> State {
    expect_context()
}

impl State {
    pub fn new(embed: Option<embed::Options>) -> Self {
        let scenario = RwSignal::new(Scenario::new(&TOOLS[0]));
        Self {
            scenario,
            tool: Memo::new(move |_| scenario.read().tool),
            entries: Memo::new(move |_| scenario.read().entries()),
            shown: RwSignal::default(),
            refusal: RwSignal::default(),
            progress: RwSignal::default(),
            notices: RwSignal::default(),
            link: RwSignal::default(),
            visited: RwSignal::default(),
            embed: StoredValue::new(embed),
            revision: StoredValue::new(0),
        }
    }

    pub fn embed(self) -> Option<embed::Options> {
        self.embed.get_value()
    }

    /// An embedded calculator lets its reader change only some inputs.
    pub fn may_change(self, field: &Field) -> bool {
        self.embed.read_value().as_ref().is_none_or(|options| options.offers(self.tool.get_untracked(), field))
    }

    pub fn change(self, change: &dyn Fn(&mut Scenario)) {
        self.scenario.update(change);
        self.answer();
    }

    pub fn edit(self, field: &'static Field, text: &str) {
        self.change(&|scenario| scenario.edit(field, text));
    }

    pub fn apply(self, actions: &[Action]) {
        let tool = self.tool.get_untracked();
        let is_allowed = |action: &Action| tool.field(action.input()).is_ok_and(|field| self.may_change(field));
        if actions.iter().all(is_allowed) {
            self.change(&|scenario| actions.iter().for_each(|action| scenario.apply(action)));
        }
    }

    /// Moves to another scenario, remembering the one that is left.
    pub fn show(self, scenario: Scenario) {
        let tool = scenario.tool;
        let left = std::mem::replace(&mut *self.scenario.write(), scenario);
        if left.tool != tool {
            self.shown.set(Arc::default());
        }
        let link = self.link.get_untracked();
        // The scenario that the page starts with was never shown, and has no link.
        if !link.is_empty() {
            self.remember(left, link);
        }
        self.link.set(link::write(tool, &self.scenario.read_untracked().readable_values(), None));
        self.answer();
    }

    /// The links of the tools that have been left, for a reload or a saved scenario to bring back.
    pub fn other_links(self) -> Vec<String> {
        self.visited.read().iter().map(|(_, link)| link.clone()).collect()
    }

    pub fn restore(self, links: &[String]) {
        for link in links {
            let opened = link::open(link);
            if opened.no_such_tool.is_none() {
                self.remember(opened.scenario, link.clone());
            }
        }
    }

    fn remember(self, scenario: Scenario, link: String) {
        self.visited.update(|visited| {
            visited.retain(|(earlier, _)| earlier.tool != scenario.tool);
            visited.push((scenario, link));
        });
    }

    /// The scenario that `tool` was left with, brought up to date with the inputs that it shares.
    pub fn resume(self, tool: &'static Definition) -> Scenario {
        let (visited, current) = (self.visited.read_untracked(), self.scenario.read_untracked());
        let history = || visited.iter().map(|(scenario, _)| scenario).chain([&*current]);
        let mut scenario =
            history().rfind(|earlier| earlier.tool == tool).cloned().unwrap_or_else(|| Scenario::new(tool));
        history().for_each(|other| scenario.adopt(other));
        scenario
    }

    /// The link to what the designer would show now.
    pub fn current_design(self) -> String {
        let designer = &TOOLS[0];
        link::write(designer, &self.resume(designer).readable_values(), None)
    }

    pub fn export(self, export: &str) {
        let mut scenario = self.scenario.get_untracked();
        let running = scenario.set("export", export).map(|()| work::in_worker(export, &scenario, Box::new(|_| {})));
        spawn_local(async move {
            let reply = match running {
                Ok(running) => running.await,
                Err(refusal) => Some(Err(refusal)),
            };
            match reply {
                Some(Ok(shown)) => shown.export.iter().for_each(browser::save),
                Some(Err(refusal)) => self.notices.set(vec![refusal.into()]),
                None => {}
            }
        });
    }

    fn answer(self) {
        self.revision.update_value(|revision| *revision += 1);
        let (scenario, revision) = (self.scenario.read_untracked(), self.revision.get_value());
        if let (Ok(values), true) = (scenario.values(), scenario.files.is_empty()) {
            self.link.set(link::write(scenario.tool, &values, None));
        }
        if !scenario.is_slow() {
            return self.receive(work::here(&scenario, &|_| {}));
        }
        let is_wanted = move || self.revision.get_value() == revision;
        self.progress.set(Some(0.0));
        let on_progress = move |done| _ = is_wanted().then(|| self.progress.set(Some(done)));
        let running = work::in_worker("answer", &scenario, Box::new(on_progress));
        spawn_local(async move {
            if let Some(reply) = running.await.filter(|_| is_wanted()) {
                self.receive(reply);
            }
        });
    }

    fn receive(self, reply: Reply) {
        self.progress.set(None);
        self.refusal.set(reply.as_ref().err().cloned());
        if let Ok(shown) = reply {
            self.link.set(shown.link.clone());
            self.shown.set(Arc::new(shown));
        }
    }
}
