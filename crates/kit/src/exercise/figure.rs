//! One field of a report: finding it, and reading and writing values of its kind.

use fabricalc_model::read::{self, Unit};
use fabricalc_model::show;
use serde_json::Value;

use crate::engine::{Detail, Engine};
use crate::link;
use crate::refusal::Refusal;

pub struct Figure {
    path: String,
    pub value: Value,
}

impl Figure {
    /// `name` is a dotted path in the report's result, or starts with `input.`. After `size:` it is
    /// one in the report that the same link gives with that tool.
    pub fn find(engine: &Engine, report: &Value, name: &str) -> Result<Self, Refusal> {
        let name = name.trim().replace('-', "_");
        let Some((tool, path)) = name.split_once(':') else { return Self::within(report, &name) };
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
        Ok(Self { path: path.into(), value: value.clone() })
    }

    /// Such as `Throughput` for `throughput_fraction`.
    pub fn label(&self) -> String {
        let is_unit =
            |word: &&str| ["input", "fraction", "usd", "s", "gbs", "gbps", "w"].contains(word);
        let words: Vec<&str> = self.path.split(['.', '_']).filter(|word| !is_unit(word)).collect();
        show::capitalised(&words.join(" ").replace("gpu", "GPU").replace("nic", "NIC"))
    }

    pub fn read(&self, text: &str) -> Result<f64, Refusal> {
        let number = match self.unit() {
            Unit::Plain("s") => read::number(text, Unit::Plain("s"))
                .or_else(|_| read::number(text, Unit::Microseconds).map(|us| us / 1e6)),
            Unit::Plain("") if text.contains('%') => read::number(text, Unit::Fraction),
            unit => read::number(text, unit),
        };
        number.map_err(|why| Refusal::new(format!("{} {why}", show::quoted(text.trim()))))
    }

    pub fn write(&self, number: f64) -> String {
        match self.unit() {
            Unit::Fraction => show::percent(number),
            Unit::Dollars => show::millions(number),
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
            other => words_of(other).join(", "),
        }
    }

    /// Whether text says the same as a value that is not a number, whatever its case, spaces and
    /// order.
    pub fn is_said_by(&self, text: &str) -> bool {
        let plain = |word: &str| match word.to_lowercase().replace([' ', '-', '_'], "").as_str() {
            "yes" | "on" => "true".to_owned(),
            "no" | "off" => "false".to_owned(),
            other => other.to_owned(),
        };
        let said: Vec<String> = text.split(',').map(plain).collect();
        let own: Vec<String> = words_of(&self.value).join(",").split(',').map(plain).collect();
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
        units.into_iter().find(|(word, _)| has(word)).map_or(Unit::Plain(""), |(_, unit)| unit)
    }
}

fn words_of(value: &Value) -> Vec<String> {
    match value {
        Value::String(text) => vec![text.clone()],
        Value::Array(items) => items.iter().flat_map(words_of).collect(),
        other => vec![other.to_string()],
    }
}
