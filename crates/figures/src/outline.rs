//! The data of an SVG path, to a tenth of a pixel.

/// Steps are relative, so that like shapes are written alike and compress well.
#[derive(Default)]
pub struct Outline {
    data: String,
    /// In tenths, as are all steps.
    pen: [i32; 2],
    start: [i32; 2],
}

impl Outline {
    pub fn data(&self) -> &str {
        &self.data
    }

    pub fn start(&mut self, at: (f64, f64)) {
        self.step('m', &[at]);
        self.start = self.pen;
    }

    pub fn line(&mut self, to: (f64, f64)) {
        self.step('l', &[to]);
    }

    /// A curve that leaves and arrives vertically, pulled towards these two heights.
    pub fn bend(&mut self, [first, second]: [f64; 2], to: (f64, f64)) {
        self.step('c', &[(f64::from(self.pen[0]) / 10.0, first), (to.0, second), to]);
    }

    pub fn close(&mut self) {
        self.data.push('z');
        self.pen = self.start;
    }

    pub fn rect(&mut self, (left, top): (f64, f64), (width, height): (f64, f64), radius: f64) {
        let (right, bottom) = (left + width, top + height);
        // Each corner, with the directions in which the pen arrives and leaves.
        let corners = [
            ((right, top), (1.0, 0.0), (0.0, 1.0)),
            ((right, bottom), (0.0, 1.0), (-1.0, 0.0)),
            ((left, bottom), (-1.0, 0.0), (0.0, -1.0)),
            ((left, top), (0.0, -1.0), (1.0, 0.0)),
        ];
        self.start((left + radius, top));
        for ((x, y), arriving, leaving) in corners {
            self.line((x - radius * arriving.0, y - radius * arriving.1));
            if radius > 0.0 {
                self.step('q', &[(x, y), (x + radius * leaving.0, y + radius * leaving.1)]);
            }
        }
        self.close();
    }

    fn step(&mut self, command: char, points: &[(f64, f64)]) {
        let from = self.pen;
        self.data.push(command);
        for &(x, y) in points {
            self.pen = [(x * 10.0).round() as i32, (y * 10.0).round() as i32];
            self.write(self.pen[0] - from[0]);
            self.write(self.pen[1] - from[1]);
        }
    }

    /// Digit by digit, since a frame has tens of thousands and `write!` would take most of it.
    fn write(&mut self, tenths: i32) {
        self.data.push(if tenths < 0 { '-' } else { ' ' });
        let (whole, tenth) = (tenths.unsigned_abs() / 10, tenths.unsigned_abs() % 10);
        for place in (0..=whole.checked_ilog10().unwrap_or(0)).rev() {
            self.data.push(digit(whole / 10u32.pow(place)));
        }
        if tenth > 0 {
            self.data.push('.');
            self.data.push(digit(tenth));
        }
    }
}

/// The last of a number's.
fn digit(number: u32) -> char {
    char::from(b'0' + (number % 10) as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_are_relative_and_rounding_does_not_add_up() {
        let mut outline = Outline::default();
        outline.start((100.04, 5.0));
        outline.line((99.5, 1205.26));
        outline.close();
        outline.start((0.0, 5.0));
        assert_eq!(outline.data(), "m 100 5l-0.5 1200.3zm-100 0");
    }
}
