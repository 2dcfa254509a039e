//! Zip and tar archives, plain or gzipped, and gzipped single files.

use std::io::{self, Cursor, Read, Write};

use fabricalc_model::show;
use flate2::read::MultiGzDecoder;

use crate::problem::Problem;

/// The most files that one answer reads, in archives or not, and the most bytes in them all.
pub const MOST_FILES: usize = 200_000;
pub const MOST_BYTES: u64 = 2_000_000_000;

/// Where a tar header has its mark.
const TAR_MARK: std::ops::Range<usize> = 257..262;

/// What is left of the limits.
pub struct Allowance {
    files: usize,
    bytes: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Excess {
    #[error("this makes more files than the limit of {}", show::count(MOST_FILES as u64))]
    Files,
    #[error("unpacked, this makes more than the limit of {}", show::decimal_bytes(MOST_BYTES as f64))]
    Bytes,
}

#[derive(Debug, thiserror::Error)]
pub enum Stopped {
    #[error(transparent)]
    Excess(#[from] Excess),
    #[error("the archive is damaged or cut short ({0})")]
    Damaged(#[from] io::Error),
}

/// One file of an archive.
pub struct Entry {
    /// Empty for a file that was gzipped alone.
    pub path: String,
    pub bytes: Result<Vec<u8>, Problem>,
    /// The share of the archive that has been read.
    pub done: f64,
}

impl Default for Allowance {
    fn default() -> Self {
        Self { files: MOST_FILES, bytes: MOST_BYTES }
    }
}

impl Allowance {
    pub fn take(&mut self, bytes: u64) -> Result<(), Excess> {
        self.files = self.files.checked_sub(1).ok_or(Excess::Files)?;
        self.bytes = self.bytes.checked_sub(bytes).ok_or(Excess::Bytes)?;
        Ok(())
    }
}

pub fn is_archive(bytes: &[u8]) -> bool {
    is_zip(bytes) || is_gzip(bytes) || is_tar(bytes)
}

/// Whether a path is of something that a file manager or a version control system left.
pub fn is_litter(path: &str) -> bool {
    path.split(['/', '\\']).any(|part| {
        part.starts_with("._")
            || matches!(part, "__MACOSX" | ".DS_Store" | ".git" | "Thumbs.db" | "desktop.ini")
    })
}

/// Hands each file to `take`, one at a time. A file above `longest` bytes is not unpacked.
pub fn unpack(
    bytes: &[u8],
    longest: usize,
    allowance: &mut Allowance,
    take: &mut dyn FnMut(Entry),
) -> Result<(), Stopped> {
    if is_zip(bytes) {
        return unzip(bytes, longest, allowance, take);
    }
    if is_tar(bytes) {
        return untar(bytes, bytes.len() as u64, longest, allowance, take);
    }
    let mut head = Vec::new();
    MultiGzDecoder::new(bytes).take(TAR_MARK.end as u64).read_to_end(&mut head)?;
    if is_tar(&head) {
        // A gzip file ends with its unpacked size.
        let size = bytes.last_chunk().map_or(0, |&size| u32::from_le_bytes(size));
        return untar(MultiGzDecoder::new(bytes), size.into(), longest, allowance, take);
    }
    let content = read(MultiGzDecoder::new(bytes), 0, longest)?;
    allowance.take(content.as_ref().map_or(0, Vec::len) as u64)?;
    take(Entry { path: String::new(), bytes: content, done: 1.0 });
    Ok(())
}

fn unzip(
    bytes: &[u8],
    longest: usize,
    allowance: &mut Allowance,
    take: &mut dyn FnMut(Entry),
) -> Result<(), Stopped> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(io::Error::from)?;
    let count = archive.len();
    for place in 0..count {
        allowance.take(archive.by_index_raw(place).map_err(io::Error::from)?.size())?;
    }
    for place in 0..count {
        let listed = archive.by_index_raw(place).map_err(io::Error::from)?;
        let (path, size, is_file) =
            (listed.name().map_err(io::Error::from)?.into_owned(), listed.size(), listed.is_file());
        drop(listed);
        if is_file {
            let entry = archive.by_index(place).map_err(io::Error::from);
            // A file is held to the size that it declared.
            let content = entry.and_then(|entry| read(entry.take(size + 1), size, longest));
            let bytes = content
                .unwrap_or_else(|why| Err(Problem::new(format!("it cannot be unpacked ({why})"))));
            take(Entry { path, bytes, done: place as f64 / count as f64 });
        }
    }
    Ok(())
}

fn untar(
    source: impl Read,
    size: u64,
    longest: usize,
    allowance: &mut Allowance,
    take: &mut dyn FnMut(Entry),
) -> Result<(), Stopped> {
    let mut archive = tar::Archive::new(source.take(2 * MOST_BYTES));
    for entry in archive.entries()? {
        let entry = entry?;
        allowance.take(entry.size())?;
        if entry.header().entry_type().is_file() {
            let path = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
            let (done, own_size) = (entry.raw_file_position() as f64 / size as f64, entry.size());
            take(Entry { path, bytes: read(entry, own_size, longest)?, done: done.min(1.0) });
        }
    }
    // The checksum comes last.
    io::copy(&mut archive.into_inner(), &mut io::sink())?;
    Ok(())
}

fn read(source: impl Read, declared: u64, longest: usize) -> io::Result<Result<Vec<u8>, Problem>> {
    let mut bytes = Vec::new();
    if declared <= longest as u64 {
        bytes.reserve(declared as usize);
        source.take(longest as u64 + 1).read_to_end(&mut bytes)?;
    }
    if declared.max(bytes.len() as u64) > longest as u64 {
        let limit = show::decimal_bytes(longest as f64);
        return Ok(Err(Problem::new(format!("it is larger than the limit of {limit}"))));
    } else if (bytes.len() as u64) < declared {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok(Ok(bytes))
}

fn is_zip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06")
}

fn is_gzip(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0x1f, 0x8b])
}

fn is_tar(bytes: &[u8]) -> bool {
    bytes.get(TAR_MARK) == Some(b"ustar") && bytes[..TAR_MARK.start].contains(&0)
}

/// A zip archive of files, each with its name.
pub fn pack<'a>(files: impl Iterator<Item = (&'a str, &'a [u8])>) -> Vec<u8> {
    const IN_MEMORY: &str = "writing to memory cannot fail";
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).expect(IN_MEMORY);
        archive.write_all(bytes).expect(IN_MEMORY);
    }
    archive.finish().expect(IN_MEMORY).into_inner()
}
