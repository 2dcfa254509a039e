//! What NCCL logs under `NCCL_DEBUG`, host by host.

use std::collections::{BTreeSet, HashMap};

use crate::found::{Content, Found};
use crate::observed::{NcclFailure, NcclSetup};
use crate::prefix;
use crate::stream::Stream;

/// Warnings that a healthy job prints, or whose effect other lines show.
const HARMLESS: [&str; 8] = [
    "libibverbs",
    "libmlx5",
    "Could not find",
    "No device found",
    "is deprecated",
    "Missing \"iommu=pt\"",
    "NUMA auto balancing",
    "Unable to open device",
];

/// What PyTorch prints when a collective never ends.
pub const WATCHDOG: &str = "Watchdog caught collective operation timeout";

/// No one host has more ranks than this.
const MOST_LOCAL_RANKS: u32 = 16;

#[derive(Default)]
struct Host {
    line: usize,
    setup: NcclSetup,
    nodes: Option<u32>,
    ranks: u32,
    gpus: BTreeSet<u32>,
    uses_network: bool,
}

pub fn read(stream: &Stream, found: &mut Found) {
    let (mut places, mut hosts) = (HashMap::new(), Vec::<(Option<&str>, Host)>::new());
    for (line, text) in stream.lines() {
        let Some(at) = text.find("NCCL INFO").or_else(|| text.find("NCCL WARN")) else { continue };
        let (name, gpu) = origin(&text[..at]).unzip();
        let place = *places.entry(name).or_insert(hosts.len());
        if place == hosts.len() {
            hosts.push((name, Host { line, ..Host::default() }));
        }
        let host = &mut hosts[place].1;
        host.gpus.extend(gpu.flatten());
        host.take(line, &text[at..]);
    }
    if let Some((line, _)) = stream.lines().find(|(_, text)| text.contains(WATCHDOG)) {
        if hosts.is_empty() {
            hosts.push((None, Host { line, ..Host::default() }));
        }
        hosts[0].1.setup.failure.get_or_insert((line, NcclFailure::Timeout));
    }
    let named = hosts.iter().filter(|(name, _)| name.is_some()).count();
    for (name, mut host) in hosts {
        let has_all_ranks = host.ranks > 0 && host.gpus.len() >= host.ranks as usize;
        host.setup.spans_nodes = match host.nodes {
            Some(nodes) => Some(nodes > 1),
            None if host.uses_network || host.ranks > MOST_LOCAL_RANKS => Some(true),
            None if has_all_ranks => Some(false),
            None => (named > 1).then_some(true),
        };
        found.add_of(name.map(str::to_owned), "nccl-info", host.line, Content::Nccl(host.setup));
    }
}

/// The host and the GPU of `host:pid:tid [gpu]`.
fn origin(start: &str) -> Option<(&str, Option<u32>)> {
    let words: Vec<&str> = start.split_ascii_whitespace().collect();
    let place = words.iter().rposition(|word| word.starts_with('[') && word.ends_with(']'))?;
    let mut parts = words.get(place.checked_sub(1)?)?.rsplit(':');
    parts.next()?.parse::<u32>().ok().and(parts.next()?.parse::<u32>().ok())?;
    let name = parts.next()?.rsplit(']').next()?;
    // A line that broke into a benchmark's row has that row's last number stuck to its host.
    let is_in_row = words.len() > 4 && words[..2].iter().all(|word| word.parse::<u64>().is_ok());
    (prefix::is_name(name) && !is_in_row && !name.starts_with('-'))
        .then(|| (name, words[place].trim_matches(['[', ']']).parse().ok()))
}

impl Host {
    fn take(&mut self, line: usize, text: &str) {
        let (setup, has) = (&mut self.setup, |words: &str| text.contains(words));
        let is_set_to = |variable: &str, value: &str| {
            has(variable) && text.trim_end_matches(['.', ' ']).ends_with(value)
        };
        let is_on_network = has("via NET/");
        self.uses_network |= is_on_network;
        let facts = [
            (&mut setup.started, has("Init START")),
            (&mut setup.completed, has("Init COMPLETE")),
            (&mut setup.sockets, has("Using network Socket") || has("via NET/Socket")),
            (
                &mut setup.no_rdma_device,
                has("NET/IB : No device found")
                    || has("open libibverbs")
                    || is_set_to("NCCL_IB_DISABLE", "1"),
            ),
            (&mut setup.gpudirect_on, has("/GDRDMA") || has(" GDR 1")),
            (
                &mut setup.gpudirect_off,
                is_on_network && !has("/GDRDMA") || has(" GDR 0") || has("RDMA Disabled for HCA"),
            ),
            (
                &mut setup.peer_access_off,
                is_set_to("NCCL_P2P_LEVEL", "LOC") || is_set_to("NCCL_P2P_DISABLE", "1"),
            ),
        ];
        for (fact, _) in facts.into_iter().filter(|&(_, is_shown)| is_shown) {
            fact.get_or_insert(line);
        }
        if let Some(nics) = crate::benchmark::clue::listed_nics(text) {
            setup.nics = setup.nics.filter(|&(_, fewest)| fewest <= nics).or(Some((line, nics)));
        }
        if let Some(warning) =
            text.strip_prefix("NCCL WARN").filter(|_| !HARMLESS.iter().any(|words| has(words)))
        {
            let is_vague = |known: &(usize, NcclFailure)| matches!(known.1, NcclFailure::Other(_));
            let own = (line, failure(warning.trim()));
            if setup.failure.as_ref().is_none_or(|known| is_vague(known) && !is_vague(&own)) {
                setup.failure = Some(own);
            }
        }
        let stated = |key: &str| text.split_once(key)?.1.split(' ').next()?.parse::<u32>().ok();
        self.nodes = self.nodes.max(stated(" nNodes "));
        self.ranks = self
            .ranks
            .max(stated(" nranks ").or(stated(" nRanks ")).or(ring_size(text)).unwrap_or(0));
    }
}

fn failure(warning: &str) -> NcclFailure {
    let has = |codes: &[&str]| {
        warning.contains("completion") && codes.iter().any(|code| warning.contains(code))
    };
    if has(&["error 4,", "status=4 ", "LOC_PROT_ERR"]) {
        NcclFailure::Protection
    } else if has(&["error 12,", "status=12 ", "RETRY_EXC_ERR"]) {
        NcclFailure::Retries
    } else {
        NcclFailure::Other(warning.to_owned())
    }
}

/// One more than the highest rank in `Channel 00/16 : 0 7 6 5`.
fn ring_size(text: &str) -> Option<u32> {
    let (_, ranks) = text
        .strip_prefix("NCCL INFO Channel ")?
        .split_once(" : ")
        .filter(|_| !text.contains("->"))?;
    ranks.split_ascii_whitespace().filter_map(|rank| rank.parse::<u32>().ok()).max()?.checked_add(1)
}
