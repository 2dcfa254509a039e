//! An axis: its scale, its range and ticks at round values.

use fabricalc_model::{round, show};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    /// With the unit, unless the ticks carry it.
    pub label: String,
    pub quantity: Quantity,
    pub logarithmic: bool,
}

/// How an axis's values are written, and which of them count as round.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Quantity {
    Number,
    Count,
    Bytes,
    Seconds,
    Hours,
    Percent,
    Ratio,
    Dollars,
}

impl Quantity {
    pub fn show(self, value: f64) -> String {
        match self {
            Self::Number if (1e7..1e13).contains(&value) && value % 1e6 == 0.0 => {
                format!("{} million", show::number(value / 1e6))
            }
            Self::Number | Self::Count => show::number(value),
            Self::Bytes => show::bytes(value),
            Self::Seconds => show::seconds(value),
            Self::Percent => show::percent(value),
            Self::Hours => format!("{} h", show::rough(value)),
            Self::Dollars => show::millions(value),
            Self::Ratio => show::ratio(value),
        }
    }
}

/// An axis fitted to data.
#[derive(Clone, Debug, PartialEq)]
pub struct Scale {
    logarithmic: bool,
    low: f64,
    high: f64,
    pub ticks: Vec<f64>,
}

impl Axis {
    pub fn linear(label: &str, quantity: Quantity) -> Self {
        Self { label: label.to_owned(), quantity, logarithmic: false }
    }

    pub fn log(label: &str, quantity: Quantity) -> Self {
        Self { label: label.to_owned(), quantity, logarithmic: true }
    }

    pub fn can_show(&self, value: f64) -> bool {
        value.is_finite() && (value > 0.0 || !self.logarithmic)
    }

    /// A scale over `values` with about `most` ticks. A `roomy` one starts from zero and leaves
    /// space above the data.
    pub fn fit(&self, values: impl Iterator<Item = f64>, most: usize, roomy: bool) -> Scale {
        let shown = values.filter(|&value| self.can_show(value));
        let (low, high) = shown
            .fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
        let (low, high) = if low > high { (1.0, 1.0) } else { (low, high) };
        let most = most.max(2) as f64;
        if self.logarithmic {
            let margin = if roomy || round::same(low, high) {
                (high / low).powf(0.06).max(1.5)
            } else {
                1.0
            };
            let (low, high) = (low / margin, high * margin);
            return Scale { logarithmic: true, low, high, ticks: self.log_ticks(low, high, most) };
        }
        let (low, high) = if roomy { (low.min(0.0), high * 1.08) } else { (low, high) };
        let high = if high > low { high } else { low + 1.0 };
        let mut step = round_step((high - low) / most);
        if self.quantity == Quantity::Count {
            step = step.max(1.0);
        }
        let ticks = (round::ceil(low / step) as i64..=round::floor(high / step) as i64)
            .map(|i| i as f64 * step);
        Scale { logarithmic: false, low, high, ticks: ticks.collect() }
    }

    fn log_ticks(&self, low: f64, high: f64, most: f64) -> Vec<f64> {
        let is_binary =
            matches!(self.quantity, Quantity::Count | Quantity::Bytes | Quantity::Ratio);
        let base: f64 = if is_binary { 2.0 } else { 10.0 };
        let span = (high / low).log(base);
        let stride = (span / most).ceil().max(1.0) as i32;
        let multiples: &[f64] =
            if !is_binary && span * 3.0 <= most + 3.0 { &[1.0, 2.0, 5.0] } else { &[1.0] };
        let powers = (low.log(base).floor() as i32..=high.log(base).ceil() as i32)
            .filter(|power| power % stride == 0);
        let ticks = powers
            .flat_map(|power| multiples.iter().map(move |multiple| multiple * base.powi(power)));
        let is_whole = |tick: f64| !is_binary || tick >= 1.0;
        ticks
            .filter(|&tick| {
                round::at_most(low, tick) && round::at_most(tick, high) && is_whole(tick)
            })
            .collect()
    }
}

impl Scale {
    /// Where a value lies, from 0 at the low end to 1 at the high.
    pub fn place(&self, value: f64) -> f64 {
        if self.logarithmic {
            (value / self.low).ln() / (self.high / self.low).ln()
        } else {
            (value - self.low) / (self.high - self.low)
        }
    }
}

/// The least of 1, 2 or 5 times a power of ten that is at least `rough`.
fn round_step(rough: f64) -> f64 {
    let power = 10f64.powf(rough.log10().floor());
    [1.0, 2.0, 5.0]
        .into_iter()
        .map(|m| m * power)
        .find(|&step| round::at_most(rough, step))
        .unwrap_or(10.0 * power)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round() {
        let ticks =
            |axis: Axis, values: [f64; 2], roomy| axis.fit(values.into_iter(), 5, roomy).ticks;
        assert_eq!(
            ticks(Axis::linear("", Quantity::Number), [12.0, 47.0], true),
            [0.0, 20.0, 40.0]
        );
        assert_eq!(ticks(Axis::linear("", Quantity::Count), [1.0, 3.0], false), [1.0, 2.0, 3.0]);
        assert_eq!(
            ticks(Axis::log("", Quantity::Count), [64.0, 65536.0], false),
            [64.0, 256.0, 1024.0, 4096.0, 16384.0, 65536.0]
        );
    }

    #[test]
    fn one_value_or_none_still_makes_a_scale() {
        for axis in [Axis::linear("", Quantity::Number), Axis::log("", Quantity::Bytes)] {
            for values in [&[][..], &[8.0], &[0.0, f64::NAN]] {
                assert!(axis.fit(values.iter().copied(), 5, false).place(8.0).is_finite());
            }
        }
    }
}
