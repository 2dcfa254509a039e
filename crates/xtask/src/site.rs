//! Building `dist/`: `public/`, the WebAssembly module, the licences and an archive of it all.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use crate::folder::files;
use crate::shell::{announce, root};
use crate::{archive, licences, module, release};

pub fn build() -> Result<PathBuf> {
    let compiled = module::compile()?;
    let dist = root().join("dist");
    if dist.exists() {
        fs::remove_dir_all(&dist)?;
    }
    let public = root().join("public");
    for file in files(&public)? {
        let copy = dist.join(&file);
        fs::create_dir_all(copy.parent().unwrap_or(&dist))?;
        fs::copy(public.join(file), copy)?;
    }
    let assets = dist.join("assets");
    // Describes the generated bindings to `tsc`; of no use to a browser.
    fs::remove_file(assets.join("app.d.ts"))?;
    module::bind(&compiled, &assets)?;
    release::name(&dist)?;
    // What is written from here on stays out of the offline cache.
    licences::write(&dist)?;
    let archive = archive::write(&dist)?;
    announce(&format!("Wrote {}, and the same as {}", dist.display(), archive.display()));
    Ok(dist)
}
