//! The runs against their predictions, in words and pictures.

use fabricalc_figures::Ink;
use fabricalc_figures::axis::{Axis, Quantity};
use fabricalc_figures::chart::{Chart, Stroke};
use fabricalc_model::show;

use super::Benchmark;
use super::judge::{Judged, Verdict};
use crate::report::Basis;
use crate::view::{Annotate, Content, NONE, Table, View};

/// Longer sweeps are thinned to about this many sizes.
const MOST_POINTS: usize = 40;

impl Benchmark {
    pub fn present(&self, view: &mut View) {
        let (run, is_alone) = (&self.runs[self.worst], self.runs.len() == 1);
        let sentence = match &self.cliff {
            Some(cliff) if run.outcome < Verdict::Slow => cliff.sentence(),
            _ if is_alone => run.summary.clone(),
            _ => format!("Run {} of {}: {}", self.worst + 1, self.runs.len(), run.summary),
        };
        let cause = run.causes.first().filter(|_| run.outcome == Verdict::Slow);
        let cause = cause.map_or(String::new(), |cause| format!(" Likeliest cause: {}.", cause.title));
        view.sentence = format!("{} {sentence}{cause}", view.sentence).trim_start().to_owned();

        view.key_figure("Verdict", run.verdict.replace('-', " "), run.format.into(), Basis::Modelled);
        if let Some(peak) = run.peak_busbw_gbs {
            let note = if run.pairs.is_some() { "over all pairs" } else { "bus bandwidth, out of place" };
            view.key_figure("Peak", show::gbs(peak), note.into(), Basis::Measured);
        }
        if let Some(share) = run.share_of_expected {
            view.key_figure("Share of expected", show::percent(share), "at the largest sizes".into(), Basis::Modelled);
        }
        if !run.missing.is_empty() {
            let caption =
                format!("For a prediction, give {}. In the page they are under More.", show::list(&run.missing, "and"));
            let block = view.block("What the log leaves unsaid", Content::Nothing).caption(caption);
            run.missing.iter().fold(block, |block, key| block.input(key));
        }
        if !run.causes.is_empty() {
            let (mut table, mut commands) = (Table::new(&["Cause", "Evidence"]), Vec::new());
            for cause in &run.causes {
                table.row([cause.title.into(), cause.evidence.clone()]).stands_out = cause.in_log;
                commands.push(format!("# {}\n{}", cause.title, cause.confirm));
            }
            view.table("Likely causes", table).caption(
                "Likeliest first. Several faults cost about half the rate, and a table alone cannot tell them apart.",
            );
            view.block("How to confirm each", Content::Code(commands.join("\n")))
                .caption("In place of mpirun, launch the benchmark as you did before.");
        }
        self.cliff.iter().for_each(|cliff| cliff.present(view));
        let bandwidth = |run: &Judged, bytes: f64, seconds: f64| run.bus_factor * bytes / seconds / 1e9;
        let more =
            if self.runs.len() > Ink::SERIES.len() { " The worst run and the four after it are drawn." } else { "" };
        view.chart("Bandwidth over message size", || {
            self.overlay(Axis::linear("Bus bandwidth, GB/s", Quantity::Number), &bandwidth)
        })
        .caption(format!("Each size has the better of its two times.{more}"));
        view.chart("Time over message size", || {
            self.overlay(Axis::log("Time", Quantity::Seconds), &|_, _, seconds| seconds)
        });
        if !is_alone {
            view.table("Runs", self.table());
        }
        if let Some(fit) = &run.fit {
            let caption = format!(
                "Time ≈ {} + size ÷ {}, from the two ends of the sweep.",
                show::seconds(fit.latency_s),
                show::gbs(fit.algbw_gbs)
            );
            let block = view.block("Latency and bandwidth of this run", Content::Nothing).caption(caption);
            if let Some((communicator, collective)) = run.model {
                fit.offer(block, &run.curve, communicator, collective);
            }
        }
        view.table("Measured by message size", run.table());
        view.step("Benchmark", "predicted ÷ measured time, as the median over the three largest sizes. Below 70% is slow, as is below 85% with a cause in the log; with no message of 128 MiB the limits are lower".into());
        view.leave_out(&["Which node or link is to blame: a collective runs at the pace of its slowest part."]);
    }

    fn overlay(&self, y: Axis, value: &dyn Fn(&Judged, f64, f64) -> f64) -> Chart {
        let mut chart = Chart::new(Axis::log("Message", Quantity::Bytes), y);
        let first = if self.runs.len() > Ink::SERIES.len() { self.worst } else { 0 };
        let mut drawn = Vec::new();
        for (step, &ink) in Ink::SERIES.iter().enumerate().take(self.runs.len()) {
            let i = (first + step) % self.runs.len();
            let run = &self.runs[i];
            let name = if self.runs.len() == 1 { "measured".into() } else { format!("run {}", i + 1) };
            let points = |seconds: &dyn Fn(f64, f64) -> f64| {
                run.thinned().map(|&(bytes, measured)| (bytes, value(run, bytes, seconds(bytes, measured)))).collect()
            };
            let stroke = [Stroke::Beaded, Stroke::Solid, Stroke::Dots, Stroke::Dotted][step % 4];
            chart = chart.inked_series(&name, stroke, ink, points(&|_, measured| measured));
            if let Some(model @ (communicator, collective)) = run.model.filter(|model| !drawn.contains(model)) {
                let (name, ink) =
                    if self.runs.len() == 1 { ("predicted".into(), Ink::Second) } else { (name + ", predicted", ink) };
                let predicted = points(&|bytes, _| communicator.predict(collective, bytes).seconds);
                chart = chart.inked_series(&name, Stroke::Dashed, ink, predicted);
                drawn.push(model);
            }
        }
        chart
    }

    fn table(&self) -> Table {
        let mut table = Table::new(&["Run", "File", "Peak, GB/s", "Of expected", "Verdict", "Likeliest cause"]);
        for (i, run) in self.runs.iter().enumerate() {
            table
                .row([
                    (i + 1).to_string(),
                    show::quoted(&run.file),
                    run.peak_busbw_gbs.map_or(NONE.into(), show::number),
                    run.share_of_expected.map_or(NONE.into(), show::percent),
                    run.verdict.replace('-', " "),
                    run.causes.first().map_or(NONE, |cause| cause.title).into(),
                ])
                .stands_out = i == self.worst;
        }
        table
    }
}

impl Judged {
    fn thinned(&self) -> impl Iterator<Item = &(f64, f64)> {
        let step = self.curve.len().div_ceil(MOST_POINTS).max(1);
        self.curve.iter().skip(self.curve.len().saturating_sub(1) % step).step_by(step)
    }

    fn table(&self) -> Table {
        let columns = ["Message", "Time", "GB/s", "Predicted time", "Of expected"];
        let mut table = Table::new(&columns[..if self.model.is_some() { 5 } else { 3 }]);
        for &(bytes, seconds) in self.thinned() {
            let mut cells = vec![
                show::bytes(bytes),
                show::seconds(seconds),
                show::decimals(self.bus_factor * bytes / seconds / 1e9, 2),
            ];
            if let Some((communicator, collective)) = self.model {
                let predicted = communicator.predict(collective, bytes).seconds;
                cells.extend([show::seconds(predicted), show::percent(predicted / seconds)]);
            }
            table.row(cells);
        }
        table
    }
}
