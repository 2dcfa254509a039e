//! `injection`: the gap between a GPU's scale-up link and its share of the NICs.

use fabricalc_figures::axis::{Axis, Quantity};
use fabricalc_figures::chart::{Chart, Stroke};
use fabricalc_model::injection::Node;
use fabricalc_model::read::Unit;
use fabricalc_model::show;

use super::fields::{distinct, doublings};
use super::funnels::{Funnel, Side};
use fabricalc_kit::context::Context;
use fabricalc_kit::field::Field;
use fabricalc_kit::inputs;
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::results::{Basis, Results};
use fabricalc_kit::tool::{About, Question, Tool};
use fabricalc_kit::view::{Annotate, Table, View};

inputs! {
    pub struct Input {
        /// NICs that the node's GPUs share.
        nics_per_node: u64 = Field::count("NICs per node", 1, 4096, "1").steps(1.0, 32.0, 1.0),
        /// GPUs in the node.
        gpus_per_node: u32 = Field::count("GPUs per node", 1, 1024, "8").steps(1.0, 72.0, 1.0),
        /// The share of the scale-up rate that the network should reach.
        target_ratio: f64 = Field::number("Target ratio", Unit::Fraction, 1e-6, 100.0, "0.25")
            .steps(0.05, 1.0, 0.05),
        /// The rate of a NIC, one way; the default is illustrative.
        nic_gbs: f64 = Field::rate("NIC rate", "25"),
        /// A GPU's rate to the others in its node, one way; the default is illustrative.
        scaleup_gbs: f64 = Field::rate("Scale-up rate", "400"),
    }
}

pub struct Injection {
    share_gbs: f64,
    ratio: f64,
    nics_for_target: u64,
    nics_for_parity: u64,
    node: Node,
}

impl Tool for Injection {
    type Input = Input;

    const ABOUT: About = About {
        name: "injection",
        title: "Injection",
        question: Question::Learn,
        summary: "How much slower is leaving the node?",
        examples: &["--nics-per-node 8 --nic-gbs 50 --scaleup-gbs 450"],
        files: None,
        codes: &[],
    };

    fn run(input: &Input, _: &mut Context) -> Result<Self, Refusal> {
        let node = Node {
            gpus: input.gpus_per_node,
            nic_gbs: input.nic_gbs,
            scale_up_gbs: input.scaleup_gbs,
        };
        Ok(Self {
            share_gbs: node.share_gbs(input.nics_per_node),
            ratio: node.ratio(input.nics_per_node),
            nics_for_target: node.nics_for(input.target_ratio),
            nics_for_parity: node.nics_for(1.0),
            node,
        })
    }

    fn results(&self) -> Results {
        Results::default()
            .modelled("share_gbs", self.share_gbs)
            .modelled("ratio", self.ratio)
            .modelled("nics_for_target", self.nics_for_target)
            .modelled("nics_for_parity", self.nics_for_parity)
    }

    fn present(&self, input: &Input, view: &mut View) {
        let (share, ratio, target) = (
            show::gbs(self.share_gbs),
            show::percent(self.ratio),
            show::percent(input.target_ratio),
        );
        let [nics, for_target] =
            [input.nics_per_node, self.nics_for_target].map(|nics| show::counted(nics, "NIC"));
        let (nic, scale_up, gpus) = (
            show::gbs(input.nic_gbs),
            show::gbs(input.scaleup_gbs),
            show::counted(input.gpus_per_node, "GPU"),
        );
        view.sentence = format!(
            "With {nics} for {gpus}, each GPU gets {share} out of the node: {ratio} of its \
             scale-up rate. Reaching {target} takes {for_target}."
        );
        view.key_figure(
            "A GPU's share",
            share.clone(),
            "when all send at once".into(),
            Basis::Modelled,
        );
        view.key_figure("Ratio", ratio.clone(), format!("of {scale_up}"), Basis::Modelled);
        view.key_figure(
            "For the target",
            show::count(self.nics_for_target),
            format!("NICs for {target}"),
            Basis::Modelled,
        );
        view.key_figure(
            "For parity",
            show::count(self.nics_for_parity),
            "NICs for 100%".into(),
            Basis::Modelled,
        );

        let funnel = Funnel {
            middle: "The node",
            senders: Side { count: input.gpus_per_node.into(), noun: "GPU" },
            outlets: Side { count: input.nics_per_node, noun: "NIC" },
            busy: input.gpus_per_node.into(),
            offered_gbs: f64::from(input.gpus_per_node) * input.scaleup_gbs,
            carried_gbs: input.nics_per_node as f64 * input.nic_gbs,
        };
        view.drawing("The way out", &|sheet| funnel.draw(sheet)).caption("The lower band is what the GPUs can send each other, and the upper what can leave the node.");

        let marked = [
            (input.nics_per_node, "yours"),
            (self.nics_for_target, "target"),
            (self.nics_for_parity, "parity"),
        ];
        let most = marked.iter().map(|&(nics, _)| nics).fold(8, u64::max);
        let counts = distinct(doublings(1, most).chain(marked.map(|(nics, _)| nics)));
        view.chart("Share against NIC count", || {
            let chart = Chart::new(
                Axis::log("NICs per node", Quantity::Count),
                Axis::log("GB/s per GPU", Quantity::Number),
            )
            .series(
                "share of the NICs",
                Stroke::Beaded,
                counts.iter().map(|&nics| (nics as f64, self.node.share_gbs(nics))),
            )
            .series(
                "scale-up rate",
                Stroke::Dashed,
                counts.iter().map(|&nics| (nics as f64, input.scaleup_gbs)),
            );
            marked.iter().fold(chart, |chart, &(nics, label)| {
                chart.point(label, nics as f64, self.node.share_gbs(nics))
            })
        })
        .caption("Both axes are logarithmic. Parity is where the two lines meet.");
        let mut table = Table::new(&["NICs", "A GPU's share", "Ratio", "Note"]);
        for &nics in &counts {
            let notes: Vec<&str> = marked
                .iter()
                .filter(|(marked, _)| *marked == nics)
                .map(|&(_, note)| note)
                .collect();
            let cells = [
                show::count(nics),
                show::gbs(self.node.share_gbs(nics)),
                show::percent(self.node.ratio(nics)),
                notes.join(", "),
            ];
            table.row(cells).stands_out = nics == input.nics_per_node;
        }
        view.table("Share and ratio", table);
        view.step("Share", format!("{nics} × {nic} ÷ {gpus} = {share}"));
        view.step("Ratio", format!("{share} ÷ {scale_up} = {ratio}"));
        view.step(
            "NICs for the target",
            format!("⌈{target} × {scale_up} × {gpus} ÷ {nic}⌉ = {for_target}"),
        );
        view.leave_out(&[
            "PCIe. A NIC cannot send faster than its slot, and one on the far socket sends slower \
             still: run ib_write_bw from each GPU.",
            "The fabric beyond the NIC. This is a ceiling; oversubscription and congestion lower \
             it.",
        ]);
    }
}
