//! `staging`: what a detour through host memory costs.

use fabricalc_figures::Ink;
use fabricalc_figures::axis::{Axis, Quantity};
use fabricalc_figures::chart::{Chart, Stroke};
use fabricalc_figures::drawing::{Anchor, Frame, Paint, Sheet};
use fabricalc_model::show;
use fabricalc_model::staging::{Bound, Transfer};

use fabricalc_kit::context::Context;
use fabricalc_kit::field::Field;
use fabricalc_kit::inputs;
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::results::{Basis, Results};
use fabricalc_kit::tool::{About, Question, Tool};
use fabricalc_kit::view::{Annotate, Table, View};

inputs! {
    pub struct Input {
        /// The rate of PCIe, one way.
        pcie_gbs: f64 = Field::rate("PCIe rate", "20").steps(1.0, 128.0, 1.0),
        /// The rate of the wire, one way.
        net_gbs: f64 = Field::rate("Wire rate", "10").steps(1.0, 100.0, 1.0),
        /// The size of the transfer.
        bytes: f64 = Field::size("Message", "1GB"),
    }
}

pub struct Staging {
    serial: Bound,
    pipelined: Bound,
    crossover_pcie_gbs: f64,
}

impl Input {
    fn transfer(&self) -> Transfer {
        Transfer { bytes: self.bytes, pcie_gbs: self.pcie_gbs, net_gbs: self.net_gbs }
    }
}

impl Tool for Staging {
    type Input = Input;

    const ABOUT: About = About {
        name: "staging",
        title: "Staging",
        question: Question::Learn,
        summary: "What does a detour through host memory cost?",
        examples: &["--pcie-gbs 25 --net-gbs 25"],
        files: None,
        codes: &[],
    };

    fn run(input: &Input, _: &mut Context) -> Result<Self, Refusal> {
        let transfer = input.transfer();
        Ok(Self {
            serial: transfer.serial(),
            pipelined: transfer.pipelined(),
            crossover_pcie_gbs: transfer.crossover_pcie_gbs(),
        })
    }

    fn results(&self) -> Results {
        Results::default()
            .modelled("serial", self.serial)
            .modelled("pipelined", self.pipelined)
            .modelled("crossover_pcie_gbs", self.crossover_pcie_gbs)
    }

    fn present(&self, input: &Input, view: &mut View) {
        let times = |bound: Bound| format!("{}×", show::decimals(bound.ratio, 2));
        let overlapped = if self.pipelined.ratio == 1.0 {
            "exactly as long".into()
        } else {
            format!("{} as long", times(self.pipelined))
        };
        view.sentence = format!(
            "Staging takes {} as long as the direct path if nothing overlaps, and {overlapped} if \
             everything does.",
            times(self.serial)
        );
        let mut table = Table::new(&["Bound", "Staged", "Direct", "Ratio"]);
        for (name, bound) in [("Serial", self.serial), ("Pipelined", self.pipelined)] {
            let [staged, direct] = [bound.staged_s, bound.direct_s].map(show::seconds);
            view.key_figure(
                name,
                times(bound),
                format!("{staged} against {direct}"),
                Basis::Modelled,
            );
            table.row([name.into(), staged, direct, times(bound)]);
        }
        view.key_figure(
            "Crossover",
            show::gbs(self.crossover_pcie_gbs),
            "PCIe this fast hides pipelined staging".into(),
            Basis::Modelled,
        );

        view.drawing("The two paths", &draw_paths).caption(format!(
            "Staging crosses PCIe four times and moves {} through host memory. The direct path \
             crosses it twice and moves none.",
            show::bytes(4.0 * input.bytes)
        ));
        view.chart("The cost against the PCIe-to-wire ratio", || {
            let own = input.pcie_gbs / input.net_gbs;
            let (from, to) = (
                (own.log2() * 4.0).floor().min(-12.0) as i32,
                (own.log2() * 4.0).ceil().max(16.0) as i32,
            );
            let curve = |bound: fn(&Transfer) -> Bound| {
                let ratios = (from..=to).map(|step| (f64::from(step) / 4.0).exp2());
                ratios.map(move |ratio| {
                    (
                        ratio,
                        bound(&Transfer { pcie_gbs: ratio * input.net_gbs, ..input.transfer() })
                            .ratio,
                    )
                })
            };
            Chart::new(
                Axis::log("PCIe rate ÷ wire rate", Quantity::Number),
                Axis::linear("Staged time ÷ direct time", Quantity::Number),
            )
            .series("pipelined", Stroke::Solid, curve(Transfer::pipelined))
            .series("serial", Stroke::Dashed, curve(Transfer::serial))
            .rule("crossover at 2", 2.0)
            .point("yours", own, self.pipelined.ratio)
        })
        .caption("Neither curve depends on the size of the message.");
        view.table("Times", table);
        let (bytes, pcie, wire) =
            (show::bytes(input.bytes), show::gbs(input.pcie_gbs), show::gbs(input.net_gbs));
        let formulas = [
            (
                "Serial, staged",
                format!("4 × {bytes} ÷ {pcie} + {bytes} ÷ {wire}"),
                self.serial.staged_s,
            ),
            (
                "Serial, direct",
                format!("2 × {bytes} ÷ {pcie} + {bytes} ÷ {wire}"),
                self.serial.direct_s,
            ),
            (
                "Pipelined, staged",
                format!("max(2 × {bytes} ÷ {pcie}, {bytes} ÷ {wire})"),
                self.pipelined.staged_s,
            ),
            (
                "Pipelined, direct",
                format!("max({bytes} ÷ {pcie}, {bytes} ÷ {wire})"),
                self.pipelined.direct_s,
            ),
        ];
        for (what, formula, time) in formulas {
            view.step(what, format!("{formula} = {}", show::seconds(time)));
        }
        view.leave_out(&[
            "How much really overlaps. A real transfer lies between the two bounds: time one with \
             GPUDirect RDMA on and off.",
            "Latency, host memory bandwidth and CPU time, which staging spends even when it costs \
             no throughput.",
        ]);
    }
}

fn draw_paths(sheet: &mut Sheet) -> f64 {
    const PCIE: Paint = Paint::stroke(Ink::Accent, 1.8);
    const WIRE: Paint = Paint::stroke(Ink::Second, 1.8).dashed();
    let (width, box_width) = (sheet.width, (sheet.width / 10.0).min(58.0));
    let paths: [(&str, &[usize]); 2] = [("Staged", &[0, 1, 2, 3, 4, 5]), ("Direct", &[0, 2, 3, 5])];
    for (y, (name, stops)) in [36.0, 92.0].into_iter().zip(paths) {
        sheet.bold((0.0, y - 26.0), name, Anchor::Start, Ink::Text);
        let x = |stop: usize| 1.0 + box_width / 2.0 + stop as f64 * (width - box_width - 2.0) / 5.0;
        for pair in stops.windows(2) {
            let paint = if pair == [2, 3] { WIRE } else { PCIE };
            sheet.arrow(
                (x(pair[0]) + box_width / 2.0, y),
                (x(pair[1]) - box_width / 2.0 - 2.0, y),
                paint,
            );
        }
        for &stop in stops {
            let label = ["GPU", "Host", "NIC"][stop.min(5 - stop)];
            let paint = if label == "Host" {
                Paint::boxed(Ink::SecondSoft, Ink::Second)
            } else {
                Paint::boxed(Ink::Soft, Ink::Wire)
            };
            sheet.labelled(Frame::around((x(stop), y), box_width, 26.0), label, paint);
        }
    }
    sheet.legend(114.0, &[(PCIE, "PCIe"), (WIRE, "wire")])
}
