//! How failures look in a drawing of a fabric, and how they are chosen there.

use fabricalc_fabric::device::Device;
use fabricalc_fabric::failure::{Damage, Failure};
use fabricalc_figures::Ink;
use fabricalc_figures::drawing::{Action, INVITATION, Paint};
use fabricalc_kit::view::{Annotate, Block};

use super::diagram::{LINK, Mark};
use super::subject::Subject;

pub const FAILED: Paint = Paint::fill(Ink::Fault);
pub const FAILED_LINK: Paint = Paint::stroke(Ink::Fault, 1.2).dashed();

pub const NO_CONVERGENCE: &str = "Routing convergence. These are the paths once routing has \
                                  settled; until then traffic is lost, and a job may time out. \
                                  Pull a cable under load to see how long that takes.";

/// The latest failures are kept in view, up to this many.
const MOST_IN_VIEW: usize = 4;

impl Subject {
    pub fn link_name(&self, link: usize) -> String {
        self.graph().spell(Failure::of_link(self.graph(), link))
    }

    /// The switches at the failures, to keep in view.
    pub fn failed_switches(&self) -> Vec<Device> {
        let graph = self.graph();
        let named = self.failures.iter().filter_map(|failure| match *failure {
            Failure::Device(name) | Failure::Port(name, _) | Failure::Between(name, _) => {
                graph.find(name)
            }
            Failure::Rail(_) | Failure::Plane(_) => None,
        });
        let switch_at = |device: Device| {
            let leaf = || {
                graph.host_links().iter().find(|link| link.lower == device).map(|link| link.upper)
            };
            if graph.role(device).is_switch() { Some(device) } else { leaf() }
        };
        named.rev().take(MOST_IN_VIEW).filter_map(switch_at).collect()
    }

    /// Adds buttons for what cannot be pointed at.
    pub fn offer_failures<'a>(
        &self,
        mut block: Option<&'a mut Block>,
        tool: &str,
    ) -> Option<&'a mut Block> {
        let rails = self.graph().groups.rails();
        let next_rail = (0..rails).map(Failure::Rail).find(|rail| !self.failures.contains(rail));
        if let Some(rail) = next_rail.filter(|_| rails > 1) {
            let listed: Vec<String> =
                self.failures.iter().chain([&rail]).map(|&part| self.graph().spell(part)).collect();
            block = block.open(&format!("Fail {rail}"), tool, &[("fail", listed.join(","))]);
        }
        if !self.failures.is_empty() {
            block = block.open("Restore all", tool, &[("fail", String::new())]);
        }
        block
    }
}

/// Marks that fail a sound part when chosen, and on a dead one take back the failure that killed
/// it.
pub struct FailureMarks<'a> {
    subject: &'a Subject,
    /// For each dead device and each dead link, the place of the first failure that kills it.
    device_killers: Vec<Option<u16>>,
    link_killers: Vec<Option<u16>>,
}

impl<'a> FailureMarks<'a> {
    pub fn new(subject: &'a Subject) -> Self {
        let (graph, mut damage) = (subject.graph(), Damage::none(subject.graph()));
        let mut device_killers = vec![None; damage.is_dead_device.len()];
        let mut link_killers = vec![None; damage.is_dead_link.len()];
        for (place, &failure) in (0..).zip(&subject.failures) {
            damage.add(graph, failure).expect("the subject has checked its failures");
            let devices = device_killers.iter_mut().zip(&damage.is_dead_device);
            for (killer, &is_dead) in
                devices.chain(link_killers.iter_mut().zip(&damage.is_dead_link))
            {
                *killer = killer.or(is_dead.then_some(place));
            }
        }
        Self { subject, device_killers, link_killers }
    }

    pub fn switch(&self, switch: Device, paint: Paint) -> Mark {
        let (graph, killer) = (self.subject.graph(), self.device_killers[switch as usize]);
        let mark = self.mark(&graph.called(switch), graph.called(switch), killer);
        let paint = if killer.is_some() { FAILED } else { paint };
        Mark { paint, is_crossed_out: killer.is_some(), ..mark }
    }

    /// `note` is for the read-out of a sound link, and may be empty.
    pub fn link(&self, link: usize, paint: Paint, note: &str) -> Mark {
        let (graph, killer) = (self.subject.graph(), self.link_killers[link]);
        let (name, upper) = (self.subject.link_name(link), graph.called(graph.links[link].upper));
        let separator = if note.is_empty() { "" } else { ": " };
        let (paint, what) = match killer {
            Some(_) => (FAILED_LINK, format!("{name} to {upper}")),
            None => (paint, format!("{name} to {upper}{separator}{note}")),
        };
        Mark { paint, ..self.mark(&what, name, killer) }
    }

    fn mark(&self, what: &str, name: String, killer: Option<u16>) -> Mark {
        let (tip, toggled) = match killer.map(usize::from) {
            Some(place) => (
                format!("{what}: failed{INVITATION}restore {}", self.subject.failures[place]),
                self.subject.spellings[place].clone(),
            ),
            None => (format!("{what}{INVITATION}fail it"), name),
        };
        Mark { tip, action: Some(Action::toggle("fail", toggled)), ..Mark::plain(LINK) }
    }
}
