//! What changed between two captures of one fabric.

use fabricalc_model::show;
use serde::Serialize;

use super::comparison::Comparison;
use super::list::{List, wire_name};
use crate::atlas::Wire;
use crate::case::{Case, Notes};
use crate::check::Check;
use crate::codes::Code;
use crate::evidence::fabrics::Fabric;
use crate::symptom::{MANY, NETWORK, Role, Symptom, between};

#[derive(Default, Serialize)]
pub struct Changes {
    /// The two files.
    pub before: String,
    pub after: String,
    pub lost: List,
    pub gained: List,
    pub moved: List,
    pub slower: List,
    pub faster: List,
}

impl Changes {
    /// A link that was lost or has slowed is a symptom. One that has moved may have been mended.
    pub(super) fn find(before: &Fabric, after: &Fabric, case: &Case, notes: &mut Notes) -> Self {
        let [earlier, later] = [before, after].map(|fabric| Wire::all_of(&fabric.listing));
        let [before_name, after_name] =
            [before, after].map(|fabric| case.evidence.files[fabric.source.file].clone());
        let mut changes = Self { before: before_name, after: after_name, ..Self::default() };
        let Comparison { same, moved, absent, extra } = Comparison::new(&earlier, &later, true);
        for (was, wire) in same {
            let Some((old, new)) = was.rate.zip(wire.rate).filter(|(old, new)| old != new) else {
                continue;
            };
            let list = if new < old { &mut changes.slower } else { &mut changes.faster };
            list.add(|| (wire_name(wire), format!("{wire}: {old} before, and {new} now")));
            if new < old {
                let symptom = Symptom::fault(
                    Code::SlowLink,
                    Check::Cabling,
                    format!("Running at {new}, where it ran at {old} before."),
                );
                notes.add(wire.holds(symptom).seen(wire.source).acting_as(NETWORK).gathered(MANY));
            }
        }
        for (was, wire) in moved {
            changes.moved.add(|| (wire_name(wire), format!("{wire}; it was {was}")));
        }
        for wire in absent.into_iter().filter(|_| after.capture.is_whole()) {
            changes.lost.add(|| (wire_name(wire), wire.to_string()));
            let symptom = Symptom::fault(
                Code::PortDown,
                Check::Cabling,
                "This link was up in the earlier capture, and is not now.",
            );
            let symptom = wire
                .holds(symptom)
                .seen(wire.source)
                .tied_to(between(&wire.ends[0].device, &wire.ends[1].device));
            notes.add(symptom.acting_as(Role::Absence).gathered(4 * MANY));
        }
        for wire in extra.into_iter().filter(|_| before.capture.is_whole()) {
            changes.gained.add(|| (wire_name(wire), wire.to_string()));
        }
        let [first, second] = [&changes.before, &changes.after].map(|name| show::quoted(name));
        notes.remark(
            Code::BeforeAndAfter,
            format!(
                "{first} is taken as before and {second} as after, which is the one judged. {}",
                changes.summary()
            ),
        );
        changes
    }

    /// Each list, with what happened to its links.
    pub fn lists(&self) -> [(&List, &'static str); 5] {
        [
            (&self.lost, "lost"),
            (&self.gained, "gained"),
            (&self.moved, "moved"),
            (&self.slower, "slower"),
            (&self.faster, "faster"),
        ]
    }

    fn summary(&self) -> String {
        let changed = self.lists().into_iter().filter(|(list, _)| list.count > 0);
        let counts: Vec<String> = changed
            .map(|(list, what)| format!("{} {what}", show::count(list.count as u64)))
            .collect();
        if counts.is_empty() {
            "No link changed.".into()
        } else {
            format!("Links: {}.", counts.join(", "))
        }
    }
}
