//! Making a refusal useful: it names an input that was given, and offers only fixes that work.

use fabricalc_model::show;

use crate::field::{Field, Place};
use crate::refusal::{Fix, Refusal};
use crate::scenario::Scenario;

/// Says whether a scenario would be answered.
pub type Vet<'a> = &'a dyn Fn(&Scenario) -> Result<(), Refusal>;

/// A fix that meets another refusal is joined to that one's fixes, this many times at most.
const MOST_ROUNDS: usize = 3;
const MOST_TRIED_IN_A_ROUND: usize = 8;
const MOST_OFFERED: usize = 4;

/// For a scenario that was given whole, as flags are. Where the tool blames an input that was left
/// at its default, the blame goes to the last given one that the scenario works without.
pub fn explained(refusal: Refusal, scenario: &Scenario, vet: Vet) -> Refusal {
    let mut refusal = with_tried_fixes(refusal, scenario, vet);
    let blamed = refusal.input.as_ref().and_then(|input| scenario.form.field(input));
    let Some(blamed) = blamed.filter(|field| scenario.form.given(field).is_none()) else {
        return refusal;
    };
    let works_without = |field: &&Field| {
        let mut without = scenario.clone();
        without.form.put(field, None);
        field.place != Place::Command && vet(&without).is_ok()
    };
    let given: Vec<&Field> = scenario.form.all_given().map(|(field, _)| field).collect();
    match given.into_iter().rev().find(works_without) {
        field @ Some(_) => blame(refusal, field, scenario),
        None => {
            refusal.message += &format!(" ({} was not given)", blamed.label);
            refusal
        }
    }
}

/// Lays a refusal at `field`, or without one at the files. If it was about another input, it then
/// says what clashes with what.
pub fn blame(mut refusal: Refusal, field: Option<&Field>, scenario: &Scenario) -> Refusal {
    let blamed = refusal.input.as_ref().and_then(|input| scenario.form.field(input));
    if blamed == field {
        return refusal;
    }
    let what = field.map_or("the change of files".into(), |field| {
        let text = scenario.form.given(field).filter(|text| !text.trim().is_empty());
        show::quoted(text.unwrap_or(field.default))
    });
    let other = blamed.map_or("the rest", |blamed| blamed.label);
    refusal.message = format!("{what} clashes with {other}: {}", refusal.message);
    refusal.input = field.map(Field::key);
    let is_its_own = |(input, _): &(String, String)| field.is_some_and(|field| field.is(input));
    refusal.fixes.sort_by_key(|fix| !fix.0.iter().all(is_its_own));
    refusal
}

/// Keeps the fixes that work. If none does, it finds what else each would need.
pub fn with_tried_fixes(mut refusal: Refusal, scenario: &Scenario, vet: Vet) -> Refusal {
    let mut candidates = std::mem::take(&mut refusal.fixes);
    for _ in 0..MOST_ROUNDS {
        let mut longer = Vec::new();
        for fix in candidates.into_iter().take(MOST_TRIED_IN_A_ROUND) {
            let mut mended = scenario.clone();
            if mended.mend(&fix).is_err() || refusal.fixes.contains(&fix) {
                continue;
            }
            match vet(&mended) {
                Ok(()) => refusal.fixes.push(fix),
                Err(next) => longer.extend(next.fixes.iter().map(|more| joined(&fix, more))),
            }
        }
        if !refusal.fixes.is_empty() {
            break;
        }
        candidates = longer;
    }
    refusal.fixes.truncate(MOST_OFFERED);
    refusal
}

fn joined(first: &Fix, second: &Fix) -> Fix {
    let is_set_again = |input: &String| second.0.iter().any(|(own, _)| own == input);
    let kept = first.0.iter().filter(|(input, _)| !is_set_again(input));
    Fix(kept.chain(&second.0).cloned().collect())
}
