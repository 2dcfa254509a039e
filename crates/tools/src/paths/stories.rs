//! The route between two endpoints, told a phase at a time.

use fabricalc_fabric::device::Role;
use fabricalc_fabric::groups::Family;
use fabricalc_fabric::live::LiveFabric;
use fabricalc_figures::scene::model::{Move, Phase, Scene, Spot, Story};
use fabricalc_model::show;

use crate::fabric::scene::routes::{between_endpoints, gpu_beside};
use crate::fabric::subject::Subject;

/// Adds the stories that this pair has, the most telling first, and traces its route.
pub fn add(scene: &mut Scene, subject: &Subject, ends: [u32; 2]) {
    if ends[0] == ends[1] {
        return;
    }
    let (fabric, teller) = (subject.fabric(), Teller { scene, subject, ends });
    let route = between_endpoints(scene, &fabric, ends, 0);
    let before = subject.before().and_then(|healthy| between_endpoints(scene, &healthy, ends, 0));
    let before = before.filter(|before| Some(before) != route.as_ref());
    let stories = [
        before.as_ref().map(|before| teller.round_failure(before, route.as_ref())),
        teller.in_domain(),
        route.as_ref().map(|route| teller.through_fabric(route)),
        teller.by_relay(&fabric),
    ];
    scene.stories = stories.into_iter().flatten().collect();
    scene.resting = before.as_ref().map(cut).into_iter().chain(route).collect();
}

struct Teller<'a> {
    scene: &'a Scene,
    subject: &'a Subject,
    ends: [u32; 2],
}

impl Teller<'_> {
    fn through_fabric(&self, route: &Move) -> Story {
        let ([from, to], last) = (self.gpus(), route.spots.len());
        let [first_nic, last_nic] = [1, last - 2].map(|at| self.scene.name_of(route.spots[at]));
        let [from_rail, to_rail] = self.ends.map(|endpoint| self.rail(endpoint));
        let rails = match from_rail == to_rail {
            _ if !self.has_rails() => String::new(),
            true => format!(" Both ends are on rail {from_rail}."),
            false => format!(" It starts on rail {from_rail} and ends on rail {to_rail}."),
        };
        let phases = vec![
            phase(
                format!("{from} hands its data to the NIC beside it, {first_nic}."),
                [part(route, 0..2)],
            ),
            phase(format!("The data crosses {}.{rails}", self.switches(route)), [route.clone()]),
            phase(
                format!("The NIC {last_nic} writes it into {to}."),
                [part(route, last - 2..last)],
            ),
        ];
        Story { title: "Through the fabric".into(), phases }
    }

    fn round_failure(&self, before: &Move, after: Option<&Move>) -> Story {
        let failed = show::list(&self.subject.spellings, "and");
        let outcome = match after {
            Some(route) => {
                format!("Once routing has settled, it goes round by {}.", self.switches(route))
            }
            None if self.subject.graph().groups.planes > 1 => {
                "No path is left in this plane. The two nodes also have ports in another.".into()
            }
            None => "No path is left between these two ports.".into(),
        };
        let phases = vec![
            phase(
                format!("With nothing failed, the data would cross {}.", self.switches(before)),
                [before.clone()],
            ),
            phase(format!("With {failed} failed, that route is cut."), [cut(before)]),
            phase(outcome, [cut(before)].into_iter().chain(after.cloned())),
        ];
        Story { title: "Round the failure".into(), phases }
    }

    fn in_domain(&self) -> Option<Story> {
        let spots = self.ends.map(|endpoint| gpu_beside(self.scene, endpoint));
        let [a, b] = spots.map(|spot| spot.device() / self.scene.nodes_per_domain);
        let is_dead = |spot: &Spot| self.subject.damage.is_dead_device[spot.device() as usize];
        if a != b || spots[0] == spots[1] || spots.iter().any(is_dead) {
            return None;
        }
        let [from, to] = self.gpus();
        let rate = self.subject.cluster.hardware.scale_up_rate();
        let caption =
            format!("{from} reaches {to} over their scale-up links, at {rate}, and needs no NIC.");
        let phases = vec![phase(caption, [Move { spots: spots.into(), is_cut: false }])];
        Some(Story { title: "Inside the scale-up domain".into(), phases })
    }

    /// By the sender's node's port on the receiver's rail and plane.
    fn by_relay(&self, fabric: &LiveFabric) -> Option<Story> {
        let (graph, [from, to]) = (fabric.graph, self.ends);
        let [own, target] = self.ends.map(|endpoint| graph.links[endpoint as usize]);
        let is_in_line = |&port: &u32| {
            graph.links[port as usize].lower == own.lower
                && self.rail(port) == self.rail(to)
                && fabric.connects(port, to)
        };
        let relay = (0..graph.endpoints().len() as u32).find(is_in_line)?;
        let spots = [from, relay].map(|endpoint| gpu_beside(self.scene, endpoint));
        if own.lower == target.lower || spots[0] == spots[1] || !self.has_rails() {
            return None;
        }
        let route = between_endpoints(self.scene, fabric, [relay, to], 0)?;
        let ([sender, neighbour], rail) =
            (spots.map(|spot| self.scene.name_of(spot)), self.rail(to));
        let inside = format!(
            "{sender} first passes its data to {neighbour}, whose NIC is on rail {rail}. NCCL calls this PXN."
        );
        let along =
            format!("From there it keeps to rail {rail}, and crosses {}.", self.switches(&route));
        let phases = vec![
            phase(inside, [Move { spots: spots.into(), is_cut: false }]),
            phase(along, [route]),
        ];
        Some(Story { title: "By a relay to its rail".into(), phases })
    }

    fn gpus(&self) -> [String; 2] {
        self.ends.map(|endpoint| self.scene.name_of(gpu_beside(self.scene, endpoint)))
    }

    fn rail(&self, endpoint: u32) -> u16 {
        let graph = self.subject.graph();
        graph.groups.rail(graph.links[endpoint as usize].lower_port)
    }

    /// Whether the sender's node has leaves that each serve one of its rails.
    fn has_rails(&self) -> bool {
        let graph = self.subject.graph();
        let own = graph.links[self.ends[0] as usize];
        let mut beside = graph.endpoints().iter().filter(|link| link.lower == own.lower);
        graph.groups.family == Family::Tree
            && beside.any(|link| {
                link.upper != own.upper
                    && graph.groups.rail(link.lower_port) != self.rail(self.ends[0])
                    && graph.groups.plane(link.upper) == graph.groups.plane(own.upper)
            })
    }

    /// Such as `3 switches: leaf0, spine1 and leaf8`.
    fn switches(&self, route: &Move) -> String {
        let graph = self.subject.graph();
        let mut switches: Vec<u32> = route.spots.iter().map(|spot| spot.device()).collect();
        switches.retain(|&device| graph.role(device) != Role::Node);
        switches.dedup();
        let names: Vec<String> = switches.iter().map(|&switch| graph.called(switch)).collect();
        let count = show::counted(names.len() as u64, "switch");
        match &names[..] {
            [first, _, _, _, _, _, _, .., last] => format!("{count}, from {first} to {last}"),
            few => format!("{count}: {}", show::list(few, "and")),
        }
    }
}

fn phase(caption: String, moves: impl IntoIterator<Item = Move>) -> Phase {
    Phase { caption, moves: moves.into_iter().collect(), teams: None }
}

fn part(route: &Move, spots: std::ops::Range<usize>) -> Move {
    Move { spots: route.spots[spots].to_vec(), is_cut: false }
}

fn cut(route: &Move) -> Move {
    Move { is_cut: true, ..route.clone() }
}
