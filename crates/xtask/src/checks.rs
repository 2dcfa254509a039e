//! Lints, tests, benchmarks and the fit.

use std::{env, thread};

use anyhow::Result;

use crate::setup::{self, NATIVE, Node, WASM_TARGET, WEB_PACKAGES};
use crate::shell::{announce, command, run, target};
use crate::{oracles, site};

pub fn test() -> Result<()> {
    lint()?;
    // Linking and optimising the site keep only one core busy, so the other tests run meanwhile.
    let (site, skipped) = thread::scope(|scope| {
        let site = scope.spawn(site::build);
        let skipped = native_tests();
        (site.join().expect("building the site does not panic"), skipped)
    });
    let (_, skipped) = (site?, skipped?);
    playwright("tests", &[])?;
    oracles::report(&skipped);
    Ok(())
}

/// Returns the oracles that were skipped.
fn native_tests() -> Result<Vec<&'static oracles::Oracle>> {
    announce("Rust tests");
    run(&mut command("cargo", &format!("test {NATIVE}")))?;
    oracles::test()
}

pub fn lint() -> Result<()> {
    announce("rustfmt");
    run(&mut command("cargo", "fmt --all --check"))?;
    announce("clippy, native");
    run(&mut command("cargo", "clippy --locked --workspace --all-targets -- -D warnings"))?;
    let arguments = format!("clippy --locked {WEB_PACKAGES} --target {WASM_TARGET} -- -D warnings");
    let mut clippy = setup::wasm_cargo(&arguments)?;
    announce("clippy, WebAssembly");
    run(&mut clippy)?;
    let node = Node::find()?;
    announce("ESLint");
    run(&mut node.command("npx", "eslint --max-warnings 0 .")?)?;
    announce("tsc");
    run(&mut node.command("npx", "tsc")?)
}

pub fn browser(arguments: &[String]) -> Result<()> {
    site::build()?;
    playwright("tests", arguments)
}

pub fn bench() -> Result<()> {
    announce("Native benchmarks");
    run(&mut command("cargo", "bench --locked --package fabricalc-tools --bench native"))?;
    site::build()?;
    playwright("bench", &[])
}

pub fn fit() -> Result<()> {
    announce("Fitting the models, and again with each source left out");
    run(&mut command("cargo", "run --locked --package fabricalc-tools --example fit"))?;
    run(&mut command("cargo", "fmt --package fabricalc-model"))
}

/// Runs a Playwright project against the site in `dist/`. Its tests compare the page with the
/// command line.
fn playwright(project: &str, arguments: &[String]) -> Result<()> {
    run(&mut command("cargo", &format!("build {NATIVE} --exclude xtask")))?;
    let mut playwright = Node::find()?.playwright(&format!("test --project={project}"))?;
    announce(&format!("Browser {project}"));
    run(playwright
        .args(arguments)
        .env("XTASK", env::current_exe()?)
        .env("BINARIES", target().join("debug")))
}
