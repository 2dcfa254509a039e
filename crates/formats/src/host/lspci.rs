//! `lspci -vv`, whole or filtered.

use super::words::{add_each_host, leading_number};
use crate::found::{Content, Found};
use crate::observed::{Function, Kind, PcieLink};
use crate::stream::Stream;

pub fn read(stream: &Stream, found: &mut Found) {
    let mut functions = Vec::<Function>::new();
    for (line, text) in stream.lines() {
        if let Some(function) = heading(line, text) {
            functions.push(function);
            continue;
        }
        let keys = ["LnkCap:", "LnkSta:", "ACSCtl:", "Bus:", "Capabilities:"];
        let Some((key, value)) = keys.iter().find_map(|&key| Some((key, text.strip_prefix(key)?)))
        else {
            continue;
        };
        // A filter may have dropped the line that starts a function.
        let is_repeat = |last: &Function| match key {
            "LnkCap:" => last.capable.is_some() || last.trained.is_some(),
            "LnkSta:" => last.trained.is_some(),
            _ => key == "ACSCtl:" && last.redirect.is_some(),
        };
        if functions.last().is_none_or(is_repeat) {
            functions.push(Function { line, ..Function::default() });
        }
        let function = functions.last_mut().expect("one was just added");
        match key {
            "LnkCap:" => function.capable = link(value),
            "LnkSta:" => function.trained = link(value).map(|link| (link, line)),
            "ACSCtl:" if value.contains("ReqRedir+") || value.contains("CmpltRedir+") => {
                function.redirect = Some(line);
            }
            "Bus:" => function.below = bus(value, "secondary=").zip(bus(value, "subordinate=")),
            "Capabilities:" if value.contains("Root Port") => function.kind = Kind::RootPort,
            "Capabilities:" if value.contains("Upstream Port") => {
                function.kind = Kind::UpstreamPort
            }
            _ => {}
        }
    }
    let key = |own: &Function| {
        (own.line, Some(own.address.clone()).filter(|address| !address.is_empty()))
    };
    add_each_host(found, "lspci", functions, key, Content::Functions);
}

/// `[domain:]bus:device.function Class: name`.
fn heading(line: usize, text: &str) -> Option<Function> {
    if !text.starts_with(|c: char| c.is_ascii_hexdigit()) {
        return None;
    }
    let (address, rest) = text.split_once(' ')?;
    let (slot, function) = address.split_once('.')?;
    let numbers: Vec<u32> =
        slot.split(':').map(|part| u32::from_str_radix(part, 16).ok()).collect::<Option<_>>()?;
    let (domain, bus) = match (&numbers[..], function.parse::<u8>()) {
        (&[bus, _], Ok(_)) => (0, bus),
        (&[domain, bus, _], Ok(_)) => (domain, bus),
        _ => return None,
    };
    let (class, name) = rest.split_once(": ")?;
    let is = |classes: &[&str]| classes.iter().any(|own| class.starts_with(own));
    let is_by_gpu_maker = name.contains("NVIDIA") || name.contains("AMD");
    let kind = match () {
        () if is(&["3D", "VGA", "Display", "Processing acc"]) && is_by_gpu_maker => Kind::Gpu,
        () if is(&["Ethernet", "Infiniband", "InfiniBand", "Network"])
            && !name.contains("Virtual Function") =>
        {
            Kind::Nic
        }
        () if is(&["PCI bridge"]) => Kind::Bridge,
        () => Kind::Other,
    };
    let (address, is_lost) = (address.to_owned(), name.contains("(rev ff)"));
    Some(Function { line, address, kind, domain, bus, is_lost, ..Function::default() })
}

/// `None` for a virtual function's, which has no speed and no lanes.
fn link(value: &str) -> Option<PcieLink> {
    let after = |word: &str| leading_number(value.split_once(word)?.1);
    Some(PcieLink { gts: after("Speed ")?, lanes: after("Width x")? as u32 })
        .filter(|link| link.lanes > 0)
}

fn bus(value: &str, key: &str) -> Option<u32> {
    u32::from_str_radix(value.split_once(key)?.1.split(',').next()?.trim(), 16).ok()
}
