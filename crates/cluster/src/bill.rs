//! A bill of materials.

use fabricalc_catalogue::part::Part;
use fabricalc_model::units::{Dollars, Watts};
use fabricalc_model::{reliability, round};
use serde::Serialize;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bill {
    pub lines: Vec<Line>,
    spares: Sparing,
}

/// How many spares a line gets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sparing {
    Percent(f64),
    /// Enough for the failures in a lead time, with a confidence, and at least one. The others are
    /// the failures of one part in that time; each part of a link is given all of a link's.
    ForFailures {
        of_switch: f64,
        of_link: f64,
        confidence: f64,
    },
}

impl Default for Sparing {
    fn default() -> Self {
        Self::Percent(0.0)
    }
}

impl Sparing {
    fn of(self, part: &Part, installed: u32) -> u32 {
        match self {
            Self::Percent(percent) => round::ceil(f64::from(installed) * percent / 100.0) as u32,
            Self::ForFailures { of_switch, of_link, confidence } => {
                let each = if part.rack_units > 0 { of_switch } else { of_link };
                reliability::spares(f64::from(installed) * each, confidence).max(1)
            }
        }
    }
}

/// Spares cost money but take no rack space or power.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Line {
    pub item: String,
    /// What to order it by, if it is a listed part.
    pub part: Option<String>,
    pub length_m: Option<f64>,
    pub installed: u32,
    pub spares: u32,
    pub rack_units: u32,
    /// Typical.
    pub power_w: Watts,
    /// A switch's includes its modules, whose own line leaves that out.
    pub max_power_w: Watts,
    pub unit_price_usd: Dollars,
    pub cost_usd: Dollars,
}

impl Bill {
    pub fn new(spares: Sparing) -> Self {
        Self { lines: Vec::new(), spares }
    }

    /// Adds a line, unless none are installed.
    pub fn add(&mut self, item: &str, part: &Part, length_m: Option<f64>, installed: u32) {
        if installed == 0 {
            return;
        }
        let spares = self.spares.of(part, installed);
        let price = part.price + part.price_per_m * length_m.unwrap_or(0.0);
        // In whole cents, so that the line multiplies out as it is shown.
        let price = Dollars((price.0 * 100.0).round() / 100.0);
        self.lines.push(Line {
            item: item.to_owned(),
            part: Some(part.name.to_string()).filter(|name| !name.is_empty()),
            length_m,
            installed,
            spares,
            rack_units: installed.saturating_mul(part.rack_units),
            power_w: part.typical * f64::from(installed),
            max_power_w: part.most * f64::from(installed),
            unit_price_usd: price,
            cost_usd: price * f64::from(installed + spares),
        });
    }

    /// Adds a line for what comes with something else, and so has no price or spares of its own.
    pub fn add_supplied(&mut self, item: &str, part: &Part, installed: u32) {
        let mut supplied = Self::default();
        supplied.add(item, &Part { price: Dollars(0.0), ..part.clone() }, None, installed);
        self.lines.extend(supplied.lines);
    }

    /// Spares included.
    pub fn cost(&self) -> Dollars {
        self.lines.iter().map(|line| line.cost_usd).sum()
    }

    pub fn power(&self) -> Watts {
        self.lines.iter().map(|line| line.power_w).sum()
    }

    pub fn max_power(&self) -> Watts {
        self.lines.iter().map(|line| line.max_power_w).sum()
    }

    /// What is to be bought on top of an earlier bill for the same fabric.
    pub fn beyond(&self, earlier: &Self) -> Self {
        let mut added = self.clone();
        for line in &mut added.lines {
            let is_same = |old: &&Line| {
                (&old.item, &old.part, old.length_m) == (&line.item, &line.part, line.length_m)
            };
            let Some(old) = earlier.lines.iter().find(is_same) else { continue };
            line.installed -= old.installed;
            line.spares -= old.spares;
            line.rack_units -= old.rack_units;
            line.power_w.0 -= old.power_w.0;
            line.max_power_w.0 -= old.max_power_w.0;
            line.cost_usd = line.unit_price_usd * f64::from(line.installed + line.spares);
        }
        added.lines.retain(|line| line.installed > 0);
        added
    }
}
