//! The `bandwidth` part of a check: peer copy rates, judged by the consistency rule.

use fabricalc_figures::Ink;
use fabricalc_figures::axis::{Axis, Quantity};
use fabricalc_figures::chart::{Chart, Stroke};
use fabricalc_figures::drawing::{Paint, Sheet};
use fabricalc_figures::grid::{Cell, Grid};
use fabricalc_formats::node::sweep::{Pair, SELF_TEST_FORMAT, Sweep};
use fabricalc_formats::node::topology::Topology;
use fabricalc_model::consistency::{Against, RULE, Suspect};
use fabricalc_model::{order, show};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::report::Basis;
use crate::tool::Job;
use crate::view::{Annotate, Content, Table, View};

const MOST_ROWS: usize = 24;
const MOST_MAPS: usize = 6;

#[derive(Serialize)]
pub struct Bandwidth {
    format: String,
    gpus: usize,
    cells: Map<String, Value>,
    suspect_pairs: Vec<String>,
    suspect_gpus: Vec<usize>,
    suspects: Vec<Suspect>,
    corrupt_pairs: Vec<String>,
    failed_pairs: Vec<String>,
    #[serde(skip)]
    sweep: Sweep,
}

impl Bandwidth {
    pub fn new(sweep: &Sweep, topology: Option<&Topology>, job: &mut Job) -> Self {
        let verdict = sweep.judge(topology);
        let name = |pair: &Pair| format!("{}-{}", pair.source, pair.destination);
        let those = |keep: fn(&Pair) -> bool| sweep.pairs.iter().filter(|pair| keep(pair)).map(name).collect();
        // Once any pair has a rate, one that has none is `null`.
        let (count, mut cells) =
            (if sweep.peers().any(|pair| pair.rate().is_some()) { sweep.devices.len() } else { 0 }, Map::new());
        let ordered = (0..count).flat_map(|from| (0..count).map(move |to| (from, to))).filter(|(from, to)| from != to);
        cells.extend(ordered.map(|(from, to)| (format!("{from}-{to}"), Value::Null)));
        cells.extend(sweep.peers().filter_map(|pair| Some((name(pair), pair.rate()?.into()))));
        let bandwidth = Self {
            format: sweep.format.clone(),
            gpus: sweep.devices.len(),
            cells,
            suspect_pairs: verdict.pairs.iter().map(|(a, b)| format!("{a}-{b}")).collect(),
            suspect_gpus: verdict.devices,
            suspects: verdict.suspects,
            corrupt_pairs: those(|pair| pair.wrong_bytes > 0),
            failed_pairs: those(|pair| pair.error.is_some()),
            sweep: sweep.clone(),
        };
        bandwidth.note(topology, job);
        bandwidth
    }

    fn note(&self, topology: Option<&Topology>, job: &mut Job) {
        let sweep = &self.sweep;
        if let Some(pair) = sweep.pairs.iter().find(|pair| pair.wrong_bytes > 0) {
            let (pairs, bytes) = (
                show::counted(self.corrupt_pairs.len() as u64, "direction"),
                show::counted(pair.wrong_bytes, "wrong byte"),
            );
            job.fault(
                "corrupt",
                format!(
                    "Data was corrupted in {pairs}: {} to {} had {bytes}. An IOMMU can do this to PCIe peer copies.",
                    pair.source, pair.destination
                ),
            );
        }
        if let Some((pair, error)) = sweep.pairs.iter().find_map(|pair| Some((pair, pair.error.as_ref()?))) {
            let pairs = show::counted(self.failed_pairs.len() as u64, "direction");
            job.fault(
                "copy-failed",
                format!(
                    "Copies failed in {pairs}: {} to {} gave {}.",
                    pair.source,
                    pair.destination,
                    show::quoted(error)
                ),
            );
        }
        if !self.suspects.is_empty() {
            job.warn("suspect", self.headline());
        }
        sweep.notes.iter().for_each(|note| job.warn("unknown", format!("In the rates, {note}.")));
        let (measured, all) =
            (self.cells.values().filter(|rate| !rate.is_null()).count(), self.gpus * self.gpus.saturating_sub(1));
        if (1..all).contains(&measured) {
            job.warn(
                "unmeasured",
                format!("Only {measured} of {all} ordered pairs have a rate; the others are unknown."),
            );
        }
        let staged = sweep.peers().filter(|pair| pair.peer_access == Some(false)).count() as u64;
        if staged > 0 {
            job.info(
                "staged",
                format!(
                    "Without peer access, the copies of {} went through the host.",
                    show::counted(staged, "ordered pair")
                ),
            );
        }
        let caveat = match topology.filter(|topology| topology.has_classes()).map(|topology| sweep.join(topology)) {
            _ if measured == 0 => return,
            None => {
                "Without a topology, a slow tier cannot be told from slow links that touch every GPU: add nvidia-smi topo -m."
            }
            Some(None) => "The topology does not match the GPUs of these rates, so its classes were not used.",
            Some(Some(join)) if !join.is_certain => {
                "Rates and topology are matched by GPU number, which holds only under CUDA_DEVICE_ORDER=PCI_BUS_ID."
            }
            Some(Some(join)) if !join.places.iter().copied().eq(0..self.gpus) => {
                "The rates number the GPUs differently from the topology. They were matched by PCI address, and each keeps its own numbers."
            }
            Some(Some(_)) => return,
        };
        job.info("caveat", caveat.into());
    }

