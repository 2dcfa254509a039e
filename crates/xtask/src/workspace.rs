//! What Cargo knows about the packages.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::shell::{command, output};

#[derive(Deserialize)]
pub struct Package {
    pub name: String,
    pub version: String,
    pub license: Option<String>,
    /// `None` for the workspace's own.
    pub source: Option<String>,
    manifest_path: PathBuf,
    publish: Option<Vec<String>>,
}

impl Package {
    pub fn folder(&self) -> &Path {
        self.manifest_path.parent().expect("a manifest is in a folder")
    }

    pub fn is_published(&self) -> bool {
        self.publish.as_ref().is_none_or(|registries| !registries.is_empty())
    }
}

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    target_directory: PathBuf,
}

/// The packages that `cargo metadata` lists with these `arguments`.
pub fn packages(arguments: &str) -> Result<Vec<Package>> {
    Ok(metadata(arguments)?.packages)
}

/// Where Cargo builds, which its configuration may have moved.
pub fn target_folder() -> Result<PathBuf> {
    Ok(metadata("--no-deps")?.target_directory)
}

fn metadata(arguments: &str) -> Result<Metadata> {
    let arguments = format!("metadata --locked --format-version 1 {arguments}");
    let json = output(&mut command("cargo", &arguments))
        .with_context(|| format!("`cargo {arguments}` failed"))?;
    Ok(serde_json::from_str(&json)?)
}
