//! Reading the files and folders that are named on the command line.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use fabricalc_kit::file::{
    File, MAX_ARCHIVE_BYTES, MAX_FILES, MAX_GIVEN_BYTES, limit_for, too_much,
};
use fabricalc_kit::refusal::Refusal;
use walkdir::WalkDir;

/// The files, and why any could not be read. A folder stands for all the files in it.
pub fn read_all(paths: &[&PathBuf]) -> Result<(Vec<File>, Vec<Refusal>), Refusal> {
    let (mut wanted, mut unread, mut total) = (Vec::new(), Vec::new(), 0);
    for path in paths {
        if !path.is_dir() {
            wanted.push((path.to_path_buf(), path.display().to_string()));
            continue;
        }
        // A lone folder's own name may be a host's, and those above it are no one's.
        let above = path.parent().filter(|_| paths.len() == 1).unwrap_or(Path::new(""));
        let before = wanted.len() + unread.len();
        for entry in WalkDir::new(path).follow_links(true).sort_by_file_name() {
            match entry {
                Ok(entry) if entry.file_type().is_file() => {
                    let name = entry
                        .path()
                        .strip_prefix(above)
                        .unwrap_or(entry.path())
                        .display()
                        .to_string();
                    total +=
                        entry.metadata().map_or(0, |own| own.len().min(limit_for(&name) as u64));
                    wanted.push((entry.into_path(), name));
                }
                Ok(_) => {}
                Err(error) => unread.push(Refusal::new(error.to_string())),
            }
            if wanted.len() > MAX_FILES || total > MAX_GIVEN_BYTES as u64 {
                return Err(too_much(&path.display().to_string()));
            }
        }
        if before == wanted.len() + unread.len() {
            unread.push(Refusal::new(format!("the folder \"{}\" has no files", path.display())));
        }
    }
    let mut files = Vec::new();
    for (path, name) in wanted {
        let limit = if name == "-" { MAX_ARCHIVE_BYTES } else { limit_for(&name) };
        match read(&path, limit) {
            Ok(file) if name == "-" => files.push(file),
            Ok(file) => files.push(File { name, ..file }),
            Err(refusal) => unread.push(refusal),
        }
    }
    Ok((files, unread))
}

/// Reads just past the limit, which is enough for the tool to refuse the file.
pub fn read(path: &Path, limit: usize) -> Result<File, Refusal> {
    let mut bytes = Vec::new();
    let mut fill = |source: &mut dyn Read| source.take(limit as u64 + 1).read_to_end(&mut bytes);
    let (name, outcome) = if path.as_os_str() == "-" {
        ("standard input".to_owned(), fill(&mut io::stdin()))
    } else {
        (path.display().to_string(), std::fs::File::open(path).and_then(|mut file| fill(&mut file)))
    };
    outcome.map_err(|error| Refusal::new(format!("cannot read \"{name}\": {error}")))?;
    Ok(File { name, bytes })
}
