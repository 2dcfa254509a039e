//! Finding which of a draft's changes work, and answering for those.

use crate::draft::{Change, Draft, Settled};
use crate::engine::{Detail, Engine};
use crate::field::Tie;
use crate::refusal::Refusal;
use crate::remedy;
use crate::report::Answer;
use crate::scenario::{Part, Scenario};
use crate::view::View;

/// There is no answer only if the draft has had none before.
pub fn settle(
    engine: &Engine,
    draft: &Draft,
    progress: &dyn Fn(f64),
    on_sketch: Option<&dyn Fn(View)>,
) -> (Settled, Result<Answer, Refusal>) {
    let (unreadable, readable): (Vec<Change>, Vec<Change>) =
        draft.changes.iter().cloned().partition(|change| draft.unreadable(change).is_some());
    let mut trial = Trial { engine, draft, kept: draft.in_force.clone(), held: Vec::new() };
    let all: Vec<Part> = readable.iter().flat_map(|change| change.parts.clone()).collect();
    let whole = trial.with(&all);

    let mut answer = engine.attempt(&whole, Detail::Pictures, progress, on_sketch);
    if answer.is_ok() {
        trial.kept = whole;
    } else {
        // With no good scenario to fall back on, every change is a step towards one.
        if trial.keep(&all).is_err() && !trial.keep_those_that_work(readable) {
            (trial.kept, trial.held) = (whole, Vec::new());
        }
        answer = engine.answer(&trial.kept, Detail::Pictures, progress);
    }
    for change in unreadable {
        trial.held.push(Change { refusal: draft.unreadable(&change), ..change });
    }
    (trial.finish(), answer)
}

struct Trial<'a> {
    engine: &'a Engine,
    draft: &'a Draft,
    kept: Scenario,
    held: Vec<Change>,
}

impl Trial<'_> {
    fn with(&self, parts: &[Part]) -> Scenario {
        let mut scenario = self.kept.clone();
        scenario.copy(parts, &self.draft.typed);
        scenario
    }

    /// Puts these parts in force if they work. Any other input that then names something which is
    /// no longer there gives way to them.
    fn keep(&mut self, parts: &[Part]) -> Result<(), Refusal> {
        let (mut scenario, mut stale) = (self.with(parts), Vec::new());
        while let Err(refusal) = self.engine.vet(&scenario) {
            let blamed = refusal.input.as_ref().and_then(|input| scenario.form.field(input));
            let Some((field, part)) =
                blamed.and_then(|field| Some((field, scenario.part_of(field)?)))
            else {
                return Err(refusal);
            };
            let is_given = scenario.form.given(field).is_some();
            if field.tie == Tie::Nothing || parts.contains(&part) || !is_given {
                return Err(refusal);
            }
            scenario.form.put(field, None);
            // One with a change of its own is held for that.
            if !self.draft.changes.iter().any(|change| change.parts.contains(&part)) {
                stale.push(Change { parts: vec![part], refusal: Some(refusal), is_stale: true });
            }
        }
        self.kept = scenario;
        self.held.append(&mut stale);
        Ok(())
    }

    /// Tries the oldest first, so that of two which clash the later is held back, and goes round
    /// again because a later one may make room for an earlier. Returns whether what is kept works.
    fn keep_those_that_work(&mut self, mut waiting: Vec<Change>) -> bool {
        loop {
            let before = waiting.len();
            waiting.retain_mut(|change| {
                change.refusal = self.keep(&change.parts).err();
                change.refusal.is_some()
            });
            if waiting.len() == before {
                break;
            }
        }
        self.held.append(&mut waiting);
        self.keep(&[]).is_ok()
    }

    /// Lays each refusal at the input that was touched, with fixes that have been tried.
    fn finish(mut self) -> Settled {
        let vet = |scenario: &Scenario| self.engine.vet(scenario);
        let mut held = std::mem::take(&mut self.held);
        for change in &mut held {
            let (scenario, touched) = (self.with(&change.parts), change.parts[0]);
            change.refusal = change.refusal.take().map(|refusal| {
                let mut refusal = remedy::with_tried_fixes(refusal, &scenario, &vet);
                // The page offers the way back to the last good value in any case.
                refusal.fixes.retain(|fix| {
                    let mut mended = scenario.clone();
                    mended.mend(fix).is_ok() && mended.link() != self.kept.link()
                });
                remedy::blame(refusal, scenario.field_of(touched), &scenario)
            });
        }
        Settled { in_force: self.kept.form.given, held }
    }
}
