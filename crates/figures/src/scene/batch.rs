//! Many shapes in few elements, which is what lets a browser redraw a scene in every frame.

use super::bands::Course;
use crate::drawing::{Anchor, Frame, Paint, Point, Sheet, TEXT_SIZE};
use crate::outline::Outline;
use crate::{Ink, text_width};

/// Shapes of one paint are one path. Paints are drawn in the order of their first use, and then
/// the texts.
#[derive(Default)]
pub struct Batch {
    paths: Vec<(Paint, Outline)>,
    texts: Vec<(Point, String, Ink)>,
}

impl Batch {
    pub fn outline(&mut self, paint: Paint) -> &mut Outline {
        let known = self.paths.iter().position(|(own, _)| *own == paint);
        let place = known.unwrap_or(self.paths.len());
        if known.is_none() {
            self.paths.push((paint, Outline::default()));
        }
        &mut self.paths[place].1
    }

    pub fn rect(&mut self, frame: Frame, paint: Paint) {
        self.outline(paint).rect(
            (frame.x, frame.y),
            (frame.width, frame.height),
            if frame.width > 10.0 { 2.0 } else { 0.0 },
        );
    }

    pub fn curve(&mut self, course: Course, paint: Paint) {
        let outline = self.outline(paint);
        outline.start(course.ends[0]);
        outline.bend(course.pulls(), course.ends[1]);
    }

    /// Its width is measured across the picture, so that a slanting band thins out.
    pub fn ribbon(&mut self, course: Course, width: f64, paint: Paint) {
        let [mut left, mut right] = course.ends;
        let is_arch = left.1 == right.1;
        if is_arch && left.0 > right.0 {
            (left, right) = (right, left);
        }
        let (half, [pull, _]) = (width / 2.0, course.pulls());
        // An arch's outer edge rises further, and lands on the far side.
        let (far, lift) = if is_arch { (half, half.min(6.0)) } else { (-half, 0.0) };
        let outline = self.outline(paint);
        outline.start((left.0 - half, left.1));
        outline.bend([pull - lift; 2], (right.0 + far, right.1));
        outline.line((right.0 - far, right.1));
        outline.bend([pull + lift; 2], (left.0 + half, left.1));
        outline.close();
    }

    /// Writes the first of these that fits `room`, centred.
    pub fn label(&mut self, at: Point, room: f64, texts: &[&str], ink: Ink) {
        let fits = |text: &&&str| !text.is_empty() && text_width(text, TEXT_SIZE) + 2.0 <= room;
        if let Some(&text) = texts.iter().find(fits) {
            self.texts.push((at, text.into(), ink));
        }
    }

    pub fn draw(self, sheet: &mut Sheet) {
        for (paint, outline) in &self.paths {
            sheet.path(outline, *paint, None);
        }
        for (at, text, ink) in &self.texts {
            sheet.text(*at, text, Anchor::Middle, *ink);
        }
    }
}
