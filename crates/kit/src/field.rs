//! One input of a tool: its name, unit, default, limits and help.

use fabricalc_model::choice::Choice;
use fabricalc_model::read::Unit;

use crate::values::Values;
use fabricalc_model::value::Value;

const SEED: &str = "Seed";

#[derive(Clone, Copy, Debug)]
pub struct Field {
    /// As JSON spells it. [`Field::key`] is the spelling of flags and links.
    pub name: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    pub accepts: Accepts,
    /// Part of what a link means, so it changes only with the version of links.
    pub default: &'static str,
    /// The default that links of version 1 mean, if that was another.
    pub first_default: Option<&'static str>,
    /// Works out a value from the other inputs, which takes the place of the default and of a preset's.
    pub derive: Option<Derive>,
    /// For text of a fixed form: its one spelling, or what is wrong with it.
    pub tidy: Option<Tidy>,
    /// If the input may be left without a value, the word for that.
    pub unset: Option<&'static str>,
    pub place: Place,
    pub slider: Option<Slider>,
    pub sharing: Sharing,
    pub tie: Tie,
    /// An input that takes this one's place while it has a value. The page clears it when this one
    /// is changed.
    pub gives_way_to: Option<&'static str>,
}

pub type Tidy = fn(&str) -> Result<String, String>;

#[derive(Clone, Copy, Debug)]
pub enum Derive {
    Number(fn(&Values) -> Option<f64>),
    Word(fn(&Values) -> Option<&'static str>),
}

/// What an input's value is about, and makes no sense without.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tie {
    Nothing,
    /// It names a part of what the other inputs or the files describe. In the page it is out of
    /// force while that part is not there, and does not hold up the change that took it away.
    Part,
    /// As that, and the page clears it when the files are removed.
    Files,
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
    /// Text that lists several things, with this between them.
    List(char),
    /// A link to a tool that has all of the home tool's shared inputs.
    Link,
    /// A link to another scenario of the same tool.
    OwnLink,
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub unit: Unit,
    pub min: f64,
    pub max: f64,
}

