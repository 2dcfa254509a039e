//! The rows of one nccl-tests table, and what they imply of the run.

use fabricalc_model::collective::Collective;

use super::columns::{Cells, Columns, Half, Started};
use super::run::{Clue, Row, Run};

/// What the header and the rows so far say of a table.
#[derive(Default)]
pub struct Table<'a> {
    pub columns: Option<Columns<'a>>,
    /// The times are the host's, to enqueue the collective.
    pub is_cpu_time: bool,
    /// The footer says that no value was wrong.
    pub is_passed: bool,
    reduces: bool,
    has_redop: bool,
    has_root: bool,
    /// Whether the values of each half were checked.
    is_checked: [bool; 2],
    /// For each row of the run, its wrong values in place.
    wrong_in_place: Vec<f64>,
    half_rows: u32,
    /// The row with the highest algbw, which has the most digits: algbw, busbw and bytes ÷ time.
    fastest: (f64, f64, f64),
}

impl<'a> Table<'a> {
    pub fn headed(columns: Option<Columns<'a>>) -> Self {
        let is_cpu_time =
            columns.as_ref().is_some_and(|own| own.has("cputime") && !own.has("time"));
        Self { columns, is_cpu_time, ..Self::default() }
    }

    /// Without headings, a row of one half may yet get its other.
    pub fn is_whole(&self, row: &Started) -> bool {
        match &self.columns {
            Some(columns) => columns.is_whole(row),
            None => Some(Columns::usual(row))
                .is_some_and(|own| own.has_two_halves() && own.is_whole(row)),
        }
    }

    pub fn read(&self, row: &Started<'a>) -> Option<Cells<'a>> {
        match &self.columns {
            Some(columns) => columns.read(row),
            None => Columns::usual(row).read(row),
        }
    }

    pub fn add(&mut self, cells: Cells, run: &mut Run) {
        self.note_operation(cells.redop, cells.root);
        self.half_rows += u32::from(cells.lacks_half);
        if cells.is_doubtful {
            run.note(Clue::Inconsistent);
        }
        self.push(cells.bytes, cells.halves, run);
    }

    pub fn note_operation(&mut self, redop: Option<&str>, root: Option<i32>) {
        self.has_redop |= redop.is_some();
        self.reduces |= redop.is_some_and(|name| !name.is_empty() && !name.starts_with("none"));
        self.has_root |= root.is_some_and(|root| root >= 0);
    }

    pub fn push(&mut self, bytes: u64, mut halves: [Option<Half>; 2], run: &mut Run) {
        // Old logs print the largest error here, and one below 1 is rounding.
        let wrong = halves.map(|half| half.and_then(|half| half.wrong).unwrap_or(0.0).floor());
        for (slot, is_checked) in halves.iter_mut().zip(&mut self.is_checked) {
            let Some(half) = slot else { continue };
            *is_checked |= half.wrong.is_some();
            if self.is_cpu_time && half.algbw >= 0.1 {
                half.microseconds = bytes as f64 / half.algbw / 1e3;
            }
            if bytes > 0 && half.microseconds < 1e-3 {
                *slot = None;
            }
        }
        let Some(first) = halves[0].or(halves[1]) else {
            run.unread_rows += 1;
            return;
        };
        if first.algbw > self.fastest.0 {
            self.fastest = (first.algbw, first.busbw, bytes as f64 / first.microseconds / 1e3);
        }
        self.wrong_in_place.push(wrong[1]);
        run.rows.push(Row {
            bytes,
            microseconds: first.microseconds,
            busbw_gbs: first.busbw,
            in_place_microseconds: halves[1].unwrap_or(first).microseconds,
            wrong: wrong[0],
        });
    }

    /// Fills in what the columns imply, and gives the least and the most ranks that busbw ÷ algbw
    /// allows.
    pub fn settle(&self, run: &mut Run) -> Option<(f64, f64)> {
        let (algbw, busbw, by_time) = self.fastest;
        // The earliest layout has milliseconds, and does not say so.
        if by_time > 300.0 * algbw && algbw >= 0.1 {
            for row in &mut run.rows {
                row.microseconds = (row.microseconds * 1e3).min(1e17);
                row.in_place_microseconds = (row.in_place_microseconds * 1e3).min(1e17);
            }
        }
        if self.is_checked != [false; 2] {
            run.note(Clue::Validated);
        }
        // Some forks keep both halves' headings and print only one.
        if !self.is_passed || self.half_rows as usize != run.rows.len() {
            run.unread_rows += self.half_rows;
        }
        if algbw >= 0.5 && !run.has(Clue::Named) {
            run.collective = self.collective(busbw / algbw);
        }
        if !self.ignores_in_place(run) {
            for (row, &wrong) in run.rows.iter_mut().zip(&self.wrong_in_place) {
                row.wrong = row.wrong.max(wrong);
            }
        }
        let limit = match run.collective.filter(|_| algbw >= 0.5)? {
            Collective::AllReduce => 2.0,
            Collective::AllGather | Collective::ReduceScatter | Collective::AllToAll
                if busbw < algbw =>
            {
                1.0
            }
            _ => return None,
        };
        // Both rates are printed to two decimals.
        let ranks = |error: f64| limit / (limit - (busbw + error) / (algbw - error)).max(1e-9);
        Some((ranks(-0.006).ceil(), ranks(0.006).floor()))
            .filter(|(least, most)| least <= most && *least < 1e6)
    }

    /// All-to-all and send/receive cannot run in place. Old versions print that half's errors all
    /// the same, and leave them out of the footer's count.
    fn ignores_in_place(&self, run: &Run) -> bool {
        let is_sending =
            matches!(run.collective, Some(Collective::AllToAll | Collective::SendRecv));
        is_sending || self.is_passed && !run.has(Clue::Named) && !self.reduces
    }

    fn collective(&self, factor: f64) -> Option<Collective> {
        let names_redop = self.columns.as_ref().is_some_and(|columns| columns.has("redop"));
        // Only all-to-all and send/receive leave their in-place half unchecked.
        let is_point_to_point = self.is_checked == [true, false]
            && self.half_rows == 0
            && self.columns.as_ref().is_none_or(Columns::has_two_halves);
        Some(match (self.has_root, self.reduces) {
            _ if factor > 1.1 => Collective::AllReduce,
            (true, _) if factor < 0.999 => return None,
            (true, true) => Collective::Reduce,
            (true, false) => Collective::Broadcast,
            (_, true) if factor < 0.999 => Collective::ReduceScatter,
            (_, true) if is_point_to_point => Collective::SendRecv,
            (_, true) if self.is_checked[1] => Collective::AllReduce,
            (_, false) if is_point_to_point || names_redop && !self.has_redop => {
                Collective::AllToAll
            }
            (_, false) if self.is_checked[1] || self.columns.is_some() && !names_redop => {
                Collective::AllGather
            }
            _ => return None,
        })
    }
}
