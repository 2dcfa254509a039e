//! Where ranks sit, and which links of their ring that puts on the fabric.

use crate::random::Random;

pub const MOST_RANKS: u32 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mapping {
    Block,
    Cyclic,
    Random,
    Snake,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Seat {
    pub node: u32,
    pub local: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hop {
    InNode,
    SameRail,
    CrossRail,
}

choices!(Mapping {
    Block: "block" "Block",
    Cyclic: "cyclic" "Cyclic",
    Random: "random" "Random",
    Snake: "snake" "Snake",
});

/// Links of a ring that leave their node, and those of them that change rail.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crossings {
    pub cross_node: u32,
    pub cross_rail: u32,
}

impl Mapping {
    /// Each rank's seat.
    pub fn seats(self, nodes: u32, gpus_per_node: u32, seed: u32) -> Vec<Seat> {
        let seat = |rank: u32| {
            let (node, local) = (rank / gpus_per_node, rank % gpus_per_node);
            match self {
                Self::Cyclic => Seat { node: rank % nodes, local: rank / nodes },
                Self::Snake if node % 2 == 1 => Seat { node, local: gpus_per_node - 1 - local },
                Self::Block | Self::Random | Self::Snake => Seat { node, local },
            }
        };
        let mut seats: Vec<Seat> = (0..nodes * gpus_per_node).map(seat).collect();
        if self == Self::Random {
            Random::new(seed).shuffle(&mut seats);
        }
        seats
    }
}

/// The ring's links, the wrap included.
pub fn ring(seats: &[Seat]) -> impl Iterator<Item = (Seat, Seat)> {
    seats.iter().copied().zip(seats.iter().copied().cycle().skip(1))
}

pub fn hop(from: Seat, to: Seat, rails: u32) -> Hop {
    match from.local % rails == to.local % rails {
        _ if from.node == to.node => Hop::InNode,
        true => Hop::SameRail,
        false => Hop::CrossRail,
    }
}

pub fn crossings(seats: &[Seat], rails: u32) -> Crossings {
    let mut counts = [0; 3];
    for (from, to) in ring(seats) {
        counts[hop(from, to, rails) as usize] += 1;
    }
    Crossings { cross_node: counts[1] + counts[2], cross_rail: counts[2] }
}
