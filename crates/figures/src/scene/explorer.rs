//! All that the page can ask of a scene. Questions and replies cross to its script as JSON.

use serde::Deserialize;
use serde_json::{Value, json};

use super::lens::Lens;
use super::model::{Colouring, Phase, Scene, Spot};

use super::stage::{GUTTER, Stage, ports_in_row};
pub use super::table::Line;
pub use super::target::Target;
use super::{draw, naming, table, target};
use crate::Ink;
use crate::drawing::{Drawing, Point, Sheet};

/// The most names that a search suggests.
const MOST_HINTS: usize = 8;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Question {
    Controls,
    Draw(Lens),
    Point(Lens, Point),
    Table(Lens),
    Find(String),
}

impl Scene {
    pub fn sheet(&self, lens: &Lens) -> Sheet {
        Sheet::new(lens.width, &|sheet| draw::draw(&Stage::new(self, lens), sheet))
    }

    /// The whole fabric, for a page that has no script yet.
    pub fn still(&self) -> Drawing {
        Drawing::new(&|sheet| draw::draw(&Stage::new(self, &Lens::whole(sheet.width)), sheet))
    }

    pub fn target_at(&self, lens: &Lens, point: Point) -> Option<Target> {
        target::at(&Stage::new(self, lens), point)
    }

    pub fn find(&self, text: &str) -> Option<Target> {
        naming::read(self, text)
            .map(|spot| target::of(self, spot))
            .or_else(|| target::of_group(self, text))
    }

    pub fn name_of(&self, spot: Spot) -> String {
        naming::write(self, spot)
    }

    pub fn table(&self, lens: &Lens) -> Vec<Line> {
        table::lines(&Stage::new(self, lens))
    }

    /// A drawing is given as markup, and any other reply as JSON.
    pub fn reply(&self, question: &str) -> String {
        let reply = match serde_json::from_str(question).expect("the page is of the same release") {
            Question::Draw(lens) => return self.sheet(&lens).markup(),
            Question::Controls => self.controls(),
            Question::Point(lens, point) => json!(self.target_at(&lens, point)),
            Question::Table(lens) => json!(self.table(&lens)),
            Question::Find(text) => {
                json!({ "target": self.find(&text), "hints": naming::like(self, &text, MOST_HINTS) })
            }
        };
        reply.to_string()
    }

    fn controls(&self) -> Value {
        let stories = self.stories.iter().map(|story| {
            let phase = |own: &Phase| json!({ "caption": own.caption, "range": self.range_of(own) });
            json!({ "title": story.title, "phases": story.phases.iter().map(phase).collect::<Value>() })
        });
        let has_hues = matches!(self.colouring, Colouring::Classes | Colouring::Faint);
        let hues = Ink::HUES.iter().filter(|_| has_hues).map(|ink| ink.property());
        json!({
            "gutter": GUTTER,
        "devices": self.devices.len(),
            "narrowest": self.narrowest(),
            "atOnce": self.verbs.iter().find(|verb| verb.is_immediate),
        "examples": self.examples(),
        "layers": self.layers,
            "classings": self.classings,
            "hues": hues.collect::<Value>(),
            "teams": self.teams.iter().map(|own| own.name.as_str()).collect::<Value>(),
            "stories": stories.collect::<Value>(),
            "chosen": self.chosen,
        })
    }

    /// Of a device, a port and a GPU.
    fn examples(&self) -> Vec<String> {
        let Some(wire) = self.wires.first() else { return Vec::new() };
        let spots = [Spot::Device(wire.ends[1]), Spot::Port(wire.ends[0], wire.ports[0])];
        let gpu = (!self.gpu_classes.is_empty()).then(|| "GPU 0".to_owned());
        spots.into_iter().map(|spot| self.name_of(spot)).chain(gpu).collect()
    }

    /// The least stretch that is worth showing: a node, or a few ports of a switch.
    fn narrowest(&self) -> f64 {
        let finest = self.rows.iter().map(|row| {
            let first = self.device(row.devices[0]);
            let things = match row.holds_nodes {
                true => first.gpus.max(first.ports),
                false => ports_in_row(first.ports, first.ports_per_cage),
            };
            3.0 * row.levels[0].width / f64::from(things.max(1))
        });
        finest.fold(1.0, f64::min)
    }

    /// The stretch that holds all of a phase, with some air.
    fn range_of(&self, phase: &Phase) -> [f64; 2] {
        let spots = phase.moves.iter().flat_map(|own| &own.spots);
        let spans = spots.map(|spot| self.span(spot.device()));
        let [left, right] =
            spans.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or([0.0, 1.0]);
        let air = (right - left) * 0.08;
        [left - air, right + air]
    }
}
