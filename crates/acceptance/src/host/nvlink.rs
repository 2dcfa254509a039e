//! NVLinks that are inactive or slow.

use std::collections::HashMap;

use fabricalc_formats::observed::GpuLinks;
use fabricalc_model::show;

use super::gpus;
use crate::case::{Case, Notes, yardstick};
use crate::check::Check;
use crate::codes::Code;
use crate::evidence::Seen;
use crate::symptom::{MANY, SCALE_UP, Symptom, level};

/// GPUs that sit on a board, each with its links and their least GB/s. `B200` is also in `GB200`.
const BOARDS: [(&str, usize, f64); 7] = [
    ("V100-SXM", 6, 25.0),
    ("A100-SXM", 12, 25.0),
    ("H100 80GB HBM3", 18, 25.0),
    ("H100-SXM", 18, 25.0),
    (" H200", 18, 25.0),
    ("B200", 18, 50.0),
    ("B300", 18, 50.0),
];
/// Links of one model run at one rate, to this share.
const SLOW: f64 = 0.9;

/// For each model, the active links and the rate to expect.
type Usual<'a> = HashMap<&'a str, (usize, f64)>;

/// What ties together the signs that one host lacks NVLinks.
pub fn spot(host: &str) -> String {
    format!("the NVLinks of {host}")
}

pub fn judge(case: &Case, notes: &mut Notes) {
    let mut of_model = HashMap::<&str, Vec<&GpuLinks>>::new();
    for gpu in case.evidence.nvlinks.iter().flat_map(|seen| &seen.what) {
        of_model.entry(&gpu.model).or_default().push(gpu);
    }
    let expected = |gpus: &[&GpuLinks]| {
        let links = yardstick(gpus.iter().map(|gpu| rates(gpu).count() as f64)).unwrap_or(0.0);
        let rate = yardstick(gpus.iter().flat_map(|gpu| rates(gpu))).unwrap_or(0.0);
        (links as usize, rate.max(listed(gpus[0]).map_or(0.0, |(_, rate)| rate)))
    };
    let usual: Usual = of_model.iter().map(|(&model, gpus)| (model, expected(gpus))).collect();
    for seen in &case.evidence.nvlinks {
        if seen.what.iter().any(|gpu| on_board(gpu).is_some() || rates(gpu).next().is_some()) {
            notes.passed(&seen.host, Check::Nvlink);
        } else {
            notes.remark(
                Code::Caveat,
                "Some GPUs have no active NVLink, which is normal for a PCIe card without a \
                 bridge.",
            );
        }
        judge_host(seen, &usual, notes);
    }
}

fn rates(gpu: &GpuLinks) -> impl Iterator<Item = f64> {
    gpu.links.iter().filter_map(|&(_, rate)| rate)
}

fn listed(gpu: &GpuLinks) -> Option<(usize, f64)> {
    let board = BOARDS.iter().find(|own| gpu.model.contains(own.0) && !gpu.model.contains("NVL"));
    board.map(|&(_, links, rate)| (links, rate))
}

fn on_board(gpu: &GpuLinks) -> Option<usize> {
    listed(gpu).map(|(links, _)| links).or(gpu.model.contains("SXM").then_some(1))
}

fn judge_host(seen: &Seen<Vec<GpuLinks>>, usual: &Usual, notes: &mut Notes) {
    let wanted = |gpu: &GpuLinks| on_board(gpu).unwrap_or(0).max(usual[gpu.model.as_str()].0);
    let lacking = |gpu: &GpuLinks| wanted(gpu).saturating_sub(rates(gpu).count());
    let short: Vec<&GpuLinks> = seen.what.iter().filter(|gpu| lacking(gpu) > 0).collect();
    let placed = |symptom: Symptom, part: &str, gpu: &GpuLinks| {
        symptom.on(&seen.host, part).seen(seen.source.at(gpu.line)).acting_as(SCALE_UP)
    };
    if let Some(&first) = short.first() {
        let total: usize = short.iter().map(|gpu| lacking(gpu)).sum();
        let names: Vec<String> = short.iter().map(|gpu| gpu.index.to_string()).collect();
        // Without a switch, a lost GPU shows as dead links on its peers.
        let has_lost_one =
            !seen.what.len().is_multiple_of(2) && short.len() > 1 && total <= wanted(first);
        let inactive: Vec<String> = first
            .links
            .iter()
            .filter(|link| link.1.is_none())
            .map(|link| link.0.to_string())
            .collect();
        let (part, what) = match short[..] {
            _ if has_lost_one => (
                String::new(),
                format!(
                    "{total} NVLinks are inactive and only {} GPUs are listed, so they most \
                     likely led to a GPU that is lost.",
                    seen.what.len()
                ),
            ),
            [gpu] if rates(gpu).count() == 0 => {
                (format!("GPU {}", gpu.index), "All its NVLinks are inactive.".into())
            }
            [gpu] if inactive.len() == total => (
                format!("GPU {}", gpu.index),
                format!(
                    "{} of {} NVLinks are active. Inactive: {} {}.",
                    rates(gpu).count(),
                    wanted(gpu),
                    if total == 1 { "link" } else { "links" },
                    show::list(&inactive, "and")
                ),
            ),
            [gpu] => (
                format!("GPU {}", gpu.index),
                format!("{} of {} NVLinks are active.", rates(gpu).count(), wanted(gpu)),
            ),
            _ => (
                format!("GPUs {}", show::list(&names, "and")),
                format!("{total} NVLinks are inactive."),
            ),
        };
        let symptom = Symptom::new(
            level(on_board(first).is_some()),
            Code::NvlinkInactive,
            Check::Nvlink,
            what,
        )
        .gathered(MANY)
        .tied_to(spot(&seen.host));
        let symptom = if has_lost_one {
            symptom.tied_to(gpus::spot(&seen.host)).mended_by(Code::GpuMissing.action())
        } else {
            symptom
        };
        notes.add(placed(symptom, &part, first));
    }
    for gpu in &seen.what {
        let expected = usual[gpu.model.as_str()].1;
        if let Some(rate) = rates(gpu).find(|&rate| rate < SLOW * expected) {
            let what = format!(
                "An NVLink runs at {}, where {} is expected.",
                show::gbs(rate),
                show::gbs(expected)
            );
            let symptom = Symptom::fault(Code::SlowLink, Check::Nvlink, what)
                .mended_by(Code::NvlinkInactive.action());
            notes.add(placed(
                symptom.tied_to(format!("the NVLink rates of {}", seen.host)).gathered(MANY),
                &format!("GPU {}", gpu.index),
                gpu,
            ));
        }
    }
}
