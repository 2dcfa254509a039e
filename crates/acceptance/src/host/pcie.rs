//! PCIe links that trained narrow or slow, and ACS.

use std::collections::{HashMap, HashSet};

use fabricalc_formats::fabric::names::family;
use fabricalc_formats::observed::{Function, Kind};

use crate::case::{Case, Notes, yardstick};
use crate::check::Check;
use crate::codes::Code;
use crate::evidence::Seen;
use crate::symptom::{EVERYWHERE, MANY, NETWORK, Role, SCALE_UP, Symptom, level};

/// A narrower adapter is for management, and its link does not matter.
const LEAST_NIC_LANES: u32 = 8;
/// An idle GPU drops to 2.5 or 5 GT/s.
const ABOVE_IDLE_GTS: f64 = 8.0;
/// Bounds the search for each device's bridge.
const MOST_FUNCTIONS: usize = 4096;

pub fn judge(case: &Case, notes: &mut Notes) {
    for seen in &case.evidence.functions {
        if seen.what.len() > MOST_FUNCTIONS {
            notes.doubt(
                &seen.host,
                Check::Pcie,
                "lspci lists more than 4,096 functions, which is too many for one host.",
            );
            continue;
        }
        let devices: Vec<&Function> = seen.what.iter().filter(|own| is_accelerator(own)).collect();
        if devices.iter().any(|device| device.trained.is_some()) {
            notes.passed(&seen.host, Check::Pcie);
        } else {
            notes.doubt(
                &seen.host,
                Check::Pcie,
                "lspci shows the link of no GPU or adapter. Run it whole, as root and with -vv.",
            );
        }
        links(seen, &devices, notes);
        acs(seen, &devices, notes);
    }
    lesser_adapters(&case.evidence.functions, notes);
}

/// An adapter that trains to all that it can may still be a lesser one than its like have.
fn lesser_adapters(hosts: &[Seen<Vec<Function>>], notes: &mut Notes) {
    let mut slots = HashMap::<_, Vec<_>>::new();
    let families: Vec<String> = hosts.iter().map(|seen| family(&seen.host)).collect();
    for (seen, family) in hosts.iter().zip(&families) {
        for own in
            seen.what.iter().filter(|own| own.kind == Kind::Nic && own.address.ends_with(".0"))
        {
            if let Some(link) = own.capable {
                slots.entry((family, &own.address)).or_default().push((seen, own, link));
            }
        }
    }
    for adapters in slots.values().filter(|adapters| adapters.len() > 2) {
        let rates = adapters.iter().map(|(.., link)| link.gts * f64::from(link.lanes));
        let usual = yardstick(rates.clone()).unwrap_or(0.0);
        for ((seen, own, link), _) in adapters.iter().zip(rates).filter(|&(_, rate)| rate < usual) {
            let what = format!(
                "It offers only {} lanes at {} GT/s, which is less than on other hosts.",
                link.lanes, link.gts
            );
            let symptom = Symptom::warning(Code::PcieNarrow, Check::Pcie, what)
                .on(&seen.host, &format!("adapter {}", own.address))
                .seen(seen.source.at(own.line))
                .mended_by("Compare its part number and its firmware's settings with the others'.");
            notes.add(symptom.acting_as(NETWORK).gathered(MANY));
        }
    }
}

fn is_accelerator(function: &Function) -> bool {
    function.kind == Kind::Gpu
        || function.kind == Kind::Nic
            && function.capable.is_none_or(|link| link.lanes >= LEAST_NIC_LANES)
}

fn is_above(bridge: &Function, device: &Function) -> bool {
    bridge.domain == device.domain
        && bridge.below.is_some_and(|(first, last)| (first..=last).contains(&device.bus))
}

