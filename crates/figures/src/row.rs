//! Fitting many things in a row by showing some and leaving marked gaps for the rest.

use fabricalc_model::show;

use crate::Ink;
use crate::drawing::{Anchor, Sheet};

const GAP_WIDTH: f64 = 30.0;

/// A stretch of a row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slot {
    /// The thing shown here, or the first of those left out.
    pub index: usize,
    /// How many things a gap stands for; 0 where a thing is shown.
    pub hidden: usize,
    pub x: f64,
    pub width: f64,
}

impl Slot {
    pub fn centre(&self) -> f64 {
        self.x + self.width / 2.0
    }
}

/// Up to `most` of `total` things, in order: those in `focus`, then the first and last, then from
/// the front.
pub fn choose(total: usize, most: usize, focus: &[usize]) -> Vec<usize> {
    let mut chosen = Vec::new();
    for index in focus
        .iter()
        .copied()
        .chain([0, total.saturating_sub(1)])
        .chain(1..total)
        .filter(|&i| i < total)
    {
        if chosen.len() >= most.max(1) {
            break;
        }
        if let Err(place) = chosen.binary_search(&index) {
            chosen.insert(place, index);
        }
    }
    chosen
}

/// Shares `width` among as many of `total` things as can each have `least` of it.
pub fn spread(x: f64, width: f64, total: usize, least: f64, focus: &[usize]) -> Vec<Slot> {
    let mut most = ((width / least) as usize).min(total).max(1);
    loop {
        let (mut slots, mut next) = (Vec::new(), 0);
        for index in choose(total, most, focus).into_iter().chain([total]) {
            if index > next {
                slots.push(Slot { index: next, hidden: index - next, x, width: GAP_WIDTH });
            }
            if index < total {
                slots.push(Slot { index, hidden: 0, x, width: 0.0 });
            }
            next = index + 1;
        }
        let each = (width - slots.iter().map(|slot| slot.width).sum::<f64>()) / most as f64;
        if each >= least || most == 1 {
            let mut cursor = x;
            for slot in &mut slots {
                (slot.x, slot.width) = (cursor, if slot.hidden == 0 { each } else { GAP_WIDTH });
                cursor += slot.width;
            }
            return slots;
        }
        most -= 1;
    }
}

/// Marks the gaps of a row at height `y`, and returns the slots that show something.
pub fn mark_gaps(sheet: &mut Sheet, slots: Vec<Slot>, y: f64) -> Vec<Slot> {
    for gap in slots.iter().filter(|slot| slot.hidden > 0) {
        sheet.bold((gap.centre(), y - 7.0), "···", Anchor::Middle, Ink::Muted);
        sheet.text(
            (gap.centre(), y + 5.0),
            &format!("+{}", show::count(gap.hidden as u64)),
            Anchor::Middle,
            Ink::Muted,
        );
    }
    slots.into_iter().filter(|slot| slot.hidden == 0).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_accounts_for_everything_and_keeps_its_focus() {
        for total in [1, 4, 5, 1000] {
            let slots = spread(10.0, 400.0, total, 100.0, &[total / 2]);
            assert_eq!(slots.iter().map(|slot| slot.hidden.max(1)).sum::<usize>(), total);
            assert!(
                slots
                    .iter()
                    .any(|slot| slot.index == total / 2 && slot.hidden == 0 && slot.width >= 100.0)
            );
            assert!(slots.last().is_some_and(|last| (last.x + last.width - 410.0).abs() < 1e-9));
        }
    }
}
