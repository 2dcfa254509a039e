//! A node's topology: its classes, its best sets of GPUs and their adapters.

use fabricalc_formats::node::sweep::Sweep;
use fabricalc_formats::node::topology::Topology;
use fabricalc_model::link_class::Class;
use fabricalc_model::show;
use serde::Serialize;
use serde_json::{Map, Value};

use super::links::{self, Objection};
use super::search;

#[derive(Serialize)]
pub struct Node {
    format: String,
    gpus: usize,
    nics: usize,
    pub worst_all_gpus: Option<Class>,
    unclassified: Vec<String>,
    pairs: Map<String, Value>,
    /// The fewest and the most bonded links of a direct pair, where the capture counts them.
    pub direct_links: Option<[u32; 2]>,
    p2p_status: Option<Map<String, Value>>,
    pub group: Option<GpuSet>,
    pub best_group: Option<GpuSet>,
    pub affinity: Vec<Affinity>,
    /// Shell lines for the group, else the best group, else all the GPUs.
    pub environment: String,
    #[serde(skip)]
    pub topology: Topology,
    #[serde(skip)]
    objections: Vec<Objection>,
}

#[derive(Clone, Serialize)]
pub struct GpuSet {
    pub gpus: Vec<u32>,
    pub worst: Class,
    pub worst_pair: String,
    pub accepted: bool,
    /// What other captures show to be wrong with that pair.
    pub objection: Option<&'static str>,
    #[serde(skip)]
    pub places: Vec<usize>,
}

#[derive(Serialize)]
pub struct Affinity {
    gpu: u32,
    pub nic: Option<usize>,
    pub nic_name: Option<String>,
    pub nic_class: Option<Class>,
    numa: Option<u32>,
    cpus: Option<String>,
}

/// Why a set of GPUs cannot be judged on a node.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum BadSet {
    #[error("{} is not one of this node's GPUs, {first} to {last}", show::quoted(word))]
    NoSuchGpu { word: String, first: String, last: String },
    #[error("{} has no pair to judge: a group needs two GPUs or more", show::quoted(.0))]
    NoPair(String),
}

impl Node {
    /// `group` holds the places of the user's choice, and `best_size` is the size of the best set
    /// to look for.
    pub fn new(
        topology: &Topology,
        sweep: Option<&Sweep>,
        group: Option<Vec<usize>>,
        best_size: Option<usize>,
    ) -> Self {
        let (gpus, nics) = (topology.gpus.len(), topology.nics.len());
        let objections = links::objections(topology, sweep);
        let group = group.and_then(|places| GpuSet::new(topology, places, &objections));
        let best_group = best_size.and_then(|size| GpuSet::best(topology, size, &objections));
        let counts =
            || topology.cells.iter().flatten().map(|cell| cell.links).filter(|&links| links > 0);
        let affinity = |(place, nic): (usize, Option<usize>)| Affinity {
            gpu: topology.gpus[place].index,
            nic,
            nic_name: nic.and_then(|nic| topology.nics[nic].clone()),
            nic_class: nic.map(|nic| topology.cells[place][gpus + nic].class),
            numa: topology.gpus[place].numa,
            cpus: topology.gpus[place].cpus.clone(),
        };
        let affinity: Vec<Affinity> =
            search::nearest_nics(topology).into_iter().enumerate().map(affinity).collect();
        let all: Vec<usize> = (0..gpus).collect();
        let pairs = (0..gpus).flat_map(|a| (0..gpus + nics).map(move |b| (a, b)));
        let statuses = topology
            .p2p_status
            .iter()
            .map(|(a, b, status)| (format!("GPU{a}-GPU{b}"), status.as_str().into()));
        Self {
            format: topology.format.clone(),
            gpus,
            nics,
            worst_all_gpus: GpuSet::new(topology, all.clone(), &[]).map(|group| group.worst),
            unclassified: topology.unclassified.clone(),
            pairs: pairs
                .map(|(a, b)| (pair_name(topology, a, b), topology.cells[a][b].class.name().into()))
                .collect(),
            direct_links: counts().min().zip(counts().max()).map(Into::into),
            p2p_status: Some(statuses.collect()).filter(|_| !topology.p2p_status.is_empty()),
            environment: environment(
                topology,
                group.as_ref().or(best_group.as_ref()).map_or(&all, |group| &group.places),
                &affinity,
            ),
            group,
            best_group,
            affinity,
            topology: topology.clone(),
            objections,
        }
    }

    pub fn best_set(&self, size: usize) -> Option<GpuSet> {
        GpuSet::best(&self.topology, size, &self.objections)
    }
}

