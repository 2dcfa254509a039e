//! Finding or fetching what the chores need beyond Rust. Downloads are kept in the user's cache
//! folder.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};
use which::which;

use crate::shell::{announce, command, output, path_starting_with, root, run, target};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";

pub const WEB_PACKAGES: &str = "--package fabricalc-web --package fabricalc-web-engine";

/// Cargo's arguments for the rest. Another selection would have other features, and be built again.
pub const NATIVE: &str =
    "--locked --workspace --exclude fabricalc-web --exclude fabricalc-web-engine";

/// The compiler and its WebAssembly library must be the same version, so conda-forge supplies both.
const CONDA_RUST: &str = "1.96.0";
const BINARYEN: &str = "121";
const TRUNK: &str = "0.21.14";
/// `web/engine/src/split.rs` and `load-engine.js` use names that this version looks for and gives.
const WASM_SPLIT: &str = "0.2.4";
const OLDEST_NODE: u32 = 20;

/// A `cargo` that can build for the browser.
pub fn wasm_cargo(arguments: &str) -> Result<Command> {
    with_wasm_rust("cargo", arguments, Vec::new())
}

/// Trunk, with a Rust that can build for the browser and with wasm-bindgen. Trunk would fetch that
/// from GitHub, which not every machine reaches.
pub fn trunk(arguments: &str) -> Result<Command> {
    let trunk = if has("micromamba") {
        conda(&format!("trunk-{TRUNK}"), &format!("trunk={TRUNK}"))?
    } else {
        from_crates_io("trunk", "trunk", TRUNK)?
    };
    with_wasm_rust("trunk", arguments, vec![wasm_bindgen_folder()?, trunk])
}

pub fn wasm_bindgen(arguments: &str) -> Result<Command> {
    Ok(command(wasm_bindgen_folder()?.join("wasm-bindgen"), arguments))
}

pub fn wasm_split() -> Result<Command> {
    let program = "wasm-split-cli";
    let prefix = cache().join(format!("{program}-{WASM_SPLIT}"));
    // It cannot say its version, so one on the search path will not do.
    if which::which_in(program, Some(prefix.join("bin")), root()).is_err() {
        install("wasm_split_cli_support --locked --features build-binary", program, WASM_SPLIT)?;
    }
    Ok(command(prefix.join("bin").join(program), ""))
}

pub fn wasm_opt(arguments: &str) -> Result<Command> {
    let program = if has("micromamba") {
        conda(&format!("binaryen-{BINARYEN}"), &format!("binaryen={BINARYEN}"))?.join("wasm-opt")
    } else if let Ok(program) = which("wasm-opt") {
        program
    } else {
        binaryen_from_github()?.join("wasm-opt")
    };
    Ok(command(program, arguments))
}

/// Runs `program` with `folders`, and if need be another Rust, at the front of the search path.
fn with_wasm_rust(program: &str, arguments: &str, mut folders: Vec<PathBuf>) -> Result<Command> {
    let conda_rust = wasm_rust()?;
    folders.extend(conda_rust.clone());
    let path = path_starting_with(&folders)?;
    let mut command = command(which::which_in(program, Some(&path), root())?, arguments);
    command.env("PATH", path);
    if conda_rust.is_some() {
        command.env("CARGO_TARGET_DIR", target().join("conda")).env_remove("CARGO");
    }
    Ok(command)
}

/// The programs of another Rust, where this one cannot build for the browser.
fn wasm_rust() -> Result<Option<PathBuf>> {
    let library =
        output(&mut command("rustc", &format!("--print target-libdir --target {WASM_TARGET}")));
    if library.is_some_and(|folder| Path::new(&folder).is_dir()) {
        return Ok(None);
    }
    // Tried before rustup, which hangs where only package registries can be reached.
    if has("micromamba") {
        let packages = format!("rust={CONDA_RUST} rust-std-{WASM_TARGET}={CONDA_RUST}");
        return conda(&format!("rust-{CONDA_RUST}"), &packages).map(Some);
    }
    announce("Adding Rust's WebAssembly target with rustup");
    run(&mut command("rustup", &format!("target add {WASM_TARGET}")))
        .context("the page needs Rust's WebAssembly target, from rustup or micromamba")?;
    Ok(None)
}

/// The command and the crate must be of one version.
fn wasm_bindgen_folder() -> Result<PathBuf> {
    let id = output(&mut command("cargo", "pkgid --locked wasm-bindgen"))
        .context("Cargo.lock has no wasm-bindgen")?;
    from_crates_io("wasm-bindgen-cli", "wasm-bindgen", id.rsplit('@').next().unwrap_or_default())
}

/// The folder of a crate's program: on the search path if that version is there, or else built on
/// first use.
fn from_crates_io(package: &str, program: &str, version: &str) -> Result<PathBuf> {
    let prefix = cache().join(format!("{program}-{version}"));
    let is_right = |file: &PathBuf| {
        output(&mut command(file, "--version")).is_some_and(|text| text.ends_with(version))
    };
    let known = which(program).into_iter().chain([prefix.join("bin").join(program)]).find(is_right);
    if let Some(file) = known {
        return Ok(file.parent().context("a program has a folder")?.to_path_buf());
    }
    install(package, program, version)
}

