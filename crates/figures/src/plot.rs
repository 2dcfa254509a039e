//! Drawing a [`Chart`] with plotters, on a canvas or as SVG.
//!
//! Text is placed here and not by plotters' mesh, whose measuring needs fonts natively and inline
//! styles in a browser.

use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::axis::Scale;
use crate::chart::{Chart, Mark, Stroke};
use crate::{FONT, Ink, text_width};

const TEXT_SIZE: f64 = 12.0;
const LINE_HEIGHT: f64 = 18.0;
const SWATCH: f64 = 22.0;

/// A colour for each of [`Ink::ALL`].
pub type Palette = [(u8, u8, u8); Ink::ALL.len()];

type Point = (f64, f64);

/// A chart laid out at a width. Lengths are CSS pixels.
pub struct Plot<'a> {
    chart: &'a Chart,
    pub width: f64,
    pub height: f64,
    left: f64,
    right: f64,
    pub top: f64,
    pub bottom: f64,
    x: Scale,
    y: Scale,
    legend: Vec<Point>,
}

/// The values nearest the pointer.
pub struct Readout {
    /// Where they lie across the chart.
    pub x: f64,
    pub heading: String,
    pub lines: Vec<(String, String)>,
}

impl<'a> Plot<'a> {
    pub fn new(chart: &'a Chart, width: f64) -> Self {
        let mut cursor = (0.0, LINE_HEIGHT / 2.0);
        let mut place_in_legend = |name: &str| {
            let length = SWATCH + 20.0 + text_width(name, TEXT_SIZE);
            if cursor.0 > 0.0 && cursor.0 + length > width {
                cursor = (0.0, cursor.1 + LINE_HEIGHT);
            }
            cursor.0 += length;
            (cursor.0 - length, cursor.1)
        };
        let legend = chart.series.iter().map(|series| place_in_legend(&series.name)).collect();
        let top = cursor.1 + 2.2 * LINE_HEIGHT;
        let bottom = top + (width * 0.3).clamp(170.0, 230.0).round();

        let points = || chart.series.iter().flat_map(|series| series.points.iter());
        let y_values =
            points().map(|point| point.1).chain(chart.marks.iter().filter_map(|mark| mark.y));
        let y = chart.y.fit(y_values, 6, true);
        let widest = y
            .ticks
            .iter()
            .map(|&tick| text_width(&chart.y.quantity.show(tick), TEXT_SIZE))
            .fold(8.0, f64::max);
        let (left, right) = (widest + 14.0, width - 12.0);
        let x_values = points().map(|point| point.0).chain(chart.marks.iter().map(|mark| mark.x));
        let x = chart.x.fit(x_values, ((right - left) / 76.0) as usize, false);
        Self {
            chart,
            width,
            height: bottom + 2.4 * LINE_HEIGHT,
            left,
            right,
            top,
            bottom,
            x,
            y,
            legend,
        }
    }

    /// `zoom` is device pixels to a CSS pixel.
    pub fn draw<B: DrawingBackend>(
        &self,
        backend: B,
        palette: &Palette,
        zoom: f64,
    ) -> Result<(), String> {
        self.draw_with(Pen {
            area: backend.into_drawing_area(),
            palette,
            zoom,
            text_zoom: zoom,
            failure: None,
        })
    }

    fn draw_with<B: DrawingBackend>(&self, mut pen: Pen<B>) -> Result<(), String> {
        pen.area.fill(&pen.colour(Ink::Panel)).map_err(|error| error.to_string())?;
        self.axes(&mut pen);
        for (series, &(x, y)) in self.chart.series.iter().zip(&self.legend) {
            let points: Vec<Point> =
                series.points.iter().map(|&(x, y)| (self.across(x), self.down(y))).collect();
            pen.trace(&points, &points, series.stroke, series.ink);
            pen.trace(
                &[(x + 1.0, y), (x + SWATCH, y)],
                &[(x + SWATCH / 2.0, y)],
                series.stroke,
                series.ink,
            );
            pen.text(&series.name, (x + SWATCH + 6.0, y), HPos::Left, Ink::Text);
        }
        let mut taken = Vec::new();
        for mark in &self.chart.marks {
            self.mark(&mut pen, mark, &mut taken);
        }
        pen.failure.map_or_else(|| pen.area.present().map_err(|error| error.to_string()), Err)
    }

