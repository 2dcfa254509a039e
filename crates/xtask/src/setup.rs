//! Finding or fetching what the chores need beyond Rust. Downloads are kept in the user's cache folder.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};
use which::which;

use crate::shell::{announce, command, output, path_starting_with, root, run, target};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";

/// The compiler and its WebAssembly library must be the same version, so conda-forge supplies both.
const CONDA_RUST: &str = "1.96.0";
const CONDA_BINARYEN: &str = "121";
const OLDEST_NODE: u32 = 20;

/// A `cargo` that can build for the browser, and the folder it builds in.
pub fn wasm_cargo(arguments: &str) -> Result<(Command, PathBuf)> {
    let library = output(&mut command("rustc", &format!("--print target-libdir --target {WASM_TARGET}")));
    if !library.is_some_and(|folder| Path::new(&folder).is_dir()) {
        // Tried before rustup, which hangs where only package registries can be reached.
        if has("micromamba") {
            let packages = format!("rust={CONDA_RUST} rust-std-{WASM_TARGET}={CONDA_RUST}");
            let programs = conda(&format!("rust-{CONDA_RUST}"), &packages)?;
            let folder = target().join("conda");
            let mut cargo = command(programs.join("cargo"), arguments);
            cargo.env("PATH", path_starting_with(&programs)?).env("CARGO_TARGET_DIR", &folder).env_remove("CARGO");
            return Ok((cargo, folder));
        }
        announce("Adding Rust's WebAssembly target with rustup");
        run(&mut command("rustup", &format!("target add {WASM_TARGET}")))
            .context("the page needs Rust's WebAssembly target, from rustup or micromamba")?;
    }
    Ok((command("cargo", arguments), target()))
}

/// `wasm-opt`, where it can be had. The site works without it, a little larger.
pub fn wasm_opt() -> Result<Option<PathBuf>> {
    if has("micromamba") {
        let programs = conda(&format!("binaryen-{CONDA_BINARYEN}"), &format!("binaryen={CONDA_BINARYEN}"))?;
        return Ok(Some(programs.join("wasm-opt")));
    }
    // Older releases damage the reference tables that wasm-bindgen relies on.
    let version = output(&mut command("wasm-opt", "--version"));
    let release = version.and_then(|line| line.split_whitespace().nth(2)?.parse::<u32>().ok());
    Ok(release.filter(|&release| release >= 116).map(|_| "wasm-opt".into()))
}

/// Node.js, with the project's packages installed.
pub struct Node {
    programs: PathBuf,
}

impl Node {
    pub fn find() -> Result<Self> {
        let version = output(&mut command("node", "--version"));
        let major = version.and_then(|text| text.trim_start_matches('v').split('.').next()?.parse::<u32>().ok());
        let programs = if major.is_some_and(|major| major >= OLDEST_NODE) && has("npm") {
            which("node")?.parent().context("node has no folder")?.to_path_buf()
        } else if has("micromamba") {
            conda("nodejs-22", "nodejs=22")?
        } else {
            bail!("the lints and browser tests need Node.js {OLDEST_NODE} or later, or micromamba to fetch it");
        };
        let node = Self { programs };
        let (lock, installed) = (root().join("package-lock.json"), root().join("node_modules/.installed-lock"));
        if fs::read(&installed).ok() != Some(fs::read(&lock)?) {
            announce("Installing the JavaScript tools with npm");
            run(&mut node.command("npm", "ci --no-audit --no-fund")?)?;
            fs::copy(lock, installed)?;
        }
        Ok(node)
    }

    pub fn command(&self, program: &str, arguments: &str) -> Result<Command> {
        let path = path_starting_with(&self.programs)?;
        let mut command = command(which::which_in(program, Some(&path), root())?, arguments);
        command.env("PATH", path);
        Ok(command)
    }

    /// Playwright, pointed at `$CHROMIUM`, else at a Chromium on the path, else at its own download.
    pub fn playwright(&self, arguments: &str) -> Result<Command> {
        let mut playwright = self.command("npx", &format!("playwright {arguments}"))?;
        let on_path = || ["chromium", "chromium-browser", "google-chrome"].iter().find_map(|name| which(name).ok());
        match env::var_os("CHROMIUM").map(PathBuf::from).or_else(on_path) {
            Some(browser) => drop(playwright.env("CHROMIUM", browser)),
            None if may_use_apt() => {
                announce("Installing Chromium with apt");
                run(&mut command("apt-get", "update -qq"))?;
                run(command("apt-get", "install -y -qq --no-install-recommends chromium fonts-dejavu-core")
                    .env("DEBIAN_FRONTEND", "noninteractive"))?;
                playwright.env("CHROMIUM", which("chromium")?);
            }
            None => {
                announce("No Chromium on the path: fetching Playwright's");
                run(&mut self.command("npx", "playwright install chromium")?)?;
            }
        }
        Ok(playwright)
    }
}

/// Root on Debian. Ubuntu's `chromium` package is only a pointer to a snap.
fn may_use_apt() -> bool {
    let is_debian = fs::read_to_string("/etc/os-release").is_ok_and(|text| text.lines().any(|l| l == "ID=debian"));
    is_debian && output(&mut command("id", "-u")).as_deref() == Some("0")
}

fn has(program: &str) -> bool {
    which(program).is_ok()
}

/// Where the programs that are fetched for this project are kept.
pub fn cache() -> PathBuf {
    let cache = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cache")));
    cache.unwrap_or_else(target).join("fabricalc")
}

/// The programs of a conda-forge environment, made on first use.
fn conda(name: &str, packages: &str) -> Result<PathBuf> {
    let prefix = cache().join(name);
    let complete = prefix.join(".complete");
    if !complete.exists() {
        announce(&format!("Fetching {packages} from conda-forge into {}", prefix.display()));
        if prefix.exists() {
            fs::remove_dir_all(&prefix).context("could not clear an interrupted download")?;
        }
        let arguments = format!("create --yes --quiet --override-channels --channel conda-forge {packages} --prefix");
        run(command("micromamba", &arguments).arg(&prefix))?;
        fs::write(complete, packages)?;
    }
    Ok(prefix.join("bin"))
}
