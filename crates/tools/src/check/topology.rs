//! The `topology` part of a check: classes, groups and affinities.

use fabricalc_formats::node::topology::Topology;
use fabricalc_model::link_class::Class;
use fabricalc_model::show;
use serde::Serialize;
use serde_json::{Map, Value};

use super::{Input, groups};
use crate::report::Refusal;
use crate::tool::Job;

#[derive(Serialize)]
pub struct Node {
    format: String,
    gpus: usize,
    nics: usize,
    pub worst_all_gpus: Option<Class>,
    unclassified: Vec<String>,
    pairs: Map<String, Value>,
    p2p_status: Option<Map<String, Value>>,
    pub group: Option<GpuSet>,
    pub best_group: Option<GpuSet>,
    pub affinity: Vec<Affinity>,
    /// Shell lines for the group, else the best group, else all the GPUs.
    pub environment: String,
    #[serde(skip)]
    pub topology: Topology,
}

#[derive(Clone, Serialize)]
pub struct GpuSet {
    pub gpus: Vec<u32>,
    pub worst: Class,
    pub worst_pair: String,
    pub accepted: bool,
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

impl Node {
    pub fn new(topology: &Topology, input: &Input, job: &mut Job) -> Result<Self, Refusal> {
        let (gpus, nics) = (topology.gpus.len(), topology.nics.len());
        let group = input.group.as_deref().map(|text| read_group(topology, text)).transpose()?;
        if let Some(size) = input.group_size.filter(|&size| size as usize > gpus) {
            let message = format!("{size} is more than this node's {}", show::counted(gpus as u64, "GPU"));
            return Err(Refusal::of("group-size", message).try_values([if gpus > 1 {
                gpus.to_string()
            } else {
                "none".into()
            }]));
        }
        let best_group = input.group_size.and_then(|size| GpuSet::best(topology, size as usize));
        let affinity = |(place, nic): (usize, Option<usize>)| Affinity {
            gpu: topology.gpus[place].index,
            nic,
            nic_name: nic.and_then(|nic| topology.nics[nic].clone()),
            nic_class: nic.map(|nic| topology.cells[place][gpus + nic].0),
            numa: topology.gpus[place].numa,
            cpus: topology.gpus[place].cpus.clone(),
        };
        let affinity: Vec<Affinity> = groups::nearest_nics(topology).into_iter().enumerate().map(affinity).collect();
        let all: Vec<usize> = (0..gpus).collect();
        let pairs = (0..gpus).flat_map(|a| (0..gpus + nics).map(move |b| (a, b)));
        let statuses =
            topology.p2p_status.iter().map(|(a, b, status)| (format!("GPU{a}-GPU{b}"), status.as_str().into()));
        let node = Self {
            format: topology.format.clone(),
            gpus,
            nics,
            worst_all_gpus: GpuSet::new(topology, all.clone()).map(|group| group.worst),
            unclassified: topology.unclassified.clone(),
            pairs: pairs.map(|(a, b)| (pair_name(topology, a, b), topology.cells[a][b].0.name().into())).collect(),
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
        };
        node.note(job);
        Ok(node)
    }

