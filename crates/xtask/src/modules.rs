//! Making the site's two WebAssembly modules from the one that Trunk has compiled, so that no code
//! is in both.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use crate::setup::{self, WASM_TARGET};
use crate::shell::{announce, run};
use crate::workspace;

/// The last four keep similar code alike, whole and side by side, which saves 2% after brotli.
const OPTIMISE: &str = "-Oz --enable-bulk-memory --enable-nontrapping-float-to-int \
                        --skip-pass=merge-similar-functions --skip-pass=local-cse \
                        --one-caller-inline-max-function-size=40 --reorder-functions-by-name";

/// Replaces the whole module and its bindings, which Trunk has put in `assets`.
pub fn write(assets: &Path) -> Result<()> {
    announce("Splitting the engine from the page's module");
    let built = workspace::target_folder()?.join(WASM_TARGET).join("site");
    // These keep their functions' names, for tools that show what takes the space.
    let parts = built.join("parts");
    if parts.exists() {
        fs::remove_dir_all(&parts).context("could not clear the last build's parts")?;
    }
    run(setup::wasm_split()?.arg(built.join("app.wasm")).arg(&parts))?;
    // The engine imports the table of functions, which is one of the linker's exports.
    let bind = "--target web --no-typescript --keep-lld-exports --out-name app --out-dir";
    run(setup::wasm_bindgen(bind)?.arg(&parts).arg(parts.join("main.wasm")))?;

    announce("Optimising both");
    for (part, name) in [("app_bg.wasm", "app_bg.wasm"), ("split_engine.wasm", "engine.wasm")] {
        run(setup::wasm_opt(OPTIMISE)?.arg(parts.join(part)).arg("-o").arg(assets.join(name)))?;
    }
    // Bindings hold one instance of a module, and the page and its engine have one each.
    for name in ["app.js", "engine.js"] {
        fs::copy(parts.join("app.js"), assets.join(name))?;
    }
    Ok(())
}
