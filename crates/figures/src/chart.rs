//! What a chart shows. [`crate::plot`] draws it.

use serde::{Deserialize, Serialize};

use crate::Ink;
use crate::axis::Axis;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chart {
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
    pub marks: Vec<Mark>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Series {
    pub name: String,
    pub stroke: Stroke,
    pub ink: Ink,
    /// In order of x.
    pub points: Vec<(f64, f64)>,
}

/// Series differ in stroke as well as in ink, so that colour never carries meaning alone.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stroke {
    Solid,
    Dashed,
    Dotted,
    /// A line with a dot at each point.
    Beaded,
    /// Dots alone.
    Dots,
}

/// A labelled place on a chart: a point, or a vertical line where there is no `y`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub label: String,
    pub x: f64,
    pub y: Option<f64>,
}

impl Chart {
    pub fn new(x: Axis, y: Axis) -> Self {
        Self { x, y, series: Vec::new(), marks: Vec::new() }
    }

    /// Adds a series in the next free ink.
    pub fn series(
        self,
        name: &str,
        stroke: Stroke,
        points: impl IntoIterator<Item = (f64, f64)>,
    ) -> Self {
        let ink = Ink::SERIES[self.series.len() % Ink::SERIES.len()];
        self.inked_series(name, stroke, ink, points.into_iter().collect())
    }

    /// Points that the axes cannot show are left out, and so is a series with no others.
    pub fn inked_series(
        mut self,
        name: &str,
        stroke: Stroke,
        ink: Ink,
        mut points: Vec<(f64, f64)>,
    ) -> Self {
        points.retain(|&(x, y)| self.x.can_show(x) && self.y.can_show(y));
        if !points.is_empty() {
            self.series.push(Series { name: name.to_owned(), stroke, ink, points });
        }
        self
    }

    pub fn point(self, label: &str, x: f64, y: f64) -> Self {
        self.mark(label, x, Some(y))
    }

    pub fn rule(self, label: &str, x: f64) -> Self {
        self.mark(label, x, None)
    }

    fn mark(mut self, label: &str, x: f64, y: Option<f64>) -> Self {
        if self.x.can_show(x) && y.is_none_or(|y| self.y.can_show(y)) {
            self.marks.push(Mark { label: label.to_owned(), x, y });
        }
        self
    }
}
