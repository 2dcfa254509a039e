//! The formats that are recognised by their content, in one table.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use fabricalc_model::show;

use crate::fabric::assemble::assemble;
use crate::fabric::capture::Capture;
use crate::fabric::neighbours::{self, View};
use crate::fabric::{
    cable_list, counters, ibdiagnet, ibdiagnet_log, iblinkinfo, ibnetdiscover, ibnetdiscover_ports,
    lldp, ptm, slurm, slurm_yaml,
};
use crate::found::{Content, Found};
use crate::host::{ibdev2netdev, ibstat, lspci, mlxlink, nccl_info, nvlink, perftest};
use crate::node::captures::{Captures, MOST_CAPTURES};
use crate::node::pieces::{self, Pieces};
use crate::node::{amd, lstopo, nccl_xml, nvidia_smi, peer_probe, peer_tests};
use crate::problem::Problem;
use crate::stream::{self, COLLECTOR_MARK, Split, Stream};
use crate::{benchmark, pairwise, stored};

struct Reader {
    /// It is run only on text that has one of these.
    signs: &'static [&'static str],
    reads: Reads,
}

#[derive(Clone, Copy)]
enum Reads {
    /// One host's lines.
    Lines(fn(&Stream, &mut Found)),
    /// One host's tables and documents.
    Node(fn(&Pieces, &mut Captures)),
    /// The lines of all the hosts together, unless each host ran a job of its own.
    Job(fn(&Stream, &mut Found)),
}

const fn reader(signs: &'static [&'static str], reads: Reads) -> Reader {
    Reader { signs, reads }
}

/// The heading of a benchmark's table.
const JOB_SIGNS: [&str; 2] = ["algbw", "OSU"];

/// Formats, each with words that start one of its lines and no other format's.
const SURE_SIGNS: [(&str, &str); 4] = [
    ("ibstat", "CA type: "),
    ("ibstatus", "Infiniband device '"),
    ("lspci", "LnkSta:"),
    ("mlxlink", "Operational Info"),
];

const READERS: &[Reader] = &[
    reader(
        &[
            "algbw",
            "minBytes",
            "OSU",
            "\"bus_bw\"",
            "\"maximum_bytes\"",
            "float",
            "half",
            "double",
            " int ",
            "int8",
            "int32",
            "int64",
            "bf16",
            " char ",
            "f8e",
            "fp8",
        ],
        Reads::Job(benchmark::add),
    ),
    reader(&["NCCL INFO", "NCCL WARN", nccl_info::WATCHDOG], Reads::Job(nccl_info::read)),
    reader(&["GPU"], Reads::Node(nvidia_smi::read)),
    reader(&["GPU", "TABLE", "(Topology)", "\"links\""], Reads::Node(amd::read)),
    reader(&["<system"], Reads::Node(nccl_xml::read)),
    reader(&["<topology"], Reads::Node(lstopo::read)),
    reader(&["P2P", "GPU(column)", "nvbandwidth"], Reads::Node(peer_tests::read)),
    reader(&["{"], Reads::Node(peer_probe::read)),
    reader(&["CA '", "CA: '"], Reads::Lines(ibstat::read_ibstat)),
    reader(&["Infiniband device '"], Reads::Lines(ibstat::read_ibstatus)),
    reader(&[" ==> "], Reads::Lines(ibdev2netdev::read)),
    reader(&["Operational Info", "Troubleshooting Info", "BER Info"], Reads::Lines(mlxlink::read)),
    reader(&["(UUID"], Reads::Lines(nvlink::read)),
    reader(nvlink::COMPLAINTS, Reads::Lines(nvlink::read_complaint)),
    reader(
        &["LnkSta:", "ACSCtl:", "<access denied>", "3D controller", "PCI bridge"],
        Reads::Lines(lspci::read),
    ),
    reader(&["BW Test", "BW average", ":18515"], Reads::Lines(perftest::read)),
    reader(&[stored::fabric::MARK], Reads::Lines(stored::fabric::add)),
    reader(&["Switch ", "Switch\t", "Ca ", "Ca\t", "Hca"], Reads::Lines(ibnetdiscover::read)),
    reader(&[" - SW ", " - CA "], Reads::Lines(ibnetdiscover_ports::read)),
    reader(&["==("], Reads::Lines(iblinkinfo::read)),
    reader(&["IB#"], Reads::Lines(ibdiagnet::read_net_dump)),
    reader(&["START_NODES", "START_PORTS"], Reads::Lines(ibdiagnet::read_database)),
    reader(&["-E- ", "-W- ", "-I- "], Reads::Lines(ibdiagnet_log::read)),
    reader(&["Errors for ", "nodes checked"], Reads::Lines(counters::read_ibqueryerrors)),
    reader(&[ibnetdiscover::NO_ANSWER], Reads::Lines(ibnetdiscover::read_complaint)),
    reader(&["counters: Lid"], Reads::Lines(counters::read_perfquery)),
    reader(&["LLDP", "LocalPort", "Neighbor Device ID"], Reads::Lines(lldp::read)),
    reader(&["graph"], Reads::Lines(ptm::read)),
    reader(
        &["a_device", "A_DEVICE", "A_Device", "a device", "A Device", "A device"],
        Reads::Lines(cable_list::read),
    ),
    reader(
        &["witchName", "witchname", "WITCHNAME", "lockName", "lockname", "LOCKNAME"],
        Reads::Lines(slurm::read),
    ),
    reader(&["topology:"], Reads::Lines(slurm_yaml::read)),
];

