//! The bandwidth tests of perftest, such as `ib_write_bw`.

use fabricalc_model::units::Gbps;

use crate::found::{Content, Found};
use crate::observed::Transfer;
use crate::stream::Stream;

/// perftest's `MB/sec` is MiB/s.
const GBPS_IN_MIB: f64 = 8.0 * 1_048_576.0 / 1e9;

const ERRORS: [&str; 2] = ["Couldn't connect to ", "Completion with error at "];

#[derive(Default)]
struct Run {
    transfer: Transfer,
    is_both_ways: bool,
    /// From the headings: which of a row's numbers is the average, and the Gb/s in one of its unit.
    average: Option<(usize, f64)>,
}

pub fn read(stream: &Stream, found: &mut Found) {
    let (mut run, mut uses_gpu_memory) = (None::<Run>, false);
    let mut finish = |run: Option<Run>| {
        if let Some(Run { transfer, .. }) = run {
            found.add("perftest", transfer.line, Content::Transfer(transfer));
        }
    };
    for (line, text) in stream.lines() {
        if ERRORS.iter().any(|start| text.starts_with(start)) {
            // The rows before an error are judged too.
            let unfinished = run.take_if(|run| run.transfer.result.is_none()).unwrap_or_default();
            finish(run.take());
            let transfer = Transfer { line, error: Some(text.to_owned()), ..unfinished.transfer };
            finish(Some(Run { transfer, ..unfinished }));
            continue;
        }
        let (is_title, is_heading) = (text.ends_with("BW Test"), text.contains("BW average"));
        // A server's and a client's lines can be interleaved, so a title alone starts no new run.
        let has_rows = run.as_ref().is_some_and(|run| run.transfer.result.is_some());
        let has_connected = run.as_ref().is_some_and(|run| run.average.is_some());
        if is_title && has_connected || is_heading && has_rows {
            finish(run.take());
        }
        if is_title || is_heading {
            let run = run.get_or_insert_with(|| Run {
                transfer: Transfer { line, ..Transfer::default() },
                ..Run::default()
            });
            run.transfer.uses_gpu_memory |= std::mem::take(&mut uses_gpu_memory);
            run.is_both_ways |= text.contains("Bidirectional");
        }
        uses_gpu_memory |= text.contains("GPU buffer") || text.contains("initializing CUDA");
        if let Some(run) = &mut run {
            run.take(line, text);
        }
    }
    finish(run);
}

impl Run {
    fn take(&mut self, line: usize, text: &str) {
        let transfer = &mut self.transfer;
        if let Some((before, after)) = text.split_once("BW average") {
            let column = 2 + usize::from(before.contains("BW peak"));
            self.average = Some((column, if after.starts_with("[Gb") { 1.0 } else { GBPS_IN_MIB }));
        } else if let Some((_, device)) =
            text.split_once("Device").filter(|_| text.starts_with("Dual-port"))
        {
            transfer.device = Some(device.trim_start_matches([' ', '\t', ':']).to_owned());
        } else if let Some((end, address)) = text.split_once(" address: ") {
            let queue: Vec<&str> = address.split_ascii_whitespace().take(6).collect();
            transfer.addresses[usize::from(end == "remote")].get_or_insert(queue.join(" "));
        } else if let Some((column, unit)) = self.average {
            let numbers: Option<Vec<f64>> = text
                .split_ascii_whitespace()
                .take(column + 2)
                .map(|word| word.parse().ok())
                .collect();
            let numbers = numbers.unwrap_or_default();
            // The message rate follows the average, so a row that has it was not cut.
            let is_row = numbers.len() > column + 1
                && numbers.iter().all(|number| (0.0..1e15).contains(number));
            if is_row && transfer.result.is_none_or(|(largest, _)| numbers[0] as u64 >= largest) {
                let ways = if self.is_both_ways { 2.0 } else { 1.0 };
                transfer.result = Some((numbers[0] as u64, Gbps(numbers[column] * unit / ways)));
                transfer.line = line;
            }
        }
    }
}