/// Builds a crate's program into the cache, and returns its folder. `package` may end in options.
fn install(package: &str, program: &str, version: &str) -> Result<PathBuf> {
    let prefix = cache().join(format!("{program}-{version}"));
    announce(&format!("Building {program} {version} into {}", prefix.display()));
    // Unoptimised, it builds in a fraction of the time and still runs in seconds.
    let arguments = format!("install --debug {package} --version {version} --bin {program} --root");
    run(command("cargo", &arguments).arg(&prefix))?;
    Ok(prefix.join("bin"))
}

/// The programs of Binaryen's own release, fetched on first use.
fn binaryen_from_github() -> Result<PathBuf> {
    let name = format!("binaryen-version_{BINARYEN}");
    let programs = cache().join(&name).join("bin");
    if programs.is_dir() {
        return Ok(programs);
    }
    let platform = match (env::consts::ARCH, env::consts::OS) {
        ("aarch64", "macos") => "arm64-macos".to_owned(),
        (processor, system) => format!("{processor}-{system}"),
    };
    let url = format!(
        "https://github.com/WebAssembly/binaryen/releases/download/version_{BINARYEN}/\
         {name}-{platform}.tar.gz"
    );
    announce(&format!("Fetching {url} into {}", cache().display()));
    fs::create_dir_all(cache())?;
    let download = tempfile::tempdir_in(cache())?;
    let fetch = format!("--fail --location --output binaryen.tar.gz {url}");
    run(command("curl", &fetch).current_dir(&download))
        .context("the page needs Binaryen's wasm-opt: put it or micromamba on the search path")?;
    run(command("tar", "-xzf binaryen.tar.gz").current_dir(&download))?;
    fs::rename(download.path().join(&name), cache().join(&name))?;
    Ok(programs)
}

/// Node.js, with the project's packages installed.
pub struct Node {
    programs: PathBuf,
}

impl Node {
    pub fn find() -> Result<Self> {
        let version = output(&mut command("node", "--version"));
        let major = version
            .and_then(|text| text.trim_start_matches('v').split('.').next()?.parse::<u32>().ok());
        let programs = if major.is_some_and(|major| major >= OLDEST_NODE) && has("npm") {
            which("node")?.parent().context("node has no folder")?.to_path_buf()
        } else if has("micromamba") {
            conda("nodejs-22", "nodejs=22")?
        } else {
            bail!(
                "the lints and browser tests need Node.js {OLDEST_NODE} or later, or micromamba \
                 to fetch it"
            );
        };
        let node = Self { programs };
        let (lock, installed) =
            (root().join("package-lock.json"), root().join("node_modules/.installed-lock"));
        if fs::read(&installed).ok() != Some(fs::read(&lock)?) {
            announce("Installing the JavaScript tools with npm");
            run(&mut node.command("npm", "ci --no-audit --no-fund")?)?;
            fs::copy(lock, installed)?;
        }
        Ok(node)
    }

    pub fn command(&self, program: &str, arguments: &str) -> Result<Command> {
        let path = path_starting_with(std::slice::from_ref(&self.programs))?;
        let mut command = command(which::which_in(program, Some(&path), root())?, arguments);
        command.env("PATH", path);
        Ok(command)
    }

    /// Playwright, pointed at `$CHROMIUM`, else at a Chromium on the path, else at its own
    /// download.
    pub fn playwright(&self, arguments: &str) -> Result<Command> {
        let mut playwright = self.command("npx", &format!("playwright {arguments}"))?;
        let on_path = || {
            ["chromium", "chromium-browser", "google-chrome"]
                .iter()
                .find_map(|name| which(name).ok())
        };
        match env::var_os("CHROMIUM").map(PathBuf::from).or_else(on_path) {
            Some(browser) => drop(playwright.env("CHROMIUM", browser)),
            None if may_use_apt() => {
                announce("Installing Chromium with apt");
                run(&mut command("apt-get", "update -qq"))?;
                run(command(
                    "apt-get",
                    "install -y -qq --no-install-recommends chromium fonts-dejavu-core",
                )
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
    let is_debian = fs::read_to_string("/etc/os-release")
        .is_ok_and(|text| text.lines().any(|l| l == "ID=debian"));
    is_debian && output(&mut command("id", "-u")).as_deref() == Some("0")
}

fn has(program: &str) -> bool {
    which(program).is_ok()
}

/// Where the programs that are fetched for this project are kept.
pub fn cache() -> PathBuf {
    let cache = env::var_os("XDG_CACHE_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(env::home_dir()?.join(".cache")));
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
        let arguments = format!(
            "create --yes --quiet --override-channels --channel conda-forge {packages} --prefix"
        );
        run(command("micromamba", &arguments).arg(&prefix))?;
        fs::write(complete, packages)?;
    }
    Ok(prefix.join("bin"))
}
