//! Writes the course's pages into the folder that is named.

use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Context, Result};
use fabricalc_course::{lesson, pages};

fn main() -> Result<()> {
    let site = PathBuf::from(env::args_os().nth(1).context("name the site's folder")?);
    for (name, html) in pages::all(&lesson::all()?) {
        fs::write(site.join(name), html)?;
    }
    Ok(())
}
