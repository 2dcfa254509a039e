//! The page's state: the draft on show, and what has been derived from it.

mod answering;
mod editing;
mod visiting;

use std::sync::Arc;

use fabricalc_kit::draft::Draft;
use fabricalc_kit::field::Field;
use fabricalc_kit::form::Entry;
use fabricalc_kit::keystrokes::Word;
use fabricalc_kit::link;
use fabricalc_kit::message::Shown;
use fabricalc_kit::pins::Slot;
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::scenario::Scenario;
use fabricalc_kit::tool::Definition;
use fabricalc_kit::undo::Undo;
use fabricalc_kit::workspace::{Visit, Workspace};
use fabricalc_model::finding::Finding;
use fabricalc_tools::TOOLS;
use leptos::prelude::*;

use crate::options::Options;
use crate::steady::Steady;

#[derive(Clone, Copy)]
pub struct State {
    pub draft: RwSignal<Draft>,
    pub tool: Memo<&'static Definition>,
    /// As they were typed.
    pub entries: Memo<Vec<Entry>>,
    /// The answer to what is in force.
    pub shown: RwSignal<Arc<Shown>>,
    /// Why even that has no answer.
    pub refusal: RwSignal<Option<Refusal>>,
    /// The share done, while the engine is busy.
    pub progress: RwSignal<Option<f64>>,
    /// The same while files are being read.
    pub reading: RwSignal<Option<f64>>,
    /// What could not be read of a link or a file.
    pub notices: RwSignal<Vec<Finding>>,
    /// What the latest action did that may not be plain to see.
    pub remark: RwSignal<Option<Remark>>,
    /// The link to what is in force.
    pub link: RwSignal<String>,
    /// The key of the tab that was last chosen, in whichever answer.
    pub tab: RwSignal<Option<String>>,
    /// The link, with the tab if it is one behind the first.
    pub address: Memo<String>,
    /// The other tools. It hears of this one when this one is left.
    pub workspace: RwSignal<Workspace>,
    /// Whether the scenario is a side trip, whose inputs the other tools do not follow.
    pub is_aside: RwSignal<bool>,
    pub undo: RwSignal<Undo<Moment>>,
    pub embed: RwSignal<Option<Options>>,
    /// Whether anything has been entered into the form.
    pub is_edited: StoredValue<bool>,
    /// Whether the reader of an exercise has made a guess.
    pub has_guessed: RwSignal<bool>,
    /// What an embedding page lists that the answer does not have.
    pub absent_parts: RwSignal<Vec<String>>,
    pub steady: Steady,
    /// Text in cards that cannot be read, and so has not reached the draft.
    pub typos: RwSignal<Vec<Typo>>,
    typing: StoredValue<Option<Typing>>,
    /// Counts changes, so that a late answer can tell that it is not wanted.
    revision: StoredValue<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Remark {
    pub text: String,
    pub offers_undo: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Typo {
    pub card: Slot,
    pub field: &'static Field,
    pub text: String,
}

/// A run of keystrokes or slider steps in one control, which is one step to undo.
struct Typing {
    control: String,
    latest_ms: f64,
    word: Option<Word>,
}

/// All that Undo brings back.
#[derive(Clone)]
pub struct Moment {
    visit: Visit,
    is_aside: bool,
    workspace: Workspace,
}

pub fn use_state() -> State {
    expect_context()
}

impl State {
    pub fn new(embed: Option<Options>) -> Self {
        let draft = RwSignal::new(Draft::new(Scenario::new(TOOLS.home())));
        let shown: RwSignal<Arc<Shown>> = RwSignal::default();
        let (link, tab) = (RwSignal::new(String::new()), RwSignal::new(None::<String>));
        let address = Memo::new(move |_| {
            let titles = shown.read().view.tabs();
            let is_behind =
                |key: &String| titles.iter().skip(1).any(|own| link::tab_key(own) == *key);
            match tab.get().filter(is_behind) {
                Some(key) => link::with_tab(&link.read(), &key),
                None => link.get(),
            }
        });
        Self {
            draft,
            tool: Memo::new(move |_| draft.read().typed().tool),
            entries: Memo::new(move |_| draft.read().entries()),
            shown,
            refusal: RwSignal::default(),
            progress: RwSignal::default(),
            reading: RwSignal::default(),
            notices: RwSignal::default(),
            remark: RwSignal::default(),
            link,
            tab,
            address,
            workspace: RwSignal::new(Workspace::new(&TOOLS)),
            is_aside: RwSignal::default(),
            undo: RwSignal::default(),
            embed: RwSignal::new(embed),
            is_edited: StoredValue::new(false),
            has_guessed: RwSignal::default(),
            absent_parts: RwSignal::default(),
            steady: Steady::new(),
            typos: RwSignal::default(),
            typing: StoredValue::new(None),
            revision: StoredValue::new(0),
        }
    }

    pub fn is_embedded(self) -> bool {
        self.embed.read_untracked().is_some()
    }

    /// An embedded calculator lets its reader change only some inputs.
    pub fn may_change(self, field: &Field) -> bool {
        let tool = self.tool.get_untracked();
        self.embed.read().as_ref().is_none_or(|options| options.offers(tool, field))
    }

    /// The same, for an input of this tool by its name.
    pub fn may_change_input(self, name: &str) -> bool {
        self.tool.get_untracked().field(name).is_ok_and(|field| self.may_change(field))
    }

    /// The keys of those that the reader may not change.
    pub fn locked_inputs(self) -> Vec<String> {
        let locked = self.tool.get().fields().iter().filter(|field| !self.may_change(field));
        locked.map(|field| field.key()).collect()
    }

    pub fn may_change_files(self) -> bool {
        self.embed.read().as_ref().is_none_or(Options::offers_files)
    }

    /// Why the answer on show is not the one to what was typed, if it is not.
    pub fn problem(self) -> Option<Refusal> {
        let draft = self.draft.read();
        let held = draft.held().find(|(change, _)| !change.is_stale);
        held.map(|(_, refusal)| refusal.clone()).or_else(|| self.refusal.get())
    }

    pub fn say(self, text: String, offers_undo: bool) {
        self.remark.set(Some(Remark { text, offers_undo }));
    }

    pub fn visit(self) -> Visit {
        Visit { draft: self.draft.get_untracked(), link: self.link.get_untracked() }
    }

    fn moment(self) -> Moment {
        Moment {
            visit: self.visit(),
            is_aside: self.is_aside.get_untracked(),
            workspace: self.workspace.get_untracked(),
        }
    }
}
