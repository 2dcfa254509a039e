//! Whether a report meets a goal, and whether a guess at one of its figures is right.

use fabricalc_model::read::{self, Unit};
use fabricalc_model::show;
use serde::Serialize;
use serde_json::Value;

use super::figure::{Figure, with_percent_sign};
use crate::engine::Engine;
use crate::refusal::Refusal;

/// Two numbers this close are equal, so that a sum of shares can meet a round goal.
const SAME: f64 = 1e-9;
/// How near a guess must be to a figure that is not a count, unless the exercise says.
const USUAL_LEEWAY: f64 = 0.02;

/// Each with its words, and whether it holds for less, the same and more. Longer signs come first.
const COMPARISONS: [(&str, &str, [bool; 3]); 6] = [
    ("<=", "at most ", [true, true, false]),
    (">=", "at least ", [false, true, true]),
    ("!=", "not ", [true, false, true]),
    ("<", "under ", [true, false, false]),
    (">", "over ", [false, false, true]),
    ("=", "", [false, true, false]),
];

#[derive(Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Outcome {
    pub text: String,
    pub is_met: bool,
}

/// One for each of a goal's conditions, which semicolons part. A figure that is not known meets
/// none.
pub fn goal(engine: &Engine, report: &Value, goal: &str) -> Result<Vec<Outcome>, Refusal> {
    let conditions = goal.split(';').filter(|condition| !condition.trim().is_empty());
    conditions.map(|own| condition(engine, report, own)).collect()
}

fn condition(engine: &Engine, report: &Value, text: &str) -> Result<Outcome, Refusal> {
    let split = |&(sign, words, holds)| Some((text.split_once::<&str>(sign)?, words, holds));
    let Some(((name, wanted), words, holds)) = COMPARISONS.iter().find_map(split) else {
        let quoted = show::quoted(text.trim());
        return Err(Refusal::new(format!("{quoted} is not a condition, such as switches<=100")));
    };
    if wanted.contains(['<', '>', '=']) {
        let quoted = show::quoted(text.trim());
        return Err(Refusal::new(format!(
            "{quoted} compares twice; part conditions with a semicolon"
        )));
    }
    let (figure, wanted) = (Figure::find(engine, report, name)?, wanted.trim());
    let (is_met, wanted) = match figure.value.as_f64() {
        Some(found) => {
            let bound = figure.read(wanted)?;
            let is_same = (found - bound).abs() <= SAME * bound.abs();
            (holds[if is_same { 1 } else { 2 * usize::from(found > bound) }], figure.write(bound))
        }
        None if figure.value.is_null() => (false, wanted.into()),
        None if holds[0] == holds[2] => {
            (holds[usize::from(figure.is_said_by(wanted))], wanted.into())
        }
        None => {
            let name = show::quoted(name.trim());
            return Err(Refusal::new(format!("{name} is not a number, so it takes only = and !=")));
        }
    };
    Ok(Outcome {
        text: format!("{} should be {words}{wanted}, and is {}", figure.label(), figure.shown()),
        is_met,
    })
}

/// A figure to guess, such as `switches` or `step_s~20%`.
pub struct Riddle {
    figure: Figure,
    leeway: f64,
}

impl Riddle {
    pub fn new(engine: &Engine, report: &Value, text: &str) -> Result<Self, Refusal> {
        let (name, leeway) =
            text.split_once('~').map_or((text, None), |(name, own)| (name, Some(own)));
        let figure = Figure::find(engine, report, name)?;
        if figure.value.is_null() {
            return Err(Refusal::new(format!(
                "{} is not known for these inputs",
                show::quoted(name)
            )));
        }
        let leeway = match leeway {
            Some(own) => match read::number(own, Unit::Fraction) {
                Ok(share) => with_percent_sign(own, share)?,
                Err(why) => return Err(Refusal::new(format!("{} {why}", show::quoted(own)))),
            },
            None if figure.value.is_f64() => USUAL_LEEWAY,
            None => 0.0,
        };
        Ok(Self { figure, leeway })
    }

    /// What kind of answer is wanted.
    pub fn hint(&self) -> String {
        let kind = match self.figure.unit() {
            _ if !self.figure.value.is_number() => return String::new(),
            Unit::Fraction => "A percentage",
            Unit::Dollars => "In dollars",
            Unit::Bytes => "A size, with its unit",
            Unit::Gbps => "In Gb/s",
            Unit::Gbs => "In GB/s",
            Unit::Plain("s") => "A time, in s or ms",
            _ => "A number",
        };
        match self.leeway > 0.0 {
            true => format!("{kind}, within {} of the answer", show::percent(self.leeway)),
            false => kind.into(),
        }
    }

    /// A guess that cannot be read is refused, and a wrong one is not told the answer.
    pub fn judge(&self, guess: &str) -> Result<Outcome, Refusal> {
        let (figure, guess) = (&self.figure, guess.trim());
        let (is_met, said) = match figure.value.as_f64() {
            _ if guess.is_empty() => return Err(Refusal::new("Type a guess first".into())),
            Some(found) => {
                let number = figure.read(guess)?;

                ((number - found).abs() <= (self.leeway + SAME) * found.abs(), figure.write(number))
            }
            None => (figure.is_said_by(guess), show::quoted(guess)),
        };
        let text = match is_met {
            true => format!("Right: it is {}.", figure.shown()),
            false => format!("It is not {said}."),
        };
        Ok(Outcome { text, is_met })
    }
}
