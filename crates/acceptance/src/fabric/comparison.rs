//! Two sets of cables side by side, by the names of their ends.

use std::collections::HashMap;

use fabricalc_formats::fabric::names::is_mac;

use crate::atlas::{End, Wire};

#[derive(Default)]
pub struct Comparison<'a> {
    /// Each as it was expected, and as it was found.
    pub same: Vec<(&'a Wire, &'a Wire)>,
    /// Each found with the expected one that shares an end with it, or both its devices.
    pub moved: Vec<(&'a Wire, &'a Wire)>,
    pub absent: Vec<&'a Wire>,
    pub extra: Vec<&'a Wire>,
}

type Key = (String, String);

fn key(end: &End) -> Key {
    (end.device.to_lowercase(), end.port.to_lowercase())
}

fn devices(wire: &Wire) -> [String; 2] {
    let mut names = wire.ends.each_ref().map(|end| end.device.to_lowercase());
    names.sort_unstable();
    names
}

/// A port that is known only by its MAC address may be any of its device's.
fn is_same(a: &End, b: &End) -> bool {
    a.device.eq_ignore_ascii_case(&b.device)
        && (a.port.eq_ignore_ascii_case(&b.port) || is_mac(&a.port) || is_mac(&b.port))
}

impl<'a> Comparison<'a> {
    /// Without `by_ports`, any cable between the right two devices will do.
    pub fn new(expected: &'a [Wire], found: &'a [Wire], by_ports: bool) -> Self {
        let (mut at_end, mut of_devices) = (HashMap::new(), HashMap::<_, Vec<usize>>::new());
        for (place, wire) in expected.iter().enumerate() {
            at_end.extend(wire.ends.iter().filter(|_| by_ports).map(|end| (key(end), place)));
            of_devices.entry(devices(wire)).or_default().push(place);
        }
        let (mut comparison, mut is_taken) = (Self::default(), vec![false; expected.len()]);
        let sharing = |wire: &'a Wire| {
            wire.ends.iter().filter_map(|end| at_end.get(&key(end)).copied()).collect::<Vec<_>>()
        };
        let mut rest: Vec<&Wire> = found.iter().collect();
        let mut pair_off =
            |pairs: &mut Vec<(&'a Wire, &'a Wire)>, candidates: &dyn Fn(&'a Wire) -> Vec<usize>| {
                rest.retain(|&wire| {
                    let twin = candidates(wire).into_iter().find(|&place| !is_taken[place]);
                    twin.inspect(|&place| {
                        is_taken[place] = true;
                        pairs.push((&expected[place], wire));
                    })
                    .is_none()
                });
            };
        pair_off(&mut comparison.same, &|wire| {
            let matches = |&place: &usize| {
                wire.ends
                    .iter()
                    .all(|end| expected[place].ends.iter().any(|other| is_same(end, other)))
            };
            sharing(wire).into_iter().filter(matches).collect()
        });
        pair_off(&mut comparison.moved, &sharing);
        let between_same_devices =
            if by_ports { &mut comparison.moved } else { &mut comparison.same };
        pair_off(between_same_devices, &|wire| {
            of_devices.get(&devices(wire)).cloned().unwrap_or_default()
        });
        comparison.extra = rest;
        comparison.absent = expected
            .iter()
            .zip(is_taken)
            .filter(|(_, is_taken)| !is_taken)
            .map(|(wire, _)| wire)
            .collect();
        comparison
    }
}
