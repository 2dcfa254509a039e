//! Building `dist/`: `public/` plus one WebAssembly module, which the page, its worker and the API all load.

use std::fs;
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};

use anyhow::Result;
use wasm_bindgen_cli_support::Bindgen;

use crate::setup::{self, WASM_TARGET};
use crate::shell::{announce, command, root, run};

const WASM_FEATURES: &str = "--enable-bulk-memory --enable-multivalue --enable-mutable-globals \
    --enable-nontrapping-float-to-int --enable-reference-types --enable-sign-ext";

pub fn build() -> Result<PathBuf> {
    let arguments = format!("build --locked --package fabricalc-web --profile site --target {WASM_TARGET}");
    let (mut cargo, target) = setup::wasm_cargo(&arguments)?;
    announce("Compiling the page (a few minutes the first time)");
    run(&mut cargo)?;

    let dist = root().join("dist");
    if dist.exists() {
        fs::remove_dir_all(&dist)?;
    }
    let public = root().join("public");
    for file in files(&public)? {
        let copy = dist.join(file.strip_prefix(&public)?);
        fs::create_dir_all(copy.parent().unwrap_or(&dist))?;
        fs::copy(file, copy)?;
    }
    let assets = dist.join("assets");
    // Describes the generated bindings to `tsc`; of no use to a browser.
    fs::remove_file(assets.join("app.d.ts"))?;
    bind(&target.join(WASM_TARGET).join("site/fabricalc_web.wasm"), &assets)?;
    name_by_content(&dist, &assets)?;
    announce(&format!("Wrote {}", dist.display()));
    Ok(dist)
}

fn bind(module: &Path, assets: &Path) -> Result<()> {
    announce("Generating the JavaScript bindings");
    Bindgen::new()
        .input_path(module)
        .out_name("app")
        .web(true)?
        .omit_default_module_path(false)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(assets)?;
    let Some(wasm_opt) = setup::wasm_opt()? else {
        announce("No wasm-opt (116 or later) here: the page works, but is a little larger");
        return Ok(());
    };
    announce("Shrinking the module");
    let module = assets.join("app_bg.wasm");
    run(command(wasm_opt, &format!("-Oz {WASM_FEATURES}")).arg(&module).arg("-o").arg(&module))
}

/// Renames `assets/` after its content, so that a browser's cache can never mix two releases.
fn name_by_content(dist: &Path, assets: &Path) -> Result<()> {
    let mut hasher = DefaultHasher::new();
    for file in files(assets)? {
        hasher.write(&fs::read(file)?);
    }
    let name = format!("assets-{:08x}", hasher.finish() as u32);
    for file in files(dist)?.iter().filter(|file| !file.starts_with(assets)) {
        if let Ok(text) = fs::read_to_string(file) {
            fs::write(file, text.replace("./assets/", &format!("./{name}/")))?;
        }
    }
    Ok(fs::rename(assets, dist.join(name))?)
}

/// Every file below `folder`, in a fixed order.
fn files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() { found.extend(files(&path)?) } else { found.push(path) }
    }
    found.sort();
    Ok(found)
}
