//! Building the WebAssembly module, which the page, its worker and the API all load.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use wasm_bindgen_cli_support::Bindgen;

use crate::setup::{self, WASM_TARGET};
use crate::shell::{announce, command, output, root, run};

const WASM_FEATURES: &str = "--enable-bulk-memory --enable-multivalue --enable-mutable-globals \
    --enable-nontrapping-float-to-int --enable-reference-types --enable-sign-ext";

/// Compiles the page's crate, and returns the compiler's output.
pub fn compile() -> Result<PathBuf> {
    let arguments = format!("build --locked --package fabricalc-web --profile site --target {WASM_TARGET}");
    let (mut cargo, target) = setup::wasm_cargo(&arguments)?;
    let folders = local_folders()?;
    let flags: Vec<String> = folders.iter().map(|(from, to)| format!("--remap-path-prefix={from}={to}")).collect();
    // `--config` adds to the flags in .cargo/config.toml, whereas either variable would replace them all.
    cargo.arg("--config").arg(format!("target.{WASM_TARGET}.rustflags={}", serde_json::to_string(&flags)?));
    cargo.env_remove("RUSTFLAGS").env_remove("CARGO_ENCODED_RUSTFLAGS");
    announce("Compiling the page (a few minutes the first time)");
    run(&mut cargo)?;
    Ok(target.join(WASM_TARGET).join("site/fabricalc_web.wasm"))
}

/// Writes `app.js` and `app_bg.wasm` into `assets`.
pub fn bind(compiled: &Path, assets: &Path) -> Result<()> {
    announce("Generating the JavaScript bindings");
    Bindgen::new()
        .input_path(compiled)
        .out_name("app")
        .web(true)?
        .omit_default_module_path(false)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(assets)?;
    let module = assets.join("app_bg.wasm");
    if let Some(wasm_opt) = setup::wasm_opt()? {
        announce("Shrinking the module");
        run(command(wasm_opt, &format!("-Oz {WASM_FEATURES}")).arg(&module).arg("-o").arg(&module))?;
    } else {
        announce("No wasm-opt (116 or later) here: the page works, but is a little larger");
    }
    Ok(())
}

/// The folders that panic messages would name, each with what is written in its place.
fn local_folders() -> Result<Vec<(String, &'static str)>> {
    let cargo_home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
    let cargo_home = cargo_home.context("cannot find Cargo's home; set CARGO_HOME")?;
    // The standard library is named by its folder here once rust-src is installed.
    let sysroot = output(&mut command("rustc", "--print sysroot")).context("could not run rustc")?;
    Ok(vec![(root().display().to_string(), "."), (cargo_home.display().to_string(), "cargo"), (sysroot, "rust")])
}
