//! The oversubscription cliff, from runs of `osu_mbw_mr` at several pair counts.

use fabricalc_model::show;
use serde::Serialize;

use super::judge::Judged;

/// A pair that keeps less than this share of the best rate is past the cliff.
const KEPT: f64 = 0.85;

#[derive(Serialize)]
pub struct Cliff {
    pub per_pair_gbs: f64,
    /// The most that all pairs reached together.
    pub ceiling_gbs: f64,
    /// The fewest pairs that were seen to lose rate.
    pub first_slow_pairs: Option<u32>,
    /// The pairs at full rate that fill the ceiling.
    pub saturation_pairs: Option<f64>,
    /// Offered load over the ceiling, at the most pairs tried.
    pub oversubscription: f64,
    /// Pairs, and the best total at that count.
    #[serde(skip)]
    pub totals: Vec<(f64, f64)>,
}

impl Cliff {
    pub(super) fn find(runs: &[Judged]) -> Option<Self> {
        let mut totals: Vec<(f64, f64)> = Vec::new();
        for run in runs {
            let (Some(pairs), Some(total @ 1e-9..)) =
                (run.pairs.map(f64::from), run.peak_busbw_gbs)
            else {
                continue;
            };
            let place = totals.iter().take_while(|known| known.0 < pairs).count();
            match totals.get_mut(place).filter(|known| known.0 == pairs) {
                Some(known) => known.1 = known.1.max(total),
                None => totals.insert(place, (pairs, total)),
            }
        }
        let &(most, _) = totals.get(1).and(totals.last())?;
        let (mut per_pair_gbs, mut ceiling_gbs, mut first_slow_pairs) = (0.0_f64, 0.0_f64, None);
        for &(pairs, total) in &totals {
            (per_pair_gbs, ceiling_gbs) = (per_pair_gbs.max(total / pairs), ceiling_gbs.max(total));
            // A dip that recovers is noise.
            first_slow_pairs = first_slow_pairs
                .or(Some(pairs as u32))
                .filter(|_| total / pairs < KEPT * per_pair_gbs);
        }
        let saturation_pairs = first_slow_pairs.map(|_| ceiling_gbs / per_pair_gbs);
        let oversubscription = most * per_pair_gbs / ceiling_gbs;

        Some(Self {
            per_pair_gbs,
            ceiling_gbs,
            first_slow_pairs,
            saturation_pairs,
            oversubscription,
            totals,
        })
    }

    pub(super) fn warning(&self) -> Option<String> {
        self.saturation_pairs.map(|_| {
            format!(
                "The pairs share a bottleneck of {}. If each had NICs of its own, the path \
                 between them is oversubscribed at least {}; processes that share a NIC look the \
                 same.",
                show::gbs(self.ceiling_gbs),
                show::ratio(self.oversubscription)
            )
        })
    }

    pub fn sentence(&self) -> String {
        let each = show::gbs(self.per_pair_gbs);
        match self.saturation_pairs.zip(self.first_slow_pairs) {
            Some((full, slow)) => format!(
                "The cliff is at about {} pairs: each gets {each} until then, and less at {}.",
                show::decimals(full, 1),
                show::count(slow)
            ),
            None => {
                format!("There is no cliff at the pair counts tried: each pair keeps about {each}.")
            }
        }
    }
}
