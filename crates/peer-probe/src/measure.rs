//! Timing and verifying copies of one size from one buffer to another.

use fabricalc_formats::probe::{Method, Rate};

use crate::driver::{Buffer, Context, Stream};
use crate::failure::Result;
use crate::pattern;

pub const WARM_UP_COPIES: u32 = 4;
/// Patterns pass through host memory in pieces of this size.
const PIECE_BYTES: u64 = 4 << 20;

/// A buffer and a stream at each end of a pair.
pub struct Bench<'a> {
    source: End<'a>,
    destination: End<'a>,
    seed: u64,
}

struct End<'a> {
    stream: Stream<'a>,
    buffer: Buffer<'a>,
}

impl<'a> Bench<'a> {
    /// Samples take their patterns from the seeds after `seed`.
    pub fn new(
        source: &'a Context,
        destination: &'a Context,
        bytes: u64,
        seed: u64,
    ) -> Result<Self> {
        let end = |context: &'a Context| -> Result<End<'a>> {
            Ok(End { stream: Stream::new(context)?, buffer: context.allocate(bytes)? })
        };
        Ok(Self { source: end(source)?, destination: end(destination)?, seed })
    }

    pub fn rate(&mut self, bytes: u64, method: &Method) -> Result<Rate> {
        let (mut rates, mut wrong_bytes) = (Vec::new(), 0);
        for _ in 0..method.samples {
            self.seed += 1;
            self.fill_source(bytes)?;
            rates.push(self.time(bytes, method)?);
            wrong_bytes += self.count_wrong(bytes)?;
        }
        rates.sort_by(f64::total_cmp);
        let last = rates.len() - 1;
        let median = rates[last / 2].midpoint(rates[last.div_ceil(2)]);
        let [median_gbs, min_gbs, max_gbs] = [median, rates[0], rates[last]].map(significant);
        Ok(Rate { bytes, median_gbs, min_gbs, max_gbs, wrong_bytes })
    }

    fn fill_source(&self, bytes: u64) -> Result<()> {
        self.for_each_piece(bytes, |piece, offset| {
            self.source.stream.upload(piece, &self.source.buffer, offset)
        })
    }

    /// One sample, in GB/s.
    fn time(&self, bytes: u64, method: &Method) -> Result<f64> {
        let (stream, from, to) =
            (&self.source.stream, &self.source.buffer, &self.destination.buffer);
        stream.copy(from, to, bytes, method.warm_up_copies)?;
        // Otherwise the warm-up's bytes would vouch for timed copies that moved nothing.
        self.destination.stream.zero(to, bytes)?;
        let seconds = stream.time_copy(from, to, bytes, method.copies_per_sample)?;
        let gbs = bytes as f64 * f64::from(method.copies_per_sample) / seconds / 1e9;
        if gbs.is_finite() && gbs > 0.0 {
            Ok(gbs)
        } else {
            Err(format!("the driver timed the copies at {seconds} s"))
        }
    }

    fn count_wrong(&self, bytes: u64) -> Result<u64> {
        let (mut found, mut wrong) = (Vec::new(), 0);
        self.for_each_piece(bytes, |expected, offset| {
            found.resize(expected.len(), 0);
            self.destination.stream.download(&self.destination.buffer, offset, &mut found)?;
            wrong += pattern::differences(expected, &found);
            Ok(())
        })?;
        Ok(wrong)
    }

    /// Hands over the current pattern piece by piece, each with its offset.
    fn for_each_piece(
        &self,
        bytes: u64,
        mut take: impl FnMut(&[u8], u64) -> Result<()>,
    ) -> Result<()> {
        let mut piece = Vec::new();
        (0..bytes).step_by(PIECE_BYTES as usize).try_for_each(|offset| {
            piece.resize(PIECE_BYTES.min(bytes - offset) as usize, 0);
            pattern::fill(&mut piece, self.seed, offset);
            take(&piece, offset)
        })
    }
}

/// Six digits, as many as the driver's single-precision time holds. More would only lengthen a
/// fleet's file.
fn significant(rate: f64) -> f64 {
    format!("{rate:.5e}").parse().unwrap_or(rate)
}
