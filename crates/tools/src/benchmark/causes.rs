//! Why a run is slow: the faults that fit it, likeliest first, each with its evidence and a way to confirm it.

use fabricalc_formats::benchmark::{Clue, Run};
use fabricalc_model::collective::{Collective, Communicator};
use fabricalc_model::show;
use serde::Serialize;

use super::judge::{SOCKETS_GBS, share};

pub const SOCKETS: &str = "sockets_fallback";

/// Weights from here up are for what the log states outright.
const STATED: u8 = 80;

#[derive(Serialize)]
pub struct Cause {
    pub cause: &'static str,
    pub title: &'static str,
    pub evidence: String,
    /// A command, and after `#` what to look for.
    pub confirm: &'static str,
    pub in_log: bool,
    #[serde(skip)]
    weight: u8,
}

/// A fault's code, title and confirming command.
struct Fault(&'static str, &'static str, &'static str);

const CORRUPTION: Fault = Fault(
    "data_corruption",
    "Corrupted data",
    "NCCL_NET_GDR_LEVEL=LOC NCCL_PROTO=Simple mpirun all_reduce_perf -e 1G -f 2 -c 1  # right now? then suspect GPUDirect or LL128; if not, halve the nodes until one is left",
);
const FALLBACK: Fault = Fault(
    SOCKETS,
    "TCP sockets in place of RDMA",
    "NCCL_DEBUG=INFO mpirun all_reduce_perf | grep 'Using network'  # must not be Socket",
);
const LIST_NICS: &str =
    "NCCL_DEBUG=INFO mpirun all_reduce_perf | grep -E 'NET/.*Using|NCCL_IB_HCA'; ibstat  # every NIC listed and Active";
const ONE_NIC: Fault = Fault("one_nic", "Only one NIC in use", LIST_NICS);
const SOME_NICS: Fault = Fault("nic_subset", "Only some NICs in use", LIST_NICS);
const GPUDIRECT: Fault = Fault(
    "gpudirect_off",
    "GPUDirect RDMA off",
    "NCCL_DEBUG=INFO mpirun all_reduce_perf | grep 'via NET'  # each should end in GDRDMA",
);
const ACS: Fault = Fault(
    "pcie_acs",
    "PCIe ACS or the IOMMU on",
    "sudo lspci -vvv | grep ACSCtl  # SrcValid+ sends peer traffic through the CPU",
);
const CONGESTION: Fault = Fault(
    "oversubscription",
    "Oversubscribed or congested uplinks",
    "mpirun osu_mbw_mr  # across two leaves, at 1, 2, 4 and more node pairs; drop the logs here",
);
const SLOW_LINK: Fault =
    Fault("slow_link", "One slow link", "ibstat | grep Rate; sudo lspci -vv | grep downgraded  # on every node");
const NVLS: Fault = Fault(
    "nvls_off",
    "No reduction in the NVSwitch",
    "NCCL_DEBUG=INFO mpirun all_reduce_perf | grep -i nvls; systemctl status nvidia-fabricmanager",
);
const PEER: Fault = Fault(
    "p2p_off",
    "GPUs talking through host memory",
    "nvidia-smi topo -p2p r  # all OK, and NCCL_P2P_DISABLE unset; on AMD, rocm-smi --showtopo",
);
const SCALE_UP: Fault = Fault(
    "slow_gpu",
    "A slow GPU or scale-up link",
    "peer-probe; nvidia-smi nvlink -s  # drop the report here; on AMD, amd-smi xgmi",
);
const FORCED: Fault = Fault(
    "forced_algorithm",
    "An algorithm or protocol was forced",
    "env | grep -E 'NCCL_(ALGO|PROTO)'; cat /etc/nccl.conf  # unset them and run again",
);

impl Fault {
    /// Enters the list by weight, unless it is there already.
    fn add(&self, causes: &mut Vec<Cause>, weight: u8, evidence: &str) {
        if causes.iter().all(|known| known.cause != self.0) {
            let place = causes.iter().take_while(|known| known.weight >= weight).count();
            let (Self(cause, title, confirm), evidence) = (self, evidence.to_owned());
            causes.insert(place, Cause { cause, title, evidence, confirm, in_log: weight >= STATED, weight });
        }
    }
}

pub fn corruption(rows: usize) -> Cause {
    let evidence = match rows {
        0 => "The footer says FAILED.".into(),
        _ => format!("Wrong values in {}.", show::counted(rows as u64, "row")),
    };
    let mut causes = Vec::new();
    CORRUPTION.add(&mut causes, u8::MAX, &evidence);
    causes.remove(0)
}

/// What the log states, whatever the hardware.
pub fn from_log(run: &Run, may_use_network: bool) -> Vec<Cause> {
    let mut causes = Vec::new();
    // A lone node names a network too, and never uses it.
    let is_on_sockets = run.has(Clue::SocketsUsed)
        || run.has(Clue::SocketsChosen) && (run.nodes.is_some() || run.peak_busbw_gbs() < SOCKETS_GBS);
    if may_use_network && is_on_sockets {
        let device = if run.has(Clue::NoRdmaDevice) { ", having no RDMA device" } else { "" };
        FALLBACK.add(&mut causes, 100, &format!("The log says that NCCL chose the Socket network{device}."));
    } else if may_use_network && run.has(Clue::GpuDirectOff) && !run.has(Clue::GpuDirectOn) {
        GPUDIRECT.add(&mut causes, 90, "The log shows network paths without GPUDirect, and none with it.");
    }
    if run.has(Clue::PeerToPeerOff) && !run.has(Clue::PcieCard) {
        PEER.add(&mut causes, 88, "The log shows peer access off, or paths through shared memory.");
    }
    causes
}

/// Tries each fault in the model, to see whether it would give what was measured.
pub fn rank(run: &Run, curve: &[(f64, f64)], communicator: &Communicator, collective: Collective) -> Vec<Cause> {
    let causes = &mut from_log(run, communicator.uses_network());
    let reached = share(curve, communicator, collective);
    let misfit = |faulty: Communicator| share(curve, &faulty, collective).ln().abs();
    let only = format!("The run reaches {}", show::percent(reached));

    let without_nvls = misfit(Communicator { nvls: false, ..*communicator });
    if without_nvls < 0.15 && without_nvls + 0.05 < reached.ln().abs() {
        match run.has(Clue::NvlsOff) {
            true => {
                NVLS.add(causes, 85, "The log says that NVLS is off, and the rate is what the model gives without it.")
            }
            false => NVLS.add(causes, 65, "The rate is what the model gives without NVLS."),
        }
    }
    if run.has(Clue::AlgorithmChosen) {
        FORCED.add(causes, 70, "The log shows NCCL_ALGO or NCCL_PROTO set; the prediction is for the fastest choice.");
    }
    if !communicator.uses_network() {
        if reached < 0.3 {
            PEER.add(causes, 60, &format!("{only}, which is nearer PCIe's rate than the scale-up links'."));
        }
        SCALE_UP.add(causes, 40, "Every ring passes every GPU, so the slowest one sets the pace.");
        return std::mem::take(causes);
    }

    let nics = communicator.nics_per_node;
    let with = |count: u32| misfit(Communicator { nics_per_node: count.into(), ..*communicator });
    let nearest = (2..nics.ceil() as u32).fold(1, |best, count| if with(count) < with(best) { count } else { best });
    let fault = |count: u32| if count == 1 { &ONE_NIC } else { &SOME_NICS };
    let of_all = |count: u32| format!("{count} of the {} NICs", show::number(nics));
    if let Some(used) = run.nics_used.filter(|&used| f64::from(used) < nics) {
        fault(used).add(causes, 95, &format!("The log lists {} on a node.", of_all(used)));
    } else if nics > 1.0 && run.nics_used.is_none() && with(nearest) < 0.12 {
        // Many counts lie close together, so only a simple fraction is telling.
        let weight = if nearest == 1 {
            72
        } else if nics % f64::from(nearest) == 0.0 {
            60
        } else {
            45
        };
        let (bonus, chosen) = if run.has(Clue::NicsChosen) { (7, ", and NCCL_IB_HCA is set") } else { (0, "") };
        fault(nearest).add(
            causes,
            weight + bonus,
            &format!("The rate is what {} would give{chosen}.", of_all(nearest)),
        );
    } else if nics > 1.0 && misfit(Communicator { nics_per_node: 0.5, ..*communicator }) < 0.12 {
        ONE_NIC.add(causes, 65, "The rate is half of one NIC's, as when a single port of a two-plane NIC is in use.");
    }

    let has_rdma = run.nics_used.is_some() || run.has(Clue::GpuDirectOn);
    if reached < 0.35 && run.peak_busbw_gbs() < SOCKETS_GBS && !has_rdma {
        let floor = share(&curve[..curve.len().min(3)], communicator, collective);
        let latency = if floor < 0.6 { ", and small messages are slow too" } else { "" };
        let evidence = format!("It peaks at {}, as kernel sockets do{latency}.", show::gbs(run.peak_busbw_gbs()));
        FALLBACK.add(causes, if floor < 0.6 { 78 } else { 68 }, &evidence);
    }
    // What the log states ends the search, unless it is a loss of NICs that does not account for the rate.
    if causes.first().is_none_or(|first| !first.in_log || run.nics_used.is_some_and(|used| with(used) > 0.3)) {
        if run.has(Clue::GpuDirectOff) {
            GPUDIRECT.add(causes, 62, "The log shows some network paths without GPUDirect.");
        } else if !run.has(Clue::GpuDirectOn) && reached < 0.7 {
            GPUDIRECT.add(causes, 55, &format!("{only}. Copying through host memory leaves half or less."));
        }
        if (0.2..0.75).contains(&reached) {
            let weight = if (0.54..0.68).contains(&reached) { 58 } else { 50 };
            ACS.add(causes, weight, &format!("{only}. ACS leaves about 60%, and shows in no log."));
        }
        if communicator.nodes > 2 {
            CONGESTION.add(causes, 40, "With this many nodes, traffic may cross the spines.");
        }
        SLOW_LINK.add(causes, 30, "The channels finish together, so one NIC at a lower rate holds back all.");
    }
    std::mem::take(causes)
}

pub fn of_pairs(share: f64) -> Vec<Cause> {
    let mut causes = Vec::new();
    CONGESTION.add(
        &mut causes,
        50,
        &format!("Uplinks at {} would give this rate.", show::ratio(1.0 / share.max(1e-9))),
    );
    SLOW_LINK.add(&mut causes, 30, "Links that trained at a lower rate would too.");
    causes
}
