//! The command line's grammar and help.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::{Arg, ArgAction, Command, value_parser};
use fabricalc_formats::probe::Mode;
use fabricalc_model::read::{self, Unit};
use fabricalc_model::show;

use crate::failure::Result;

/// The lower limit also catches `4,096`, which is two sizes here.
const SIZES: RangeInclusive<f64> = 1024.0..=(1u64 << 40) as f64;
const MAX_SIZES: usize = 32;
const COUNTS: RangeInclusive<f64> = 1.0..=1000.0;

pub struct Options {
    pub mode: Mode,
    /// Smallest first, each once.
    pub sizes: Option<Vec<u64>>,
    pub samples: u32,
    pub copies: u32,
    pub identify: bool,
    pub output: Option<PathBuf>,
}

pub fn read() -> Result<Options> {
    let matches = command().try_get_matches().map_err(|error| match error.use_stderr() {
        true => one_line(&error),
        false => error.exit(),
    })?;
    let text = |name| matches.get_one::<String>(name).map(String::as_str);
    let count = |name| {
        number(name, text(name).unwrap_or_default(), Unit::Count, COUNTS).map(|count| count as u32)
    };
    Ok(Options {
        mode: if matches.get_flag("self-test") { Mode::SelfTest } else { Mode::Sweep },
        sizes: text("sizes").map(sizes).transpose()?,
        samples: count("samples")?,
        copies: count("copies")?,
        identify: matches.get_flag("identify"),
        output: matches
            .get_one::<PathBuf>("output")
            .filter(|path| path.as_os_str() != "-")
            .cloned(),
    })
}

fn command() -> Command {
    let flag = |name: &'static str, help: &'static str| Arg::new(name).long(name).help(help);
    let count = |name, help| flag(name, help).value_name("N").allow_negative_numbers(true);
    let sizes =
        "Sizes to copy, such as 1MiB,64MiB,1GB [default: from 64 KiB to well above the L2 cache]";
    Command::new("peer-probe")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Time and verify copies between every ordered pair of this machine's NVIDIA GPUs")
        .args_override_self(true)
        .max_term_width(110)
        .arg(flag("sizes", sizes).value_name("SIZE,...").allow_negative_numbers(true))
        .arg(count("samples", "Timings of each pair at each size").default_value("3"))
        .arg(count("copies", "Copies in each timing").default_value("16"))
        .arg(
            flag("identify", "Put the host name and the GPUs' UUIDs in the report")
                .action(ArgAction::SetTrue),
        )
        .arg(
            flag("self-test", "Copy within the first GPU, which tests no link")
                .action(ArgAction::SetTrue),
        )
        .arg(
            flag("output", "Write the report here, not to standard output")
                .short('o')
                .value_name("FILE")
                .value_parser(value_parser!(PathBuf)),
        )
        .after_help(
            "Example:\n  peer-probe --output node.json\n  fabricalc check node.json\n\nExit \
             status: 0 done, 1 a pair failed or was corrupt, 2 could not run.",
        )
}

fn sizes(list: &str) -> Result<Vec<u64>> {
    let mut sizes = list
        .split(',')
        .map(|size| number("sizes", size, Unit::Bytes, SIZES))
        .collect::<Result<Vec<_>>>()?;
    sizes.sort_unstable();
    sizes.dedup();
    if sizes.len() > MAX_SIZES {
        return Err(format!("--sizes: {} sizes are more than {MAX_SIZES}", sizes.len()));
    }
    Ok(sizes)
}

fn number(flag: &str, text: &str, unit: Unit, range: RangeInclusive<f64>) -> Result<u64> {
    let refuse = |why| format!("--{flag}: {} {why}", show::quoted(text));
    let value = read::number(text, unit).map_err(|why| refuse(why.to_string()))?;
    if !range.contains(&value) {
        return Err(refuse(format!(
            "is not from {} to {}",
            unit.brief(*range.start()),
            unit.brief(*range.end())
        )));
    }
    Ok(value as u64)
}

/// clap's complaint and its suggestion, without the usage.
fn one_line(error: &clap::Error) -> String {
    let text = error.to_string();
    let lines = text
        .lines()
        .take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"));
    let words: Vec<&str> = lines.flat_map(str::split_whitespace).collect();
    words.join(" ").trim_start_matches("error: ").replace(" tip:", ";")
}
