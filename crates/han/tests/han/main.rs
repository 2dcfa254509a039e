//! The crate against hand-worked cases and its own laws. `tests/openmpi` compares it with Open MPI.

mod lints;
mod look_up;
mod properties;
#[path = "../support/mod.rs"]
mod support;

use fabricalc_han::mca::Mca;
use fabricalc_han::names::Version;

fn mca(version: Version, parameters: &str) -> Mca {
    let mut mca = Mca::new(version);
    if !parameters.is_empty() {
        mca.apply(parameters).unwrap();
    }
    mca
}
