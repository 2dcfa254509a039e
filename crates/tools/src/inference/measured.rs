//! The published times per output token, and how near a service is to each.

use std::sync::LazyLock;

use fabricalc_catalogue::measured::{self, Run};
use fabricalc_cluster::serving::request::Request;
use fabricalc_model::choice::Choice;
use fabricalc_model::serving::{Engine, Service};
use fabricalc_model::software::{Precision, Software};

use super::input::{Input, TOOL};
use crate::evidence::{self, Trial};

pub static TRIALS: LazyLock<Vec<Trial>> =
    LazyLock::new(|| measured::SERVING.iter().map(trial).collect());

/// The simulation settles at [`Service::pace`], which is much the quicker to work out.
fn trial(run: &'static Run) -> Trial {
    let (link, input) = evidence::open::<Input>(TOOL, run);
    let request = input.request().expect("each run makes a service, as a test shows");
    let (users, service) = (input.concurrency.unwrap_or(1), request.on(&input.site(None)));
    Trial {
        run,
        link,
        description: format!(
            "{} on {} {}, {}, {users} at once, {} in",
            run.name,
            service.instance.gpus,
            service.instance.gpu.name,
            request.engine.precision.name(),
            fabricalc_model::show::count(request.lengths.prompt),
        ),
        traits: traits(&service, users.into()),
        is_quoted: true,
        predict: Box::new(move |&constants| {
            let request = Request { engine: Engine { constants, ..request.engine }, ..request };
            let service = request.on(&input.site(None));
            service.pace(service.fullest_batch().min(users.into()), true).tpot_s
        }),
    }
}

/// `batch` is the requests that an instance usually has.
pub fn traits(Service { instance, lengths, .. }: &Service, batch: f64) -> Vec<f64> {
    let mut traits = vec![
        instance.shape.parameters().log2(),
        4.0 * f64::from(instance.shape.experts.is_some()),
        f64::from(instance.gpus).log2(),
        0.5 * batch.max(1.0).log2(),
        0.3 * f64::from(lengths.prompt).log2(),
        f64::from(instance.engine.precision == Precision::Fp8),
        2.0 * f64::from(instance.engine.software == Software::Stock),
    ];
    traits.extend(evidence::gpu_traits(&instance.gpu));
    traits
}
