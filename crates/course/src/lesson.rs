//! A lesson, read from its Markdown.

use anyhow::{Context, Result};

use crate::figures;

/// In their order, each with the name of its page.
const SOURCES: [(&str, &str); 8] = [
    ("node", include_str!("../lessons/node.md")),
    ("leaving", include_str!("../lessons/leaving.md")),
    ("shapes", include_str!("../lessons/shapes.md")),
    ("oversubscription", include_str!("../lessons/oversubscription.md")),
    ("allreduce", include_str!("../lessons/allreduce.md")),
    ("placement", include_str!("../lessons/placement.md")),
    ("rails", include_str!("../lessons/rails.md")),
    ("jobs", include_str!("../lessons/jobs.md")),
];

pub struct Lesson {
    pub name: &'static str,
    pub title: String,
    /// Its one idea, in a sentence.
    pub idea: String,
    pub pieces: Vec<Piece>,
}

pub enum Piece {
    Markdown(String),
    Figure(Embed),
    Exercise(Embed),
}

/// The `key: value` lines of a fenced block.
pub struct Embed(pub Vec<(String, String)>);

pub fn all() -> Result<Vec<Lesson>> {
    let read = |&(name, text)| Lesson::read(name, text).with_context(|| format!("in {name}.md"));
    SOURCES.iter().map(read).collect()
}

impl Lesson {
    fn read(name: &'static str, text: &str) -> Result<Self> {
        let text = figures::fill(&text.replace('\r', ""))?;
        let (title, rest) = text.trim_start_matches("# ").split_once("\n\n").context("no title")?;
        let (idea, body) = rest.split_once("\n\n").context("no idea after the title")?;
        let mut pieces = Vec::new();
        for (place, piece) in body.split("```").enumerate() {
            pieces.push(match piece.split_once('\n') {
                _ if place % 2 == 0 => Piece::Markdown(piece.into()),
                Some(("figure", lines)) => Piece::Figure(Embed::read(lines)?),
                Some(("exercise", lines)) => Piece::Exercise(Embed::read(lines)?),
                _ => anyhow::bail!("a fenced block is neither a figure nor an exercise"),
            });
        }
        Ok(Self { name, title: title.into(), idea: idea.into(), pieces })
    }

    pub fn exercises(&self) -> impl Iterator<Item = &Embed> {
        self.pieces
            .iter()
            .filter_map(|own| if let Piece::Exercise(own) = own { Some(own) } else { None })
    }
}

impl Embed {
    fn read(lines: &str) -> Result<Self> {
        let pair = |line: &str| {
            let (key, value) = line.split_once(':').with_context(|| format!("no key in {line}"))?;
            Ok((key.to_owned(), value.trim().to_owned()))
        };
        lines.lines().map(pair).collect::<Result<_>>().map(Self)
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|(own, _)| own == key).map(|(_, value)| value.as_str())
    }
}
