//! Checking that the programs install outside the checkout, from a git URL and from packaged
//! crates.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::licences;
use crate::shell::{announce, command, output, root, run, target};
use crate::workspace::{self, Package};

const VERSION: &str = env!("CARGO_PKG_VERSION");

struct Program {
    package: &'static str,
    binary: &'static str,
    arguments: &'static str,
    /// Part of what it prints for those arguments.
    prints: &'static str,
}

const PROGRAMS: [Program; 2] = [
    Program {
        package: "fabricalc-cli",
        binary: "fabricalc",
        arguments: "size --gpus 4096",
        prints: "320 switches",
    },
    Program {
        package: "fabricalc-peer-probe",
        binary: "peer-probe",
        arguments: "--version",
        prints: VERSION,
    },
];

pub fn check() -> Result<()> {
    from_crates(tempfile::tempdir()?.path())?;
    from_git(tempfile::tempdir()?.path())
}

/// The working tree, as `cargo publish` would send it. Patches stand in for the registry.
fn from_crates(outside: &Path) -> Result<()> {
    announce("Packaging the crates");
    let (published, private): (Vec<_>, Vec<_>) =
        workspace::packages("--no-deps")?.into_iter().partition(Package::is_published);
    let mut package = command("cargo", "package --locked --workspace --no-verify --allow-dirty");
    run(package.args(private.iter().flat_map(|package| ["--exclude", &package.name])))?;

    let mut patches = String::from("[patch.crates-io]\n");
    for Package { name, version, .. } in &published {
        let archive = target().join(format!("package/{name}-{version}.crate"));
        run(command("tar", "-xzf").arg(archive).current_dir(outside))?;
        let folder = outside.join(format!("{name}-{version}"));
        for file in licences::OURS.iter().chain(&["README.md"]) {
            ensure!(folder.join(file).is_file(), "{name} is packaged without {file}");
        }
        if PROGRAMS.iter().all(|program| program.package != name) {
            patches += &format!("{name}.path = {}\n", serde_json::to_string(&folder)?);
        }
    }
    let config = outside.join("patches.toml");
    fs::write(&config, patches)?;

    for program in &PROGRAMS {
        announce(&format!("Installing {} from its packaged crate", program.package));
        let folder = outside.join(format!("{}-{VERSION}", program.package));
        run(install(outside).arg("--config").arg(&config).arg("--path").arg(folder))?;
        try_out(program, outside)?;
    }
    Ok(())
}

/// The last commit.
fn from_git(outside: &Path) -> Result<()> {
    let commit =
        output(&mut command("git", "rev-parse HEAD")).context("this is not a git checkout")?;
    let url = format!("file://{}", root().display());
    for program in &PROGRAMS {
        announce(&format!("Installing {} from {url}", program.package));
        run(install(outside).args(["--locked", "--git", &url, "--rev", &commit, program.package]))?;
        try_out(program, outside)?;
    }
    Ok(())
}

fn install(outside: &Path) -> Command {
    let mut cargo = command("cargo", "install --debug --root . --target-dir");
    cargo.arg(target().join("installs")).current_dir(outside);
    cargo
}

fn try_out(Program { binary, arguments, prints, .. }: &Program, outside: &Path) -> Result<()> {
    let printed = output(command(outside.join("bin").join(binary), arguments).current_dir(outside));
    ensure!(
        printed.is_some_and(|text| text.contains(prints)),
        "the installed `{binary} {arguments}` did not print \"{prints}\""
    );
    Ok(())
}
