//! Taking the comments and spaces out of the site's scripts and stylesheets.

use std::path::Path;

use anyhow::Result;

use crate::folder::files;
use crate::setup::Node;
use crate::shell::{announce, run};

const ESBUILD: &str = "esbuild --minify --charset=utf8 --log-level=warning --allow-overwrite";

/// The site works without this, so building it does not need Node.js.
pub fn assets(folder: &Path) -> Result<()> {
    let node = match Node::find() {
        Ok(node) => node,
        Err(why) => {
            announce(&format!("The scripts are not minified, and the site is larger: {why}"));
            return Ok(());
        }
    };
    let mut texts = files(folder)?;
    texts.retain(|file| file.ends_with(".js") || file.ends_with(".css"));
    run(node
        .command("npx", ESBUILD)?
        .args(["outbase", "outdir"].map(|flag| format!("--{flag}={}", folder.display())))
        .args(texts.iter().map(|file| folder.join(file))))
}
