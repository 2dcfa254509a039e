//! `mlxlink`, which tells of one port and does not name it.

use fabricalc_model::show;
use fabricalc_model::units::Gbps;

use super::words::{key_and_value, leading_number};
use crate::fabric::rate;
use crate::found::{Content, Found};
use crate::observed::{Counters, Place, PortReport, PortReports, Trouble};
use crate::stream::Stream;

const KEYS: [&str; 14] = [
    "State",
    "Speed",
    "Width",
    "Enabled Link Speed",
    "Supported Cable Speed",
    "Status Opcode",
    "Recommendation",
    "Time Since Last Clear [Min]",
    "Effective Physical Errors",
    "Effective Physical BER",
    "Symbol Errors",
    "Symbol BER",
    "Link Down Counter",
    "Link Error Recovery Counter",
];
/// The errors that are left after correction, and after retransmission: each count and its rate.
const ERRORS: [(&str, &str); 2] =
    [("Effective Physical Errors", "Effective Physical BER"), ("Symbol Errors", "Symbol BER")];
/// mlxlink prints 15E-255 for a rate of 0.
const NO_ERRORS: f64 = 1e-200;
const TITLES: [&str; 4] = [
    "Operational Info",
    "Supported Info",
    "Troubleshooting Info",
    "Physical Counters and BER Info",
];

/// One run's values, each with its key and its line.
#[derive(Default)]
struct Run<'a> {
    device: Option<&'a str>,
    titles: Vec<&'a str>,
    values: Vec<(&'a str, &'a str, usize)>,
}

pub fn read(stream: &Stream, found: &mut Found) {
    let (mut run, mut is_in_section) = (Run::default(), false);
    for (line, text) in stream.lines() {
        if text.contains("mlxlink ") {
            std::mem::take(&mut run).add_to(found);
            let mut words = text.split(' ').skip_while(|word| !matches!(*word, "-d" | "--device"));
            (run.device, is_in_section) = (words.nth(1), false);
        } else if TITLES.contains(&text) {
            if run.titles.contains(&text) {
                std::mem::take(&mut run).add_to(found);
            }
            run.titles.push(text);
            is_in_section = true;
        } else if text.starts_with("CA '") {
            is_in_section = false;
        } else if let Some((key, value)) = key_and_value(text).filter(|_| is_in_section) {
            let key = key.trim_end_matches(" (Ext.)");
            if KEYS.contains(&key) && run.get(key).is_none() {
                run.values.push((key, value, line));
            }
        }
    }
    run.add_to(found);
}

impl<'a> Run<'a> {
    fn get(&self, key: &str) -> Option<(&'a str, usize)> {
        self.values.iter().find(|own| own.0 == key).map(|&(_, value, line)| (value, line))
    }

    fn number(&self, key: &str) -> Option<f64> {
        self.get(key)?.0.parse().ok().filter(|number: &f64| number.is_finite())
    }

    fn add_to(self, found: &mut Found) {
        let Some(&(.., first)) = self.values.first() else { return };
        let remark = self.remark();
        let counted = self.get("Effective Physical BER").or(self.get("Effective Physical Errors"));
        let report = PortReport {
            line: remark
                .as_ref()
                .map(|remark| remark.2)
                .or(counted.map(|own| own.1))
                .unwrap_or(first),
            place: Place::Local(self.device.map(str::to_owned)),
            counters: self.counters(),
            rate: self.rate(),
            remark: remark.map(|(trouble, words, _)| (trouble, words)),
        };
        let reports = PortReports { reports: vec![report], ..PortReports::default() };
        found.add("mlxlink", first, Content::Reports(reports));
    }

    /// InfiniBand's speeds name one lane's, and Ethernet's the whole port's.
    fn rate(&self) -> Option<Gbps> {
        let (speed, _) = self.get("Speed")?;
        let lanes = match self.get("Width") {
            Some((width, _)) if speed.starts_with("IB-") => leading_number(width)?,
            _ => 4.0,
        };
        Some(Gbps(gbps(speed)? * lanes / 4.0)).filter(|rate| rate.0 > 0.0)
    }

    fn counters(&self) -> Option<Counters> {
        let count = |key| self.number(key).unwrap_or(0.0) as u64;
        let (mut errors, mut error_rate) = (None, None::<f64>);
        for (count_key, rate_key) in ERRORS {
            let rate = self.number(rate_key);
            // A rate says more than the count that it is made from.
            let is_rated = rate.is_some_and(|rate| rate > NO_ERRORS);
            if rate.or(self.number(count_key)).is_some() {
                errors = errors.max(Some(if is_rated { 0 } else { count(count_key) }));
            }
            error_rate = rate.into_iter().chain(error_rate).reduce(f64::max);
        }
        let errors = errors?;
        Some(Counters {
            signal_errors: errors.saturating_add(count("Link Error Recovery Counter")),
            link_downs: count("Link Down Counter"),
            error_rate,
            minutes: self.number("Time Since Last Clear [Min]"),
        })
    }

    fn remark(&self) -> Option<(Trouble, String, usize)> {
        let down = self.get("State").filter(|(state, _)| !state.starts_with("Active"));
        let advice = self
            .get("Recommendation")
            .filter(|(words, _)| !words.starts_with("No issue") && *words != "N/A");
        if let Some((words, line)) = advice {
            let lower = words.to_ascii_lowercase();
            let trouble = match () {
                () if lower.contains("signal") => Trouble::Signal,
                () if down.is_some()
                    || lower.contains("unplugged")
                    || lower.contains("negotiation") =>
                {
                    Trouble::Down
                }
                () => Trouble::Other,
            };
            return Some((
                trouble,
                format!("mlxlink says {}", show::quoted_message(words.trim_end_matches('.'))),
                line,
            ));
        }
        if let Some((state, line)) = down {
            return Some((Trouble::Down, format!("its state is {}", show::quoted(state)), line));
        }
        self.slowness()
    }

    /// Against the best speed that both the port and the cable allow.
    fn slowness(&self) -> Option<(Trouble, String, usize)> {
        let (speed, line) = self.get("Speed")?;
        let best = |key| {
            let listed = self.get(key)?.0.split_once('(')?.1.trim_end_matches(')');
            listed.split(',').filter_map(gbps).reduce(f64::max)
        };
        let allowed = best("Enabled Link Speed")?.min(best("Supported Cable Speed")?);
        let is_narrow =
            speed.starts_with("IB-") && self.get("Width").is_some_and(|(width, _)| width == "1x");
        let words = match gbps(speed)? {
            own if own < allowed => format!(
                "it runs at {speed}, where its port and cable allow {}",
                show::gbps(allowed)
            ),
            _ if is_narrow => "it runs on one lane".to_owned(),
            _ => return None,
        };
        Some((Trouble::Slow, words, line))
    }
}

/// `IB-EDR` at four lanes, `100G_4X` or `25GbE`.
fn gbps(speed: &str) -> Option<f64> {
    let speed = speed.trim().trim_start_matches("IB-");
    let ethernet = leading_number(speed).filter(|_| speed.contains('G'));
    ethernet.or_else(|| Some(rate::read(&format!("4x{speed}"))?.0))
}
