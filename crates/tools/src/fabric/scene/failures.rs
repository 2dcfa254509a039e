//! Failures in the picture: what is dead, what that strands, and how to fail more.

use fabricalc_fabric::failure::{Damage, Failure};
use fabricalc_figures::scene::model::{Mark, Object, Tone};
use fabricalc_kit::view::{Annotate, Block};

use super::builder::Builder;
use crate::fabric::subject::Subject;

pub const NO_CONVERGENCE: &str = "Routing convergence. These are the paths once routing has \
                                  settled; until then traffic is lost, and a job may time out. \
                                  Pull a cable under load to see how long that takes.";

/// The subject's fabric with its failures. A dead part offers to take back the first failure that
/// kills it. `fails_at_once` says whether selecting a switch fails it.
pub fn scene_of(subject: &Subject, fails_at_once: bool) -> Builder<'_> {
    let graph = subject.graph();
    let mut builder = Builder::new(graph, Some(&subject.cluster.hardware));
    builder.verb("Fail it", "fail", Object::Failures, fails_at_once);
    let mut damage = Damage::none(graph);
    for (&failure, spelling) in subject.failures.iter().zip(&subject.spellings) {
        damage.add(graph, failure).expect("the subject has checked its failures");
        let undo = Some(spelling.clone());
        let mark = builder.add_mark(Mark { tone: Tone::Failed, note: "failed".into(), undo });
        for (device, _) in (0..).zip(&damage.is_dead_device).filter(|(_, is_dead)| **is_dead) {
            builder.mark_device(device, mark);
        }
        for (link, _) in damage.is_dead_link.iter().enumerate().filter(|(_, is_dead)| **is_dead) {
            builder.mark_link(link, mark);
        }
    }
    if !subject.failures.is_empty() {
        let stranded = subject.fabric().stranded_endpoints();
        let link = |endpoint: &u32| graph.links[*endpoint as usize];
        for ports in stranded.chunk_by(|a, b| link(a).lower == link(b).lower) {
            let (id, note) =
                (link(&ports[0]).lower, format!("the failures cut off {} of those", ports.len()));
            let node = &mut builder.scene.devices[id as usize];
            node.stranded_gpus =
                ports.iter().map(|own| node.gpu_of(link(own).lower_port)).collect();
            let of_node = builder.mark(Tone::Stranded, &note);
            builder.mark_device(id, of_node);
            let of_link = builder.mark(Tone::Stranded, "cut off from most of the fabric");
            for &endpoint in ports {
                builder.mark_link(endpoint as usize, of_link);
            }
        }
    }
    builder
}

/// Adds buttons for what cannot be pointed at.
pub fn offer(subject: &Subject, mut block: &mut Block, tool: &str) {
    let (graph, failures) = (subject.graph(), &subject.failures);
    let rails = graph.groups.rails();
    let next_rail = (0..rails).map(Failure::Rail).find(|rail| !failures.contains(rail));
    if let Some(rail) = next_rail.filter(|_| rails > 1) {
        let listed: Vec<String> =
            failures.iter().chain([&rail]).map(|&part| graph.spell(part)).collect();
        block = block.open(&format!("Fail {rail}"), tool, &[("fail", listed.join(","))]);
    }
    if !failures.is_empty() {
        block.open("Restore all", tool, &[("fail", String::new())]);
    }
}
