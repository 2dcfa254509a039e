//! Drawings: SVG laid out at a few widths, so that text stays its size from a phone to a desk.
//!
//! All text and attributes are escaped here; nothing else in the project writes markup.

use std::fmt::{self, Write};

use serde::{Deserialize, Serialize};

use crate::outline::Outline;
use crate::plot::Palette;
use crate::{FONT, Ink, text_width};

const WIDTHS: [f64; 3] = [330.0, 560.0, 820.0];
pub const TEXT_SIZE: f64 = 11.0;

pub type Point = (f64, f64);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Drawing {
    /// Narrowest first.
    sheets: Vec<Sheet>,
}

/// One layout of a drawing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sheet {
    pub width: f64,
    height: f64,
    body: String,
}

/// In a read-out, this begins the line that says what choosing the shape does.
pub const INVITATION: &str = "\nSelect to ";

/// What choosing a shape or a table row does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    Set {
        input: String,
        value: String,
    },
    /// Adds the value to a comma list, or takes it out.
    Toggle {
        input: String,
        value: String,
    },
    /// Shows another scenario, which the other tools do not follow.
    Open {
        link: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paint {
    pub fill: Option<Ink>,
    pub stroke: Option<Ink>,
    pub width: f64,
    pub opacity: f64,
    pub dashed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

impl Drawing {
    /// `lay_out` draws on a sheet and returns the height that it used.
    pub fn new(lay_out: &dyn Fn(&mut Sheet) -> f64) -> Self {
        Self { sheets: WIDTHS.map(|width| Sheet::new(width, lay_out)).into() }
    }

    /// For a page that does not know its width, and leaves the choice to its stylesheet.
    pub fn markup_of_every_sheet(&self) -> String {
        self.sheets.iter().map(Sheet::markup).collect()
    }

    /// The widest layout that needs little shrinking to fit `room`.
    pub fn sheet(&self, room: f64) -> &Sheet {
        self.sheets.iter().rfind(|sheet| sheet.width * 0.92 <= room).unwrap_or(&self.sheets[0])
    }
}

impl Action {
    pub fn set(input: &str, value: impl ToString) -> Self {
        Self::Set { input: input.to_owned(), value: value.to_string() }
    }

    /// The input that it changes.
    pub fn input(&self) -> Option<&str> {
        match self {
            Self::Set { input, .. } | Self::Toggle { input, .. } => Some(input),
            Self::Open { .. } => None,
        }
    }

    pub fn toggle(input: &str, value: impl ToString) -> Self {
        Self::Toggle { input: input.to_owned(), value: value.to_string() }
    }
}

impl Frame {
    pub fn new(x: f64, y: f64, width: f64, height: f64) -> Self {
        Self { x, y, width, height }
    }

    pub fn around((x, y): Point, width: f64, height: f64) -> Self {
        Self::new(x - width / 2.0, y - height / 2.0, width, height)
    }

    pub fn centre(self) -> Point {
        (self.x + self.width / 2.0, self.y + self.height / 2.0)
    }

    pub fn holds(self, (x, y): Point) -> bool {
        (self.x..=self.x + self.width).contains(&x) && (self.y..=self.y + self.height).contains(&y)
    }

    pub fn top(self) -> Point {
        (self.centre().0, self.y)
    }

    pub fn bottom(self) -> Point {
        (self.centre().0, self.y + self.height)
    }
}

impl Paint {
    pub const SWITCH: Self = Self { width: 0.75, ..Self::boxed(Ink::Line, Ink::Wire) };

    pub const fn fill(ink: Ink) -> Self {
        Self { fill: Some(ink), stroke: None, width: 1.0, opacity: 1.0, dashed: false }
    }

    pub const fn stroke(ink: Ink, width: f64) -> Self {
        Self { fill: None, stroke: Some(ink), width, opacity: 1.0, dashed: false }
    }

    pub const fn boxed(fill: Ink, stroke: Ink) -> Self {
        Self { stroke: Some(stroke), ..Self::fill(fill) }
    }

    pub const fn dashed(self) -> Self {
        Self { dashed: true, ..self }
    }

    pub const fn faded(self, opacity: f64) -> Self {
        Self { opacity, ..self }
    }

    /// An ink that can be read on this paint.
    pub fn contrast(self) -> Ink {
        match self.fill {
            Some(
                Ink::Accent
                | Ink::Second
                | Ink::Third
                | Ink::Fourth
                | Ink::Fault
                | Ink::Text
                | Ink::Muted,
            ) => Ink::Panel,
            _ => Ink::Text,
        }
    }
}

impl fmt::Display for Paint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.fill {
            Some(ink) => write!(f, r#"fill="var({})""#, ink.property())?,
            None => f.write_str(r#"fill="none""#)?,
        }
        if let Some(ink) = self.stroke {
            write!(f, r#" stroke="var({})" stroke-width="{}""#, ink.property(), Short(self.width))?;
        }
        if self.opacity < 1.0 {
            write!(f, r#" opacity="{}""#, Short(self.opacity))?;
        }
        if self.dashed { f.write_str(r#" stroke-dasharray="4 3""#) } else { Ok(()) }
    }
}

impl Sheet {
    /// `lay_out` draws on it and returns the height that it used.
    pub fn new(width: f64, lay_out: &dyn Fn(&mut Self) -> f64) -> Self {
        let mut sheet = Self { width, height: 0.0, body: String::new() };
        sheet.height = lay_out(&mut sheet).ceil();
        sheet
    }

    /// For the page, whose stylesheet supplies the colours.
    pub fn markup(&self) -> String {
        let Self { width, height, body } = self;
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}" font-family="{FONT}" font-size="{TEXT_SIZE}"><rect width="{width}" height="{height}" fill="var(--panel)"/>{body}</svg>"#
        )
    }

    /// The same, where choosing a shape may not change these inputs.
    pub fn markup_without(&self, locked: &[String]) -> String {
        let mut markup = self.markup();
        for (input, verb) in locked.iter().flat_map(|input| [(input, "set"), (input, "toggle")]) {
            markup = markup.replace(&format!(r#" data-{verb}="{input}""#), "");
        }
        markup
    }

    /// For a file of its own.
    pub fn svg(&self, palette: &Palette) -> String {
        Ink::ALL.iter().zip(palette).fold(self.markup(), |markup, (ink, (red, green, blue))| {
            markup.replace(
                &format!("\"var({})\"", ink.property()),
                &format!("\"#{red:02x}{green:02x}{blue:02x}\""),
            )
        })
    }

    pub fn rect(&mut self, frame: Frame, radius: f64, paint: Paint) {
        let [x, y, width, height] =
            [frame.x, frame.y, frame.width.max(0.0), frame.height.max(0.0)].map(Short);
        self.add(format_args!(
            r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{}" {paint}/>"#,
            Short(radius)
        ));
    }

    pub fn circle(&mut self, (x, y): Point, radius: f64, paint: Paint) {
        self.add(format_args!(
            r#"<circle cx="{}" cy="{}" r="{}" {paint}/>"#,
            Short(x),
            Short(y),
            Short(radius)
        ));
    }

    pub fn line(&mut self, points: &[Point], paint: Paint) {
        self.add(format_args!(r#"<polyline points=""#));
        for &(x, y) in points {
            self.add(format_args!("{},{} ", Short(x), Short(y)));
        }
        self.add(format_args!(r#"" {paint}/>"#));
    }

    /// `class` is for the stylesheet.
    pub fn path(&mut self, outline: &Outline, paint: Paint, class: Option<&str>) {
        let class = class.map(|class| format!(r#" class="{class}""#)).unwrap_or_default();
        if !outline.data().is_empty() {
            self.add(format_args!(r#"<path d="{}" {paint}{class}/>"#, outline.data()));
        }
    }

    /// A curve that leaves and arrives in the direction of `towards`.
    pub fn curve(&mut self, from: Point, towards: Point, to: Point, paint: Paint) {
        let [a, b, c, d, e, f] = [from.0, from.1, towards.0, towards.1, to.0, to.1].map(Short);
        self.add(format_args!(r#"<path d="M{a} {b}Q{c} {d} {e} {f}" {paint}/>"#));
    }

    pub fn arrow(&mut self, from: Point, to: Point, paint: Paint) {
        let angle = (to.1 - from.1).atan2(to.0 - from.0);
        let barb =
            |turn: f64| (to.0 - 6.0 * (angle + turn).cos(), to.1 - 6.0 * (angle + turn).sin());
        self.line(&[from, to], paint);
        self.line(&[barb(0.5), to, barb(-0.5)], Paint { dashed: false, ..paint });
    }

    /// Text centred vertically on `at`.
    pub fn text(&mut self, at: Point, text: &str, anchor: Anchor, ink: Ink) {
        self.styled_text(at, text, anchor, ink, "");
    }

    pub fn bold(&mut self, at: Point, text: &str, anchor: Anchor, ink: Ink) {
        self.styled_text(at, text, anchor, ink, r#" font-weight="600""#);
    }

    /// Centred text on a patch of background, to stand clear of the lines beneath it.
    pub fn tag(&mut self, at: Point, text: &str, ink: Ink) {
        self.rect(
            Frame::around(at, text_width(text, TEXT_SIZE) + 6.0, 14.0),
            3.0,
            Paint::fill(Ink::Panel),
        );
        self.text(at, text, Anchor::Middle, ink);
    }

    /// A box with a label in its middle.
    pub fn labelled(&mut self, frame: Frame, label: &str, paint: Paint) {
        self.rect(frame, 3.0, paint);
        if !label.is_empty() {
            self.text(frame.centre(), label, Anchor::Middle, paint.contrast());
        }
    }

    /// Shapes that share a hover read-out and, if there is one, an action.
    pub fn item(&mut self, tip: &str, action: Option<&Action>, draw: impl FnOnce(&mut Self)) {
        self.add(format_args!(r#"<g data-tip="{}""#, Escaped(tip)));
        let attributes = action.map(|action| match action {
            Action::Set { input, value } => ("set", input.as_str(), value),
            Action::Toggle { input, value } => ("toggle", input.as_str(), value),
            Action::Open { link } => ("open", "", link),
        });
        if let Some((verb, input, value)) = attributes {
            self.add(format_args!(
                r#" data-{verb}="{}" data-value="{}""#,
                Escaped(input),
                Escaped(value)
            ));
        }
        self.body.push('>');
        draw(self);
        self.body.push_str("</g>");
    }

    /// Swatches and their meanings from `top` down, wrapped to the sheet. Returns where they end.
    pub fn legend(&mut self, top: f64, entries: &[(Paint, &str)]) -> f64 {
        let (mut x, mut y) = (1.0, top + 9.0);
        for &(paint, meaning) in entries {
            let length = 34.0 + text_width(meaning, TEXT_SIZE);
            if x > 1.0 && x + length - 12.0 > self.width {
                (x, y) = (1.0, y + 18.0);
            }
            match paint.fill {
                Some(_) => self.rect(Frame::new(x + 3.0, y - 6.0, 12.0, 12.0), 2.0, paint),
                None => self.line(&[(x, y), (x + 16.0, y)], paint),
            }
            self.text((x + 21.0, y), meaning, Anchor::Start, Ink::Muted);
            x += length;
        }
        y + 10.0
    }

    fn styled_text(&mut self, (x, y): Point, text: &str, anchor: Anchor, ink: Ink, style: &str) {
        let (x, y, anchor) =
            (Short(x), Short(y + 0.35 * TEXT_SIZE), ["start", "middle", "end"][anchor as usize]);
        let (paint, text) = (Paint::fill(ink), Escaped(text));
        self.add(format_args!(
            r#"<text x="{x}" y="{y}" text-anchor="{anchor}" {paint}{style}>{text}</text>"#
        ));
    }

    fn add(&mut self, markup: fmt::Arguments<'_>) {
        self.body.write_fmt(markup).expect("writing to a string cannot fail");
    }
}

/// The start of `text` that fits `room`, with an ellipsis where it was cut.
pub fn clipped(text: &str, room: f64) -> String {
    let most = (room / text_width("m", TEXT_SIZE)).max(1.0) as usize;
    if text.chars().count() <= most {
        text.to_owned()
    } else {
        text.chars().take(most - 1).chain(['…']).collect()
    }
}

/// A length to two decimals, written as integers because that is several times quicker.
struct Short(f64);

impl fmt::Display for Short {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hundredths = (self.0.abs() * 100.0).round() as u32;
        let sign = if self.0 < 0.0 { "-" } else { "" };
        match hundredths % 100 {
            0 => write!(f, "{sign}{}", hundredths / 100),
            rest => write!(f, "{sign}{}.{rest:02}", hundredths / 100),
        }
    }
}

struct Escaped<'a>(&'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            _ if c.is_control() => f.write_char(' '),
            _ => f.write_char(c),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn users_text_stays_text() {
        let text = r#""><script>&"#;
        let drawing = Drawing::new(&|sheet| {
            sheet.item(text, Some(&Action::set("x", text)), |sheet| {
                sheet.tag((-1.5, 2.0), text, Ink::Text);
            });
            20.0
        });
        let markup = drawing.sheet(400.0).svg(&[(255, 0, 16); Ink::ALL.len()]);
        assert_eq!(markup.matches("&quot;&gt;&lt;script&gt;&amp;").count(), 3);
        assert!(
            markup.contains(r#"x="-1.50""#)
                && markup.contains("#ff0010")
                && !markup.contains("var(")
        );
    }
}
