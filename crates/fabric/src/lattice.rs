//! The places of a torus of up to three dimensions, and which of them are neighbours.

use std::fmt;

/// Paths are counted in floating point, and the number across a longer side would overflow.
pub const LONGEST_SIDE: u32 = 128;

/// x, y and z.
pub type Place = [u32; 3];

/// A side of 1 has no links, and one of 2 joins its two routers twice. It displays as `4x4x8`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lattice {
    pub sides: [u32; 3],
    /// Whether the wraparound of each short axis also goes halfway along each long one.
    pub is_twisted: bool,
}

impl Lattice {
    /// The smallest that has this many places and no side more than twice another; of several, the
    /// most even.
    pub fn holding(places: u32, is_twisted: bool) -> Option<Self> {
        let mut best: Option<Self> = None;
        for x in 1..=LONGEST_SIDE {
            for y in x..=LONGEST_SIDE.min(2 * x) {
                let z = if is_twisted { 2 * x } else { places.div_ceil(x * y).max(y) };
                let own = Self { sides: [x, y, z], is_twisted };
                let fits = z <= LONGEST_SIDE.min(2 * x)
                    && own.places() >= places
                    && (!is_twisted || own.can_twist());
                let rank = |lattice: Self| (lattice.places(), lattice.sides[2] - lattice.sides[0]);
                if fits && best.is_none_or(|best| rank(own) < rank(best)) {
                    best = Some(own);
                }
            }
        }
        best
    }

    /// Whether it is k × k × 2k or k × 2k × 2k, in any order.
    pub fn can_twist(self) -> bool {
        let short = self.shortest();
        short > 1
            && self.sides.contains(&(2 * short))
            && self.sides.iter().all(|&side| side == short || side == 2 * short)
    }

    pub fn places(self) -> u32 {
        self.sides.iter().product()
    }

    /// Those that have links.
    pub fn axes(self) -> impl Iterator<Item = usize> {
        (0..3).filter(move |&axis| self.sides[axis] > 1)
    }

    /// The last of the longest.
    pub fn longest_axis(self) -> usize {
        (0..3).max_by_key(|&axis| self.sides[axis]).unwrap_or(0)
    }

    /// Places are numbered with x changing fastest.
    pub fn place(self, index: u32) -> Place {
        let [x, y, _] = self.sides;
        [index % x, index / x % y, index / (x * y)]
    }

    pub fn index(self, [x, y, z]: Place) -> u32 {
        x + self.sides[0] * (y + self.sides[1] * z)
    }

    /// The neighbour along an axis, ahead or behind.
    pub fn step(self, index: u32, axis: usize, is_ahead: bool) -> u32 {
        let (mut place, side, short) = (self.place(index), self.sides[axis], self.shortest());
        let wraps = place[axis] == if is_ahead { side - 1 } else { 0 };
        place[axis] = (place[axis] + if is_ahead { 1 } else { side - 1 }) % side;
        if wraps && self.is_twisted && side == short {
            for long in (0..3).filter(|&other| self.sides[other] > short) {
                place[long] = (place[long] + short) % self.sides[long];
            }
        }
        self.index(place)
    }

    /// Each once.
    pub fn neighbours(self, index: u32) -> Vec<u32> {
        let both_ways = |axis| [true, false].map(|is_ahead| self.step(index, axis, is_ahead));
        let mut neighbours: Vec<u32> = self.axes().flat_map(both_ways).collect();
        neighbours.dedup();
        neighbours
    }

    /// The hops between the two places that lie furthest apart.
    pub fn diameter(self) -> u32 {
        if self.is_twisted {
            3 * self.shortest() / 2
        } else {
            self.sides.iter().map(|side| side / 2).sum()
        }
    }

    fn shortest(self) -> u32 {
        self.sides.into_iter().fold(u32::MAX, u32::min)
    }
}

impl fmt::Display for Lattice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, z] = self.sides;
        write!(f, "{x}x{y}x{z}")
    }
}
