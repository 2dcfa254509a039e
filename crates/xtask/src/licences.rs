//! The licences that go with the site: ours, and those of the crates compiled into its modules.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use crate::setup::{WASM_TARGET, WEB_PACKAGES};
use crate::shell::{command, output, root};
use crate::workspace::{self, Package};

pub const OURS: [&str; 2] = ["LICENSE-APACHE", "LICENSE-MIT"];

pub fn write(site: &Path) -> Result<()> {
    for name in OURS {
        fs::copy(root().join(name), site.join(name))?;
    }
    let mut notice =
        String::from("fabricalc's WebAssembly modules are built from these crates too.\n\n");
    let mut users: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    let crates = compiled_in()?;
    for package @ Package { name, version, license, .. } in &crates {
        notice +=
            &format!("{name} {version}: {}\n", license.as_deref().unwrap_or("see its text below"));
        for text in texts(package.folder())? {
            users.entry(text).or_default().push(name);
        }
    }
    for (text, names) in users {
        notice += &format!("\n======== {} ========\n\n{text}\n", names.join(", "));
    }
    Ok(fs::write(site.join("LICENSE-THIRD-PARTY"), notice)?)
}

fn compiled_in() -> Result<Vec<Package>> {
    let arguments = format!(
        "tree --locked {WEB_PACKAGES} --target {WASM_TARGET} --edges normal,no-proc-macro \
         --prefix none"
    );
    let tree = output(&mut command("cargo", &arguments))
        .with_context(|| format!("`cargo {arguments}` failed"))?;
    let mut packages = workspace::packages(&format!("--filter-platform {WASM_TARGET}"))?;
    packages.retain(|Package { name, version, source, .. }| {
        source.is_some()
            && tree.lines().any(|line| line.split(' ').take(2).eq([name, &format!("v{version}")]))
    });
    Ok(packages)
}

fn texts(folder: &Path) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_uppercase();
        if entry.path().is_file()
            && ["LICEN", "COPY", "NOTICE"].iter().any(|start| name.starts_with(start))
        {
            texts.push(String::from_utf8_lossy(&fs::read(entry.path())?).trim_end().to_owned());
        }
    }
    Ok(texts)
}
