//! What users' files told, whatever they hold.

use fabricalc_formats::benchmark::run::MOST_RUNS;
use fabricalc_formats::node::captures::MOST_CAPTURES;
use fabricalc_formats::node::sweep::Sweep;
use fabricalc_formats::node::topology::Topology;
use fabricalc_formats::problem::Problem;
use fabricalc_formats::readers;
use fabricalc_formats::stored::captures::{self, Contents};
use fabricalc_model::show;

/// A whole fabric in a longer text is not searched for other captures.
const LONGEST_PASTE: usize = 1 << 20;

#[derive(Default)]
pub struct Evidence {
    pub contents: Contents,
    /// For each benchmark run, the name of its file.
    pub run_files: Vec<String>,
}

#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("this makes more captures than the limit of {}", show::count(MOST_CAPTURES as u64))]
pub struct TooManyCaptures;

/// The captures that describe one node.
#[derive(Clone, Copy, Default)]
pub struct Machine<'a> {
    pub name: Option<&'a str>,
    pub topology: Option<&'a Topology>,
    pub sweep: Option<&'a Sweep>,
}

impl Evidence {
    /// Takes in one file's text, and returns what could not be read of it.
    pub fn read(&mut self, name: &str, text: &str) -> Result<Vec<Problem>, TooManyCaptures> {
        let problems = match captures::read(text) {
            Some(stored) => {
                Vec::from_iter(stored.and_then(|stored| self.add("saved", stored)).err())
            }
            None => self.read_outside_formats(name, text),
        };
        if self.contents.topologies.len().max(self.contents.sweeps.len()) > MOST_CAPTURES {
            return Err(TooManyCaptures);
        }
        Ok(problems)
    }

    pub fn is_empty(&self) -> bool {
        self.count() == 0
    }

    fn count(&self) -> usize {
        let Contents { fabric, topologies, sweeps, runs } = &self.contents;
        usize::from(fabric.is_some()) + topologies.len() + sweeps.len() + runs.len()
    }

    fn read_outside_formats(&mut self, name: &str, text: &str) -> Vec<Problem> {
        let before = self.count();
        let fabric = readers::fabric(text).transpose();
        if let Err(problem) =
            fabric.and_then(|fabric| self.add(name, Contents { fabric, ..Contents::default() }))
        {
            return vec![problem];
        }
        if self.count() > before && text.len() > LONGEST_PASTE {
            return Vec::new();
        }
        let mut found = readers::nodes(text);
        let topologies = found.topologies.iter_mut().map(|topology| &mut topology.origin);
        for origin in topologies.chain(found.sweeps.iter_mut().map(|sweep| &mut sweep.origin)) {
            origin.get_or_insert_with(|| name.to_owned());
        }
        let mut problems = found.problems;
        let runs = readers::runs(text).unwrap_or_else(|problem| {
            problems.push(problem);
            Vec::new()
        });
        let contents =
            Contents { fabric: None, topologies: found.topologies, sweeps: found.sweeps, runs };
        problems.extend(self.add(name, contents).err());
        if self.count() == before && problems.is_empty() {
            let why = if text.trim().is_empty() {
                "it is empty"
            } else {
                "no capture or log was recognised in it"
            };
            problems.push(Problem::new(why.into()));
        }
        problems
    }

    fn add(&mut self, name: &str, more: Contents) -> Result<(), Problem> {
        if let Some(fabric) = more.fabric {
            if self.contents.fabric.is_some() {
                return Err(Problem::new(
                    "one whole fabric is checked at a time, and this is a second".into(),
                ));
            }
            self.contents.fabric = Some(fabric);
        }
        self.contents.topologies.extend(more.topologies);
        self.contents.sweeps.extend(more.sweeps);
        if self.contents.runs.len() + more.runs.len() > MOST_RUNS {
            return Err(Problem::new(format!(
                "this makes more benchmark runs than the limit of {MOST_RUNS}"
            )));
        }
        self.contents.runs.extend(more.runs);
        self.run_files.resize(self.contents.runs.len(), name.to_owned());
        Ok(())
    }

    /// Gives each `topo -p2p` table to the topology before it, or failing that to the first, if
    /// their sizes agree. It is for after the last file.
    pub fn merge_statuses(&mut self) {
        let (topologies, mut place) = (&mut self.contents.topologies, 0);
        while let Some(status) = topologies.get(place) {
            let fits =
                |other: &Topology| other.has_classes() && other.gpus.len() == status.gpus.len();
            let owner = || {
                topologies[..place]
                    .iter()
                    .rposition(fits)
                    .or_else(|| topologies.iter().position(fits))
            };
            match if status.has_classes() { None } else { owner() } {
                Some(owner) => {
                    topologies[owner].p2p_status =
                        std::mem::take(&mut topologies[place].p2p_status);
                    topologies.remove(place);
                }
                None => place += 1,
            }
        }
    }

    /// The nth sweep goes with the nth topology, unless it brought its own; a lone topology goes
    /// with every sweep.
    pub fn machines(&self) -> Vec<Machine<'_>> {
        let Contents { topologies, sweeps, .. } = &self.contents;
        let mut loose = topologies.iter();
        let lone = topologies.first().filter(|_| topologies.len() == 1);
        let mut machines = Vec::new();
        for sweep in sweeps {
            let topology = sweep.topology.as_ref().or_else(|| loose.next().or(lone));
            machines.push(Machine { name: sweep.origin.as_deref(), topology, sweep: Some(sweep) });
        }
        for topology in loose {
            machines.push(Machine {
                name: topology.origin.as_deref(),
                topology: Some(topology),
                sweep: None,
            });
        }
        machines
    }
}
