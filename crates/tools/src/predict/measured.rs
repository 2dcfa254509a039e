//! The published collectives, and how near a prediction is to each.

use std::sync::LazyLock;

use fabricalc_catalogue::measured::{self, Run};
use fabricalc_cluster::collectives::{LARGE, Participants};
use fabricalc_model::choice::Choice;
use fabricalc_model::collective::{Collective, Communicator, Transport};
use fabricalc_model::show;

use super::input::{Input, TOOL};
use crate::evidence::{self, Trial};

pub static TRIALS: LazyLock<Vec<Trial>> =
    LazyLock::new(|| measured::COLLECTIVES.iter().map(trial).collect());

fn trial(run: &'static Run) -> Trial {
    let (link, input) = evidence::open::<Input>(TOOL, run);
    let participants = input.participants(None).expect("each run can be placed, as a test shows");
    let (collective, bytes) = (input.query.collective, input.query.bytes[0] as f64);
    let (hardware, communicator) = (participants.hardware, participants.communicator());
    Trial {
        run,
        link,
        description: format!(
            "{} of {} on {} {}, {}",
            run.name,
            show::bytes(bytes),
            show::count(hardware.gpus()),
            hardware.gpu.name,
            hardware.transport.label()
        ),
        traits: traits(&participants, collective, bytes),
        is_quoted: bytes >= LARGE,
        predict: Box::new(move |constants| {
            Communicator { at_scale: constants.collectives, ..communicator }
                .predict(collective, bytes)
                .seconds
        }),
    }
}

pub fn traits(participants: &Participants, collective: Collective, bytes: f64) -> Vec<f64> {
    let communicator = participants.communicator();
    let is_verbs = matches!(communicator.transport, Transport::InfiniBand | Transport::Roce);
    let mut traits = vec![
        8.0 * f64::from(matches!(collective, Collective::AllToAll | Collective::SendRecv)),
        2.0 * f64::from(collective == Collective::AllReduce),
        0.5 * bytes.log2(),
        f64::from(communicator.nodes).log2(),
        f64::from(communicator.gpus_per_node).log2(),
        f64::from(is_verbs),
    ];
    traits.extend(evidence::gpu_traits(&communicator.gpu).map(|own| own / 2.0));
    traits
}
