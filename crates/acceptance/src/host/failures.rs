//! Commands that failed, and hosts that did not answer.

use fabricalc_formats::observed::Failure;
use fabricalc_model::show;

use super::bystanders::bystanders;
use crate::case::{Case, Notes};
use crate::check::Check;
use crate::codes::Code;
use crate::symptom::Symptom;

/// Each program of the collecting script that a node must be able to run. The others print nothing
/// on many healthy hosts.
const NEEDED: [(&str, Check); 4] = [
    ("ibstat", Check::Ports),
    ("nvidia-smi topo", Check::Topology),
    ("lspci", Check::Pcie),
    ("mlxlink", Check::Errors),
];

pub fn judge(case: &Case, notes: &mut Notes) {
    let bystanders = bystanders(case.evidence);
    for seen in case.evidence.failures.iter().filter(|seen| !bystanders.contains(&*seen.host)) {
        let Failure { command, says } = &seen.what;
        let (program, check) = match command {
            None => ("A command", Check::Files),
            Some(command) => match NEEDED.into_iter().find(|own| command.starts_with(own.0)) {
                Some(needed) => needed,
                None => continue,
            },
        };
        let what = match says.as_str() {
            "" => format!("{program} printed nothing."),
            _ => format!("{program} failed: {}.", show::quoted_message(says)),
        };
        let symptom = Symptom::warning(Code::CommandFailed, check, what)
            .on(&seen.host, "")
            .seen(seen.source)
            .tied_to(format!("{program} on {}", seen.host));
        notes.add(symptom.gathered_as(2, format!("{program} gave nothing that can be judged.")));
    }
}
