//! Tori and meshes of any sides.

/// Sides are at least 2, longest first.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    sides: Vec<u32>,
    pub wraps: bool,
}

impl Grid {
    /// Sides of 1 add nothing and are dropped. `None` if that leaves none.
    pub fn new(sides: &[u32], wraps: bool) -> Option<Self> {
        let mut sides: Vec<u32> = sides.iter().copied().filter(|&side| side > 1).collect();
        sides.sort_unstable_by(|a, b| b.cmp(a));
        (!sides.is_empty()).then_some(Self { sides, wraps })
    }

    pub fn sides(&self) -> &[u32] {
        &self.sides
    }

    pub fn nodes(&self) -> u32 {
        self.sides.iter().product()
    }

    /// On the best-connected node. A ring of two joins its nodes twice.
    pub fn links_per_node(&self) -> u32 {
        self.sides.iter().map(|&side| if self.wraps || side > 2 { 2 } else { 1 }).sum()
    }

    pub fn diameter(&self) -> u32 {
        self.sides.iter().map(|&side| if self.wraps { side / 2 } else { side - 1 }).sum()
    }

    /// The cross-sections that a halving cut takes, from the longest side down. An odd side leaves
    /// a middle slice, which must itself be halved.
    pub fn cut_sections(&self) -> Vec<u32> {
        let last = self.sides.iter().position(|side| side % 2 == 0).unwrap_or(self.sides.len() - 1);
        (0..=last).map(|cut| self.sides[cut + 1..].iter().product()).collect()
    }

    pub fn bisection_links(&self) -> u32 {
        self.cut_sections().iter().sum::<u32>() * if self.wraps { 2 } else { 1 }
    }

    /// Whether that cut is known to be the smallest. Otherwise it is an upper bound.
    pub fn is_bisection_exact(&self) -> bool {
        self.sides[0].is_multiple_of(2) || self.sides.iter().all(|&side| side == self.sides[0])
    }

    /// Of full bisection, which is a link for each pair of nodes.
    pub fn bisection_fraction(&self) -> f64 {
        2.0 * f64::from(self.bisection_links()) / f64::from(self.nodes())
    }
}

/// Seconds for every node to send `bytes` in all, with both directions of the cut charged to one
/// link's rate.
pub fn all_to_all_floor(bisection_fraction: f64, bytes: f64, link_gbs: f64) -> f64 {
    bytes / (bisection_fraction * link_gbs * 1e9)
}

/// The largest whole side whose `dims`-th power is at most `nodes`.
pub fn side_within(nodes: u32, dims: u32) -> u32 {
    let guess = f64::from(nodes).powf(1.0 / f64::from(dims)).round() as u32;
    if guess.checked_pow(dims).is_some_and(|power| power <= nodes) { guess } else { guess - 1 }
}

pub fn equal_side(nodes: u32, dims: u32) -> Option<u32> {
    Some(side_within(nodes, dims)).filter(|&side| side > 1 && side.pow(dims) == nodes)
}

/// For each number of dimensions that `nodes` can have, sides as nearly equal as its factors allow.
pub fn arrangements(nodes: u32, wraps: bool) -> Vec<Grid> {
    let (mut factors, mut rest, mut factor) = (Vec::new(), nodes, 2);
    while rest > 1 {
        if factor > rest / factor {
            factor = rest;
        }
        if rest.is_multiple_of(factor) {
            factors.push(factor);
            rest /= factor;
        } else {
            factor += 1;
        }
    }
    let arrange = |dims: usize| {
        if let Some(side) = equal_side(nodes, dims as u32) {
            return Grid::new(&vec![side; dims], wraps);
        }
        let mut sides = vec![1; dims];
        for factor in factors.iter().rev() {
            *sides.iter_mut().min()? *= factor;
        }
        Grid::new(&sides, wraps)
    };
    (1..=factors.len()).filter_map(arrange).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn links(grid: &Grid) -> Vec<(usize, usize)> {
        let (mut links, mut stride) = (Vec::new(), 1);
        for &side in grid.sides() {
            let side = side as usize;
            for node in 0..grid.nodes() as usize {
                if node / stride % side + 1 < side {
                    links.push((node, node + stride));
                } else if grid.wraps {
                    links.push((node, node - (side - 1) * stride));
                }
            }
            stride *= side;
        }
        links
    }

    #[test]
    fn closed_forms_match_search_and_exhaustive_cuts() {
        let shapes: [&[u32]; 11] = [
            &[2],
            &[7],
            &[8],
            &[3, 3],
            &[4, 4],
            &[4, 5],
            &[3, 5],
            &[3, 6],
            &[2, 2, 2],
            &[2, 3, 3],
            &[2, 2, 4],
        ];
        for grid in shapes
            .iter()
            .flat_map(|sides| [true, false].map(|wraps| Grid::new(sides, wraps).unwrap()))
        {
            let (links, nodes) = (links(&grid), grid.nodes());
            let halves = (0u32..1 << nodes).filter(|half| half.count_ones() == nodes / 2);
            let smallest = halves
                .map(|half| {
                    links.iter().filter(|&&(a, b)| (half >> a ^ half >> b) & 1 == 1).count()
                })
                .min();
            assert_eq!(smallest, Some(grid.bisection_links() as usize), "{grid:?}");

            let (mut reached, mut steps) = (1u32, 0);
            while reached.count_ones() < nodes {
                reached |= links.iter().fold(0, |next, &(a, b)| {
                    next | (reached >> a & 1) << b | (reached >> b & 1) << a
                });
                steps += 1;
            }
            let degree =
                |node| links.iter().filter(|&&(a, b)| a == node || b == node).count() as u32;
            assert_eq!(
                (grid.diameter(), Some(grid.links_per_node())),
                (steps, (0..nodes as usize).map(degree).max())
            );
        }
    }

    #[test]
    fn sides_are_found_in_integers() {
        assert_eq!(
            [equal_side(4096, 3), equal_side(4000, 3), equal_side(1 << 30, 30), equal_side(3, 30)],
            [Some(16), None, Some(2), None]
        );
        let sides: Vec<_> =
            arrangements(60, true).iter().map(|grid| grid.sides().to_vec()).collect();
        assert_eq!(sides, [&[60][..], &[10, 6], &[5, 4, 3], &[5, 3, 2, 2]]);
    }
}
