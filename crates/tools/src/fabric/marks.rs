//! How failures look in a drawing of a fabric, and how they are chosen there.

use fabricalc_fabric::device::Device;
use fabricalc_fabric::failure::Failure;
use fabricalc_figures::Ink;
use fabricalc_figures::drawing::{Action, Paint};
use fabricalc_kit::view::{Annotate, Block};

use super::diagram::Mark;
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
        Failure::of_link(self.graph(), link).to_string()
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

    /// A switch that fails, or is restored, when chosen.
    pub fn switch_mark(&self, switch: Device, paint: Paint) -> Mark {
        let is_dead = self.damage.is_dead_device[switch as usize];
        let tip = format!(
            "{}: select to {}",
            self.graph().describe(switch),
            if is_dead { "restore" } else { "fail" }
        );
        let action = Some(Action::toggle("fail", self.graph().name(switch)));
        Mark { paint: if is_dead { FAILED } else { paint }, tip, action, is_crossed_out: is_dead }
    }

    /// Likewise a link, with `note` in its read-out.
    pub fn link_mark(&self, link: usize, paint: Paint, note: &str) -> Mark {
        let (name, upper) =
            (self.link_name(link), self.graph().name(self.graph().links[link].upper));
        let (paint, note) =
            if self.damage.is_dead_link[link] { (FAILED_LINK, "failed") } else { (paint, note) };
        Mark {
            tip: format!("{name} to {upper}: {note}"),
            action: Some(Action::toggle("fail", name)),
            ..Mark::plain(paint)
        }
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
                self.failures.iter().chain([&rail]).map(Failure::to_string).collect();
            block = block.open(&format!("Fail {rail}"), tool, &[("fail", listed.join(","))]);
        }
        if !self.failures.is_empty() {
            block = block.open("Restore all", tool, &[("fail", String::new())]);
        }
        block
    }
}
