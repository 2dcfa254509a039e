//! One field of a report: finding it, and reading and writing values of its kind.

use fabricalc_model::read::{self, Unit};
use fabricalc_model::show;
use serde_json::Value;

use crate::engine::{Detail, Engine};
use crate::link;
use crate::refusal::Refusal;

/// Words that change a number, and so are not passed over.
const MAGNITUDES: [&str; 6] = ["hundred", "thousand", "million", "billion", "dozen", "half"];
/// Longer spellings come before those that they hold.
const TIMES: [(&str, &str); 5] =
    [("milli", "m"), ("micro", "u"), ("seconds", "s"), ("second", "s"), ("sec", "s")];

pub struct Figure {
    path: String,
    pub value: Value,
    /// What the form calls it, if it is an input.
    input_label: Option<&'static str>,
}

impl Figure {
    /// `name` is a dotted path in the report's result, or starts with `input.`. After `size:` it is
    /// one in the report that the same link gives with that tool.
    pub fn find(engine: &Engine, report: &Value, name: &str) -> Result<Self, Refusal> {
        let name = name.trim().replace('-', "_");
        let Some((tool, path)) = name.split_once(':') else {
            let tool = engine.toolbox.find(report["tool"].as_str().unwrap_or_default())?;
            let field = name.strip_prefix("input.").and_then(|key| tool.field(key).ok());
            return Ok(Self {
                input_label: field.map(|own| own.label),
                ..Self::within(report, &name)?
            });
        };
        let own = format!("/{}", report["tool"].as_str().unwrap_or_default());
        let link = report["link"].as_str().unwrap_or_default();
        let link = link.replacen(&own, &format!("/{}", tool.replace('_', "-")), 1);
        let answer = engine.answer_link(link::open(engine.toolbox, &link), Detail::Report)?;
        Self::within(&serde_json::to_value(answer.report).expect("reports have string keys"), path)
    }

    fn within(report: &Value, path: &str) -> Result<Self, Refusal> {
        let (mut value, steps) = match path.strip_prefix("input.") {
            Some(rest) => (&report["input"], rest),
            None => (&report["result"], path),
        };
        for step in steps.split('.') {
            value = match value {
                Value::Object(fields) => {
                    let is_it = |key: &&String| key.replace('-', "_").eq_ignore_ascii_case(step);
                    let known: Vec<&str> = fields.keys().map(String::as_str).collect();
                    let what =
                        format!("a field of {}", report["tool"].as_str().unwrap_or_default());
                    &fields[fields
                        .keys()
                        .find(is_it)
                        .ok_or_else(|| Refusal::unknown(step, &what, &known))?]
                }
                // What the inputs leave out is not known, which is no mistake of the teacher's.
                Value::Array(items) => {
                    step.parse().ok().and_then(|nth: usize| items.get(nth)).unwrap_or(&Value::Null)
                }
                Value::Null => value,
                _ => {
                    return Err(Refusal::new(format!(
                        "{} goes on past a single value",
                        show::quoted(path)
                    )));
                }
            };
        }
        if value.is_object() {
            return Err(Refusal::new(format!(
                "{} has several fields; name one",
                show::quoted(path)
            )));
        }
        Ok(Self { path: path.into(), value: value.clone(), input_label: None })
    }

    /// Such as `Throughput` for `throughput_fraction`.
    pub fn label(&self) -> String {
        if let Some(label) = self.input_label {
            return label.into();
        }
        let is_unit =
            |word: &&str| ["input", "fraction", "usd", "s", "gbs", "gbps", "w"].contains(word);
        let words: Vec<&str> = self.path.split(['.', '_']).filter(|word| !is_unit(word)).collect();
        show::capitalised(&words.join(" ").replace("gpu", "GPU").replace("nic", "NIC"))
    }

    /// A count may come with words, as in `72 NICs` or `GPU 3`.
    pub fn read(&self, text: &str) -> Result<f64, Refusal> {
        let (text, unit) = (text.trim().trim_end_matches('.'), self.unit());
        let numbers: Vec<&str> =
            text.split(' ').filter(|word| word.contains(char::is_numeric)).collect();
        let is_noun =
            |word: &str| word.len() > 2 && !MAGNITUDES.contains(&word.to_lowercase().as_str());
        let only_nouns = text.split(' ').all(|word| numbers.contains(&word) || is_noun(word));
        let number = match unit {
            Unit::Plain("s") => {
                let short = TIMES
                    .iter()
                    .fold(text.to_owned(), |text, (long, short)| text.replace(long, short));
                read::number(&short, unit)
                    .or_else(|_| read::number(&short, Unit::Microseconds).map(|us| us / 1e6))
            }
            Unit::Plain("") if text.contains('%') => read::number(text, Unit::Fraction),
            Unit::Count if numbers.len() == 1 && only_nouns => read::number(numbers[0], unit),
            _ => read::number(text, unit),
        };
        match number {
            Ok(share) if unit == Unit::Fraction => with_percent_sign(text, share),
            _ => number.map_err(|why| Refusal::new(format!("{} {why}", show::quoted(text)))),
        }
    }

