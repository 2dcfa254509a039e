//! The findings of `han`: the file's lints, and what keeps a real job from making the look-up.

use fabricalc_han::names::{Level, Version};
use fabricalc_model::allreduce::Winner;
use fabricalc_model::finding::Findings;
use fabricalc_model::{codes, show};

use super::case::Case;

codes!(
    pub enum Code {
        /// More lints of the same kinds were found than are listed.
        More = "more",
        /// The MCA parameters tell Open MPI not to open the file.
        FileOff = "file-off",
        /// HAN's priority is not above tuned's, so no rule is consulted.
        LowPriority = "low-priority",
        /// An MCA parameter that was given has no bearing on the look-up.
        McaUnused = "mca-unused",
        /// A real job never makes the look-up that was asked about.
        NotLookedUp = "not-looked-up",
        /// HAN steps aside when each node has one rank.
        OneRankPerNode = "one-rank-per-node",
        /// A flat ring would win, but Open MPI 4.1 crashes on a rule that asks for one.
        FlatOn41 = "flat-on-4.1",
    }
);

pub fn lints(case: &Case, findings: &mut Findings) {
    for note in &case.notes.listed {
        let message = match note.line {
            Some(line) => format!("Line {line}: {}", note.message),
            None => note.message.clone(),
        };
        if note.lint.is_fault() {
            findings.fault(note.lint, message);
        } else {
            findings.warn(note.lint, message);
        }
    }
    if case.notes.unlisted > 0 {
        let more = show::counted(case.notes.unlisted, "more finding");
        findings.info(Code::More, format!("Not listed: {more} like these."));
    }
}

pub fn obstacles(case: &Case, findings: &mut Findings) {
    let Case { given, setup, mca, call, .. } = case;
    if !mca.uses_file {
        findings.warn(
            Code::FileOff,
            "With coll_han_use_dynamic_file_rules off, Open MPI does not open the file.",
        );
    }
    if !mca.han_leads() {
        let (han, tuned) = (mca.han_priority, mca.tuned_priority);
        let message = format!(
            "No rule is consulted until coll_han_priority, now {han}, is above tuned's {tuned}."
        );
        findings.warn(Code::LowPriority, message);
    }
    let unused = mca.given.iter().filter(|given| !given.is_used);
    let unused: Vec<String> = unused.map(|given| show::quoted(&given.name)).collect();
    if !unused.is_empty() {
        findings.info(
            Code::McaUnused,
            format!("The look-up takes no account of {}.", show::list(&unused, "or")),
        );
    }
    if let Some(why) = case.why_not_looked_up() {
        findings.info(Code::NotLookedUp, format!("A real job does not make this look-up: {why}."));
    } else if setup.gpus_per_node == 1 && call.level == Level::Global {
        findings.info(
            Code::OneRankPerNode,
            "With one rank on each node, HAN steps aside once a call chooses han.",
        );
    }
    if given.is_none() && mca.version == Version::V4_1 && setup.winner() != Winner::TwoLevel {
        let message = "Two levels do not win here, but Open MPI 4.1 crashes if a rule sends an \
                       allreduce to tuned. To stay flat, run without these flags.";
        findings.warn(Code::FlatOn41, message);
    }
}
