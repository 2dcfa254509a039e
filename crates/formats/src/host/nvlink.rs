//! `nvidia-smi nvlink -s`, and what any `nvidia-smi` command says of a GPU that it cannot reach.

use super::words::{add_each_host, key_and_value, leading_number};
use crate::found::{Content, Found};
use crate::observed::GpuLinks;
use crate::stream::Stream;

pub const COMPLAINTS: &[&str] = &[
    "Unable to determine the device handle",
    "NVIDIA-SMI has failed",
    "Failed to initialize NVML",
    "has fallen off the bus",
    "No devices were found",
];

pub fn read(stream: &Stream, found: &mut Found) {
    let (mut gpus, mut is_status) = (Vec::<GpuLinks>::new(), false);
    for (line, text) in stream.lines() {
        // After this command, GPUs that list no links have none.
        is_status |= text.ends_with("nvlink -s") || text.ends_with("nvlink --status");
        let Some((key, value)) = key_and_value(text) else { continue };
        let numbered = |word: &str| key.strip_prefix(word)?.parse::<u32>().ok();
        if let Some((index, (model, _))) = numbered("GPU ").zip(value.split_once(" (UUID")) {
            // `nvidia-smi -L` prints the same lines, with no links.
            if !is_status && gpus.iter().any(|gpu| gpu.index == index) {
                gpus.clear();
            }
            gpus.push(GpuLinks { line, index, model: model.to_owned(), links: Vec::new() });
        } else if let Some((number, gpu)) = numbered("Link ").zip(gpus.last_mut()) {
            let rate = leading_number(value).filter(|_| value.ends_with("GB/s"));
            if rate.is_some() || value.contains("inactive") {
                gpu.links.push((number, rate.filter(|&rate| rate > 0.0)));
                is_status = true;
            } else if !value.contains(':') {
                found.stumble(line, text, "a link's rate");
            }
        } else {
            is_status |= value.to_ascii_lowercase().contains("links are inactive");
        }
    }
    if is_status {
        add_each_host(found, "nvlink", gpus, |gpu| (gpu.line, Some(gpu.index)), Content::NvLinks);
    }
}

pub fn read_complaint(stream: &Stream, found: &mut Found) {
    let complains = |(_, text): &(usize, &str)| COMPLAINTS.iter().any(|words| text.contains(words));
    if let Some((line, text)) = stream.lines().find(complains) {
        found.add("nvidia-smi-error", line, Content::LostGpu(text.to_owned()));
    }
}