    fn note(&self, job: &mut Job) {
        let topology = &self.topology;
        topology.notes.iter().for_each(|note| job.warn("unknown", format!("In the topology, {note}.")));
        if let Some(group) = self.group.as_ref().filter(|group| !group.accepted) {
            job.warn(
                "group-refused",
                format!("The group is refused: {} is {}, not direct-link.", group.worst_pair, group.worst.name()),
            );
        }
        let denied: Vec<_> = topology.p2p_status.iter().filter(|(.., status)| status != "OK").collect();
        if let Some((a, b, status)) = denied.first() {
            let count = show::counted(denied.len() as u64, "ordered pair");
            job.warn("no-peer-access", format!("Peer access is not supported for {count}, such as GPU{a} to GPU{b} ({status}): their copies go through the host."));
        }
        let far = (0..self.gpus).filter(|&gpu| self.affinity[gpu].nic_class >= Some(Class::PcieHost));
        let far: Vec<String> = far.map(|gpu| topology.label(gpu)).collect();
        if !far.is_empty() {
            let named = if far.len() == self.gpus { "any GPU".into() } else { show::list(&far, "or") };
            job.info("far-nic", format!("No adapter shares a PCIe switch with {named}. By default NCCL then uses no GPUDirect RDMA, except over C2C."));
        }
        topology.caveats.iter().for_each(|caveat| job.info("caveat", caveat.clone()));
    }
}

impl GpuSet {
    /// `None` for fewer than two.
    fn new(topology: &Topology, places: Vec<usize>) -> Option<Self> {
        let (a, b) = groups::worst_pair(topology, &places)?;
        let worst = topology.cells[a][b].0;
        let gpus = places.iter().map(|&place| topology.gpus[place].index).collect();
        Some(Self { gpus, worst, worst_pair: pair_name(topology, a, b), accepted: worst == Class::DirectLink, places })
    }

    pub fn best(topology: &Topology, size: usize) -> Option<Self> {
        Self::new(topology, groups::best_group(topology, size)?)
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

fn read_group(topology: &Topology, text: &str) -> Result<GpuSet, Refusal> {
    let refuse = |why: String| Refusal::of("group", why).try_values(["none"]);
    let place = |word: &str| {
        let index = word.trim_start_matches(['G', 'P', 'U', 'g', 'p', 'u']).parse().ok();
        topology.gpus.iter().position(|gpu| Some(gpu.index) == index).ok_or_else(|| {
            refuse(format!(
                "{} is not one of this node's GPUs, {} to {}",
                show::quoted(word),
                topology.label(0),
                topology.label(topology.gpus.len() - 1)
            ))
        })
    };
    let mut is_member = vec![false; topology.gpus.len()];
    for word in text.split([',', ' ', ';']).filter(|word| !word.is_empty()) {
        let (from, to) = word.split_once('-').filter(|(from, _)| !from.is_empty()).unwrap_or((word, word));
        let (from, to) = (place(from)?, place(to)?);
        is_member[from.min(to)..=from.max(to)].fill(true);
    }
    let members = (0..is_member.len()).filter(|&gpu| is_member[gpu]).collect();
    GpuSet::new(topology, members)
        .ok_or_else(|| refuse(format!("{} has no pair to judge: a group needs two GPUs or more", show::quoted(text))))
}

fn environment(topology: &Topology, places: &[usize], affinity: &[Affinity]) -> String {
    let gpus = list(&places.iter().map(|&place| topology.gpus[place].index).collect::<Vec<_>>());
    let mut lines = vec![if topology.format.starts_with("rocm") || topology.format.starts_with("amd") {
        format!(
            "# The runtime may number GPUs differently: compare rocminfo with rocm-smi --showbus.\nexport ROCR_VISIBLE_DEVICES={gpus}"
        )
    } else {
        format!(
            "# Without the first line, CUDA numbers GPUs fastest first.\nexport CUDA_DEVICE_ORDER=PCI_BUS_ID\nexport CUDA_VISIBLE_DEVICES={gpus}"
        )
    }];
    let mut names: Vec<Option<&str>> = Vec::new();
    for near in places.iter().map(|&place| &affinity[place]).filter(|near| near.nic.is_some()) {
        let name = near.nic_name.as_deref().filter(|name| !name.starts_with("eth") && !name.starts_with("en"));
        names.extend((!names.contains(&name)).then_some(name));
    }
    match names.into_iter().collect::<Option<Vec<_>>>() {
        Some(names) if names.is_empty() => {}
        Some(names) => lines.push(format!(
            "# The second = asks for these exact names, not prefixes.\nexport NCCL_IB_HCA=={}",
            names.join(",")
        )),
        None => lines.push("# The capture does not give the adapters' RDMA names, which NCCL_IB_HCA needs.".into()),
    }
    lines.join("\n")
}
