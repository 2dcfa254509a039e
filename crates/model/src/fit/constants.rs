//! What each fitted constant means, where its fit starts, and the most that it can be.

use serde::Serialize;

use crate::gpu::Generation;

/// One constant of a model.
pub struct Constant {
    pub name: &'static str,
    pub meaning: &'static str,
    /// Where the fit starts, and what it stays near where no run speaks.
    pub start: f64,
    pub most: f64,
}

/// A model's constants as a list, which a fit can move.
pub trait Adjustable: Copy {
    const CONSTANTS: &'static [Constant];

    fn values(self) -> Vec<f64>;

    /// There must be one value for each constant.
    fn from_values(values: &[f64]) -> Self;
}

/// Declares a model's constants, each as `name: start..=most`.
macro_rules! constants {
    (
        $(#[$meta:meta])*
        pub struct $model:ident {
            $($(#[doc = $meaning:literal])+ $name:ident: $start:literal ..= $most:literal,)+
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct $model {
            $($(#[doc = $meaning])+ pub $name: f64,)+
        }

        impl Adjustable for $model {
            const CONSTANTS: &'static [Constant] = &[$(Constant {
                name: stringify!($name),
                meaning: concat!($($meaning),+).trim_ascii_start(),
                start: $start,
                most: $most,
            }),+];

            fn values(self) -> Vec<f64> {
                vec![$(self.$name),+]
            }

            fn from_values(values: &[f64]) -> Self {
                let mut values = values.iter();
                Self { $($name: *values.next().expect("each constant has a value")),+ }
            }
        }
    };
}

constants! {
    /// What a collective pays once most of its nodes are in the middle of a tree or far round a
    /// ring.
    pub struct AtScale {
        /// A tree's hop through a node that serves a parent and two children, over a plain hop.
        tree_hop: 1.5..=10.0,
        /// The share of its links' rate that a tree of such nodes reaches.
        tree_share: 0.8..=0.92,
        /// Microseconds for which each rank of a tree holds a full chunk before passing it on.
        chunk_us: 30.0..=1000.0,
        /// The least that a step of a ring takes, in network hops: the data and its credit.
        ring_step: 2.0..=10.0,
    }
}

constants! {
    pub struct Training {
        /// The share of peak that Ampere reaches on endless matrices.
        ampere_share: 0.8..=0.95,
        /// The same for Hopper.
        hopper_share: 0.7..=0.95,
        /// The same for Blackwell.
        blackwell_share: 0.7..=0.95,
        /// The same for Instinct.
        instinct_share: 0.6..=0.95,
        /// How many times faster fp8 multiplies matrices.
        fp8_speed: 1.7..=2.0,
        /// The side of a matrix at which that side alone halves the rate.
        matrix_side: 150.0..=2000.0,
        /// Attention's rate over that of endless matrices, with tuned software.
        tuned_attention: 0.8..=1.0,
        /// The same with stock software.
        stock_attention: 0.4..=1.0,
        /// Times that a layer's activations pass through memory, with tuned software.
        tuned_passes: 40.0..=500.0,
        /// The same with stock software.
        stock_passes: 100.0..=500.0,
        /// The same for the copies of a token that are sorted to its experts.
        routing_passes: 40.0..=500.0,
        /// Microseconds to launch one layer's kernels, forward and back.
        layer_us: 150.0..=5000.0,
        /// The further microseconds for a layer of experts.
        expert_layer_us: 300.0..=5000.0,
        /// The share of TP's time that tuned software does not hide.
        tuned_tp_exposed: 0.4..=0.9,
        /// The share of EP's time that is not hidden.
        ep_exposed: 0.6..=1.0,
        /// What waiting for the slowest GPU adds to computing, for each doubling of the GPUs.
        stragglers: 0.005..=0.05,
    }
}

constants! {
    pub struct Serving {
        /// The share of peak memory bandwidth that reading weights and cache reaches.
        memory_share: 0.8..=0.95,
        /// Microseconds to launch one layer's kernels.
        layer_us: 30.0..=1000.0,
        /// The further microseconds for a layer of experts.
        expert_layer_us: 30.0..=1000.0,
        /// Microseconds of latency in one all-reduce, for each doubling of TP.
        all_reduce_us: 5.0..=100.0,
        /// Microseconds to schedule and sample each request of a batch.
        request_us: 20.0..=1000.0,
        /// How many times longer all those fixed times are with stock software.
        stock_overhead: 2.0..=10.0,
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Constants {
    pub collectives: AtScale,
    pub training: Training,
    pub serving: Serving,
}

/// The times that a real run is likely to lie between, as multiples of the prediction.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Band {
    pub low: f64,
    pub high: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Bands {
    /// From 128 MiB up.
    pub collectives: Band,
    pub training: Band,
    pub serving: Band,
}

impl Training {
    pub fn matrix_share(&self, generation: Generation) -> f64 {
        match generation {
            Generation::Ampere | Generation::Tpu => self.ampere_share,
            Generation::Hopper => self.hopper_share,
            Generation::Blackwell => self.blackwell_share,
            Generation::Instinct => self.instinct_share,
        }
    }
}

impl Band {
    /// For a case that few or no runs are like. Nothing can measure by how much to widen it, so
    /// each end moves half as far out again.
    pub fn widened(self) -> Self {
        Self { low: self.low * self.low.sqrt(), high: self.high * self.high.sqrt() }
    }

    pub fn around(self, seconds: f64) -> [f64; 2] {
        [seconds * self.low, seconds * self.high]
    }
}
