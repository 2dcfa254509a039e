//! An answer as people read it. The page and the terminal both render this, and neither holds a
//! formula.

use std::sync::Arc;

use fabricalc_figures::chart::Chart;
use fabricalc_figures::drawing::{Action, Drawing, Sheet};
use fabricalc_figures::scene::model::Scene;
use fabricalc_model::finding::{Finding, Level};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::file::File;
use crate::results::Basis;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct View {
    /// Off for the terminal, which then spends no time on pictures.
    pub with_pictures: bool,
    /// The hardware that the answer is for, in one line. Empty where it is for none.
    pub hardware: String,
    pub sentence: String,
    pub key_figures: Vec<KeyFigure>,
    pub blocks: Vec<Block>,
    /// The tab that the next blocks go under. Empty in an answer without tabs.
    pub tab: String,
    /// Whether more is to come: tabs whose code has not loaded, or the rest of a search.
    pub is_partial: bool,
    /// What is computed, and its formula with the user's numbers.
    pub method: Vec<(String, String)>,
    pub leaves_out: Vec<String>,
    /// For inputs that were left to the tool, each one's key and the value that it came to.
    pub in_use: Vec<(String, String)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeyFigure {
    pub label: String,
    pub value: String,
    pub note: String,
    pub basis: Basis,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Block {
    pub tab: String,
    pub title: String,
    pub content: Content,
    pub caption: String,
    /// Inputs to show with the block, or if they belong in the form to unfold there.
    pub inputs: Vec<String>,
    pub offers: Vec<Offer>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Content {
    Chart(Chart),
    Drawing(Drawing),
    Scene(Packed),
    Table(Table),
    Tasks(Vec<Task>),
    Settings(Settings),
    /// Text to copy.
    Code(String),
    /// The caption and the offers alone.
    Nothing,
}

/// A [`Scene`], which only the engine reads. It is empty until the engine has loaded.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Packed(pub Arc<ByteBuf>);

impl Content {
    pub fn of_scene(scene: &Scene) -> Self {
        Self::Scene(Packed(Arc::new(ByteBuf::from(scene.pack()))))
    }
}

/// A table with a column that can be typed into. It edits an input that lists `key=text` items.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub input: String,
    /// The key's, the text's, and then the others.
    pub columns: Vec<String>,
    pub rows: Vec<Setting>,
    /// What a button that adds an item says.
    pub adding: String,
    /// What it asks for: the key, and then the parts of the text, which colons join.
    pub questions: Vec<Question>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setting {
    pub key: String,
    /// Empty if the input has no item for it.
    pub text: String,
    /// What stands in that case.
    pub default: String,
    /// It follows the text in the input.
    pub suffix: String,
    pub cells: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    pub label: String,
    /// Values and their labels, if it is a choice.
    pub options: Vec<(String, String)>,
}

/// Something to mend.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Task {
    pub level: Level,
    /// May be empty.
    pub place: String,
    pub problem: String,
    pub action: String,
    pub evidence: Vec<String>,
}

/// A button beside a block.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    pub label: String,
    pub effect: Effect,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Effect {
    /// Saves what this value of the `export` input gives.
    Export(String),
    Print,
    /// Asks for a file, and takes it as if it had been dropped.
    Load,
    /// Gives these links, or else the home tool's, to the free link inputs of this tool, and goes
    /// there.
    Pin {
        tool: String,
        links: Vec<String>,
    },
    /// Goes to a tool with this file in place of its others.
    Carry {
        tool: String,
        file: File,
    },
    /// Goes to a tool, this one or another, with these inputs changed.
    Open {
        tool: String,
        inputs: Vec<(String, String)>,
        resets_others: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Table {
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub cells: Vec<String>,
    /// A total, or the user's own case.
    pub stands_out: bool,
    pub actions: Vec<Action>,
    /// For each cell, in a table of results. Otherwise empty.
    pub marks: Vec<Mark>,
}

/// How a result is coloured. Its text says the same.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Mark {
    Plain,
    Faint,
    Good,
    Unsure,
    Warning,
    Fault,
}

/// For a cell with nothing to say.
pub const NONE: &str = "–";

impl View {
    /// Whether a block shows this finding already.
    pub fn lists(&self, finding: &Finding) -> bool {
        let is_it = |task: &Task| {
            finding.level == task.level
                && finding.message.starts_with(&task.place)
                && finding.message.ends_with(&task.problem)
        };
        self.blocks
            .iter()
            .any(|block| matches!(&block.content, Content::Tasks(tasks) if tasks.iter().any(is_it)))
    }

    pub fn start_tab(&mut self, title: &str) {
        title.clone_into(&mut self.tab);
    }

    /// Their titles, in order.
    pub fn tabs(&self) -> Vec<String> {
        let mut titles: Vec<String> = self.blocks.iter().map(|block| block.tab.clone()).collect();
        titles.dedup();
        titles
    }

    /// Adds tabs that say that they are still to come.
    pub fn promise_tabs(&mut self, titles: &[&str]) {
        for title in titles {
            self.start_tab(title);
            self.block(title, Content::Nothing).caption = "This part is still loading.".into();
            self.is_partial = true;
        }
    }

    /// Adds a sentence to the answer.
    pub fn say(&mut self, sentence: &str) {
        self.sentence.extend([if self.sentence.is_empty() { "" } else { " " }, sentence]);
    }

    /// Says which value stands for an input that was not given.
    pub fn uses(&mut self, key: &str, value: impl ToString) {
        self.in_use.push((key.to_owned(), value.to_string()));
    }

    pub fn key_figure(&mut self, label: &str, value: String, note: String, basis: Basis) {
        self.key_figures.push(KeyFigure { label: label.to_owned(), value, note, basis });
    }

    pub fn block(&mut self, title: &str, content: Content) -> &mut Block {
        let block = Block {
            tab: self.tab.clone(),
            title: title.to_owned(),
            content,
            caption: String::new(),
            inputs: Vec::new(),
            offers: Vec::new(),
        };
        self.blocks.push(block);
        self.blocks.last_mut().expect("a block was just added")
    }

    pub fn table(&mut self, title: &str, table: Table) -> &mut Block {
        self.block(title, Content::Table(table))
    }

    /// `None` where pictures are not wanted.
    pub fn chart(&mut self, title: &str, chart: impl FnOnce() -> Chart) -> Option<&mut Block> {
        self.with_pictures.then(|| self.block(title, Content::Chart(chart())))
    }

    pub fn drawing(
        &mut self,
        title: &str,
        lay_out: &dyn Fn(&mut Sheet) -> f64,
    ) -> Option<&mut Block> {
        self.with_pictures.then(|| self.block(title, Content::Drawing(Drawing::new(lay_out))))
    }

    /// A scene takes long to make, so its maker asks first whether pictures are wanted.
    pub fn scene(&mut self, title: &str, scene: &Scene) -> &mut Block {
        self.block(title, Content::of_scene(scene))
    }

    pub fn step(&mut self, what: &str, formula: String) {
        self.method.push((what.to_owned(), formula));
    }

    pub fn leave_out(&mut self, limits: &[&str]) {
        self.leaves_out.extend(limits.iter().map(|&limit| limit.to_owned()));
    }
}

/// Adds to a block, or to nothing where a picture was not wanted.
pub trait Annotate: Sized {
    fn with(self, change: impl FnOnce(&mut Block)) -> Self;

    fn caption(self, caption: impl Into<String>) -> Self {
        self.with(|block| block.caption = caption.into())
    }

    fn input(self, key: &str) -> Self {
        self.with(|block| block.inputs.push(key.to_owned()))
    }

    fn offer(self, label: &str, effect: impl FnOnce() -> Effect) -> Self {
        self.with(|block| block.offers.push(Offer { label: label.to_owned(), effect: effect() }))
    }

    fn export(self, label: &str, export: &str) -> Self {
        self.offer(label, || Effect::Export(export.to_owned()))
    }

    fn carry(self, label: &str, tool: &str, file: impl FnOnce() -> File) -> Self {
        self.offer(label, || Effect::Carry { tool: tool.to_owned(), file: file() })
    }

    fn pin(self, label: &str, tool: &str) -> Self {
        self.offer(label, || Effect::Pin { tool: tool.to_owned(), links: Vec::new() })
    }

    /// Offers to go to `tool` with these inputs, and its others at their defaults.
    fn open_afresh(self, label: &str, tool: &str, inputs: &[(&str, String)]) -> Self {
        self.offer(label, || Effect::open(tool, inputs, true))
    }

    /// Offers to go to `tool` with these inputs, and its others as they were left.
    fn open(self, label: &str, tool: &str, inputs: &[(&str, String)]) -> Self {
        self.offer(label, || Effect::open(tool, inputs, false))
    }
}

impl Effect {
    fn open(tool: &str, inputs: &[(&str, String)], resets_others: bool) -> Self {
        let inputs = inputs.iter().map(|(key, value)| ((*key).to_owned(), value.clone())).collect();
        Self::Open { tool: tool.to_owned(), inputs, resets_others }
    }
}

impl Annotate for &mut Block {
    fn with(self, change: impl FnOnce(&mut Block)) -> Self {
        change(self);
        self
    }
}

impl Annotate for Option<&mut Block> {
    fn with(self, change: impl FnOnce(&mut Block)) -> Self {
        self.map(|block| block.with(change))
    }
}

impl Table {
    pub fn new(columns: &[&str]) -> Self {
        Self {
            columns: columns.iter().map(|&column| column.to_owned()).collect(),
            rows: Vec::new(),
        }
    }

    pub fn row(&mut self, cells: impl Into<Vec<String>>) -> &mut Row {
        self.rows.push(Row {
            cells: cells.into(),
            stands_out: false,
            actions: Vec::new(),
            marks: Vec::new(),
        });
        self.rows.last_mut().expect("a row was just added")
    }

    /// Whether a column holds mostly short figures, which are aligned on the right.
    pub fn is_numeric(&self, column: usize) -> bool {
        let is_figure = |cell: &String| {
            cell.is_empty()
                || cell.len() < 32
                    && cell.starts_with(|c: char| c.is_ascii_digit() || "$–−+-≈".contains(c))
        };
        column > 0
            && 4 * self
                .rows
                .iter()
                .filter_map(|row| row.cells.get(column))
                .filter(|cell| !is_figure(cell))
                .count()
                < self.rows.len()
    }
}
