//! A matrix of labelled cells: link classes, heat maps and decision maps.

use crate::drawing::{Action, Anchor, Frame, Paint, Sheet, TEXT_SIZE};
use crate::{Ink, text_width};

pub struct Grid<'a> {
    /// What the rows and the columns are, with units.
    pub row_title: &'a str,
    pub column_title: &'a str,
    pub rows: &'a [String],
    pub columns: &'a [String],
    pub cell: &'a dyn Fn(usize, usize) -> Cell,
    pub legend: &'a [(Paint, &'a str)],
}

pub struct Cell {
    pub paint: Paint,
    /// Longest first; the first that fits is written.
    pub labels: Vec<String>,
    pub tip: String,
    pub action: Option<Action>,
    /// Outlined, as the user's own case or a suspect.
    pub outline: Option<Ink>,
}

impl Cell {
    pub fn new(paint: Paint, labels: &[&str], tip: String) -> Self {
        Self {
            paint,
            labels: labels.iter().map(|&label| label.to_owned()).collect(),
            tip,
            action: None,
            outline: None,
        }
    }
}

impl Grid<'_> {
    /// Returns the height used. Headings that would collide are thinned out.
    pub fn draw(&self, sheet: &mut Sheet) -> f64 {
        let widest = |labels: &[String]| {
            labels.iter().map(|label| text_width(label, TEXT_SIZE)).fold(0.0, f64::max)
        };
        let (left, top) = (widest(self.rows) + 10.0, 38.0);
        let width = ((sheet.width - left - 4.0) / self.columns.len() as f64).min(88.0);
        let height = width.min(24.0).max(400.0 / self.rows.len().max(25) as f64);
        sheet.text((0.0, 8.0), &format!("↓ {}", self.row_title), Anchor::Start, Ink::Muted);
        let right = (left + width * self.columns.len() as f64).max(
            text_width(self.row_title, TEXT_SIZE) + text_width(self.column_title, TEXT_SIZE) + 50.0,
        );
        sheet.text(
            (right.min(sheet.width), 8.0),
            &format!("{} →", self.column_title),
            Anchor::End,
            Ink::Muted,
        );
        let every = |label: f64, room: f64| (label / room).ceil().max(1.0) as usize;
        for (column, label) in
            self.columns.iter().enumerate().step_by(every(widest(self.columns) + 3.0, width))
        {
            let x = (left + (column as f64 + 0.5) * width)
                .min(sheet.width - text_width(label, TEXT_SIZE) / 2.0);
            sheet.text((x, top - 10.0), label, Anchor::Middle, Ink::Muted);
        }
        for (row, label) in self.rows.iter().enumerate().step_by(every(12.0, height)) {
            sheet.text(
                (left - 6.0, top + (row as f64 + 0.5) * height),
                label,
                Anchor::End,
                Ink::Muted,
            );
        }
        let (gap, mut outlines) = (if width > 12.0 { 2.0 } else { 0.5 }, Vec::new());
        for (row, column) in (0..self.rows.len())
            .flat_map(|row| (0..self.columns.len()).map(move |column| (row, column)))
        {
            let cell = (self.cell)(row, column);
            let frame = Frame::new(
                left + column as f64 * width,
                top + row as f64 * height,
                width - gap,
                height - gap,
            );
            let label = cell
                .labels
                .iter()
                .find(|label| height > 12.0 && text_width(label, TEXT_SIZE) < frame.width);
            sheet.item(&cell.tip, cell.action.as_ref(), |sheet| {
                sheet.labelled(frame, label.map_or("", String::as_str), cell.paint);
            });
            outlines.extend(cell.outline.map(|ink| (frame, ink)));
        }
        for (frame, ink) in outlines {
            sheet.rect(frame, 3.0, Paint::stroke(ink, 2.0));
        }
        sheet.legend(top + self.rows.len() as f64 * height + 6.0, self.legend)
    }
}
