//! Getting the answer to the draft, and acting on it.

use std::sync::Arc;
use std::time::Duration;

use fabricalc_kit::message::{self, Reply, Shown};
use fabricalc_kit::wording;
use fabricalc_tools::LIGHT_ENGINE;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{State, Typo};
use crate::browser::IS_PRERENDERING;
use crate::engine::{self, Progress};

/// How often an action that waits for the answer looks again.
const POLL: Duration = Duration::from_millis(25);

impl State {
    /// Runs an action that passes on the scenario or its answer, once there is one. If something
    /// typed is not in force, it then says what `subject`, such as "The link", has in its place.
    pub fn with_answer(self, subject: &'static str, action: impl FnOnce() + 'static) {
        if self.progress.get_untracked().is_some() {
            return set_timeout(move || self.with_answer(subject, action), POLL);
        }
        let draft = self.draft.get_untracked();
        let in_card = |Typo { card, field, .. }| {
            format!("{} in {}", field.label, card.title(&draft.typed().form))
        };
        let typos = self.typos.get_untracked().into_iter().map(in_card).collect();
        let stand_ins = wording::stand_ins(subject, &draft, typos);
        self.remark.set(None);
        action();
        if let Some(stand_ins) = stand_ins {
            let own = self.remark.get_untracked().map(|remark| remark.text + " ");
            self.say(own.unwrap_or_default() + &stand_ins, false);
        }
    }

    pub(super) fn answer(self) {
        self.revision.update_value(|revision| *revision += 1);
        let (draft, revision) = (self.draft.get_untracked(), self.revision.get_value());
        let is_slow = draft.is_slow();
        let is_wanted = move || self.revision.get_value() == revision;
        let is_light = LIGHT_ENGINE.has(draft.typed().tool) && !is_slow;
        if is_light && (IS_PRERENDERING || !engine::is_loaded()) {
            self.receive(message::reply(&LIGHT_ENGINE, &draft, &|_| {}, None));
            if !IS_PRERENDERING {
                spawn_local(self.complete(is_wanted));
            }
            return;
        }
        // Only an answer can write the link to files.
        let working = draft.working();
        if working.files.is_empty() {
            self.link.set(working.link());
        }
        self.progress.set(Some(0.0));
        let on_progress = move |progress| match progress {
            _ if !is_wanted() => {}
            Progress::Done(done) => self.progress.set(Some(done)),
            Progress::Sketch(view) => self.put_up(Shown { view: *view, ..Shown::default() }),
        };
        let running = engine::ask("answer", &draft, is_slow, Box::new(on_progress));
        spawn_local(async move {
            match running.await.filter(|_| is_wanted()) {
                Some(Ok(reply)) => self.receive(reply),
                Some(Err(stopped)) => {
                    self.progress.set(None);
                    self.refusal.set(Some(stopped));
                }
                None => {}
            }
        });
    }

    /// Puts the whole answer in place of its first screen, once the engine has loaded.
    async fn complete(self, is_wanted: impl Fn() -> bool) {
        match engine::load().await {
            _ if !is_wanted() => {}
            true => self.answer(),
            false => {
                let text = "The tabs behind the first could not be loaded. Check the connection, \
                            then reload.";
                self.say(text.into(), false);
            }
        }
    }

    fn receive(self, Reply { settled, answer }: Reply) {
        self.steady.before_answer();
        self.progress.set(None);
        self.draft.write().accept(settled);
        self.refusal.set(answer.as_ref().err().cloned());
        let link = match &answer {
            Ok(shown) => shown.link.clone(),
            Err(_) => self.draft.read_untracked().working().link(),
        };
        if *self.link.read_untracked() != link {
            self.link.set(link);
        }
        self.put_up(answer.unwrap_or_default());
    }

    /// Shows as much of an answer as an embedding page allows.
    fn put_up(self, mut shown: Shown) {
        if let Some(options) = &*self.embed.read_untracked() {
            let absent = options.parts.conceal(&mut shown, self.has_guessed.get_untracked());
            self.absent_parts.set(if shown.report_json.is_empty() { Vec::new() } else { absent });
        }
        self.shown.set(Arc::new(shown));
    }
}