/// Finds every reader's signs in one pass. With it, the reader of each sign.
static SIGNS: LazyLock<(AhoCorasick, Vec<usize>)> = LazyLock::new(|| {
    let signs = || {
        READERS
            .iter()
            .enumerate()
            .flat_map(|(place, reader)| reader.signs.iter().map(move |sign| (sign, place)))
    };
    let mut builder = AhoCorasick::builder();
    let searcher = builder.kind(Some(AhoCorasickKind::DFA)).build(signs().map(|(sign, _)| sign));
    (searcher.expect("the signs are few and short"), signs().map(|(_, place)| place).collect())
});

/// Everything that is recognised in a file's text.
pub fn read(text: &str) -> Found {
    let mut split = stream::split(text);
    let mut found = Found { things: Vec::new(), problems: std::mem::take(&mut split.problems) };
    let is_a_job = |part: &&Stream| JOB_SIGNS.iter().any(|sign| part.text.contains(sign));
    let is_one_job = split.parts.len() > 1 && split.parts.iter().filter(is_a_job).count() == 1;
    if is_one_job {
        run_readers(&split.whole, &|reads| matches!(reads, Reads::Job(_)), &mut found);
    }
    let whole = split.parts.is_empty().then_some(&split.whole);
    let mut silent = Vec::new();
    for part in split.parts.iter().chain(whole) {
        let before = found.things.len() + found.problems.len();
        run_readers(part, &|reads| !is_one_job || !matches!(reads, Reads::Job(_)), &mut found);
        if before < found.things.len() + found.problems.len() {
            continue;
        }
        if part.command.is_some() {
            note_silence(part, &mut found);
        } else if part.is_labelled && !is_one_job {
            silent.push(part);
        }
    }
    if !found.things.is_empty() {
        for part in silent {
            note_silence(part, &mut found);
        }
    } else if found.problems.is_empty() {
        pairwise::read(&split.whole, &mut found);
    }
    if found.problems.is_empty() {
        found.problems.extend(overlooked(&split, &found));
    }
    found
}

/// Output that is plainly there and was not read, as when its lines have a prefix that is not known.
fn overlooked(split: &Split, found: &Found) -> Option<Problem> {
    let is_unread = |format| found.things.iter().all(|thing| thing.format != format);
    let mut signs: Vec<&str> =
        SURE_SIGNS.iter().filter(|own| is_unread(own.0)).map(|own| own.1).collect();
    if split.parts.iter().all(|part| part.command.is_none()) {
        signs.push(COLLECTOR_MARK);
    }
    let sign = signs.into_iter().find(|sign| split.whole.text.contains(sign))?;
    let (line, text) =
        split.whole.lines().find(|(_, text)| text.contains(sign) && !text.starts_with(sign))?;
    let start = show::quoted(text.split(sign).next()?);
    Some(Problem::at(
        line,
        format!("its lines start with {start}, which is no prefix that is known; remove that"),
    ))
}

