//! Lints, tests and benchmarks.

use std::env;

use anyhow::Result;

use crate::setup::{self, Node, WASM_TARGET, WEB_PACKAGES};
use crate::shell::{announce, command, run, target};
use crate::{oracles, site};

/// The web crates are tested in a browser.
const NATIVE: &str = "--locked --workspace --exclude fabricalc-web --exclude fabricalc-web-engine";

pub fn test() -> Result<()> {
    lint()?;
    announce("Rust tests");
    run(&mut command("cargo", &format!("test {NATIVE}")))?;
    let skipped = oracles::test()?;
    browser(&[])?;
    oracles::report(&skipped);
    Ok(())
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
    playwright("tests", arguments)
}

pub fn bench() -> Result<()> {
    announce("Native benchmarks");
    run(&mut command("cargo", "bench --locked --package fabricalc-tools --bench native"))?;
    playwright("bench", &[])
}

/// Runs a Playwright project against a fresh site. Its tests compare the page with the command
/// line.
fn playwright(project: &str, arguments: &[String]) -> Result<()> {
    site::build()?;
    run(&mut command("cargo", &format!("build {NATIVE} --exclude xtask")))?;
    let mut playwright = Node::find()?.playwright(&format!("test --project={project}"))?;
    announce(&format!("Browser {project}"));
    run(playwright
        .args(arguments)
        .env("XTASK", env::current_exe()?)
        .env("BINARIES", target().join("debug")))
}
