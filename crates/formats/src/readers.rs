//! The formats that are recognised by their content, in one table.

use fabricalc_model::show;

use crate::benchmark::run::Run;
use crate::fabric::capture::Capture;
use crate::fabric::{ibnetdiscover, slurm};
use crate::node::captures::{Captures, MOST_CAPTURES};
use crate::node::stream::{self, Stream};
use crate::node::{amd, nccl_xml, nvidia_smi, peer_probe, peer_tests};
use crate::problem::Problem;
use crate::{benchmark, stored};

pub struct Reader {
    /// The programs whose output it reads, each with a command that prints it.
    pub programs: &'static [(&'static str, &'static str)],
    reads: Reads,
}

enum Reads {
    /// Gives `None` for text in another format.
    Fabric(fn(&str) -> Option<Result<Capture, Problem>>),
    /// Adds what it finds in one host's output.
    Node(fn(&Stream, &mut Captures)),
    Runs(fn(&str) -> Result<Vec<Run>, Problem>),
}

pub const READERS: &[Reader] = &[
    Reader {
        programs: &[("nvidia-smi topo", "nvidia-smi topo -m; nvidia-smi topo -p2p r")],
        reads: Reads::Node(nvidia_smi::read),
    },
    Reader {
        programs: &[("rocm-smi", "rocm-smi --showtopo"), ("amd-smi", "amd-smi topology")],
        reads: Reads::Node(amd::read),
    },
    Reader {
        programs: &[("NCCL or RCCL XML", "NCCL_TOPO_DUMP_FILE=topo.xml all_reduce_perf -g 8")],
        reads: Reads::Node(nccl_xml::read),
    },
    Reader {
        programs: &[
            ("p2pBandwidthLatencyTest", "./p2pBandwidthLatencyTest"),
            ("nvbandwidth", "nvbandwidth -t device_to_device_memcpy_write_ce"),
        ],
        reads: Reads::Node(peer_tests::read),
    },
    Reader { programs: &[], reads: Reads::Fabric(stored::fabric::read) },
    Reader {
        programs: &[("ibnetdiscover", "ibnetdiscover > fabric.txt")],
        reads: Reads::Fabric(ibnetdiscover::read),
    },
    Reader {
        programs: &[("Slurm topology.conf", "cat /etc/slurm/topology.conf")],
        reads: Reads::Fabric(slurm::read),
    },
    Reader {
        programs: &[("peer-probe", "srun --ntasks-per-node=1 --label peer-probe > fleet.txt")],
        reads: Reads::Node(peer_probe::read),
    },
    Reader {
        programs: &[
            ("nccl-tests or rccl-tests", "NCCL_DEBUG=INFO mpirun all_reduce_perf -b 8 -e 8G -f 2"),
            ("osu_mbw_mr or osu_allreduce", "mpirun osu_mbw_mr"),
        ],
        reads: Reads::Runs(benchmark::read),
    },
];

/// The whole fabric that the text describes. `None` if it describes none.
pub fn fabric(text: &str) -> Option<Result<Capture, Problem>> {
    READERS.iter().find_map(|reader| match reader.reads {
        Reads::Fabric(read) => read(text),
        Reads::Node(_) | Reads::Runs(_) => None,
    })
}

/// Every topology and sweep in the text, each with the label of its host where it has one.
pub fn nodes(text: &str) -> Captures {
    let mut captures = Captures::default();
    for (label, text) in stream::by_label(text) {
        let (topologies, sweeps) = (captures.topologies.len(), captures.sweeps.len());
        let stream = Stream::new(&text, label.is_some(), &mut captures);
        for reader in READERS {
            if let Reads::Node(read) = reader.reads {
                read(&stream, &mut captures);
            }
        }
        let origin = label.map(stream::origin);
        for topology in &mut captures.topologies[topologies..] {
            topology.origin.clone_from(&origin);
        }
        for sweep in captures.sweeps[sweeps..].iter_mut().filter(|sweep| sweep.origin.is_none()) {
            sweep.origin.clone_from(&origin);
        }
        if captures.is_full() {
            let message =
                format!("more captures than the limit of {}", show::count(MOST_CAPTURES as u64));
            return Captures { problems: vec![Problem::new(message)], ..Captures::default() };
        }
    }
    captures
}

/// Every benchmark run in the text.
pub fn runs(text: &str) -> Result<Vec<Run>, Problem> {
    let mut runs = Vec::new();
    for reader in READERS {
        if let Reads::Runs(read) = reader.reads {
            runs.extend(read(text)?);
        }
    }
    Ok(runs)
}
