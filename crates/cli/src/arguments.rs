//! The command line's grammar and help, made from the tools' definitions.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, Command, value_parser};
use fabricalc_kit::field::{Accepts, Field, Place};
use fabricalc_kit::tool::Definition;
use fabricalc_tools::TOOLS;

pub const OPEN: &str = "open";
pub const LINK: &str = "LINK";
pub const FILES: &str = "FILE";
pub const JSON: &str = "json";

const CONVENTIONS: &str = "Numbers may be written 4096, 4,096 or 4k; sizes 1e9, 1GB or 1GiB; \
                           ratios 3 or 3:1. A flag ending in -gbps is in Gb/s and one ending in \
                           -gbs in GB/s, always one way.\n\nExit status: 0 answered, 1 answered \
                           with a fault, 2 refused.";

/// Only the tools named among `arguments` are given their flags, which saves every run a
/// millisecond.
pub fn command(arguments: &[OsString]) -> Command {
    let open =
        Command::new(OPEN)
            .about("Evaluate a link or a saved scenario")
            .arg(Arg::new(LINK).required(true).help(
                "A whole URL or its part from the #, quoted for the shell; or a scenario file",
            ))
            .arg(files("Files that the link was too short to carry"))
            .after_help("Example:\n  fabricalc open '#/v1/size?gpus=2048'");
    let json = Arg::new(JSON)
        .long(JSON)
        .global(true)
        .action(ArgAction::SetTrue)
        .help("Print the report as JSON");
    Command::new("fabricalc")
        .version(env!("CARGO_PKG_VERSION"))
        .about(
            "Size a GPU cluster's network, predict what jobs will get from it, and check what was \
             delivered",
        )
        .subcommand_required(true)
        .arg_required_else_help(true)
        .args_override_self(true)
        .max_term_width(110)
        .arg(json)
        .subcommands(
            TOOLS
                .tools
                .iter()
                .map(|each| tool(each, arguments.iter().any(|word| word == each.about.name))),
        )
        .subcommand(open)
        .after_help(CONVENTIONS)
}

fn tool(tool: &Definition, is_named: bool) -> Command {
    let about = tool.about;
    let examples: String = about
        .examples
        .iter()
        .map(|example| format!("  fabricalc {} {example}\n", about.name))
        .collect();
    let fields = if is_named { tool.fields() } else { &[] };
    Command::new(about.name)
        .about(about.summary)
        .args(fields.iter().map(|field| flag(field, (tool.place)(field))))
        .args(about.files.map(|taken| files(taken.help)))
        .after_help(format!("Examples:\n{examples}\n{CONVENTIONS}"))
}

fn files(help: &str) -> Arg {
    Arg::new(FILES)
        .num_args(0..)
        .value_parser(value_parser!(PathBuf))
        .help(format!("{help}; - is standard input"))
}

fn flag(field: &Field, place: Place) -> Arg {
    let options: Vec<&str> = field.options().into_iter().map(|(name, _)| name).collect();
    let (value, range) = match field.accepts {
        Accepts::Number(limits) | Accepts::Numbers(limits) => {
            let value = if matches!(field.accepts, Accepts::Number(_)) { "N" } else { "N,..." };
            (
                value,
                format!("{} to {}; ", limits.unit.write(limits.min), limits.unit.brief(limits.max)),
            )
        }
        Accepts::Choice(_) | Accepts::Preset(_) => ("NAME", format!("{}; ", options.join(", "))),
        Accepts::Flag => ("on|off", String::new()),
        Accepts::Link | Accepts::OwnLink => ("LINK", String::new()),
        Accepts::Text | Accepts::List(_) => ("TEXT", String::new()),
    };
    let heading = match place {
        Place::Main | Place::Pin | Place::PinName(_) => "Inputs",
        Place::More(section) => section,
        Place::Figure | Place::Command => "Output",
        Place::Unlisted => "Other inputs",
    };
    let help = format!("{} [{range}default {}]", field.help, field.default);
    // To clap "{n}" is a line break. In a pattern of names, case does not matter.
    let help = help.replace("{n}", "{N}");
    let flag =
        Arg::new(field.name).long(field.key()).value_name(value).help(help).help_heading(heading);
    // `Form::add` decides what a flag given twice means: a list grows, and anything else is
    // replaced.
    let flag = flag.action(ArgAction::Append);
    match field.accepts {
        Accepts::Flag => flag.num_args(0..=1).default_missing_value("on"),
        _ => flag.allow_negative_numbers(true),
    }
}

pub fn is_help(error: &clap::Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::DisplayHelp
            | ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand
            | ErrorKind::DisplayVersion
    )
}

/// clap's complaint and its suggestion, without the usage that follows them.
pub fn one_line(error: &clap::Error) -> String {
    let text = error.to_string();
    let lines = text
        .lines()
        .take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"));
    let line = lines.map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ");
    line.trim_start_matches("error: ").replace(" tip:", ";")
}