    pub fn svg(&self, palette: &Palette) -> Result<String, String> {
        // plotters takes whole pixels, so a finer grid keeps curves smooth.
        const ZOOM: f64 = 2.0;
        let mut markup = String::new();
        let size = ((self.width * ZOOM) as u32, (self.height * ZOOM) as u32);
        let area = SVGBackend::with_string(&mut markup, size).into_drawing_area();
        // The SVG backend divides text sizes by 1.24.
        self.draw_with(Pen { area, palette, zoom: ZOOM, text_zoom: ZOOM * 1.24, failure: None })?;
        Ok(markup)
    }

    pub fn readout(&self, pointer_x: f64) -> Option<Readout> {
        let all =
            self.chart.series.iter().flat_map(|series| series.points.iter().map(|point| point.0));
        let distance = |x: &f64| (self.across(*x) - pointer_x).abs();
        let nearest = all.min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        let lines = self.chart.series.iter().filter_map(|series| {
            let (_, y) = series.points.iter().find(|point| point.0 == nearest)?;
            Some((series.name.clone(), self.chart.y.quantity.show(*y)))
        });
        let heading = format!("{}: {}", self.chart.x.label, self.chart.x.quantity.show(nearest));
        Some(Readout { x: self.across(nearest), heading, lines: lines.collect() })
    }

    fn across(&self, x: f64) -> f64 {
        self.left + self.x.place(x) * (self.right - self.left)
    }

    fn down(&self, y: f64) -> f64 {
        self.bottom - self.y.place(y) * (self.bottom - self.top)
    }

    fn axes<B: DrawingBackend>(&self, pen: &mut Pen<B>) {
        for &tick in &self.y.ticks {
            let y = self.down(tick);
            pen.line(&[(self.left, y), (self.right, y)], Ink::Line, 1.0, None);
            pen.text(
                &self.chart.y.quantity.show(tick),
                (self.left - 8.0, y),
                HPos::Right,
                Ink::Muted,
            );
        }
        pen.line(&[(self.left, self.bottom), (self.right, self.bottom)], Ink::Wire, 1.0, None);
        for &tick in &self.x.ticks {
            let (x, label) = (self.across(tick), self.chart.x.quantity.show(tick));
            pen.line(&[(x, self.bottom), (x, self.bottom + 4.0)], Ink::Wire, 1.0, None);
            pen.text(
                &label,
                (self.centre_for(&label, x), self.bottom + 14.0),
                HPos::Center,
                Ink::Muted,
            );
        }
        pen.text(&self.chart.y.label, (0.0, self.top - 14.0), HPos::Left, Ink::Muted);
        pen.text(
            &self.chart.x.label,
            (self.left.midpoint(self.right), self.height - 9.0),
            HPos::Center,
            Ink::Muted,
        );
    }

    /// As near `x` as keeps the label inside the picture.
    fn centre_for(&self, label: &str, x: f64) -> f64 {
        let half = text_width(label, TEXT_SIZE) / 2.0;
        x.min(self.width - half).max(half)
    }

    /// A label goes to the first place near its mark that is clear of the curves and of the labels
    /// in `taken`.
    fn mark<B: DrawingBackend>(
        &self,
        pen: &mut Pen<B>,
        mark: &Mark,
        taken: &mut Vec<(Point, f64)>,
    ) {
        let (x, half) = (self.across(mark.x), text_width(&mark.label, TEXT_SIZE) / 2.0);
        let beside = [x + half + 6.0, x - half - 6.0];
        let places: Vec<Point> = if let Some(y) = mark.y.map(|y| self.down(y)) {
            pen.dot((x, y), 6.5, Ink::Panel);
            pen.dot((x, y), 5.0, Ink::Text);
            let columns = [self.centre_for(&mark.label, x), beside[0], beside[1]];
            [y - 16.0, y + 16.0, y - 32.0, y + 32.0]
                .iter()
                .flat_map(|&y| columns.map(|x| (x, y)))
                .collect()
        } else {
            pen.line(&[(x, self.top), (x, self.bottom)], Ink::Muted, 1.0, Some((3.0, 3.0)));
            let rows = (0..4)
                .map(|row| 9.0 + f64::from(row) * LINE_HEIGHT)
                .flat_map(|y| [self.bottom - y, self.top + y]);
            rows.flat_map(|y| beside.map(|x| (x, y))).collect()
        };
        let penalty = |&(x, y): &Point| {
            let is_outside = x - half < self.left
                || x + half > self.width
                || y < self.top
                || y > self.bottom - 6.0;
            let hits_label = taken
                .iter()
                .any(|&((a, b), other)| (a - x).abs() < half + other && (b - y).abs() < 15.0);
            4 * u32::from(is_outside)
                + 2 * u32::from(hits_label)
                + u32::from(self.crosses_curve((x, y), half))
        };
        if let Some(place) = places.iter().copied().min_by_key(penalty) {
            let place = (self.centre_for(&mark.label, place.0), place.1);
            taken.push((place, half));
            pen.text(&mark.label, place, HPos::Center, Ink::Text);
        }
    }

