//! `paths`: the shortest ways between two endpoints.

use fabricalc_fabric::graph::{Device, Role};
use fabricalc_fabric::live::LiveFabric;
use fabricalc_fabric::outline::Outline;
use fabricalc_fabric::paths::{Paths as Search, Reach};
use fabricalc_figures::Ink;
use fabricalc_figures::drawing::{Action, Paint};
use fabricalc_model::show;
use serde::Serialize;

use crate::fabric::FabricInput;
use crate::fabric::diagram::{Diagram, LINK, Look, Mark, SWITCH};
use crate::fabric::subject::{CAPTURE, FAILED, FailInput, NO_CONVERGENCE, Subject};
use crate::field::{Accepts, Field, Place};
use crate::inputs::{Choice, Inputs};
use crate::report::{Basis, Refusal};
use crate::tool::{About, Fold, Job, Question, Tool};
use crate::view::{Annotate, NONE, Table, View};

const ON_PATH: Paint = Paint::fill(Ink::Accent);
const PATH_LINK: Paint = Paint::stroke(Ink::Accent, 1.5);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Click {
    Fail,
    From,
    To,
}

choices!(Click {
    Fail: "fail" "Fails it",
    From: "from" "Starts at that leaf",
    To: "to" "Ends at that leaf",
});

choices!(Role {
    Core: "cores" "Cores",
    Spine: "spines" "Spines",
    Leaf: "leaves" "Leaves",
});

inputs! {
    pub struct Input {
        ..fabric: FabricInput,
        ..fail: FailInput,
        /// An endpoint, such as node3:1; by default the first.
        from: Option<String> = Field::new("From", Accepts::Text, "auto").optional(),
        /// The other endpoint; by default the furthest on the same rail.
        to: Option<String> = Field::new("To", Accepts::Text, "auto").optional(),
        /// What selecting a switch in the page's drawing does.
        click: Click = Field::new("Selecting a switch", Accepts::Choice(Click::OPTIONS), "fail").at(Place::Figure),
        /// A layer to leave out of the drawing. It changes no connectivity.
        hide: Option<Role> = Field::new("Hide from the drawing", Accepts::Choice(Role::OPTIONS), "nothing").optional().at(Place::Figure),
    }
}

#[derive(Serialize)]
pub struct Paths {
    #[serde(flatten)]
    pair: Pair,
    /// The same pair before the failures.
    healthy: Option<Pair>,
    telling: Vec<Pair>,
    disconnected_endpoints: u32,
    #[serde(skip)]
    subject: Subject,
    /// For each switch on the paths, its place along them.
    #[serde(skip)]
    places: Vec<Option<u32>>,
    #[serde(skip)]
    ends: [u32; 2],
}

#[derive(Serialize)]
struct Pair {
    kind: &'static str,
    from: String,
    to: String,
    switch_hops: Option<u32>,
    switch_paths: u64,
    link_paths: u64,
}

impl Tool for Paths {
    type Input = Input;

    const ABOUT: About = About {
        name: "paths",
        title: "Paths",
        question: Question::Predict,
        summary: "How does one endpoint reach another?",
        examples: &["--from node0:0 --to node1:1", "--to node32:0 --fail spine0"],
        files: Some(CAPTURE),
    };
    const FOLDS: &[Fold] = &[("Fabric", FabricInput::fields)];

