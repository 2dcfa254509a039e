//! The closing lines on standard error.

use fabricalc_formats::node::peer_probe;
use fabricalc_formats::probe::{Mode, Pair, Report};
use fabricalc_model::show;

use crate::progress::say;

pub fn print(report: &Report) {
    let mut faults = 0u32;
    for (pair, fault) in report.pairs.iter().filter_map(|pair| Some((pair, fault(pair)?))) {
        say(&format!("device {} to {}: {fault}", pair.source, pair.destination));
        faults += 1;
    }
    say(&match report.mode {
        Mode::SelfTest => {
            format!("self-test {}; it tests no link", if faults == 0 { "passed" } else { "failed" })
        }
        Mode::Sweep => format!("{faults} of {} pairs failed or were corrupt", report.pairs.len()),
    });
    if let (Mode::Sweep, Ok(sweep)) = (report.mode, peer_probe::sweep(report.clone())) {
        let suspects = sweep.judge(sweep.topology.as_ref()).suspects;
        for suspect in &suspects {
            let (rate, expected) = (show::gbs(suspect.gbs), show::gbs(suspect.expected_gbs));
            say(&format!(
                "device {} to {} is suspect: {rate} against {expected}",
                suspect.source, suspect.destination
            ));
        }
        say(match suspects[..] {
            [] => {
                "no pair contradicts another; a machine that is slow everywhere alike would look \
                 the same"
            }
            _ => "fabricalc check explains the report and says what to run next",
        });
    }
}

/// What went wrong with a pair, whatever its rates were.
pub fn fault(pair: &Pair) -> Option<String> {
    let wrong: u64 =
        pair.rates.iter().chain(&pair.without_peer_access).map(|rate| rate.wrong_bytes).sum();
    let corruption = (wrong > 0).then(|| format!("{} arrived wrong", show::counted(wrong, "byte")));
    corruption
        .into_iter()
        .chain(pair.error.clone())
        .reduce(|corruption, error| format!("{corruption}, then {error}"))
}
