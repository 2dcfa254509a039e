//! What each user gets against what each GPU gives, as the batch grows.

use fabricalc_model::serving::Service;
use serde::Serialize;

#[derive(Serialize)]
pub struct Frontier {
    pub aggregated: Vec<Point>,
    /// With just as many prefill instances as keep the decoding ones busy.
    pub disaggregated: Vec<Point>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Point {
    pub batch: f64,
    pub tokens_per_s_per_user: f64,
    pub tokens_per_s_per_gpu: f64,
}

impl Frontier {
    pub fn new(service: &Service) -> Self {
        let fullest = service.fullest_batch();
        let doublings = std::iter::successors(Some(1.0), |batch| Some(batch * 2.0));
        let batches: Vec<f64> =
            doublings.take_while(|&batch| batch < fullest).chain([fullest]).collect();
        let point = |batch: f64, is_aggregated: bool| {
            let pace = service.pace(batch, is_aggregated);
            let prefill_s = if is_aggregated { 0.0 } else { 1.0 / service.prefill_rate() };
            let gpu_s = (1.0 / pace.requests_per_s + prefill_s) * f64::from(service.instance.gpus);
            Point {
                batch,
                tokens_per_s_per_user: 1.0 / pace.tpot_s,
                tokens_per_s_per_gpu: f64::from(service.lengths.output) / gpu_s,
            }
        };
        let [aggregated, disaggregated] = [true, false].map(|is_aggregated| {
            batches.iter().map(|&batch| point(batch, is_aggregated)).collect()
        });
        Self { aggregated, disaggregated }
    }
}
