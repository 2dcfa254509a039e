//! The sides of a torus, as people write them.

use fabricalc_fabric::lattice::{LONGEST_SIDE, Lattice};

pub const NOT_SIDES: &str = "is not a list of whole sides, such as 4x4x8";

/// Any number of them, each at least 1.
pub fn read(text: &str) -> Option<Vec<u32>> {
    let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0);
    text.split(['x', 'X', '×', '*', ',']).map(side).collect()
}

/// Those of a fabric, where the missing ones are 1.
pub fn of_fabric(text: &str) -> Result<[u32; 3], String> {
    let mut sides = read(text).ok_or(NOT_SIDES)?;
    if sides.iter().any(|&side| side > LONGEST_SIDE) {
        return Err(format!("has a side longer than the most, {LONGEST_SIDE}"));
    }
    sides.resize(sides.len().max(3), 1);
    sides.try_into().map_err(|_| "has more than three sides".into())
}

/// As links hold them.
pub fn tidy(text: &str) -> Result<String, String> {
    of_fabric(text).map(|sides| Lattice { sides, is_twisted: false }.to_string())
}
