//! Which tool a dropped file belongs to.

use std::iter;

use fabricalc_kit::file::File;
use fabricalc_kit::message::Filled;
use fabricalc_kit::tool::{Definition, Takes, Tool};
use fabricalc_model::text;

use crate::check::Check;
use crate::han::{self, Han};
use crate::list::{ENGINE, TOOLS};
use crate::predict::Predict;
use crate::size::Size;
use crate::train::Train;

/// A whole fabric or a benchmark shows itself within this many bytes of the start.
const HEAD: usize = 8192;

/// For a file that only holds values of inputs. The current tool has the first claim on it.
pub fn filling_from(file: &File, current: &Definition, may_change_tool: bool) -> Option<Filled> {
    let others = [Train::ABOUT.name, Size::ABOUT.name].into_iter().filter(|_| may_change_tool);
    iter::once(current.about.name).chain(others).find_map(|name| {
        let filling = ENGINE.inputs_in(TOOLS.find(name).ok()?)(file)?;
        Some((name.to_owned(), filling))
    })
}

/// For any other files, of which there must be at least one. Several at once are a delivery. This is
/// a guess from their looks, which needs no reader; the tool then reads them properly.
pub fn reader_of(files: &[File], current: &'static Definition) -> &'static Definition {
    let file = &files[0];
    let name = match current.takes() {
        _ if files.len() > 1 => Check::ABOUT.name,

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