/// Links carry the inputs that a preset set when they were made. So its values may be corrected,
/// but an input that is added to it changes old links: add one only at its default, or to correct a
/// wrong result.
#[derive(Clone, Debug)]
pub struct Preset {
    pub name: &'static str,
    pub label: &'static str,
    /// Keys and text, as in a link.
    pub values: Vec<(&'static str, String)>,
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
    /// As a card, for a link that can be pinned.
    Pin,
    /// As the title of the named input's card.
    PinName(&'static str),
    /// Nowhere: it is for links and flags.
    Unlisted,
    /// An instruction for one run, which is neither in the form nor in links.
    Command,
}

/// How an input keeps in step with other tools in the page.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sharing {
    Own,
    /// It has one value in every tool that shares an input of this name.
    Shared,
    /// The same, but a tool may follow the home tool without it, and so it is no part of the link
    /// that is followed.
    Extra,
    /// It takes the place of the named shared input, with a name, default or limits of its own.
    /// Left without a value, it says nothing about that input.
    StandsFor(&'static str),
    /// A link that is kept equal to the link of the home tool's shared inputs.
    Follows,
    /// The same, but only once one of those differs from its default.
    FollowsChanges,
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

impl Field {
    pub const fn new(label: &'static str, accepts: Accepts, default: &'static str) -> Self {
        Self {
            name: "",
            label,
            help: "",
            accepts,
            default,
            first_default: None,
            derive: None,
            tidy: None,
            unset: None,
            place: Place::Main,
            slider: None,
            sharing: Sharing::Own,
            tie: Tie::Nothing,
            gives_way_to: None,
        }
    }

    pub const fn choice<T: Choice>(label: &'static str, default: &'static str) -> Self {
        Self::new(label, Accepts::Choice(T::OPTIONS), default)
    }

    pub const fn number(
        label: &'static str,
        unit: Unit,
        min: f64,
        max: f64,
        default: &'static str,
    ) -> Self {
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

    /// The page offers to draw a new one.
    pub const fn seed(default: &'static str) -> Self {
        Self::count(SEED, 0, u32::MAX, default)
    }

    /// Makes the default a word that stands for no value, such as `auto`.
    pub const fn optional(self) -> Self {
        Self { unset: Some(self.default), ..self }
    }

    /// Lets it be left without a value, though by default it has one.
    pub const fn or(self, unset: &'static str) -> Self {
        Self { unset: Some(unset), ..self }
    }

    pub const fn in_first_links(self, default: &'static str) -> Self {
        Self { first_default: Some(default), ..self }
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

    pub const fn sharing(self, sharing: Sharing) -> Self {
        Self { sharing, ..self }
    }

    pub const fn tied(self, tie: Tie) -> Self {
        Self { tie, ..self }
    }

    pub const fn giving_way_to(self, input: &'static str) -> Self {
        Self { gives_way_to: Some(input), ..self }
    }

    pub const fn derived(self, derive: fn(&Values) -> Option<f64>) -> Self {
        Self { derive: Some(Derive::Number(derive)), ..self }
    }

    pub const fn derived_word(self, derive: fn(&Values) -> Option<&'static str>) -> Self {
        Self { derive: Some(Derive::Word(derive)), ..self }
    }

    pub const fn tidied(self, tidy: Tidy) -> Self {
        Self { tidy: Some(tidy), ..self }
    }

    /// The text of its default, if the other inputs decide that.
    pub(crate) fn derived_default(&self, values: &Values) -> Option<String> {
        match (self.derive?, self.accepts) {
            (Derive::Word(derive), _) => derive(values).map(str::to_owned),
            (Derive::Number(derive), Accepts::Number(Limits { unit, min, max })) => {
                Some(unit.write(derive(values)?.clamp(min, max)))
            }
            (Derive::Number(_), _) => None,
        }
    }

    /// The name under which other tools share it, if they do.
    pub fn shared_name(&self) -> Option<&'static str> {
        match self.sharing {
            Sharing::Shared | Sharing::Extra => Some(self.name),
            Sharing::StandsFor(name) => Some(name),
            Sharing::Own | Sharing::Follows | Sharing::FollowsChanges => None,
        }
    }

    /// Whether a preset's `key` is for this field, or for the one whose place it takes.
    pub fn is_filled_by(&self, key: &str) -> bool {
        is_same_name(self.shared_name().unwrap_or(self.name), key)
    }

    /// Whether it is given a keystroke at a time.
    pub fn is_typed(&self) -> bool {
        !matches!(self.accepts, Accepts::Flag | Accepts::Choice(_) | Accepts::Preset(_))
    }

    pub fn is_seed(&self) -> bool {
        self.label == SEED
    }

    pub fn key(&self) -> String {
        self.name.replace('_', "-")
    }

    /// Whether `name` is this field's, in either spelling.
    pub fn is(&self, name: &str) -> bool {
        is_same_name(self.name, name)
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
            Accepts::Preset(presets) => {
                presets.iter().map(|preset| (preset.name, preset.label)).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn preset(&self, value: &Value) -> Option<&'static Preset> {
        let (Accepts::Preset(presets), Value::Text(name)) = (self.accepts, value) else {
            return None;
        };
        presets.iter().find(|preset| preset.name == name)
    }
}

fn is_same_name(name: &str, spelling: &str) -> bool {
    name.len() == spelling.len()
        && name.bytes().zip(spelling.bytes()).all(|(a, b)| a == b || (a, b) == (b'_', b'-'))
}

/// Fields are statics, and tools that share an input share its field.
impl PartialEq for Field {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Slider {
    pub fn stops(self, values: &Values) -> Vec<f64> {
        match self {
            Self::Steps { from, to, step } => {
                let steps = ((to - from) / step).round() as u32;
                (0..=steps).map(|i| ((from + f64::from(i) * step) * 1e6).round() / 1e6).collect()
            }
            Self::Doubling { from, to } => std::iter::successors(Some(from), |x| Some(x * 2.0))
                .take_while(|&x| x <= to)
                .collect(),
            Self::Depending(stops) => stops(values),
        }
    }
}
