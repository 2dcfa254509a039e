//! Everything that the files given to a check told, as one JSON document.

use serde::{Deserialize, Serialize};

use super::node::{StoredSweep, StoredTopology};
use super::{fabric, run};
use crate::benchmark::run::Run;
use crate::fabric::capture::Capture;
use crate::node::sweep::Sweep;
use crate::node::topology::Topology;
use crate::problem::Problem;

const FORMAT: &str = "fabricalc-check";
const VERSION: u32 = 1;

/// The format's name stands within this many bytes of the start.
const HEAD: usize = 64;

/// What files told, in the working types.
#[derive(Default)]
pub struct Contents {
    pub fabric: Option<Capture>,
    pub topologies: Vec<Topology>,
    pub sweeps: Vec<Sweep>,
    pub runs: Vec<Run>,
    /// Whether each sweep holds its own topology, if it has one. In older text the nth sweep goes
    /// with the nth topology.
    pub is_paired: bool,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct StoredCaptures {
    format: String,
    version: u32,
    #[serde(skip_serializing_if = "String::is_empty")]
    fabric: String,
    topologies: Vec<StoredTopology>,
    sweeps: Vec<StoredSweep>,
    benchmarks: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    paired: bool,
}

pub fn write(contents: &Contents) -> String {
    let stored = StoredCaptures {
        format: FORMAT.into(),
        version: VERSION,
        fabric: contents.fabric.as_ref().map(fabric::write).unwrap_or_default(),
        topologies: contents.topologies.iter().cloned().map(Into::into).collect(),
        sweeps: contents.sweeps.iter().cloned().map(Into::into).collect(),
        benchmarks: contents.runs.iter().map(run::write).collect(),
        paired: contents.is_paired,
    };
    serde_json::to_string(&stored).expect("captures have string keys")
}

/// `None` if the text is something else.
pub fn read(text: &str) -> Option<Result<Contents, Problem>> {
    text.get(..text.len().min(HEAD))?.contains(FORMAT).then(|| parse(text))
}

fn parse(text: &str) -> Result<Contents, Problem> {
    let damaged = || Problem::new("these saved captures are damaged".into());
    let stored: StoredCaptures = serde_json::from_str(text).map_err(|_| damaged())?;
    if stored.version != VERSION {
        return Err(Problem::new(format!(
            "these saved captures are of version {}, and this release reads {VERSION}",
            stored.version
        )));
    }
    let contents = Contents {
        fabric: fabric::read(&stored.fabric).transpose()?,
        topologies: stored.topologies.into_iter().map(Into::into).collect(),
        sweeps: stored.sweeps.into_iter().map(Into::into).collect(),
        runs: run::read(&stored.benchmarks).ok_or_else(damaged)?,
        is_paired: stored.paired,
    };
    let is_whole = contents.topologies.iter().all(Topology::is_whole)
        && contents.sweeps.iter().all(Sweep::is_whole);
    if is_whole { Ok(contents) } else { Err(damaged()) }
}