    fn run(input: &Input, job: &mut Job) -> Result<Self, Refusal> {
        let subject = Subject::new(&input.fabric, &input.fail, job)?;
        let (before, network) = (subject.before(), subject.network());
        let from = input.from.as_ref().map_or(Ok(0), |text| subject.endpoint("from", text, job))?;
        let telling = telling(&subject, from);
        let furthest =
            telling.iter().rfind(|(kind, _)| *kind != "across rails").or(telling.last()).map_or(from, |&(_, to)| to);
        let to = input.to.as_ref().map_or(Ok(furthest), |text| subject.endpoint("to", text, job))?;

        let pair = |network: &LiveFabric, search: &Search, kind, to: u32| {
            let reach = search.reach[network.leaf(to) as usize].filter(|_| network.connects(from, to));
            let Reach { switch_paths, link_paths, .. } =
                reach.unwrap_or(Reach { hops: 0, switch_paths: 0, link_paths: 0 });
            let (from, to) = (subject.link_name(from as usize), subject.link_name(to as usize));
            Pair { kind, from, to, switch_hops: reach.map(|reach| reach.hops), switch_paths, link_paths }
        };
        let search = Search::from(&network, network.leaf(from));
        if !network.connected_when_healthy(from, to) {
            job.info(
                "separate",
                format!(
                    "These are on separate {}s: traffic between them is relayed inside a scale-up domain.",
                    subject.network_noun
                ),
            );
        } else if !network.connects(from, to) {
            job.warn("cut-off", "The failures have cut these endpoints off from each other.".into());
        }
        let [a, b] = [from, to].map(|endpoint| {
            subject.graph.links[endpoint as usize].lower * subject.gpus_per_node / subject.gpus_per_domain
        });
        if a == b {
            job.info(
                "same-domain",
                "These are in one scale-up domain, so their GPUs need not use the fabric at all.".into(),
            );
        }
        let places = if network.connects(from, to) {
            search.towards(&network, network.leaf(to))
        } else {
            vec![None; network.switches()]
        };
        Ok(Self {
            pair: pair(&network, &search, "chosen", to),
            healthy: before.as_ref().map(|before| pair(before, &Search::from(before, before.leaf(from)), "chosen", to)),
            telling: telling.iter().map(|&(kind, to)| pair(&network, &search, kind, to)).collect(),
            disconnected_endpoints: network.stranded(),
            places,
            ends: [from, to],
            subject,
        })
    }

    fn basis(&self, _: &str) -> Basis {
        Basis::Exact
    }

    fn present(&self, input: &Input, view: &mut View) {
        let (Pair { from, to, switch_hops, switch_paths, link_paths, .. }, graph) = (&self.pair, &self.subject.graph);
        let were = |count: fn(&Pair) -> u64, note: &str| {
            self.healthy
                .as_ref()
                .map_or(note.into(), |pair| format!("{} before the failures", show::count(count(pair))))
        };
        view.sentence = match switch_hops {
            Some(hops) => format!(
                "{from} reaches {to} through {}, by {} ({} counting parallel links).",
                show::counted(*hops, "switch"),
                show::counted(*switch_paths, "shortest path"),
                show::count(*link_paths)
            ),
            None => format!("No path through the fabric joins {from} and {to}."),
        };
        let stranded = format!("{} stranded", show::counted(self.disconnected_endpoints, "endpoint"));
        let hops_note = if self.healthy.is_some() { stranded } else { "on each shortest path".into() };
        view.key_figure("Switch hops", switch_hops.map_or(NONE.into(), show::count), hops_note, Basis::Exact);
        view.key_figure(
            "Switch paths",
            show::count(*switch_paths),
            were(|pair| pair.switch_paths, "distinct runs of switches"),
            Basis::Exact,
        );
        view.key_figure(
            "Link paths",
            show::count(*link_paths),
            were(|pair| pair.link_paths, "with parallel links apart"),
            Basis::Exact,
        );

        let on_path = || graph.switches().zip(&self.places).filter_map(|(switch, place)| Some((switch, (*place)?)));
        if view.with_pictures {
            let mut focus: Vec<Device> = self.ends.map(|endpoint| graph.links[endpoint as usize].upper).into();
            focus.extend(self.subject.failed_switches());
            focus.extend(
                (2..switch_hops.unwrap_or(0)).filter_map(|place| Some(on_path().find(|found| found.1 == place)?.0)),
            );
            let look = Drawn { paths: self, click: input.click };
            let diagram = Diagram::new(graph, focus, &look, self.subject.network_noun).hiding(input.hide);
            let block = view.drawing("The paths", &|sheet| diagram.draw(sheet));
            self.subject
                .offer_failures(block, "paths")
                .caption("Select a switch or a line to fail it. Hiding a layer changes only the drawing.")
                .input("click")
                .input("hide");
        }
        let mut table = Table::new(&["Pair", "To", "Switch hops", "Switch paths", "Link paths"]);
        for pair in &self.telling {
            let hops = pair.switch_hops.map_or(NONE.into(), show::count);
            let row = table.row([
                pair.kind.into(),
                pair.to.clone(),
                hops,
                show::count(pair.switch_paths),
                show::count(pair.link_paths),
            ]);
            (row.stands_out, row.actions) = (pair.to == *to, vec![Action::set("to", &pair.to)]);
        }
        if !table.rows.is_empty() {
            view.table(&format!("Telling pairs from {from}"), table);
        }
        let layer = |place| {
            let mut switches = on_path().filter(move |found| found.1 == place).map(|found| graph.name(found.0));
            switches.next().map(|first| match switches.count() as u64 {
                0 => first.to_string(),
                more => format!("any of {}", show::counted(more + 1, first.role.name())),
            })
        };
        let layers: String =
            (1..=switch_hops.unwrap_or(0)).filter_map(layer).map(|layer| format!("{layer} → ")).collect();
        view.step("Route", if layers.is_empty() { "none".into() } else { format!("{from} → {layers}{to}") });
        view.step("Counts", "a breadth-first search; the paths to a switch are the sum of those to the switches before it, times the links between them".into());
        view.leave_out(&[NO_CONVERGENCE, "The routing engine. One that forbids going down and then up again may find fewer paths round a failure: check with ibtracert."]);
    }