    pub fn write(&self, number: f64) -> String {
        match self.unit() {
            Unit::Fraction => show::percent(number),
            Unit::Dollars => show::millions(number),
            Unit::Bytes if self.input_label.is_some() => show::bytes(number),
            Unit::Bytes => show::decimal_bytes(number),
            Unit::Gbps => show::gbps(number),
            Unit::Gbs => show::gbs(number),
            Unit::Plain("s") => show::seconds(number),
            _ if number.fract() == 0.0 && number >= 0.0 => show::count(number as u64),
            _ => show::number(number),
        }
    }

    pub fn shown(&self) -> String {
        match &self.value {
            Value::Null => "not known".into(),
            Value::Number(number) => self.write(number.as_f64().unwrap_or_default()),
            Value::Bool(is_so) => if *is_so { "yes" } else { "no" }.into(),
            other => words_of(other).join(", "),
        }
    }

    /// Whether text says the same as a value that is not a number, whatever its case, punctuation and
    /// order.
    pub fn is_said_by(&self, text: &str) -> bool {
        let split: fn(&str) -> Vec<String> = if self.value.is_array() { items } else { terms };
        let (said, own) = (split(text), split(&self.shown()));
        said.iter().all(|word| own.contains(word)) && own.iter().all(|word| said.contains(word))
    }

    /// By the suffixes that the reports' names have.
    pub fn unit(&self) -> Unit {
        let has = |word: &str| self.path.split(['.', '_']).any(|own| own == word);
        let units = [
            ("fraction", Unit::Fraction),
            ("usd", Unit::Dollars),
            ("bytes", Unit::Bytes),
            ("gbps", Unit::Gbps),
            ("gbs", Unit::Gbs),
            ("per", Unit::Plain("")),
            ("s", Unit::Plain("s")),
            ("seconds", Unit::Plain("s")),
            ("gpus", Unit::Count),
        ];
        let plain = if self.value.is_u64() { Unit::Count } else { Unit::Plain("") };
        match units.into_iter().find(|(word, _)| has(word)) {
            None | Some(("per", _)) => plain,
            Some((_, unit)) => unit,
        }
    }
}

/// A share above 1 that lacks its sign is far likelier a slip than meant.
pub fn with_percent_sign(text: &str, share: f64) -> Result<f64, Refusal> {
    if share > 1.0 && !text.contains('%') {
        return Err(Refusal::new(format!("{} needs its % sign", show::quoted(text.trim()))));
    }
    Ok(share)
}

/// Those of a comma list.
fn items(text: &str) -> Vec<String> {
    text.split(',').map(|item| item.trim().trim_end_matches('.').to_lowercase()).collect()
}

/// Its words, each with the number that follows it: `gpu:3` and `node:9` for `GPU 3 of node9`.
fn terms(text: &str) -> Vec<String> {
    let (text, mut terms) = (text.to_lowercase(), Vec::<String>::new());
    for word in text.split(|letter: char| !letter.is_alphanumeric()) {
        match (word, terms.last_mut()) {
            ("" | "of" | "in" | "the", _) => {}
            ("true" | "on", None) => terms.push("yes".into()),
            ("false" | "off", None) => terms.push("no".into()),
            ("on", _) => {}
            (_, Some(last)) if word.starts_with(char::is_numeric) => *last += &format!(":{word}"),
            _ => terms.push(
                word.find(char::is_numeric)
                    .filter(|&at| at > 0)
                    .map_or(word.into(), |at| format!("{}:{}", &word[..at], &word[at..])),
            ),
        }
    }
    terms
}

fn words_of(value: &Value) -> Vec<String> {
    match value {
        Value::String(text) => vec![text.clone()],
        Value::Array(items) => items.iter().flat_map(words_of).collect(),
        other => vec![other.to_string()],
    }
}