    fn headline(&self) -> String {
        let pairs = show::counted(self.suspect_pairs.len() as u64, "pair");
        let blamed: Vec<String> = self.suspect_gpus.iter().map(|gpu| format!("GPU {gpu}")).collect();
        match self.slowest() {
            None if !self.corrupt_pairs.is_empty() => "Data was corrupted in copying.".into(),
            None if !self.failed_pairs.is_empty() => "Some copies failed.".into(),
            _ if self.format == SELF_TEST_FORMAT => {
                "This is a self-test within one GPU: it says nothing about any link.".into()
            }
            _ if self.cells.is_empty() => "No rate between two GPUs was measured.".into(),
            None => "No pair contradicts another.".into(),
            Some(_) if !blamed.is_empty() => format!(
                "Every pair with {} is slow ({pairs} in all): suspect the device, not the links.",
                show::list(&blamed, "or")
            ),
            Some(worst) => format!(
                "{pairs} {} suspect: {} to {} runs at {}, against {} for {}.",
                if self.suspect_pairs.len() == 1 { "is" } else { "are" },
                worst.source,
                worst.destination,
                show::gbs(worst.gbs),
                show::gbs(worst.expected_gbs),
                evidence(worst.against).0
            ),
        }
    }

    fn slowest(&self) -> Option<&Suspect> {
        self.suspects.iter().min_by(|a, b| (a.gbs / a.expected_gbs).total_cmp(&(b.gbs / b.expected_gbs)))
    }

    pub fn present(&self, view: &mut View) {
        view.say(&self.headline());
        let rates = || self.sweep.peers().filter_map(Pair::rate);
        if let Some((slowest, fastest)) = rates().reduce(f64::min).zip(rates().reduce(f64::max)) {
            let range = format!("GB/s one way, from {}", self.format);
            view.key_figure(
                "Peer copies",
                format!("{} to {}", show::number(slowest), show::number(fastest)),
                range,
                Basis::Measured,
            );
            let of = format!("of {}", show::count((self.gpus * (self.gpus - 1) / 2) as u64));
            view.key_figure("Suspect pairs", show::count(self.suspect_pairs.len() as u64), of, Basis::Measured);
            let sizes = self.sweep.sizes.iter().enumerate().rev().take(if self.gpus <= 16 { MOST_MAPS } else { 1 });
            for (place, &size) in sizes.filter(|_| self.gpus <= 72) {
                let title =
                    if size > 0 { format!("GB/s at {}", show::bytes(size as f64)) } else { "GB/s between GPUs".into() };
                let is_judged = place + 1 == self.sweep.sizes.len();
                view.drawing(&title, &|sheet| self.draw_map(sheet, place, is_judged));
                if is_judged {
                    self.present_suspects(view);
                }
            }
            if self.gpus > 72 {
                self.present_suspects(view);
            }
        }
        view.step("The rule", RULE.into());
        view.leave_out(&["A machine that is slow everywhere alike. Drop the reports of several nodes together to compare each with its like."]);
    }

    fn present_suspects(&self, view: &mut View) {
        if !self.suspects.is_empty() {
            let mut table = Table::new(&["Direction", "Rate", "Against", "Which is"]);
            for suspect in self.suspects.iter().take(MOST_ROWS) {
                let direction = format!("{} to {}", suspect.source, suspect.destination);
                table.row([
                    direction,
                    show::gbs(suspect.gbs),
                    show::gbs(suspect.expected_gbs),
                    evidence(suspect.against).0.into(),
                ]);
            }
            let more =
                (self.suspects.len() > MOST_ROWS).then(|| format!("The first {MOST_ROWS} of {}.", self.suspects.len()));
            view.table("Suspect directions", table).caption(more.unwrap_or_default());
            let mut commands: Vec<&str> = Vec::new();
            for command in self.suspects.iter().map(|suspect| evidence(suspect.against).1) {
                commands.extend((!commands.contains(&command)).then_some(command));
            }
            view.block("What to run next", Content::Code(commands.join("\n")));
        }
        if self.sweep.sizes.len() > 1 {
            view.chart("Rate against size", || self.over_sizes()).caption(
                "Small copies are dominated by the cost of starting them, so only the largest size is judged.",
            );
        }
    }