    fn is_slow(input: &Input) -> bool {
        input.fabric.links() > 50_000
    }
}

/// The nearest endpoint of each kind that the fabric has.
fn telling(subject: &Subject, from: u32) -> Vec<(&'static str, u32)> {
    let (links, own) = (subject.graph.endpoints(), subject.graph.links[from as usize]);
    let outline = Outline::new(&subject.graph, Some(own.upper));
    let mut is_in_bank = vec![false; subject.graph.ports.len()];
    let bank = outline.banks.iter().find(|bank| bank.blocks.iter().any(|block| block.leaves.contains(&own.upper)));
    bank.iter()
        .flat_map(|bank| &bank.blocks)
        .flat_map(|block| &block.leaves)
        .for_each(|&leaf| is_in_bank[leaf as usize] = true);
    let kind = |link: &fabricalc_fabric::graph::Link| match link.lower_port == own.lower_port {
        _ if link.lower == own.lower => None,
        true if link.upper == own.upper => Some("same leaf"),
        true if is_in_bank[link.upper as usize] => Some("same rail"),
        true => Some("across banks"),
        false => (link.lower_port % subject.planes == own.lower_port % subject.planes).then_some("across rails"),
    };
    let first = |wanted| Some((wanted, links.iter().position(|link| kind(link) == Some(wanted))? as u32));
    ["same leaf", "same rail", "across rails", "across banks"].into_iter().filter_map(first).collect()
}

struct Drawn<'a> {
    paths: &'a Paths,
    click: Click,
}

impl Drawn<'_> {
    fn place(&self, device: Device) -> Option<u32> {
        *self.paths.places.get(device.checked_sub(self.paths.subject.graph.switches().start)? as usize)?
    }

    fn endpoint_on(&self, leaf: Device) -> Option<String> {
        Some(
            self.paths
                .subject
                .link_name(self.paths.subject.graph.endpoints().iter().position(|link| link.upper == leaf)?),
        )
    }
}

impl Look for Drawn<'_> {
    fn switch(&self, switch: Device) -> Mark {
        let mark = self.paths.subject.switch_mark(switch, if self.place(switch).is_some() { ON_PATH } else { SWITCH });
        if self.click == Click::Fail {
            return mark;
        }
        let is_leaf = self.paths.subject.graph.role(switch) == Role::Leaf;
        let action = is_leaf
            .then(|| self.endpoint_on(switch))
            .flatten()
            .map(|endpoint| Action::set(self.click.name(), endpoint));
        Mark { tip: self.paths.subject.graph.describe(switch), action, ..mark }
    }

    fn rank(&self, index: usize) -> f64 {
        let link = self.paths.subject.graph.links[index];
        let joins_places = self.place(link.lower).zip(self.place(link.upper)).is_some_and(|(a, b)| a.abs_diff(b) == 1);
        match self.paths.subject.damage.is_dead_link[index] {
            true => 1.0,
            false if joins_places || self.paths.ends.contains(&(index as u32)) => 2.0,
            false => 0.0,
        }
    }

    fn link(&self, link: usize) -> Mark {
        self.paths.subject.link_mark(link, if self.rank(link) > 1.0 { PATH_LINK } else { LINK }, "select to fail")
    }

    fn network(&self, first_leaf: Device) -> Action {
        Action::set("from", self.endpoint_on(first_leaf).unwrap_or_default())
    }

    fn legend(&self) -> Vec<(Paint, &'static str)> {
        vec![(ON_PATH, "on a shortest path"), (SWITCH, "not on one"), (FAILED, "✕ failed")]
    }
}