fn links(seen: &Seen<Vec<Function>>, devices: &[&Function], notes: &mut Notes) {
    let carries_one = |bridge: &&Function| {
        bridge.kind == Kind::UpstreamPort && devices.iter().any(|device| is_above(bridge, device))
    };
    // The functions of one card share its link.
    let mut cards = HashSet::new();
    for device in devices
        .iter()
        .copied()
        .chain(seen.what.iter().filter(carries_one))
        .filter(|own| cards.insert((own.domain, own.bus)))
    {
        let (noun, role) = match device.kind {
            Kind::Gpu => ("GPU", EVERYWHERE),
            Kind::Nic => ("adapter", NETWORK),
            _ => ("PCIe switch", EVERYWHERE),
        };
        let placed = |symptom: Symptom, line: usize, role: Role| {
            symptom
                .on(&seen.host, &format!("{noun} {}", device.address))
                .seen(seen.source.at(line))
                .acting_as(role)
        };
        if device.is_lost {
            let code = if device.kind == Kind::Gpu { Code::GpuMissing } else { Code::PcieNarrow };
            let symptom = Symptom::fault(code, Check::Pcie, "It has fallen off the bus.")
                .tied_to(format!("the {noun}s of {}", seen.host));
            notes.add(placed(
                symptom,
                device.line,
                if device.kind == Kind::Gpu { SCALE_UP } else { NETWORK },
            ));
        }
        let Some((capable, (trained, line))) = device.capable.zip(device.trained) else { continue };
        let is_its_bridge = |bridge: &&Function| {
            bridge.domain == device.domain
                && bridge.below.is_some_and(|(first, _)| first == device.bus)
        };
        let slot = seen
            .what
            .iter()
            .find(is_its_bridge)
            .and_then(|bridge| bridge.capable)
            .unwrap_or(capable);
        let throttles_an_adapter = devices.iter().any(|own| {
            let is_faster = own.trained.is_some_and(|(link, _)| link.gts > trained.gts);
            own.kind == Kind::Nic && is_faster && is_above(device, own)
        });
        let (what, is_slots_limit) = if trained.lanes < capable.lanes {
            (
                format!("The PCIe link has {} of its {} lanes", trained.lanes, capable.lanes),
                slot.lanes <= trained.lanes,
            )
        } else if trained.gts < capable.gts && (device.kind == Kind::Nic || throttles_an_adapter) {
            (
                format!("The PCIe link runs at {} of its {} GT/s", trained.gts, capable.gts),
                slot.gts <= trained.gts,
            )
        } else if device.kind == Kind::Gpu
            && (ABOVE_IDLE_GTS..capable.gts.min(slot.gts)).contains(&trained.gts)
        {
            let what = format!(
                "The PCIe link runs at {} of its {} GT/s, which is not an idle GPU's speed.",
                trained.gts, capable.gts
            );
            let symptom = Symptom::warning(Code::PcieNarrow, Check::Pcie, what);
            notes.add(placed(symptom.gathered(MANY), line, role));
            continue;
        } else {
            if trained.gts < capable.gts && device.kind == Kind::Gpu {
                notes.remark(
                    Code::Caveat,
                    "Some GPUs' PCIe links are below their speed at full width, as when idle. Run \
                     lspci again under load to be sure.",
                );
            }
            continue;
        };
        if is_slots_limit && device.kind == Kind::UpstreamPort {
            continue;
        }
        let what = what + if is_slots_limit { ", which is all that its slot has." } else { "." };
        let mut symptom =
            Symptom::new(level(!is_slots_limit), Code::PcieNarrow, Check::Pcie, &what);
        if device.kind == Kind::UpstreamPort {
            symptom = symptom.tied_to(format!("{what} On the switches of {}.", seen.host));
        }
        notes.add(placed(symptom.gathered(MANY), line, role));
    }
}

/// Traffic that reaches a root port goes through the CPU anyway, so only switches' ports matter.
fn acs(seen: &Seen<Vec<Function>>, devices: &[&Function], notes: &mut Notes) {
    let matters = |bridge: &&Function| match bridge.kind {
        Kind::Bridge => {
            devices.is_empty()
                || bridge.below.is_none()
                || devices.iter().any(|device| is_above(bridge, device))
        }
        _ => bridge.address.is_empty(),
    };
    if let Some(line) = seen.what.iter().filter(matters).find_map(|bridge| bridge.redirect) {
        let what =
            "PCIe ACS is on, so traffic between GPUs and adapters is sent round through the CPU.";
        notes.add(
            Symptom::fault(Code::AcsOn, Check::Pcie, what)
                .on(&seen.host, "")
                .seen(seen.source.at(line))
                .acting_as(EVERYWHERE)
                .gathered(2),
        );
    }
}
