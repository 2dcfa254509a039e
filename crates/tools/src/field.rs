//! One input of a tool: its name, unit, default, limits and help, and how its text is read.

use fabricalc_model::read::{self, Unit, Unreadable};
use fabricalc_model::show;

use crate::Values;
use crate::report::Refusal;

const LONGEST_TEXT: usize = 4096;
const LONGEST_LIST: usize = 1024;

#[derive(Clone, Copy, Debug)]
pub struct Field {
    /// As JSON spells it. [`Field::key`] is the spelling of flags and links.
    pub name: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    pub accepts: Accepts,
    /// Part of what a link means, so it never changes.
    pub default: &'static str,
    /// If the input may be left without a value, the word for that.
    pub unset: Option<&'static str>,
    pub place: Place,
    pub slider: Option<Slider>,
}

#[derive(Clone, Copy, Debug)]
pub enum Accepts {
    Number(Limits),
    /// A comma list, in which a comma always separates.
    Numbers(Limits),
    /// Values with their labels.
    Choice(&'static [(&'static str, &'static str)]),
    /// A choice that fills in the inputs that were not given.
    Preset(&'static [Preset]),
    Flag,
    Text,
    /// A link to a tool that has the fabric's inputs. The page offers the current one.
    Design,
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub unit: Unit,
    pub min: f64,
    pub max: f64,
}

/// Correcting a preset may change its values but not add to its inputs, because links carry exactly these.
#[derive(Clone, Copy, Debug)]
pub struct Preset {
    pub name: &'static str,
    pub label: &'static str,
    /// Spelled as in a link.
    pub values: &'static str,
    pub note: &'static str,
    pub source: &'static str,
}

/// Where the page shows an input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Main,
    /// In the named section, folded away.
    More(&'static str),
    /// Beside the figure that asks for it.
    Figure,
    /// An instruction for one run, which is neither in the form nor in links.
    Command,
}

/// The values that a slider stops at.
#[derive(Clone, Copy, Debug)]
pub enum Slider {
    Steps {
        from: f64,
        to: f64,
        step: f64,
    },
    Doubling {
        from: f64,
        to: f64,
    },
    /// Those that work with the other inputs.
    Depending(fn(&Values) -> Vec<f64>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Unset,
    Flag(bool),
    Number(f64),
    Numbers(Vec<f64>),
    Text(String),
}

impl Field {
    pub const fn new(label: &'static str, accepts: Accepts, default: &'static str) -> Self {
        Self { name: "", label, help: "", accepts, default, unset: None, place: Place::Main, slider: None }
    }

    pub const fn number(label: &'static str, unit: Unit, min: f64, max: f64, default: &'static str) -> Self {
        Self::new(label, Accepts::Number(Limits { unit, min, max }), default)
    }

    pub const fn count(label: &'static str, min: u32, max: u32, default: &'static str) -> Self {
        Self::number(label, Unit::Count, min as f64, max as f64, default)
    }

    /// Up to 1 PiB.
    pub const fn size(label: &'static str, default: &'static str) -> Self {
        Self::number(label, Unit::Bytes, 1.0, (1u64 << 50) as f64, default)
    }

    /// In GB/s.
    pub const fn rate(label: &'static str, default: &'static str) -> Self {
        Self::number(label, Unit::Gbs, 0.001, 100_000.0, default)
    }

    /// The page offers a new one for any input called `seed`.
    pub const fn seed(default: &'static str) -> Self {
        Self::count("Seed", 0, u32::MAX, default)
    }

    /// Makes the default a word that stands for no value, such as `auto`.
    pub const fn optional(self) -> Self {
        Self { unset: Some(self.default), ..self }
    }

    pub const fn at(self, place: Place) -> Self {
        Self { place, ..self }
    }

    pub const fn under(self, section: &'static str) -> Self {
        self.at(Place::More(section))
    }

    pub const fn sliding(self, slider: Slider) -> Self {
        Self { slider: Some(slider), ..self }
    }

    pub const fn steps(self, from: f64, to: f64, step: f64) -> Self {
        self.sliding(Slider::Steps { from, to, step })
    }

    pub const fn doubling(self, from: f64, to: f64) -> Self {
        self.sliding(Slider::Doubling { from, to })
    }

    pub fn key(&self) -> String {
        self.name.replace('_', "-")
    }

    /// Whether `name` is this field's, in either spelling.
    pub fn is(&self, name: &str) -> bool {
        self.name.len() == name.len()
            && self.name.bytes().zip(name.bytes()).all(|(a, b)| a == b || (a, b) == (b'_', b'-'))
    }

    pub fn unit(&self) -> Option<Unit> {
        match self.accepts {
            Accepts::Number(limits) | Accepts::Numbers(limits) => Some(limits.unit),
            _ => None,
        }
    }

    /// The values of a choice or a preset, with their labels.
    pub fn options(&self) -> Vec<(&'static str, &'static str)> {
        match self.accepts {
            Accepts::Choice(options) => options.to_vec(),
            Accepts::Preset(presets) => presets.iter().map(|preset| (preset.name, preset.label)).collect(),
            _ => Vec::new(),
        }
    }

    pub fn preset(&self, value: &Value) -> Option<&'static Preset> {
        let (Accepts::Preset(presets), Value::Text(name)) = (self.accepts, value) else { return None };
        presets.iter().find(|preset| preset.name == name)
    }

    pub fn read(&self, text: &str) -> Result<Value, Refusal> {
        let text = text.trim();
        let refuse = |why: &str| Refusal::of(&self.key(), format!("{} {why}", show::quoted(text)));
        if self.unset.is_some_and(|word| text.is_empty() || text.eq_ignore_ascii_case(word)) {
            return Ok(Value::Unset);
        }
        match self.accepts {
            _ if text.is_empty() => Err(Refusal::of(&self.key(), "needs a value".into()).try_values([self.default])),
            Accepts::Numbers(_) if text.split(',').nth(LONGEST_LIST).is_some() => {
                Err(refuse(&format!("has more than {} values", show::count(LONGEST_LIST as u64))))
            }
            Accepts::Numbers(limits) => {
                let items = text.split([',', ';']).map(str::trim).filter(|item| !item.is_empty());
                let numbers = items.map(|item| self.read_number(item, limits)).collect::<Result<Vec<_>, _>>();
                // A fix for one item would replace the whole list.
                let numbers = numbers.map_err(|refusal| Refusal { fixes: Vec::new(), ..refusal })?;
                if numbers.is_empty() { Err(refuse("holds no number")) } else { Ok(Value::Numbers(numbers)) }
            }
            _ if text.len() > LONGEST_TEXT => {
                Err(refuse(&format!("is longer than {} characters", show::count(LONGEST_TEXT as u64))))
            }
            Accepts::Number(limits) => self.read_number(text, limits).map(Value::Number),
            Accepts::Choice(_) | Accepts::Preset(_) => {
                let names: Vec<&str> = self.options().into_iter().map(|(name, _)| name).collect();
                let plain = |name: &str| name.to_ascii_lowercase().replace(['_', '-', ' '], "");
                match names.iter().find(|name| plain(name) == plain(text)) {
                    Some(name) => Ok(Value::Text((*name).to_owned())),
                    None => Err(Refusal { input: Some(self.key()), ..Refusal::unknown(text, "known", &names) }),
                }
            }
            Accepts::Flag => match text.to_ascii_lowercase().as_str() {
                "on" | "true" | "yes" | "1" => Ok(Value::Flag(true)),
                "off" | "false" | "no" | "0" => Ok(Value::Flag(false)),
                _ => Err(refuse("is neither on nor off")),
            },
            Accepts::Text | Accepts::Design => Ok(Value::Text(text.to_owned())),
        }
    }

    fn read_number(&self, text: &str, Limits { unit, min, max }: Limits) -> Result<f64, Refusal> {
        let refuse = |why: String| Refusal::of(&self.key(), format!("{} {why}", show::quoted(text)));
        match read::number(text, unit) {
            Ok(value) if value < min => {
                Err(refuse(format!("is less than the least, {}", unit.brief(min))).try_values([unit.write(min)]))
            }
            Ok(value) if value > max => {
                Err(refuse(format!("is more than the most, {}", unit.brief(max))).try_values([unit.write(max)]))
            }
            Ok(value) => Ok(value),
            Err(why) => Err(refuse(why.to_string()).try_values(match why {
                Unreadable::NotWhole(near) => [near.floor(), near.ceil()].map(|n| unit.write(n.clamp(min, max))).into(),
                Unreadable::Ambiguous(one, other) => vec![one, other],
                Unreadable::NotANumber | Unreadable::WrongUnit(_) => Vec::new(),
            })),
        }
    }

    /// The one spelling of a value, as links hold it.
    pub fn write(&self, value: &Value) -> String {
        let number = |&number: &f64| self.unit().map_or_else(String::new, |unit| unit.write(number));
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
        let (Some(unit), Value::Number(number), text) = (self.unit(), value, text.trim()) else { return None };
        let spelled = unit.spell(*number);
        let is_plain = text.parse() == Ok(*number) && !text.contains(['e', 'E']) || text == spelled;
        (!is_plain).then(|| format!("{text} = {spelled}"))
    }

    pub(crate) fn json(&self, value: &Value) -> serde_json::Value {
        let is_whole = self.unit().is_some_and(Unit::is_whole);
        let number =
            |&number: &f64| -> serde_json::Value { if is_whole { (number as u64).into() } else { number.into() } };
        match value {
            Value::Unset => serde_json::Value::Null,
            Value::Flag(on) => (*on).into(),
            Value::Number(value) => number(value),
            Value::Numbers(values) => values.iter().map(number).collect(),
            Value::Text(text) => text.as_str().into(),
        }
    }
}

/// Fields are statics, and tools that share an input share its field.
impl PartialEq for Field {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Preset {
    pub fn pairs(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.values.split('&').filter_map(|pair| pair.split_once('='))
    }
}

impl Slider {
    pub fn stops(self, values: &Values) -> Vec<f64> {
        match self {
            Self::Steps { from, to, step } => {
                let steps = ((to - from) / step).round() as u32;
                (0..=steps).map(|i| ((from + f64::from(i) * step) * 1e6).round() / 1e6).collect()
            }
            Self::Doubling { from, to } => {
                std::iter::successors(Some(from), |x| Some(x * 2.0)).take_while(|&x| x <= to).collect()
            }
            Self::Depending(stops) => stops(values),
        }
    }
}
