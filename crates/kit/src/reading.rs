//! From a field's text to its value, and back.

use fabricalc_model::read::{self, Unit, Unreadable};
use fabricalc_model::show;

use crate::field::{Accepts, Field, Limits};
use crate::refusal::Refusal;
use fabricalc_model::value::Value;

const LONGEST_TEXT: usize = 4096;
const LONGEST_LIST: usize = 1024;

impl Field {
    pub fn read(&self, text: &str) -> Result<Value, Refusal> {
        let text = text.trim();
        let refuse = |why: &str| Refusal::of(&self.key(), format!("{} {why}", show::quoted(text)));
        if self.unset.is_some_and(|word| text.is_empty() || text.eq_ignore_ascii_case(word)) {
            return Ok(Value::Unset);
        }
        match self.accepts {
            _ if text.is_empty() => {
                Err(Refusal::of(&self.key(), "needs a value".into()).try_values([self.default]))
            }
            Accepts::Numbers(_) if text.split(',').nth(LONGEST_LIST).is_some() => {
                Err(refuse(&format!("has more than {} values", show::count(LONGEST_LIST as u64))))
            }
            Accepts::Numbers(limits) => {
                let items = text.split([',', ';']).map(str::trim).filter(|item| !item.is_empty());
                let numbers =
                    items.map(|item| self.read_number(item, limits)).collect::<Result<Vec<_>, _>>();
                // A fix for one item would replace the whole list.
                let numbers =
                    numbers.map_err(|refusal| Refusal { fixes: Vec::new(), ..refusal })?;
                if numbers.is_empty() {
                    Err(refuse("holds no number"))
                } else {
                    Ok(Value::Numbers(numbers))
                }
            }
            _ if text.len() > LONGEST_TEXT => Err(refuse(&format!(
                "is longer than {} characters",
                show::count(LONGEST_TEXT as u64)
            ))),
            Accepts::Number(limits) => self.read_number(text, limits).map(Value::Number),
            Accepts::Choice(_) | Accepts::Preset(_) => {
                let names: Vec<&str> = self.options().into_iter().map(|(name, _)| name).collect();
                let plain = |name: &str| name.to_ascii_lowercase().replace(['_', '-', ' '], "");
                match names.iter().find(|name| plain(name) == plain(text)) {
                    Some(name) => Ok(Value::Text((*name).to_owned())),
                    None => Err(Refusal {
                        input: Some(self.key()),
                        ..Refusal::unknown(text, "known", &names)
                    }),
                }
            }
            Accepts::Flag => match text.to_ascii_lowercase().as_str() {
                "on" | "true" | "yes" | "1" => Ok(Value::Flag(true)),
                "off" | "false" | "no" | "0" => Ok(Value::Flag(false)),
                _ => Err(refuse("is neither on nor off")),
            },
            Accepts::Text | Accepts::List(_) | Accepts::Link | Accepts::OwnLink => {
                let tidied = self.tidy.map_or_else(|| Ok(text.to_owned()), |tidy| tidy(text));
                tidied.map(Value::Text).map_err(|why| refuse(&why))
            }
        }
    }

    pub fn default_value(&self) -> Value {
        self.read(self.default).expect("a default can be read, as the test of every tool shows")
    }

    /// The text of an input that was given as `earlier` and then as `later`. Lists are joined, and
    /// otherwise the later text wins.
    pub fn join(&self, earlier: &str, later: &str) -> String {
        let separator = match self.accepts {
            Accepts::Numbers(_) => ',',
            Accepts::List(separator) => separator,
            _ => return later.to_owned(),
        };
        let items = [earlier, later].into_iter().filter(|text| self.read(text) != Ok(Value::Unset));
        items.collect::<Vec<_>>().join(&separator.to_string())
    }

    fn read_number(&self, text: &str, Limits { unit, min, max }: Limits) -> Result<f64, Refusal> {
        let refuse =
            |why: String| Refusal::of(&self.key(), format!("{} {why}", show::quoted(text)));
        match read::number(text, unit) {
            Ok(value) if value < min => {
                Err(refuse(format!("is less than the least, {}", unit.brief(min)))
                    .try_values([unit.write(min)]))
            }
            Ok(value) if value > max => {
                let is_percentage = unit == Unit::Fraction
                    && !text.contains('%')
                    && (min..=max).contains(&(value / 100.0));
                let meant = if is_percentage { format!("{value}%") } else { unit.write(max) };
                Err(refuse(format!("is more than the most, {}", unit.brief(max)))
                    .try_values([meant]))
            }
            Ok(value) => Ok(value),
            Err(why) => Err(match &why {
                Unreadable::NotWhole(near) => refuse(why.to_string())
                    .try_values([near.floor(), near.ceil()].map(|n| unit.write(n.clamp(min, max)))),
                Unreadable::Ambiguous(one, other) => {
                    refuse(why.to_string()).try_values([one, other])
                }
                Unreadable::NotANumber => refuse(format!("{why}, such as {}", unit.example()))
                    .try_values(read::named(text, unit).map(|value| unit.write(value))),
                Unreadable::WrongUnit(_) => refuse(why.to_string()),
            }),
        }
    }

    /// Text from a link or from JSON, where a point is always a decimal point, as this field reads
    /// it.
    pub(crate) fn as_written_by_a_program(&self, text: &str) -> String {
        match (self.unit(), text.parse::<f64>()) {
            (Some(unit), Ok(number)) if read::looks_grouped(text) && number.to_string() == text => {
                unit.write(number)
            }
            _ => text.to_owned(),
        }
    }

    /// A value as the page shows it: a number with its unit, or a choice by its label.
    pub fn spell(&self, value: &Value) -> String {
        let written = self.write(value);
        match (self.unit(), value) {
            (Some(unit), Value::Number(number)) => unit.brief(*number),
            _ => match self.options().into_iter().find(|(name, _)| *name == written) {
                Some((_, label)) => label.to_owned(),
                None => written,
            },
        }
    }

    /// The one spelling of a value, as links hold it.
    pub fn write(&self, value: &Value) -> String {
        let number =
            |&number: &f64| self.unit().map_or_else(String::new, |unit| unit.write(number));
        match value {
            Value::Unset => self.unset.unwrap_or_default().to_owned(),
            Value::Flag(on) => if *on { "on" } else { "off" }.to_owned(),
            Value::Number(value) => number(value),
            Value::Numbers(values) => values.iter().map(number).collect::<Vec<_>>().join(","),
            Value::Text(text) => text.clone(),
        }
    }

    /// How `text` was read, unless that goes without saying: `1 GiB = 1,073,741,824 B`.
    pub fn echo(&self, text: &str, value: &Value) -> Option<String> {
        let (Some(unit), Value::Number(number), text) = (self.unit(), value, text.trim()) else {
            return None;
        };
        let spelled = unit.spell(*number);
        let could_mislead =
            text.contains(['e', 'E']) || read::looks_grouped(text) && text.ends_with('0');
        let is_plain = text.parse() == Ok(*number) && !could_mislead || text == spelled;
        (!is_plain).then(|| format!("{text} = {spelled}"))
    }

    pub(crate) fn json(&self, value: &Value) -> serde_json::Value {
        let is_whole = self.unit().is_some_and(Unit::is_whole);
        let number = |&number: &f64| -> serde_json::Value {
            if is_whole { (number as u64).into() } else { number.into() }
        };
        match value {
            Value::Unset => serde_json::Value::Null,
            Value::Flag(on) => (*on).into(),
            Value::Number(value) => number(value),
            Value::Numbers(values) => values.iter().map(number).collect(),
            Value::Text(text) => text.as_str().into(),
        }
    }
}
