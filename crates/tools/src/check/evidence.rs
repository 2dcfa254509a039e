//! Reading users' files, whatever they hold, and the anonymous form of them that links carry.

use fabricalc_formats::benchmark::{self, MOST_RUNS, Run};
use fabricalc_formats::fabric::{self, Capture, compact};
use fabricalc_formats::node::sweep::Sweep;
use fabricalc_formats::node::topology::Topology;
use fabricalc_formats::node::{self, MOST_CAPTURES};
use fabricalc_formats::{Problem, text};
use fabricalc_model::show;
use serde::{Deserialize, Serialize};

use super::welcome;
use crate::report::Refusal;
use crate::tool::{File, Job};

const FORMAT: &str = "fabricalc-check";
const VERSION: u32 = 1;

/// A whole fabric in a longer text is not searched for other captures.
const LONGEST_PASTE: usize = 1 << 20;

/// Further problems are counted, not listed.
const MOST_PROBLEMS: usize = 10;

/// Everything that the files told. As JSON it is a stored format, and changes only by gaining fields with defaults.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Evidence {
    format: String,
    version: u32,
    /// The whole fabric, as [`compact::write`] gives it.
    #[serde(skip_serializing_if = "String::is_empty")]
    fabric: String,
    #[serde(skip)]
    pub capture: Option<Capture>,
    topologies: Vec<Topology>,
    sweeps: Vec<Sweep>,
    /// The runs, as [`benchmark::write`] gives them.
    benchmarks: String,
    /// Each with its file's name.
    #[serde(skip)]
    pub runs: Vec<(String, Run)>,
}

/// The captures that describe one node.
#[derive(Clone, Default)]
pub struct Machine<'a> {
    pub name: Option<&'a str>,
    pub topology: Option<&'a Topology>,
    pub sweep: Option<&'a Sweep>,
}

impl Evidence {
    /// A file that cannot be read is a warning, unless there is nothing else.
    pub fn gather(files: &[File], job: &mut Job) -> Result<Self, Refusal> {
        let (mut evidence, mut refusals) =
            (Self { format: FORMAT.into(), version: VERSION, ..Self::default() }, Vec::new());
        for (done, file) in files.iter().enumerate() {
            (job.progress)(done as f64 / files.len() as f64);
            match file.check() {
                Ok(()) => refusals.extend(evidence.read(file).iter().map(|problem| file.refusal(problem))),
                Err(refusal) => refusals.push(refusal),
            }
            if evidence.topologies.len().max(evidence.sweeps.len()) > MOST_CAPTURES {
                return Err(file.refusal(&format!(
                    "this makes more captures than the limit of {}",
                    show::count(MOST_CAPTURES as u64)
                )));
            }
        }
        if let Some(first) = refusals.first().filter(|_| evidence.count() == 0) {
            return Err(Refusal::new(format!("{}. Formats that are read: {}", first.message, welcome::formats())));
        }
        refusals.iter().take(MOST_PROBLEMS).for_each(|refusal| job.warn("unread", format!("Not read: {refusal}.")));
        if refusals.len() > MOST_PROBLEMS {
            job.warn(
                "unread",
                format!("{} more could not be read.", show::count((refusals.len() - MOST_PROBLEMS) as u64)),
            );
        }
        evidence.merge_statuses();
        Ok(evidence)
    }

    fn count(&self) -> usize {
        self.topologies.len() + self.sweeps.len() + self.runs.len() + usize::from(self.capture.is_some())
    }

    fn read_runs(&mut self, name: &str, text: &str) -> Result<(), Problem> {
        let runs = benchmark::read(text)?;
        if self.runs.len() + runs.len() > MOST_RUNS {
            return Err(Problem::new(format!("this makes more benchmark runs than the limit of {MOST_RUNS}")));
        }
        for run in runs {
            self.benchmarks += &benchmark::write(&run);
            self.runs.push((name.rsplit(['/', '\\']).next().unwrap_or_default().to_owned(), run));
        }
        Ok(())
    }

