//! Which tool a dropped file belongs to. This is a guess from its looks, made before any reader has
//! loaded; the tool then reads it properly.

use fabricalc_kit::file::File;
use fabricalc_kit::tool::{Definition, Takes, Tool};
use fabricalc_model::text;

use crate::check::Check;
use crate::han::{self, Han};
use crate::list::TOOLS;
use crate::predict::Predict;
use crate::size::Size;
use crate::train::Train;

/// A whole fabric or a benchmark shows itself within this many bytes of the start.
const HEAD: usize = 8192;

/// Several files at once are a delivery. There must be at least one.
pub fn reader_of(files: &[File], current: &'static Definition) -> &'static Definition {
    let file = &files[0];
    let name = match current.takes() {
        _ if files.len() > 1 => Check::ABOUT.name,

        _ if (current.inputs_in)(file).is_some() => return current,
        _ if Train::inputs_in(file).is_some() => Train::ABOUT.name,
        _ if Size::inputs_in(file).is_some() => Size::ABOUT.name,
        Some(Takes::Typed(_)) => return current,
        Some(Takes::Shared(_)) if is_fabric(file) => return current,

        _ if current.about.name == Predict::ABOUT.name && is_benchmark(file) => return current,
        _ if han::is_rules_file(file) => Han::ABOUT.name,
        _ => Check::ABOUT.name,
    };
    TOOLS.find(name).expect("these tools are in the list")
}

fn head(file: &File) -> String {
    text::decode(&file.bytes[..file.bytes.len().min(HEAD)]).to_ascii_lowercase()
}

fn is_benchmark(file: &File) -> bool {
    let start = head(file);
    ["busbw", "bus_bw", "nthread", "collective test", "_perf"]
        .iter()
        .any(|sign| start.contains(sign))
}

fn is_fabric(file: &File) -> bool {
    let start = head(file);
    let signs = ["switchguid", "switchname=", "blockname=", "\nswitch\t", "\nswitch ", ")==>"];
    start.starts_with("switch") || signs.iter().any(|sign| start.contains(sign))
}
