//! Building `dist/` with Trunk, and the hook that finishes what Trunk has staged.

use std::path::{Path, PathBuf};
use std::{env, fs, thread};

use anyhow::{Context, Result, ensure};

use crate::folder::files;
use crate::setup::{self, WASM_TARGET};
use crate::shell::{announce, command, output, root, run};
use crate::{archive, licences, minify, modules, release};

/// Where `index.html` takes the default answer.
const PLACEHOLDER: &str = r#"<div class="prerendered"></div>"#;

const PRERENDER: &str = "--locked --package fabricalc-web --bin prerender";

const COURSE: &str = "--locked --package fabricalc-course";

pub fn build() -> Result<PathBuf> {
    let mut trunk = setup::trunk("build")?;
    // This variable adds to the flags in .cargo/config.toml, whereas the two others would replace
    // them.
    let variable =
        format!("CARGO_TARGET_{}_RUSTFLAGS", WASM_TARGET.to_uppercase().replace('-', "_"));
    trunk
        .env(variable, flags_that_hide_local_folders()?)
        .env_remove("RUSTFLAGS")
        .env_remove("CARGO_ENCODED_RUSTFLAGS");
    announce("Building the site with Trunk (some minutes the first time)");
    // Linking the module keeps only one core busy, so the hook's programs are built meanwhile.
    let mut ahead = Vec::new();
    for program in ["--package xtask", PRERENDER, COURSE] {
        ahead.push(setup::wasm_cargo(&format!("build --quiet {program}"))?);
    }
    thread::scope(|scope| {
        let hook = scope.spawn(|| ahead.iter_mut().try_for_each(run));
        run(&mut trunk).and(hook.join().expect("running cargo does not panic"))
    })?;
    let dist = root().join("dist");
    announce(&format!("Wrote {}, which holds an archive of itself", dist.display()));
    Ok(dist)
}

/// Trunk's post-build hook.
pub fn finish() -> Result<()> {
    let site =
        PathBuf::from(env::var_os("TRUNK_STAGING_DIR").context("only Trunk runs this, as a hook")?);
    // These describe the generated bindings to `tsc`, and are of no use to a browser.
    for file in
        files(&site)?.iter().filter(|file| file.starts_with("assets/") && file.ends_with(".d.ts"))
    {
        fs::remove_file(site.join(file))?;
    }
    modules::write(&site.join("assets"))?;
    minify::assets(&site.join("assets"))?;
    prerender(&site.join("index.html"))?;
    announce("Writing the course");
    run(command("cargo", &format!("run --quiet {COURSE} --")).arg(&site))?;
    release::name(&site)?;
    // What is written from here on stays out of the offline cache.
    licences::write(&site)?;
    archive::write(&site).map(drop)
}

fn prerender(page: &Path) -> Result<()> {
    announce("Drawing the default answer into index.html");
    run(&mut command("cargo", &format!("build {PRERENDER}")))?;
    let answer =
        output(&mut command("cargo", &format!("run {PRERENDER}"))).context("`prerender` failed")?;
    let html = fs::read_to_string(page)?;
    ensure!(html.contains(PLACEHOLDER), "index.html has no `{PLACEHOLDER}` to fill in");
    let filled = format!(r#"<div class="prerendered">{answer}</div>"#);
    Ok(fs::write(page, html.replace(PLACEHOLDER, &filled))?)
}

/// Panic messages would name these folders.
fn flags_that_hide_local_folders() -> Result<String> {
    let cargo_home = env::var_os("CARGO_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(env::home_dir()?.join(".cargo")));
    let cargo_home = cargo_home.context("cannot find Cargo's home; set CARGO_HOME")?;
    // The standard library is named by its folder here once rust-src is installed.
    let sysroot =
        output(&mut command("rustc", "--print sysroot")).context("could not run rustc")?;
    let folders = [
        (root().display().to_string(), "."),
        (cargo_home.display().to_string(), "cargo"),
        (sysroot, "rust"),
    ];
    let mut flags = Vec::new();
    for (folder, stand_in) in folders {
        if folder.contains(char::is_whitespace) {
            // Cargo splits the variable at spaces.
            announce(&format!("The modules may name {folder}, because it has a space in it"));
        } else {
            flags.push(format!("--remap-path-prefix={folder}={stand_in}"));
        }
    }
    Ok(flags.join(" "))
}
