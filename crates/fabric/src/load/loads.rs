//! The load on every link, and which link is fullest.

use crate::graph::Graph;
use crate::link::LinkClass;
use crate::live::LiveFabric;

/// For each link, the Gb/s that it carries from its lower end to its upper, and back.
#[derive(Clone, Debug)]
pub struct Loads(pub Vec<[f64; 2]>);

/// One direction of a link, and how full it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Busiest {
    pub link: usize,
    pub is_up: bool,
    pub utilisation: f64,
}

/// The load on the links of one class.
#[derive(Clone, Copy, Debug)]
pub struct ClassLoad {
    pub class: LinkClass,
    pub live_links: usize,
    /// Over those links, of the mean of the two directions.
    pub summed_utilisation: f64,
    /// The first of the fullest, if any carries anything.
    pub busiest: Option<Busiest>,
}

/// Below this a utilisation is rounding error.
const IDLE: f64 = 1e-9;
/// Within this factor two utilisations are equal.
const SAME: f64 = 1.0 + 1e-9;

impl Loads {
    /// Of the link's fuller direction.
    pub fn utilisation(&self, graph: &Graph, link: usize) -> f64 {
        self.0[link][0].max(self.0[link][1]) / graph.rate(link).0
    }

    /// For each class of link that the graph has, from the hosts upwards.
    pub fn by_class(&self, fabric: &LiveFabric) -> Vec<ClassLoad> {
        let mut classes: Vec<ClassLoad> = Vec::new();
        let mut start = 0;
        for run in fabric.graph.runs() {
            let link_type = fabric.graph.type_of(&run[0]);
            let (class, rate, links) =
                (link_type.class, link_type.rate.0, start..start + run.len());
            let place =
                classes.binary_search_by_key(&class, |known| known.class).unwrap_or_else(|place| {
                    classes.insert(
                        place,
                        ClassLoad { class, live_links: 0, summed_utilisation: 0.0, busiest: None },
                    );
                    place
                });
            let found = &mut classes[place];
            let mut bar = rate * found.busiest.map_or(IDLE, |busiest| busiest.utilisation * SAME);
            let mut sum = 0.0;
            for (link, &[up, down]) in links.clone().zip(&self.0[links.clone()]) {
                sum += up + down;
                if up > bar || down > bar {
                    let utilisation = up.max(down) / rate;
                    found.busiest = Some(Busiest { link, is_up: up * SAME >= down, utilisation });
                    bar = up.max(down) * SAME;
                }
            }
            found.summed_utilisation += sum / 2.0 / rate;
            found.live_links +=
                fabric.damage.is_dead_link[links].iter().filter(|&&is_dead| !is_dead).count();
            start += run.len();
        }
        classes
    }

    pub fn busiest(&self, fabric: &LiveFabric) -> Option<Busiest> {
        Busiest::of(&self.by_class(fabric))
    }
}

impl Busiest {
    pub fn of(classes: &[ClassLoad]) -> Option<Self> {
        let candidates = classes.iter().filter_map(|class| class.busiest);
        candidates.reduce(|a, b| if b.utilisation > a.utilisation * SAME { b } else { a })
    }

    /// The share of what the senders offer at which this link is full, at most 1.
    pub fn throughput(self) -> f64 {
        if self.utilisation > SAME { 1.0 / self.utilisation } else { 1.0 }
    }
}
