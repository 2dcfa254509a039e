//! The `fabricalc` command: arguments in, report out.

mod arguments;
mod files;
mod text;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::ArgMatches;
use fabricalc_kit::engine::Detail;
use fabricalc_kit::file::too_large;
use fabricalc_kit::link::{self, Opened};
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::report::Answer;
use fabricalc_kit::saved::{self, MAX_SAVED_BYTES};
use fabricalc_kit::scenario::Scenario;
use fabricalc_model::finding::Level;
use fabricalc_tools::{ENGINE, TOOLS};

const FAULT: u8 = 1;
const REFUSED: u8 = 2;

fn main() -> ExitCode {
    let words: Vec<_> = std::env::args_os().collect();
    let outcome = match arguments::command(&words).try_get_matches_from(&words) {
        Ok(matches) => run(&matches),
        Err(error) if arguments::is_help(&error) => error.exit(),
        Err(error) => Err(Refusal::new(arguments::one_line(&error))),
    };
    outcome.unwrap_or_else(|refusal| {
        // If no one is reading, the status still tells.
        writeln!(io::stderr(), "fabricalc: {refusal}").ok();
        REFUSED.into()
    })
}

fn run(matches: &ArgMatches) -> Result<ExitCode, Refusal> {
    let (name, options) = matches.subcommand().expect("clap requires a subcommand");
    let json = options.get_flag(arguments::JSON);
    let detail = if json { Detail::Report } else { Detail::Text };
    let paths =
        options.try_get_many::<PathBuf>(arguments::FILES).ok().flatten().into_iter().flatten();
    let (files, unread) = files::read_all(&paths.collect::<Vec<_>>())?;
    if let Some(refusal) = unread.first().filter(|_| files.is_empty()) {
        return Err(refusal.clone());
    }
    let mut answer = if name == arguments::OPEN {
        let mut opened =
            open(options.get_one::<String>(arguments::LINK).expect("clap requires the link"))?;
        if !files.is_empty() {
            let carried = opened.scenario.files.to_vec();
            opened.scenario.give_files([carried, files].concat());
        }
        ENGINE.answer_link(opened, detail)?
    } else {
        let mut scenario = Scenario::new(TOOLS.find(name)?);
        for field in scenario.tool.fields() {
            for text in options.get_many::<String>(field.name).into_iter().flatten() {
                scenario.form.add(field, text);
            }
        }
        scenario.give_files(files);
        ENGINE.answer(&scenario, detail, &|_| {})?
    };
    answer.report.add_findings(unread.into_iter().map(Into::into).collect());
    let has_fault = answer.report.level == Level::Fault;
    match print(answer, json) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Refusal::new(format!("cannot write the report: {error}")))
        }
        _ => Ok(if has_fault { FAULT.into() } else { ExitCode::SUCCESS }),
    }
}

/// A link, or the path of a saved scenario.
fn open(argument: &str) -> Result<Opened, Refusal> {
    let path = PathBuf::from(argument);
    if !(path.is_file()
        || argument == "-"
        || argument.ends_with(".json") && !argument.contains('#'))
    {
        return Ok(link::open(&TOOLS, argument));
    }
    let file = files::read(&path, MAX_SAVED_BYTES)?;
    if file.bytes.len() > MAX_SAVED_BYTES {
        return Err(too_large(argument, MAX_SAVED_BYTES));
    }
    saved::read(&TOOLS, &file)
        .map(|saved| Ok(saved?.opened))
        .unwrap_or_else(|| Err(Refusal::new(format!("\"{argument}\" is not a saved scenario"))))
}

fn print(answer: Answer, json: bool) -> io::Result<()> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    if json {
        serde_json::to_writer_pretty(&mut out, &answer.into_report())?;
        writeln!(out)?;
    } else if let Some(export) = &answer.export {
        text::findings(&mut io::stderr(), &answer.report.findings).ok();
        out.write_all(&export.bytes)?;
    } else {
        text::answer(&mut out, &answer)?;
    }
    out.flush()
}
