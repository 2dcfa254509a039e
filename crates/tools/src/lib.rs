//! The tools. Each is one pure function from typed inputs to a typed result, defined once; the form, the flags, the
//! link and the JavaScript API are all made from that definition.
//!
//! Internal to fabricalc: this API changes without notice. Programs use the `fabricalc` crate.

#[macro_use]
mod inputs;

mod benchmark;
mod check;
mod compare;
mod csv;
mod fabric;
pub mod field;
pub mod han;
mod inference;
mod learn;
pub mod link;
mod load;
mod paths;
mod predict;
pub mod report;
pub mod saved;
pub mod scenario;
mod size;
pub mod tool;
mod train;
pub mod view;
mod workload;

use fabricalc_formats::text;
pub use inputs::Values;
use report::Refusal;
use tool::Definition;

/// Every tool, in the order of the navigation.
pub static TOOLS: &[Definition] = &[
    Definition::of::<size::Size>(),
    Definition::of::<compare::Compare>(),
    Definition::of::<load::Load>(),
    Definition::of::<paths::Paths>(),
    Definition::of::<train::Train>(),
    Definition::of::<inference::Inference>(),
    Definition::of::<predict::Predict>(),
    Definition::of::<han::Han>(),
    Definition::of::<check::Check>(),
    Definition::of::<learn::torus::Torus>(),
    Definition::of::<learn::fat_tree::FatTree>(),
    Definition::of::<learn::allreduce::AllReduce>(),
    Definition::of::<learn::oversubscription::Oversubscription>(),
    Definition::of::<learn::placement::Placement>(),
    Definition::of::<learn::staging::Staging>(),
    Definition::of::<learn::injection::Injection>(),
];

pub fn find(name: &str) -> Result<&'static Definition, Refusal> {
    let names: Vec<&str> = TOOLS.iter().map(|tool| tool.about.name).collect();
    TOOLS.iter().find(|tool| tool.about.name == name).ok_or_else(|| Refusal::unknown(name, "a tool", &names))
}

/// The tool that a file dropped on `current` belongs to.
pub fn reader_of(file: &tool::File, current: &'static Definition) -> Option<&'static Definition> {
    match current.about.files {
        Some(files) if files.typed.is_some() => Some(current),
        Some(_) if current.has_fabric() && fabric::captured::is_capture(file) => Some(current),
        _ if file.bytes.len() < 1 << 20 && han::is_rules_file(&file.name, &text::decode(&file.bytes)) => {
            find("han").ok()
        }
        _ => find("check").ok(),
    }
}
