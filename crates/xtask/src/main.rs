//! The project's chores, behind `cargo xtask`. Each fetches what it needs and says what it is
//! doing.

mod archive;
mod checks;
mod folder;
#[cfg(test)]
mod layout;
mod licences;
mod minify;
mod modules;
mod netbox;
mod oracles;
mod packages;
mod release;
mod serve;
mod setup;
mod shell;
mod site;
mod workspace;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Arg, ArgMatches, Command, value_parser};

fn main() -> ExitCode {
    match run(&command().get_matches()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("xtask: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn command() -> Command {
    let port = Arg::new("port").long("port").value_parser(value_parser!(u16)).default_value("8080");
    let folder = Arg::new("dir").long("dir").value_parser(value_parser!(PathBuf));
    let passed_on =
        Arg::new("args").num_args(0..).allow_hyphen_values(true).help("Passed on to Playwright");
    Command::new("cargo xtask").subcommand_required(true).arg_required_else_help(true).subcommands(
        [
            Command::new("serve")
                .about("Build the page and serve it on this machine")
                .arg(port.help("The port to listen on"))
                .arg(folder.help("Serve this folder as it is, without building")),
            Command::new("dist").about("Write the site, and an archive of it, to dist/"),
            Command::new("finish-site").about("Trunk's post-build hook").hide(true),
            Command::new("packages")
                .about("Check that the programs install from git and from packaged crates"),
            Command::new("test").about("Run the lints, the Rust tests and the browser tests"),
            Command::new("lint").about("Run the lints alone"),
            Command::new("oracles").about("Run the tests against other projects' programs alone"),
            Command::new("netbox")
                .about("Load a small design's export into a real NetBox, which is slow"),
            Command::new("browser")
                .about("Build the site and run the browser tests alone")
                .arg(passed_on),
            Command::new("fit")
                .about("Fit the models' constants to the measured runs, and write them"),
            Command::new("bench").about("Measure speed, memory and size, natively and in Chromium"),
        ],
    )
}

fn run(matches: &ArgMatches) -> Result<()> {
    match matches.subcommand() {
        Some(("serve", options)) => {
            let folder = match options.get_one::<PathBuf>("dir") {
                Some(folder) => folder.clone(),
                None => site::build()?,
            };
            serve::serve(&folder, *options.get_one("port").expect("the port has a default"))
        }
        Some(("dist", _)) => site::build().map(drop),
        Some(("finish-site", _)) => site::finish(),
        Some(("packages", _)) => packages::check(),
        Some(("test", _)) => checks::test(),
        Some(("lint", _)) => checks::lint(),
        Some(("oracles", _)) => oracles::test().map(|skipped| oracles::report(&skipped)),
        Some(("browser", options)) => checks::browser(
            &options.get_many("args").into_iter().flatten().cloned().collect::<Vec<String>>(),
        ),
        Some(("netbox", _)) => netbox::load(),
        Some(("fit", _)) => checks::fit(),
        Some(("bench", _)) => checks::bench(),
        _ => unreachable!("clap requires a known subcommand"),
    }
}