/// The fabric that a text describes, or the last of several. `None` if it describes none.
pub fn fabric(text: &str) -> Option<Result<Capture, Problem>> {
    let Found { things, problems } = read(text);
    let (mut listings, mut tables) = (Vec::new(), Vec::new());
    for thing in things {
        match thing.content {
            Content::Saved(capture) => return Some(Ok(capture)),
            Content::Listing(listing) => listings.push(listing),
            Content::Neighbours(own) => {
                tables.push((thing.host.unwrap_or("this switch".into()), own))
            }
            _ => {}
        }
    }
    if let Some(problem) = problems.into_iter().next() {
        return Some(Err(problem));
    }
    let views: Vec<View> =
        tables.iter().map(|(device, neighbours)| View { device, file: 0, neighbours }).collect();
    let listing = match listings.pop() {
        Some(last) => Ok(last),
        None if views.is_empty() => return None,
        None => neighbours::join(&views).map(|joined| joined.listing),
    };
    Some(listing.and_then(|listing| assemble(&listing)))
}

/// A host whose labelled lines hold nothing, where others' do, was not reached or lacks the
/// program. One whose collected output holds nothing could not run it.
fn note_silence(part: &Stream, found: &mut Found) {
    let heading = usize::from(part.command.is_some());
    let mut lines = part.lines().skip(heading).filter(|(_, text)| !text.is_empty());
    let (line, text) = lines.next().unwrap_or((part.number(1), ""));
    found.add_failure(part, line, text);
}

fn run_readers(stream: &Stream, is_wanted: &dyn Fn(Reads) -> bool, found: &mut Found) {
    let (searcher, reader_of) = &*SIGNS;
    let mut has_sign = [false; READERS.len()];
    for hit in searcher.find_overlapping_iter(stream.text.as_ref()) {
        has_sign[reader_of[hit.pattern()]] = true;
    }
    let readers = READERS
        .iter()
        .zip(has_sign)
        .filter(|(reader, has_sign)| *has_sign && is_wanted(reader.reads));
    let mut own = Found::default();
    let mut node_readers = Vec::new();
    for (reader, _) in readers {
        match reader.reads {
            Reads::Lines(read) | Reads::Job(read) => read(stream, &mut own),
            Reads::Node(read) => node_readers.push(read),
        }
    }
    read_nodes(stream, &node_readers, &mut own);
    for thing in own.things.iter_mut().filter(|thing| thing.content.is_local()) {
        thing.host = thing.host.take().or_else(|| stream.host.clone());
    }
    found.things.append(&mut own.things);
    found.problems.append(&mut own.problems);
}

fn read_nodes(stream: &Stream, readers: &[fn(&Pieces, &mut Captures)], found: &mut Found) {
    if readers.is_empty() {
        return;
    }
    let (text, mut captures) = (pieces::bare(&stream.text), Captures::default());
    let pieces = Pieces::new(&text, stream.is_labelled, &mut captures);
    for read in readers {
        read(&pieces, &mut captures);
    }
    if captures.is_full() {
        let limit = show::count(MOST_CAPTURES as u64);
        return found
            .problems
            .push(Problem::new(format!("more captures than the limit of {limit}")));
    }
    for mut topology in captures.topologies {
        let (format, line) = (topology.format.clone(), stream.number(topology.line.max(1)));
        found.add_of(topology.origin.take(), &format, line, Content::Topology(topology));
    }
    for mut sweep in captures.sweeps {
        let (format, line) = (sweep.format.clone(), stream.number(sweep.line.max(1)));
        found.add_of(sweep.origin.take(), &format, line, Content::Sweep(sweep));
    }
    for problem in captures.problems {
        found
            .problems
            .push(Problem { line: problem.line.map(|line| stream.number(line)), ..problem });
    }
}
