//! The consistency rule for peer copies. `peer-probe` and `check` both judge by it.

use serde::Serialize;

use crate::link_class::{Class, Grade};

pub const RULE: &str = "A copy is suspect when it runs at under two thirds of something on the \
                        same machine that it should match: the best pair of its class or of a \
                        worse one, its own reverse direction, or itself with peer access off. The \
                        rule assumes no absolute rate, so it cannot see a machine that is slow \
                        everywhere alike.";

const SLOW: f64 = 2.0 / 3.0;

/// A direct link that is no further ahead of PCIe than this is not being used.
const DIRECT_LEAD: f64 = 1.1;

/// One direction of one pair, at the largest size.
#[derive(Clone, Copy, Debug)]
pub struct Copy {
    pub source: usize,
    pub destination: usize,
    pub gbs: f64,
    pub without_peer_access_gbs: Option<f64>,
    pub grade: Grade,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Against {
    PeerAccessOff,
    Reverse,
    SameClass,
    WorseClass,
    /// Where classes are not known: a device that reaches every other faster, or the devices that
    /// are not slow.
    OtherDevices,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Suspect {
    pub source: usize,
    pub destination: usize,
    pub gbs: f64,
    pub against: Against,
    pub expected_gbs: f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Verdict {
    pub suspects: Vec<Suspect>,
    /// Unordered, lower index first.
    pub pairs: Vec<(usize, usize)>,
    /// Those with every pair suspect, unless that is all of them.
    pub devices: Vec<usize>,
}

pub fn judge(devices: usize, copies: &[Copy]) -> Verdict {
    let mut rate = vec![None; devices * devices];
    let mut best_of_grade: Vec<(Grade, f64)> = Vec::new();
    for copy in copies {
        rate[copy.source * devices + copy.destination] = Some(copy.gbs);
        match best_of_grade.iter_mut().find(|(grade, _)| *grade == copy.grade) {
            Some((_, best)) => *best = best.max(copy.gbs),
            None => best_of_grade.push((copy.grade, copy.gbs)),
        }
    }
    best_of_grade.retain(|(grade, _)| grade.0 != Class::Unknown);
    let unclassed = Unclassed::new(devices, copies);

    let mut verdict = Verdict::default();
    for &Copy { source, destination, gbs, without_peer_access_gbs, grade } in copies {
        let best = |keep: &dyn Fn(Grade) -> bool| {
            best_of_grade.iter().filter(|(g, _)| keep(*g)).map(|&(_, best)| best).reduce(f64::max)
        };
        let evidence = [
            (Against::PeerAccessOff, without_peer_access_gbs, SLOW),
            (Against::Reverse, rate[destination * devices + source], SLOW),
            (Against::SameClass, best(&|other| other.0 == grade.0 && other >= grade), SLOW),
            (
                Against::WorseClass,
                best(&|other| other.0 > grade.0),
                if grade.0 == Class::DirectLink { DIRECT_LEAD } else { SLOW },
            ),
            (
                Against::OtherDevices,
                (grade.0 == Class::Unknown).then(|| unclassed.expected(source, destination)),
                SLOW,
            ),
        ];
        let contradiction = evidence.into_iter().find_map(|(against, expected, share)| {
            expected.filter(|expected| gbs < share * expected).map(|expected_gbs| Suspect {
                source,
                destination,
                gbs,
                against,
                expected_gbs,
            })
        });
        verdict.suspects.extend(contradiction);
    }
    let mut is_suspect = vec![false; devices * devices];
    for suspect in &verdict.suspects {
        is_suspect[suspect.source * devices + suspect.destination] = true;
        is_suspect[suspect.destination * devices + suspect.source] = true;
    }
    let pairs = (0..devices).flat_map(|a| (a + 1..devices).map(move |b| (a, b)));
    verdict.pairs = pairs.filter(|&(a, b)| is_suspect[a * devices + b]).collect();
    let is_blamed = |&device: &usize| {
        (0..devices).all(|other| other == device || is_suspect[device * devices + other])
    };
    verdict.devices = Some((0..devices).filter(is_blamed).collect::<Vec<_>>())
        .filter(|blamed| blamed.len() < devices)
        .unwrap_or_default();
    verdict
}

/// What can be expected of a pair without knowing its class. Tiers of speed are normal, but in a
/// sound machine every device has a share of the fast tier, and every device of the slow one.
struct Unclassed {
    fastest: f64,
    is_slow_device: Vec<bool>,
    /// The highest rate at which some sound device reaches all the other sound ones.
    floor: f64,
}

impl Unclassed {
    fn new(devices: usize, copies: &[Copy]) -> Self {
        let best_of = |rate: fn(&Copy) -> Option<f64>| {
            let mut best = vec![0.0; devices];
            for (copy, gbs) in copies.iter().filter_map(|copy| Some((copy, rate(copy)?))) {
                for device in [copy.source, copy.destination] {
                    best[device] = gbs.max(best[device]);
                }
            }
            let fastest = best.iter().copied().fold(0.0, f64::max);
            (best.iter().map(|&best| best < SLOW * fastest).collect::<Vec<_>>(), fastest)
        };
        let (mut is_slow_device, fastest) = best_of(|copy| Some(copy.gbs));
        // One fast pair may be a bridge that the others lack. Copies through the host use no
        // bridge, so they can tell.
        if is_slow_device.iter().filter(|&&is_slow| !is_slow).count() < 3 {
            let (is_slow_through_host, _) = best_of(|copy| copy.without_peer_access_gbs);
            for (is_slow, also) in is_slow_device.iter_mut().zip(is_slow_through_host) {
                *is_slow &= also;
            }
        }
        let sound = is_slow_device.iter().filter(|&&is_slow| !is_slow).count();
        let mut worst = vec![(f64::MAX, 0); devices];
        for copy in copies
            .iter()
            .filter(|copy| !is_slow_device[copy.source] && !is_slow_device[copy.destination])
        {
            for device in [copy.source, copy.destination] {
                worst[device] = (worst[device].0.min(copy.gbs), worst[device].1 + 1);
            }
        }
        let complete = worst.iter().filter(|&&(_, copies)| copies > 0 && copies + 1 >= sound);
        Self { fastest, floor: complete.map(|&(gbs, _)| gbs).fold(0.0, f64::max), is_slow_device }
    }

    fn expected(&self, source: usize, destination: usize) -> f64 {
        if self.is_slow_device[source] || self.is_slow_device[destination] {
            self.fastest
        } else {
            self.floor
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Class::*;
    use super::*;

    fn machine(
        devices: usize,
        describe: impl Fn(usize, usize) -> (f64, Option<f64>, Class, u32),
    ) -> Verdict {
        let pairs =
            (0..devices).flat_map(|a| (0..devices).map(move |b| (a, b))).filter(|(a, b)| a != b);
        let copy = |(source, destination)| {
            let (gbs, without_peer_access_gbs, class, links) = describe(source, destination);
            Copy {
                source,
                destination,
                gbs,
                without_peer_access_gbs,
                grade: Grade::new(class, links),
            }
        };
        judge(devices, &pairs.map(copy).collect::<Vec<_>>())
    }

    #[test]
    fn ordinary_tiers_contradict_nothing() {
        let bridged = |class: fn(bool) -> Class| {
            machine(4, |a, b| {
                (if a / 2 == b / 2 { 270.0 } else { 21.0 }, None, class(a / 2 == b / 2), 0)
            })
        };
        assert_eq!(bridged(|near| if near { DirectLink } else { CrossSocket }), Verdict::default());
        assert_eq!(bridged(|_| Unknown), Verdict::default());
        assert_eq!(
            machine(4, |a, b| (if a + b == 1 { 270.0 } else { 21.0 }, Some(20.0), Unknown, 0)),
            Verdict::default()
        );
        assert_eq!(
            machine(4, |a, b| if a + b == 3 {
                (48.0, None, DirectLink, 2)
            } else {
                (24.0, None, DirectLink, 1)
            }),
            Verdict::default()
        );
        assert_eq!(
            machine(4, |_, _| (0.8, Some(0.8), PcieHost, 0)),
            Verdict::default(),
            "the blind spot"
        );
    }

    #[test]
    fn each_comparison_finds_its_fault() {
        let against =
            |verdict: Verdict| (verdict.suspects[0].against, verdict.pairs.len(), verdict.devices);
        assert_eq!(
            against(machine(4, |a, b| (
                if (a, b) == (2, 1) { 9.0 } else { 25.0 },
                None,
                Unknown,
                0
            ))),
            (Against::Reverse, 1, vec![])
        );
        assert_eq!(
            against(machine(4, |_, _| (10.0, Some(22.0), Unknown, 0))),
            (Against::PeerAccessOff, 6, vec![])
        );
        assert_eq!(
            against(machine(5, |a, b| (if a.min(b) < 3 { 6.0 } else { 25.0 }, None, PcieHost, 0))),
            (Against::SameClass, 9, vec![0, 1, 2])
        );
        assert_eq!(
            against(machine(4, |a, b| (
                22.0,
                None,
                if a / 2 == b / 2 { DirectLink } else { PcieHost },
                0
            ))),
            (Against::WorseClass, 2, vec![])
        );
        assert_eq!(
            against(machine(8, |a, b| (if a * b == 15 { 40.0 } else { 370.0 }, None, Unknown, 0))),
            (Against::OtherDevices, 1, vec![])
        );
        assert_eq!(
            against(machine(8, |a, b| (if a * b == 0 { 180.0 } else { 370.0 }, None, Unknown, 0))),
            (Against::OtherDevices, 7, vec![0])
        );
    }
}
