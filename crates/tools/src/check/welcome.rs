//! What `check` shows before it has a file: the commands to run, and invented samples to try.

use crate::inputs::Choice;
use crate::tool::File;
use crate::view::{Annotate, Content, View};

/// Each format, and a command that prints it.
const FORMATS: &[(&str, &str)] = &[
    ("nvidia-smi topo", "nvidia-smi topo -m; nvidia-smi topo -p2p r"),
    ("rocm-smi", "rocm-smi --showtopo"),
    ("amd-smi", "amd-smi topology"),
    ("NCCL or RCCL XML", "NCCL_TOPO_DUMP_FILE=topo.xml all_reduce_perf -g 8"),
    ("p2pBandwidthLatencyTest", "./p2pBandwidthLatencyTest"),
    ("nvbandwidth", "nvbandwidth -t device_to_device_memcpy_write_ce"),
    ("ibnetdiscover", "ibnetdiscover > fabric.txt"),
    ("Slurm topology.conf", "cat /etc/slurm/topology.conf"),
    ("peer-probe", "srun --ntasks-per-node=1 --label peer-probe > fleet.txt"),
    ("nccl-tests or rccl-tests", "NCCL_DEBUG=INFO mpirun all_reduce_perf -b 8 -e 8G -f 2"),
    ("osu_mbw_mr or osu_allreduce", "mpirun osu_mbw_mr"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sample {
    TwoIslands,
    MissingLeaf,
    SlowLinks,
    OneNic,
}

choices!(Sample {
    TwoIslands: "two-islands" "A node with two islands",
    MissingLeaf: "missing-leaf" "A fabric with a missing leaf",
    SlowLinks: "slow-links" "A node with slow links",
    OneNic: "one-nic" "A slow all-reduce",
});

impl Sample {
    pub fn file(self) -> File {
        const NODE: &str = include_str!("samples/two-islands.txt");
        let text = match self {
            Self::TwoIslands => NODE.to_owned(),
            Self::MissingLeaf => super::built::sample::text(),
            Self::SlowLinks => [NODE, include_str!("samples/slow-gpu.txt")].concat(),
            Self::OneNic => crate::benchmark::SAMPLE.to_owned(),
        };
        File::text("invented sample", text)
    }
}

pub fn formats() -> String {
    FORMATS.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ")
}

pub fn present(view: &mut View) {
    view.sentence =
        "Run any of these commands, then drop or paste what it printed. It never leaves your machine.".into();
    let commands: Vec<String> = FORMATS.iter().map(|(name, command)| format!("# {name}\n{command}")).collect();
    view.block("Commands to run", Content::Code(commands.join("\n")))
        .caption("Several files, or several captures in one paste, are read together. Prompts and code fences around them do no harm.");
    if view.with_pictures {
        let mut samples = view.block("Nothing to hand? Try an invented sample", Content::Nothing);
        for sample in Sample::VARIANTS {
            samples = samples.open(sample.label(), "check", &[("sample", sample.name().into())], true);
        }
    }
    view.leave_out(&["Whatever the files do not show: firmware, error counters, ACS and IOMMU settings, and how the machine behaves when it is hot or busy."]);
}