impl GpuSet {
    /// `None` for fewer than two.
    fn new(topology: &Topology, places: Vec<usize>, objections: &[Objection]) -> Option<Self> {
        let pair @ (a, b) = search::worst_pair(topology, &places)?;
        let worst = topology.cells[a][b].class;
        let is_within = |((a, b), _): &&Objection| places.contains(a) && places.contains(b);
        let objection = objections.iter().find(is_within).filter(|_| worst == Class::DirectLink);
        let (a, b) = objection.map_or(pair, |objection| objection.0);
        let gpus = places.iter().map(|&place| topology.gpus[place].index).collect();
        Some(Self {
            gpus,
            worst,
            worst_pair: pair_name(topology, a, b),
            accepted: worst == Class::DirectLink && objection.is_none(),
            objection: objection.map(|objection| objection.1),
            places,
        })
    }

    /// The search takes a pair with an objection for the worst there is.
    fn best(topology: &Topology, size: usize, objections: &[Objection]) -> Option<Self> {
        let mut sound = topology.clone();
        for &((a, b), _) in objections {
            (sound.cells[a][b].class, sound.cells[b][a].class) = (Class::Unknown, Class::Unknown);
        }
        Self::new(topology, search::best_group(&sound, size)?, objections)
    }

    /// Such as `GPU0-GPU2 is cross-socket`.
    pub fn reason(&self) -> String {
        match self.objection {
            Some(objection) => format!("{} {objection}", self.worst_pair),
            None => format!("{} is {}", self.worst_pair, self.worst.name()),
        }
    }

    pub fn list(&self) -> String {
        list(&self.gpus)
    }
}

pub fn list(numbers: &[u32]) -> String {
    numbers.iter().map(u32::to_string).collect::<Vec<_>>().join(",")
}

fn pair_name(topology: &Topology, a: usize, b: usize) -> String {
    format!("{}-{}", topology.label(a), topology.label(b))
}

/// The places of the GPUs that some text lists, such as `0,1` or `GPU0-GPU3`.
pub fn read_set(topology: &Topology, text: &str) -> Result<Vec<usize>, BadSet> {
    let place = |word: &str| {
        let index = word.trim_start_matches(['G', 'P', 'U', 'g', 'p', 'u']).parse().ok();
        topology.gpus.iter().position(|gpu| Some(gpu.index) == index).ok_or_else(|| {
            BadSet::NoSuchGpu {
                word: word.to_owned(),
                first: topology.label(0),
                last: topology.label(topology.gpus.len() - 1),
            }
        })
    };
    let mut is_member = vec![false; topology.gpus.len()];
    for word in text.split([',', ' ', ';']).filter(|word| !word.is_empty()) {
        let (from, to) =
            word.split_once('-').filter(|(from, _)| !from.is_empty()).unwrap_or((word, word));
        let (from, to) = (place(from)?, place(to)?);
        is_member[from.min(to)..=from.max(to)].fill(true);
    }
    let members: Vec<usize> = (0..is_member.len()).filter(|&gpu| is_member[gpu]).collect();
    if members.len() > 1 { Ok(members) } else { Err(BadSet::NoPair(text.to_owned())) }
}

fn environment(topology: &Topology, places: &[usize], affinity: &[Affinity]) -> String {
    let gpus = list(&places.iter().map(|&place| topology.gpus[place].index).collect::<Vec<_>>());
    let mut lines =
        vec![if topology.format.starts_with("rocm") || topology.format.starts_with("amd") {
            format!(
                "# The runtime may number GPUs differently: compare rocminfo with rocm-smi \
                 --showbus.\nexport ROCR_VISIBLE_DEVICES={gpus}"
            )
        } else {
            format!(
                "# Without the first line, CUDA numbers GPUs fastest first.\nexport \
                 CUDA_DEVICE_ORDER=PCI_BUS_ID\nexport CUDA_VISIBLE_DEVICES={gpus}"
            )
        }];
    let mut names: Vec<Option<&str>> = Vec::new();
    for near in places.iter().map(|&place| &affinity[place]).filter(|near| near.nic.is_some()) {
        let name = near
            .nic_name
            .as_deref()
            .filter(|name| !name.starts_with("eth") && !name.starts_with("en"));
        if !names.contains(&name) {
            names.push(name);
        }
    }
    match names.into_iter().collect::<Option<Vec<_>>>() {
        Some(names) if names.is_empty() => {}
        Some(names) => lines.push(format!(
            "# The second = asks for these exact names, not prefixes.\nexport NCCL_IB_HCA=={}",
            names.join(",")
        )),
        None => lines.push(
            "# The capture does not give the adapters' RDMA names, which NCCL_IB_HCA needs.".into(),
        ),
    }
    lines.join("\n")
}
