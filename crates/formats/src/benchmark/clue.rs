//! What the lines around a table give away, above all those of `NCCL_DEBUG=INFO`.

use fabricalc_model::collective::Transport;

use super::run::{Clue, Run};
use super::words::count;

const PHRASES: &[(&str, Clue)] = &[
    ("Using network Socket", Clue::SocketsChosen),
    ("via NET/Socket", Clue::SocketsUsed),
    ("NET/IB : No device found", Clue::NoRdmaDevice),
    ("NCCL_IB_HCA", Clue::NicsChosen),
    ("/GDRDMA", Clue::GpuDirectOn),
    (" GDR 1", Clue::GpuDirectOn),
    (" GDR 0", Clue::GpuDirectOff),
    ("GPU Direct RDMA Disabled", Clue::GpuDirectOff),
    (" 0 nvls channels", Clue::NvlsOff),
    ("NVLS multicast support is not available", Clue::NvlsOff),
    ("via SHM", Clue::PeerToPeerOff),
    ("NCCL_ALGO", Clue::AlgorithmChosen),
    ("NCCL_PROTO", Clue::AlgorithmChosen),
];

/// Variables, and the values that matter.
const SETTINGS: &[(&str, char, Clue)] = &[
    ("NCCL_IB_DISABLE", '1', Clue::NoRdmaDevice),
    ("NCCL_NVLS_ENABLE", '0', Clue::NvlsOff),
    ("NCCL_P2P_DISABLE", '1', Clue::PeerToPeerOff),
];

const NETWORKS: &[(&str, Transport)] = &[
    ("rovider is efa", Transport::Efa),
    ("rovider is cxi", Transport::Slingshot),
    ("network FasTrak", Transport::Tcpxo),
    ("P2P/MNNVL", Transport::NvLink),
];

/// Takes in a line of NCCL's own, or an environment variable.
pub fn gather(line: &str, run: &mut Run) {
    for &(phrase, clue) in PHRASES {
        if line.contains(phrase) {
            run.note(clue);
        }
    }
    for &(variable, value, clue) in SETTINGS {
        if line.contains(variable) && line.trim_end_matches(['.', ' ']).ends_with(value) {
            run.note(clue);
        }
    }
    if line.contains("via NET/") && !line.contains("/GDRDMA") && !line.contains("/Socket") {
        run.note(Clue::GpuDirectOff);
    }
    if let Some(&(_, network)) = NETWORKS.iter().find(|(phrase, _)| line.contains(phrase)) {
        run.transport = Some(network);
    }
    if let Some(nics) = listed_nics(line) {
        run.nics_used = Some(run.nics_used.map_or(nics, |fewest| fewest.min(nics)));
        let is_infiniband = line.matches("/IB").count() > 1;
        run.transport.get_or_insert(if is_infiniband {
            Transport::InfiniBand
        } else {
            Transport::Roce
        });
    }
    let stated = |key: &str| count(line.split_once(key)?.1.split(' ').next()?);
    run.ranks = run.ranks.or(stated(" nranks ")).or(stated(" nRanks "));
    // NCCL counts an NVLink domain as one node.
    if !line.contains("MNNVL 1") {
        run.nodes = run.nodes.or(stated(" nNodes "));
    }
}

/// How many NICs are in `NET/IB : Using [0]mlx5_0:1/IB [1]mlx5_1+mlx5_2:1/IB`.
pub fn listed_nics(line: &str) -> Option<u32> {
    let (_, list) = line.split_once("NET/IB : Using")?;
    let devices = list.split(' ').filter(|word| word.starts_with('[') && word.contains(':'));
    Some(devices.map(|device| device.split('+').count() as u32).sum()).filter(|&nics| nics > 0)
}
