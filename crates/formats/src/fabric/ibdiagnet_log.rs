//! What ibdiagnet prints. A stage that it skipped leaves no line, so a log can show faults and
//! never that there are none.

use fabricalc_model::show;

use crate::found::{Content, Found};
use crate::observed::{self, Counters, Place, PortReport, PortReports, Trouble};
use crate::stream::Stream;

pub fn read(stream: &Stream, found: &mut Found) {
    let (mut reports, mut first, mut is_in_summary) = (Vec::<PortReport>::new(), None, false);
    let mut stage_errors = Vec::new();
    // The maker's other tools mark their errors in the same way.
    let signs = ["ibdiagnet", "-I- ", "/P"];
    if !signs.iter().any(|sign| stream.text.contains(sign)) {
        if let Some((line, text)) = stream.lines().find(|(_, text)| text.starts_with("-E- ")) {
            found.add_failure(stream, line, text);
        }
        return;
    }
    for (line, text) in stream.lines() {
        let Some((mark, message)) =
            text.split_at_checked(4).filter(|(mark, _)| matches!(*mark, "-I- " | "-W- " | "-E- "))
        else {
            continue;
        };
        first.get_or_insert(line);
        is_in_summary |= message.starts_with("Stage ");
        let place = message.split([' ', '<', '>']).find_map(port);
        let lower = message.to_ascii_lowercase();
        let trouble = match () {
            () if lower.contains("unexpected actual link") => Trouble::Slow,
            () if lower.contains("logical state") => Trouble::Unconfigured,
            () if lower.contains("ber exceeds") => Trouble::Signal,
            () => Trouble::Other,
        };
        let counters = counter(message);
        let says = |words: &str| format!("ibdiagnet says {}", show::quoted_message(words));
        if is_in_summary && place.is_none() {
            let counts: Vec<u64> =
                message.split_ascii_whitespace().filter_map(|word| word.parse().ok()).collect();
            if let [_, errors @ (1..), ..] = counts[..] {
                let stage = message.split("  ").next().unwrap_or_default();
                stage_errors.push((
                    line,
                    format!(
                        "ibdiagnet counts {} in its stage {}",
                        show::counted(errors, "error"),
                        show::quoted(stage)
                    ),
                ));
            }
        } else if let Some(place) =
            place.filter(|_| mark == "-E- " || mark == "-W- " && trouble != Trouble::Other)
        {
            let words = message.split_once(" - ").map_or(message, |(_, words)| words);
            let remark = counters
                .is_none()
                .then(|| (trouble, says(words.split(" (").next().unwrap_or(words))));
            reports.push(PortReport { line, place, counters, remark, rate: None });
        } else if mark == "-E- " && !lower.contains("finished with errors") {
            reports.push(PortReport {
                line,
                remark: Some((Trouble::Other, says(message))),
                ..PortReport::default()
            });
        }
    }
    // Where the errors themselves are in the file, their count adds nothing.
    if !reports.is_empty() {
        stage_errors.clear();
    }
    for (line, words) in stage_errors {
        reports.push(PortReport {
            line,
            remark: Some((Trouble::Other, words)),
            ..PortReport::default()
        });
    }
    if let Some(first) = first {
        found.add(
            "ibdiagnet",
            first,
            Content::Reports(PortReports { reports, ..PortReports::default() }),
        );
    }
}

/// `Ssystem/Nnode/P20`, or with a name `leaf01/U1/P20`.
fn port(word: &str) -> Option<Place> {
    let (device, port) = word.trim_matches(['-', ':', ',']).rsplit_once("/P")?;
    let port = port.rsplit('/').next()?.parse().ok()?;
    let node = device
        .rsplit('/')
        .next()?
        .strip_prefix('N')
        .filter(|digits| u64::from_str_radix(digits, 16).is_ok());
    let (id, description) = match node {
        Some(digits) => (observed::guid(digits), None),
        None => (String::new(), Some(device.trim_end_matches("/U1").replace('/', " "))),
    };
    Some(Place::Fabric { id, description, port })
}

/// `... symbol_error_counter : 12 (threshold=0)`.
fn counter(message: &str) -> Option<Counters> {
    let (before, after) = message.rsplit_once(" : ").filter(|_| message.contains("threshold"))?;
    let mut counters = Counters::default();
    counters.add(
        before.split_ascii_whitespace().last()?.trim_matches('"'),
        after.split_ascii_whitespace().next()?.parse().ok()?,
    );
    Some(counters)
}
