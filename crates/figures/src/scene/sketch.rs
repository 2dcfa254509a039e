//! A scene's colours and actions, for another drawing of the same fabric.

use super::model::{DeviceId, Scene, Spot, Tone, Wire};
use super::palette::Shade;
use super::target;
use crate::drawing::{Frame, INVITATION, Paint, Sheet};

impl Scene {
    /// How telling a link is, and its paint.
    pub fn line_of(&self, wire: &Wire) -> (usize, Paint) {
        let shade =
            Shade::of_style(self, self.style(wire), 0).unwrap_or_else(|| Shade::of_load(wire.load));
        (shade.rank(), shade.line(self.colouring))
    }

    pub fn draw_switch(&self, sheet: &mut Sheet, frame: Frame, id: DeviceId) {
        let (device, spot) = (self.device(id), Spot::Device(id));
        let mark = self.mark(device.mark);
        let at_once = self.verbs.iter().filter(|verb| verb.is_immediate);
        let choice = at_once.filter_map(|verb| target::choice(self, verb, spot, None)).next();
        let mut tip = target::with_note(device.name.clone(), mark);
        tip.extend(choice.as_ref().map(|own| format!("{INVITATION}{}", own.label.to_lowercase())));
        let paint = match mark.tone {
            Tone::Plain => Paint::SWITCH,
            tone => Shade::Marked(tone).cell(self.colouring),
        };
        sheet.item(&tip, choice.as_ref().map(|own| &own.action), |sheet| {
            sheet.labelled(frame, mark.tone.sign(), paint);
        });
    }
}
