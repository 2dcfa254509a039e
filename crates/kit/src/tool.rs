//! What a tool is, and the type-erased form in which the front ends hold it.

use fabricalc_model::finding::{Finding, Meanings};
use serde::{Deserialize, Serialize};

use crate::context::Context;
use crate::field::{Field, Place, Sharing};
use crate::file::File;
use crate::form::Form;
use crate::inputs::Inputs;
use crate::refusal::Refusal;
use crate::results::Results;
use crate::values::Values;
use crate::view::View;

/// Implemented by the type of the tool's answer.
pub trait Tool: Sized {
    type Input: Inputs;
    const ABOUT: About;

    /// Whether its first screen is small enough to be in the page's first download. The code of
    /// any other tool loads later.
    const IS_LIGHT: bool = false;

    /// The titles of the tabs that [`Self::present_behind`] fills.
    const TABS_BEHIND: &[&str] = &[];

    /// Inputs that the page starts with, where a better choice cannot become the default because it
    /// would change exact figures.
    const OPENS_WITH: &[(&str, &str)] = &[];

    fn run(input: &Self::Input, context: &mut Context) -> Result<Self, Refusal>;

    /// Refuses whatever `run` would. A slow tool leaves out the work that cannot end in a refusal,
    /// because every fix is tried with this before it is offered.
    fn vet(input: &Self::Input, context: &mut Context) -> Result<(), Refusal> {
        Self::run(input, context).map(drop)
    }

    /// The file that its inputs ask for, if any. Exports are slow work, so this is never in the
    /// page's first download.
    fn export(&self, _input: &Self::Input) -> Result<Option<File>, Refusal> {
        Ok(None)
    }

    fn results(&self) -> Results;

    fn present(&self, input: &Self::Input, view: &mut View);

    /// Adds the tabs behind the first, which are never in the page's first download.
    fn present_behind(&self, _input: &Self::Input, _view: &mut View) {}

    /// Whether its answer may outlast a frame, and so belongs in the worker.
    fn is_slow(_input: &Self::Input) -> bool {
        false
    }

    /// Where it shows a field. A shared input may matter less here than in the tool that owns it.
    fn place(field: &Field) -> Place {
        field.place
    }

    /// Rewrites the inputs of a link as ones that the form shows, without changing the answer.
    fn spell_out(_form: &mut Form) {}

    /// Reads a file that only holds values of inputs. `None` for any other.
    fn inputs_in(_file: &File) -> Option<Result<Filling, Refusal>> {
        None
    }
}

/// A tool's [`Tool::inputs_in`].
pub type InputsIn = fn(&File) -> Option<Result<Filling, Refusal>>;

/// What a file fills in.
#[derive(Serialize, Deserialize)]
pub struct Filling {
    /// Keys and text.
    pub inputs: Vec<(String, String)>,
    pub remarks: Vec<Finding>,
}

impl Filling {
    /// A larger file is not looked into. It is far more than a link could carry.
    pub const MOST_BYTES: usize = 2_000_000;
}

#[derive(Clone, Copy, Debug)]
pub struct About {
    pub name: &'static str,
    pub title: &'static str,
    pub question: Question,
    /// What the tool answers, as a user would ask it.
    pub summary: &'static str,
    /// Arguments worth showing in `--help`.
    pub examples: &'static [&'static str],
    pub files: Option<Files>,
    /// The findings that it may give, besides those that any tool may.
    pub codes: &'static [Meanings],
}

/// The files that a tool reads.
#[derive(Clone, Copy, Debug)]
pub struct Files {
    pub label: &'static str,
    pub help: &'static str,
    pub takes: Takes,
    /// Whether the tool is mostly about its files, so that the form starts with them.
    pub leads: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Takes {
    Several,
    One,
    /// One file that only fills in inputs, and is not kept. An answer offers to load it.
    Inputs,
    /// One file, which may as well be typed. This is an example of it.
    Typed(&'static str),
    /// One file, which is the same in every tool that shares one. It is called this.
    Shared(&'static str),
}

/// The part of the page's navigation that a tool is under.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Question {
    Design,
    Predict,
    Check,
    Learn,
}

impl Question {
    pub const ALL: [Self; 4] = [Self::Design, Self::Predict, Self::Check, Self::Learn];

    pub fn title(self) -> &'static str {
        match self {
            Self::Design => "Design",
            Self::Predict => "Predict",
            Self::Check => "Check",
            Self::Learn => "Learn",
        }
    }
}

/// All of a tool but the code that answers, which an [engine](crate::engine) has.
#[derive(Debug)]
pub struct Definition {
    pub about: About,
    fields: fn() -> &'static [&'static Field],
    pub place: fn(&Field) -> Place,
    pub spell_out: fn(&mut Form),

    pub opens_with: &'static [(&'static str, &'static str)],
    pub(crate) is_slow: fn(&Values) -> bool,
}

impl Definition {
    pub const fn of<T: Tool>() -> Self {
        Self {
            about: T::ABOUT,
            fields: T::Input::fields,
            place: T::place,
            spell_out: T::spell_out,

            opens_with: T::OPENS_WITH,
            is_slow: |values| T::is_slow(&T::Input::from_values(values)),
        }
    }

    pub fn fields(&self) -> &'static [&'static Field] {
        (self.fields)()
    }

    /// By either spelling of its name.
    pub fn field(&self, name: &str) -> Result<&'static Field, Refusal> {
        self.fields().iter().copied().find(|field| field.is(name)).ok_or_else(|| {
            let keys: Vec<String> = self.fields().iter().map(|field| field.key()).collect();
            let keys: Vec<&str> = keys.iter().map(String::as_str).collect();
            Refusal::unknown(name, &format!("an input of {}", self.about.name), &keys)
        })
    }

    pub fn takes(&self) -> Option<Takes> {
        self.about.files.map(|files| files.takes)
    }

    /// The files that its scenarios may hold.
    pub fn kept_files(&self) -> Option<Files> {
        self.about.files.filter(|files| files.takes != Takes::Inputs)
    }

    pub fn takes_shared_file(&self) -> bool {
        matches!(self.takes(), Some(Takes::Shared(_)))
    }

    /// Whether it has any of the home tool's shared inputs, or a link that follows them.
    pub fn follows_home(&self) -> bool {
        self.fields()
            .iter()
            .any(|field| field.shared_name().is_some() || field.sharing == Sharing::Follows)
    }
}

impl PartialEq for Definition {
    fn eq(&self, other: &Self) -> bool {
        self.about.name == other.about.name
    }
}
