//! The findings of `han`: the file's lints, and what keeps a real job from making the look-up.

use fabricalc_han::lint::lint;
use fabricalc_han::names::{Collective, Level, Version};
use fabricalc_han::read::Fate;
use fabricalc_han::resolve::never_consulted;
use fabricalc_model::allreduce::Winner;
use fabricalc_model::show;

use super::Case;
use crate::learn::allreduce;
use crate::tool::Job;

/// Returns how many there are.
pub(super) fn lints(case: &Case, job: &mut Job) -> u32 {
    let notes = lint(&case.reading, &case.mca);
    let count = notes.listed.len() as u32 + notes.unlisted;
    for note in notes.listed {
        let message = match note.line {
            Some(line) => format!("Line {line}: {}", note.message),
            None => note.message,
        };
        if note.lint.is_fault() { job.fault(note.lint.code(), message) } else { job.warn(note.lint.code(), message) }
    }
    if notes.unlisted > 0 {
        job.info("more", ["Not listed: ", &show::counted(notes.unlisted, "more finding"), " like these."].concat());
    }
    count
}

/// Returns whether a real job makes the look-up.
pub(super) fn obstacles(case: &Case, scenario: &allreduce::Input, job: &mut Job) -> bool {
    let Case { given, reading, mca, call } = case;
    if !mca.uses_file {
        job.warn("file-off", "With coll_han_use_dynamic_file_rules off, Open MPI does not open the file.".into());
    }
    if !mca.han_leads() {
        let (han, tuned) = (mca.han_priority, mca.tuned_priority);
        let message = format!("No rule is consulted until coll_han_priority, now {han}, is above tuned's {tuned}.");
        job.warn("low-priority", message);
    }
    let unused: Vec<String> = mca.given.iter().filter(|given| !given.2).map(|given| show::quoted(&given.0)).collect();
    if !unused.is_empty() {
        job.info("mca-unused", ["The look-up takes no account of ", &show::list(&unused, "or"), "."].concat());
    }

    let why_not = match call {
        _ if scenario.nodes == 1 => Some("HAN plays no part on a single node".into()),
        call if call.bytes == 0 && call.collective != Collective::BARRIER => Some("an empty call returns first".into()),
        call => never_consulted(&reading.blocks, mca, call.collective, call.level),
    };
    if let Some(why) = &why_not {
        job.info("not-looked-up", ["A real job does not make this look-up: ", why, "."].concat());
    } else if scenario.gpus_per_node == 1 && call.level == Level::Global {
        job.info("one-rank-per-node", "With one rank on each node, HAN steps aside once a call chooses han.".into());
    }
    if given.is_none() && mca.version == Version::V4_1 && scenario.setup().winner() != Winner::TwoLevel {
        let message = "Two levels do not win here, but Open MPI 4.1 crashes if a rule sends an allreduce to tuned. \
            To stay flat, run without these flags.";
        job.warn("flat-on-4.1", message.into());
    }
    why_not.is_none() && mca.han_leads() && !(mca.uses_file && reading.fate == Fate::Crashes)
}
