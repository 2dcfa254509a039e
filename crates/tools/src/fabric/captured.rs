//! A captured fabric, for the tools that take one in place of a design.

use fabricalc_fabric::graph::Graph;
use fabricalc_formats::fabric::{self, ASSUMED_GBPS, Capture, compact};
use fabricalc_formats::{Problem, text};
use fabricalc_model::show;

use crate::report::Refusal;
use crate::tool::{File, Job};

/// Reads the file, and gives the link its anonymous form to carry.
pub fn graph(file: &File, job: &mut Job) -> Result<Graph, Refusal> {
    let unknown = || Err(Problem::new("this is neither ibnetdiscover's output nor a Slurm topology.conf".into()));
    let capture = file.read(|text| fabric::read(text).unwrap_or_else(unknown))?;
    job.carried = Some(anonymous(&capture));
    if !capture.format.lists_cables() {
        let caveat = "A Slurm topology says which nodes are near each other, not how they are cabled. Each entry counts \
                      as one link here, so path counts and loads are not those of the real fabric.";
        job.warn("slurm-topology", caveat.into());
    }
    if !capture.has_rates {
        job.info("no-rates", format!("The file gives no link rates, so {} stands in.", show::gbps(ASSUMED_GBPS)));
    }
    Ok(capture.graph)
}

pub fn anonymous(capture: &Capture) -> File {
    File::text("fabric.txt", compact::write(capture))
}

/// A guess from the start of the file, for sending it to the right tool.
pub fn is_capture(file: &File) -> bool {
    let start = text::decode(&file.bytes[..file.bytes.len().min(8192)]).to_ascii_lowercase();
    ["switchguid", "switchname=", "blockname=", "\nswitch\t", "\nswitch "].iter().any(|sign| start.contains(sign))
        || start.starts_with("switch")
}