    fn crosses_curve(&self, (x, y): Point, half: f64) -> bool {
        self.chart.series.iter().flat_map(|series| series.points.windows(2)).any(|pair| {
            let [a, b] = [pair[0], pair[1]].map(|(x, y)| (self.across(x), self.down(y)));
            let (from, to) = (a.0.max(x - half), b.0.min(x + half));
            let height_at = |x: f64| a.1 + (b.1 - a.1) * (x - a.0) / (b.0 - a.0).max(1e-9);
            let (first, last) = (height_at(from), height_at(to));
            from <= to && first.min(last) < y + 9.0 && first.max(last) > y - 9.0
        })
    }
}

/// Draws in CSS pixels, and remembers the backend's first failure.
struct Pen<'a, B: DrawingBackend> {
    area: DrawingArea<B, Shift>,
    palette: &'a Palette,
    zoom: f64,
    text_zoom: f64,
    failure: Option<String>,
}

impl<B: DrawingBackend> Pen<'_, B> {
    fn colour(&self, ink: Ink) -> RGBColor {
        let (red, green, blue) = self.palette[ink as usize];
        RGBColor(red, green, blue)
    }

    fn pixels(&self, length: f64) -> i32 {
        (length * self.zoom).round() as i32
    }

    fn pixel(&self, (x, y): Point) -> (i32, i32) {
        (self.pixels(x), self.pixels(y))
    }

    fn keep(&mut self, result: Result<(), DrawingAreaErrorKind<B::ErrorType>>) {
        self.failure = self.failure.take().or(result.err().map(|error| error.to_string()));
    }

    fn trace(&mut self, path: &[Point], dots: &[Point], stroke: Stroke, ink: Ink) {
        match stroke {
            Stroke::Solid | Stroke::Beaded => self.line(path, ink, 2.0, None),
            Stroke::Dashed => self.line(path, ink, 2.0, Some((7.0, 4.0))),
            Stroke::Dotted => self.line(path, ink, 2.0, Some((2.0, 3.0))),
            Stroke::Dots => {}
        }
        if matches!(stroke, Stroke::Beaded | Stroke::Dots) || path.len() == 1 {
            for &dot in dots {
                self.dot(dot, 3.0, ink);
            }
        }
    }

    fn line(&mut self, path: &[Point], ink: Ink, width: f64, dashes: Option<(f64, f64)>) {
        let mut path: Vec<_> = path.iter().map(|&point| self.pixel(point)).collect();
        path.dedup();
        let style = self.colour(ink).stroke_width(self.pixels(width).max(1) as u32);
        self.keep(match dashes {
            Some((on, off)) => self.area.draw(&DashedPathElement::new(
                path,
                self.pixels(on),
                self.pixels(off),
                style,
            )),
            None => self.area.draw(&PathElement::new(path, style)),
        });
    }

    fn dot(&mut self, centre: Point, radius: f64, ink: Ink) {
        self.keep(self.area.draw(&Circle::new(
            self.pixel(centre),
            self.pixels(radius),
            self.colour(ink).filled(),
        )));
    }

    fn text(&mut self, text: &str, at: Point, anchor: HPos, ink: Ink) {
        let size = TEXT_SIZE * self.text_zoom;
        let style =
            (FONT, size).into_font().color(&self.colour(ink)).pos(Pos::new(anchor, VPos::Center));
        self.keep(self.area.draw_text(text, &style, self.pixel(at)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::axis::{Axis, Quantity};

    fn chart() -> Chart {
        Chart::new(Axis::log("Size", Quantity::Bytes), Axis::linear("Time", Quantity::Seconds))
            .series("a <b>", Stroke::Dashed, [(0.0, 1.0), (1024.0, 0.001), (4096.0, 0.002)])
            .rule("here", 2048.0)
    }

    #[test]
    fn names_stay_text_in_svg() {
        let markup = Plot::new(&chart(), 400.0).svg(&[(0, 0, 0); Ink::ALL.len()]).unwrap();
        assert!(
            markup.contains("a &lt;b&gt;") && markup.contains("2 KiB") && markup.contains("here")
        );
    }

    #[test]
    fn the_readout_follows_the_nearest_point() {
        let readout = Plot::new(&chart(), 400.0).readout(390.0).unwrap();
        assert_eq!(
            (readout.heading.as_str(), readout.lines[0].1.as_str()),
            ("Size: 4 KiB", "2 ms")
        );
    }
}