    fn read(&mut self, file: &File) -> Vec<Problem> {
        let (text, before) = (text::decode(&file.bytes), self.count());
        if text.get(..text.len().min(64)).is_some_and(|start| start.contains(FORMAT)) {
            return self.read_stored(&text).err().into_iter().collect();
        }
        let fabric = self.read_fabric(&text).err();
        if fabric.is_some() || self.count() > before && text.len() > LONGEST_PASTE {
            return fabric.into_iter().collect();
        }
        let mut found = node::read(&text);
        let origins =
            found.topologies.iter_mut().map(|t| &mut t.origin).chain(found.sweeps.iter_mut().map(|s| &mut s.origin));
        origins.for_each(|origin| {
            _ = origin.get_or_insert_with(|| file.name.rsplit(['/', '\\']).next().unwrap_or_default().to_owned())
        });
        self.topologies.extend(found.topologies);
        self.sweeps.extend(found.sweeps);
        if let Err(problem) = self.read_runs(&file.name, &text) {
            found.problems.push(problem);
        }
        if self.count() == before && found.problems.is_empty() {
            let why = if text.trim().is_empty() { "it is empty" } else { "no capture or log was recognised in it" };
            found.problems.push(Problem::new(why.into()));
        }
        found.problems
    }

    fn read_fabric(&mut self, text: &str) -> Result<(), Problem> {
        let Some(capture) = fabric::read(text).transpose()? else { return Ok(()) };
        if self.capture.is_some() {
            return Err(Problem::new("one whole fabric is checked at a time, and this is a second".into()));
        }
        self.fabric = compact::write(&capture);
        self.capture = Some(capture);
        Ok(())
    }

    fn read_stored(&mut self, text: &str) -> Result<(), Problem> {
        let stored = serde_json::from_str::<serde_json::Value>(text)
            .ok()
            .and_then(|json| serde_json::from_value::<Self>(json).ok());
        let is_whole = |stored: &Self| {
            stored.topologies.iter().all(Topology::is_whole) && stored.sweeps.iter().all(Sweep::is_whole)
        };
        let stored = stored.filter(is_whole).ok_or_else(|| Problem::new("these saved captures are damaged".into()))?;
        if stored.version != VERSION {
            return Err(Problem::new(format!(
                "these saved captures are of version {}, and this release reads {VERSION}",
                stored.version
            )));
        }
        self.read_fabric(&stored.fabric)?;
        self.topologies.extend(stored.topologies);
        self.sweeps.extend(stored.sweeps);
        self.read_runs("saved", &stored.benchmarks)
    }

    /// Gives each `topo -p2p` table to the topology before it, or failing that to the first, if their sizes agree.
    fn merge_statuses(&mut self) {
        let mut place = 0;
        while let Some(status) = self.topologies.get(place) {
            let fits = |other: &Topology| {
                !status.has_classes() && other.has_classes() && other.gpus.len() == status.gpus.len()
            };
            match self.topologies[..place].iter().rposition(fits).or_else(|| self.topologies.iter().position(fits)) {
                Some(owner) => {
                    self.topologies[owner].p2p_status = std::mem::take(&mut self.topologies[place].p2p_status);
                    self.topologies.remove(place);
                }
                None => place += 1,
            }
        }
    }

    /// The nth sweep goes with the nth topology, unless it brought its own; a lone topology goes with every sweep.
    pub fn machines(&self) -> Vec<Machine<'_>> {
        let mut loose = self.topologies.iter();
        let lone = self.topologies.first().filter(|_| self.topologies.len() == 1);
        let mut machines = Vec::new();
        for sweep in &self.sweeps {
            let topology = sweep.topology.as_ref().or_else(|| loose.next().or(lone));
            machines.push(Machine { name: sweep.origin.as_deref(), topology, sweep: Some(sweep) });
        }
        machines.extend(loose.map(|topology| Machine {
            name: topology.origin.as_deref(),
            topology: Some(topology),
            sweep: None,
        }));
        machines
    }

    pub fn carried(&self) -> File {
        File::text("captures.json", serde_json::to_value(self).expect("captures have string keys").to_string())
    }
}