    fn over_sizes(&self) -> Chart {
        let mut chart = Chart::new(Axis::log("Size", Quantity::Bytes), Axis::linear("GB/s", Quantity::Number));
        let pairs = order::by(self.sweep.peers().filter(|pair| pair.rate().is_some()).collect(), |pair| {
            pair.rate().unwrap_or(0.0)
        });
        let shown = [
            ("fastest", pairs.last(), Stroke::Beaded),
            ("slowest", pairs.first(), Stroke::Dashed),
            ("median", pairs.get(pairs.len() / 2), Stroke::Dotted),
        ];
        for (name, pair, stroke) in shown.into_iter().filter_map(|(name, pair, stroke)| Some((name, pair?, stroke))) {
            let points = self.sweep.sizes.iter().zip(&pair.gbs).filter_map(|(&size, gbs)| Some((size as f64, (*gbs)?)));
            chart = chart.series(&format!("{name}: {} to {}", pair.source, pair.destination), stroke, points);
        }
        chart
    }

    fn draw_map(&self, sheet: &mut Sheet, size: usize, is_judged: bool) -> f64 {
        const SHADES: [(Paint, &str); 4] = [
            (Paint::fill(Ink::Accent), "over ⅔ of the fastest"),
            (Paint::fill(Ink::AccentSoft), "over ⅓"),
            (Paint::fill(Ink::Soft), "less"),
            (Paint::boxed(Ink::Panel, Ink::Fault), "! suspect"),
        ];
        let mut rates = vec![None; self.gpus * self.gpus];
        self.sweep.peers().for_each(|pair| rates[pair.source * self.gpus + pair.destination] = pair.gbs[size]);
        let fastest = rates.iter().flatten().copied().fold(0.0, f64::max);
        let cell = |from: usize, to: usize| {
            let Some(gbs) = rates[from * self.gpus + to] else {
                return Cell::new(
                    Paint::stroke(Ink::Line, 0.5),
                    &[if from == to { "" } else { "?" }],
                    format!("{from} to {to}: not measured"),
                );
            };
            let is_suspect =
                is_judged && self.suspects.iter().any(|suspect| (suspect.source, suspect.destination) == (from, to));
            let shade = SHADES[usize::from(gbs <= fastest * 2.0 / 3.0) + usize::from(gbs <= fastest / 3.0)].0;
            let mark = if is_suspect { "!" } else { "" };
            let labels = [show::number(gbs), show::decimals(gbs, usize::from(gbs < 10.0))]
                .map(|rate| format!("{rate} {mark}").trim_end().to_owned());
            let cell = Cell::new(shade, &[&labels[0], &labels[1], mark], format!("{from} to {to}: {}", show::gbs(gbs)));
            Cell { outline: is_suspect.then_some(Ink::Fault), ..cell }
        };
        let labels: Vec<String> = (0..self.gpus).map(|gpu| gpu.to_string()).collect();
        let legend = &SHADES[..if is_judged { 4 } else { 3 }];
        Grid { row_title: "From GPU", column_title: "To GPU", rows: &labels, columns: &labels, cell: &cell, legend }
            .draw(sheet)
    }
}

/// What a rate was compared with, and the commands that would show why it fell short.
fn evidence(against: Against) -> (&'static str, &'static str) {
    const LINKS: &str = "# Has a link trained narrow or slow?\nnvidia-smi --query-gpu=index,pci.bus_id,pcie.link.gen.current,pcie.link.width.current --format=csv\nnvidia-smi nvlink --status";
    const ROUTE: &str = "# Is PCIe ACS or an IOMMU sending peer traffic through the CPU?\nsudo lspci -vvv | grep ACSCtl\nsudo dmesg | grep -i iommu";
    const ERRORS: &str =
        "# Is one direction retrying?\nnvidia-smi nvlink --errorcounters\nnvidia-smi -q | grep -i replay";
    match against {
        Against::PeerAccessOff => ("the same copy with peer access off", ROUTE),
        Against::Reverse => ("the reverse direction", ERRORS),
        Against::SameClass => ("the best pair of its class", LINKS),
        Against::WorseClass => ("a pair of a worse class", ROUTE),
        Against::OtherDevices => ("the other GPUs", LINKS),
    }
}
