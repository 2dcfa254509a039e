//! From the files that were given, archives among them, to evidence.

use fabricalc_acceptance::evidence::Evidence;
use fabricalc_acceptance::evidence::gather::Gatherer;
use fabricalc_acceptance::evidence::machines::Machine;
use fabricalc_formats::archive::{self, Allowance, Entry, Stopped};
use fabricalc_formats::problem::Problem;
use fabricalc_formats::stored::captures::{self, Contents};
use fabricalc_kit::file::{File, MAX_ARCHIVE_BYTES, MAX_FILE_BYTES, text_of, too_large};
use fabricalc_kit::refusal::Refusal;

use super::welcome::COLLECTOR;

/// An archive may hold archives, such as one for each host, and those may not.
const DEEPEST: usize = 2;
/// Progress is told in steps of this share. Reading is most of the work.
const STEP: f64 = 0.01;
const READING: f64 = 0.8;

struct Intake<'a> {
    gatherer: Gatherer,
    allowance: Allowance,
    progress: &'a dyn Fn(f64),
    told: f64,
}

/// A file that cannot be read is among the evidence's problems, unless there is nothing else.
pub fn gather(files: &[File], progress: &dyn Fn(f64)) -> Result<Evidence, Refusal> {
    let mut intake = Intake {
        gatherer: Gatherer::default(),
        allowance: Allowance::default(),
        progress,
        told: 0.0,
    };
    let total: usize = files.iter().map(|file| file.bytes.len().max(1)).sum();
    let mut done = 0.0;
    for file in files {
        let share = file.bytes.len().max(1) as f64 / total as f64;
        if archive::is_archive(&file.bytes) {
            intake.unpack(file, 1, [done, share])?;
        } else {
            intake
                .allowance
                .take(file.bytes.len() as u64)
                .map_err(|excess| file.refusal(&excess))?;
            read(&mut intake.gatherer, &file.name, Ok(&file.bytes));
        }
        done += share;
        tell(progress, &mut intake.told, done);
    }
    let evidence = intake.gatherer.finish();
    match (evidence.problems.first(), files.first()) {
        _ if !evidence.is_empty() => Ok(evidence),
        (Some((file, problem)), _) => {
            Err(File::text(&evidence.files[*file], String::new()).refusal(problem))
        }
        (None, Some(file)) => Err(file.refusal(&"it holds no capture or log")),
        (None, None) => Ok(evidence),
    }
}

impl Intake<'_> {
    /// `span` is the share of all the work that is done, and the share that this file is.
    fn unpack(
        &mut self,
        file: &File,
        depth: usize,
        [done, share]: [f64; 2],
    ) -> Result<(), Refusal> {
        if file.bytes.len() > MAX_ARCHIVE_BYTES {
            return Err(too_large(&file.name, MAX_ARCHIVE_BYTES));
        }
        let mut inner = Vec::new();
        let outcome = archive::unpack(
            &file.bytes,
            MAX_FILE_BYTES,
            &mut self.allowance,
            &mut |entry: Entry| {
                let name = match &*entry.path {
                    "" => file.name.trim_end_matches(".gz").to_owned(),
                    path => format!("{}/{path}", file.name),
                };
                match entry.bytes {
                    Ok(bytes) if depth < DEEPEST && archive::is_archive(&bytes) => {
                        inner.push(File { name, bytes })
                    }
                    bytes => {
                        read(&mut self.gatherer, &name, bytes.as_deref().map_err(Clone::clone))
                    }
                }
                tell(self.progress, &mut self.told, done + share * entry.done);
            },
        );
        match outcome {
            Err(excess @ Stopped::Excess(_)) => return Err(file.refusal(&excess)),
            Err(damaged) => self.gatherer.read(&file.name, Err(Problem::new(damaged.to_string()))),
            Ok(()) => {}
        }
        inner.iter().try_for_each(|own| self.unpack(own, depth + 1, [done + share, 0.0]))
    }
}

fn read(gatherer: &mut Gatherer, name: &str, bytes: Result<&[u8], Problem>) {
    let is_collector = bytes.as_ref().is_ok_and(|bytes| *bytes == COLLECTOR.as_bytes());
    if !archive::is_litter(name) && !is_collector {
        let text = bytes.and_then(|bytes| text_of(bytes).map_err(Problem::new));
        gatherer.read(name, text.as_deref().map_err(Clone::clone));
    }
}

fn tell(progress: &dyn Fn(f64), told: &mut f64, done: f64) {
    if done >= *told + STEP {
        *told = done;
        progress(READING * done);
    }
}

/// The evidence without names, for a link. `None` where that would lose something that was judged,
/// and the link must ask for the files again.
pub fn anonymous(evidence: &Evidence, machines: &[Machine]) -> Option<File> {
    if !evidence.is_anonymous_alike() {
        return None;
    }
    let mut contents = Contents {
        fabric: evidence.fabrics.main().map(|fabric| fabric.capture.clone()),
        runs: evidence.runs.iter().map(|seen| seen.what.0.clone()).collect(),
        is_paired: true,
        ..Contents::default()
    };
    for machine in machines {
        match machine.sweep.cloned() {
            Some(mut sweep) => {
                sweep.topology.clone_from(&machine.topology);
                contents.sweeps.push(sweep);
            }
            None => contents.topologies.extend(machine.topology.clone()),
        }
    }
    Some(File::text("captures.json", captures::write(&contents)))
}
