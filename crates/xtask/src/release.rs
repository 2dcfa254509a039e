//! Naming a site after its content, so that neither a browser's cache nor the service worker can
//! mix two releases.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::json;

use crate::folder::files;

const SERVICE_WORKER: &str = "service-worker.js";
const BLANK: &str = r#"{ name: "", assets: "", files: [] }"#;

/// No page loads these, and a host that refuses to serve one must not cost the site its offline
/// copy.
const NOT_KEPT: &[&str] =
    &[SERVICE_WORKER, "fabricalc.d.ts", "package.json", "peer-probe.schema.json"];

/// Renames `assets/`, and tells the service worker which release it keeps.
pub fn name(site: &Path) -> Result<()> {
    let assets = format!("assets-{}", digest(&site.join("assets"))?);
    for file in files(site)?.iter().filter(|file| !file.starts_with("assets/")) {
        if let Ok(text) = fs::read_to_string(site.join(file)) {
            fs::write(site.join(file), text.replace("./assets/", &format!("./{assets}/")))?;
        }
    }
    fs::rename(site.join("assets"), site.join(&assets))?;

    let mut kept = files(site)?;
    kept.retain(|file| !NOT_KEPT.contains(&file.as_str()));
    let release = json!({ "name": digest(site)?, "assets": assets, "files": kept });
    let script = fs::read_to_string(site.join(SERVICE_WORKER))?;
    ensure!(script.contains(BLANK), "{SERVICE_WORKER} has no `{BLANK}` to fill in");
    Ok(fs::write(site.join(SERVICE_WORKER), script.replace(BLANK, &release.to_string()))?)
}

fn digest(folder: &Path) -> Result<String> {
    let mut hasher = DefaultHasher::new();
    for file in files(folder)? {
        (fs::read(folder.join(&file))?, file).hash(&mut hasher);
    }
    Ok(format!("{:08x}", hasher.finish() as u32))
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    fn release(page: &str, script: &str) -> Value {
        let folder = tempfile::tempdir().unwrap();
        let site = folder.path();
        fs::create_dir(site.join("assets")).unwrap();
        for (file, text) in
            [("index.html", page), ("assets/main.js", script), (SERVICE_WORKER, BLANK)]
        {
            fs::write(site.join(file), text).unwrap();
        }
        name(site).unwrap();
        serde_json::from_slice(&fs::read(site.join(SERVICE_WORKER)).unwrap()).unwrap()
    }

    #[test]
    fn a_root_file_renames_the_release_and_an_asset_renames_its_folder_too() {
        let (first, new_page, new_script) =
            (release("a", "a"), release("b", "a"), release("a", "b"));
        assert_eq!(first, release("a", "a"));
        assert_ne!(first["name"], new_page["name"]);
        assert_eq!(first["assets"], new_page["assets"]);
        assert_ne!(first["name"], new_script["name"]);
        assert_ne!(first["assets"], new_script["assets"]);
    }
}
