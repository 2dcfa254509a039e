//! `predict`: what NCCL gets from the cluster, or from given hardware.

mod input;
mod log;
pub mod measured;
mod view;

use fabricalc_cluster::collectives::{self, Participants, Point};
use fabricalc_cluster::hardware::Hardware;
use fabricalc_cluster::{design, scaling};
use fabricalc_kit::context::Context;
use fabricalc_kit::field::{Field, Place};
use fabricalc_kit::form::Form;
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::results::Results;
use fabricalc_kit::tool::{About, Files, Question, Takes, Tool};
use fabricalc_kit::view::View;
use fabricalc_model::collective::Collective;
use fabricalc_model::finding::Code as _;

use self::input::Input;
use crate::evidence::{self, Comparison};
use crate::inputs::{cluster, measured_on};

pub struct Predict {
    /// All of the cluster, if one was given.
    whole: Option<Hardware>,
    participants: Participants,
    collective: Collective,
    points: Vec<Point>,
    /// To the largest message.
    nearest: Vec<Comparison>,
    /// Where a log is taken to be from this very hardware, the link that would keep it so.
    link_to_keep: Option<String>,
}

impl Tool for Predict {
    type Input = Input;

    const ABOUT: About = About {
        name: input::TOOL,
        title: "Collectives",
        question: Question::Predict,
        summary: "How fast will NCCL run a collective on this hardware?",
        examples: &[
            "--preset dgx-b300-xdr --gpus 576",
            "--gpu B200 --nodes 4 --network efa",
            "--collective alltoall --oversubscription 3 --bytes 1MiB,1GiB",
            "all_reduce.log --nodes 256",
        ],
        files: Some(Files {
            label: "Scale to your own run",
            help: "An nccl-tests log from hardware like this. Predictions for other sizes and fabrics are then scaled to it",
            takes: Takes::One,
            leads: false,
        }),
        codes: &[
            collectives::Code::MEANINGS,
            collectives::TwoNodes::MEANINGS,
            design::Code::MEANINGS,
            scaling::Code::MEANINGS,
        ],
    };

    fn run(input: &Input, context: &mut Context) -> Result<Self, Refusal> {
        let (design, collective) = (input.design()?, input.query.collective);
        let mut participants = input.participants(design.as_ref())?;
        if let Some(design) = &design {
            cluster::note_unused(design, context);
            participants.route_on(design, collective);
        }
        input.note_unused(context);
        participants.scale = log::scale(input, &participants, context)?;
        let is_loose = !context.files.is_empty() && input.measured_on.is_none();
        let link_to_keep = is_loose.then(|| measured_on::link(input::TOOL, context.form, &[]));
        let findings = &mut context.findings;
        if let Some(design) = &design {
            design.note_gpus(findings);
            participants.note_place(design, findings);
        }
        if input.sharp {
            participants.ask_for_sharp(collective, findings);
        }
        participants.note(collective, findings);
        let points =
            input.query.bytes.iter().map(|&bytes| participants.point(collective, bytes)).collect();
        let largest = input.query.bytes.iter().max().map_or(1.0, |&bytes| bytes as f64);
        let nearest = evidence::nearest(
            &measured::TRIALS,
            &measured::traits(&participants, collective, largest),
        );
        Ok(Self {
            whole: design.map(|design| design.hardware()),
            participants,
            collective,
            points,
            nearest,
            link_to_keep,
        })
    }

    fn results(&self) -> Results {
        let hardware = &self.participants.hardware;
        Results::default()
            .exact("hardware", hardware.to_string())
            .exact("ranks", hardware.gpus())
            .exact("bus_factor", self.collective.bus_factor(hardware.gpus() as f64))
            .modelled("points", &self.points)
            .modelled("scale", self.participants.scale)
            .modelled("nearest_runs", &self.nearest)
    }

    fn present(&self, _: &Input, view: &mut View) {
        if let Some(link) = &self.link_to_keep {
            log::offer_to_keep(link, view);
        }
        view::present(&self.participants, self.whole, self.collective, &self.points, view);
        evidence::present_nearest(&self.nearest, "collectives", view);
    }

    fn is_slow(input: &Input) -> bool {
        !input.cluster.layout.is_tree()
    }

    fn place(field: &Field) -> Place {
        cluster::place(
            field,
            &["gpus", "gpu", "gpus_per_node", "nics_per_node", "port_gbps", "network"],
        )
    }

    fn spell_out(form: &mut Form) {
        input::spell_out_design(form);
    }
}
