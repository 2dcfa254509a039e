//! The site as one file, to unpack onto any web server.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::folder::files;

/// Writes it into the site itself, so that every host offers a copy. It unpacks to a folder named
/// `fabricalc`.
pub fn write(site: &Path) -> Result<PathBuf> {
    let contents = files(site)?;
    let path = site.join("fabricalc-site.zip");
    let mut archive = ZipWriter::new(File::create(&path)?);
    // Dated now, by zip's `time` feature: a web server would call a new page with the old one's
    // date unchanged.
    let options = SimpleFileOptions::default().unix_permissions(0o644);
    for file in contents {
        archive.start_file(format!("fabricalc/{file}"), options)?;
        archive.write_all(&fs::read(site.join(file))?)?;
    }
    archive.finish()?;
    Ok(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_unpacks_to_the_site_without_itself() {
        let (site, server) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        fs::create_dir(site.path().join("assets")).unwrap();
        fs::write(site.path().join("assets/main.js"), "script").unwrap();
        fs::write(site.path().join("index.html"), "page").unwrap();
        let archive = File::open(write(site.path()).unwrap()).unwrap();
        zip::ZipArchive::new(archive).unwrap().extract(server.path()).unwrap();
        assert_eq!(
            files(server.path()).unwrap(),
            ["fabricalc/assets/main.js", "fabricalc/index.html"]
        );
        assert_eq!(fs::read(server.path().join("fabricalc/assets/main.js")).unwrap(), b"script");
    }
}
