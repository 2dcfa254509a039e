//! The findings of a check, and what to do about each.

use fabricalc_model::finding::{Code as _, Finding};

fabricalc_model::codes!(
    pub enum Code {
        /// A part of a capture was not recognised, and counts as unknown.
        Unknown = "unknown",
        /// Something that this kind of capture cannot tell.
        Caveat = "caveat",
        /// The chosen GPUs are not all joined by sound direct links.
        GroupRefused = "group-refused",
        /// A group of GPUs was given without a topology to judge it by.
        GroupUnjudged = "group-unjudged",
        /// Some pairs of GPUs have no peer access.
        NoPeerAccess = "no-peer-access",
        /// Some GPUs share no PCIe switch with an adapter.
        FarNic = "far-nic",
        /// A copy or a collective gave wrong data.
        Corrupt = "corrupt",
        /// Copies between some GPUs failed.
        CopyFailed = "copy-failed",
        /// Some pairs of GPUs are slower than other pairs show that they should be.
        Suspect = "suspect",
        /// Some pairs of GPUs have no measured rate.
        Unmeasured = "unmeasured",
        /// Some copies went through the host.
        Staged = "staged",
        /// A node's layout is poorer than that of its like.
        FleetDiffers = "fleet-differs",
        /// A host is slower than its like, inside or with partners that are fast with others.
        SlowHost = "slow-host",
        /// Some pairs of hosts are slow, and no one host can be blamed.
        SlowPair = "slow-pair",
        /// A port is down, or a link or an adapter that should be there is not.
        PortDown = "port-down",
        /// A link has errors that were not corrected, or goes down often.
        LinkErrors = "link-errors",
        /// A diagnostic program reports an error of another kind.
        Diagnosed = "diagnosed",
        /// A host has fewer GPUs than it should.
        GpuMissing = "gpu-missing",
        /// A host's GPUs are of another model than was ordered, or than its like have.
        WrongGpu = "wrong-gpu",
        /// A command failed on a host, or the host did not answer.
        CommandFailed = "command-failed",
        /// A GPU has fewer active NVLinks than it should.
        NvlinkInactive = "nvlink-inactive",
        /// The PCIe link of a GPU or an adapter is narrower than it can be, or an adapter's is
        /// slower.
        PcieNarrow = "pcie-narrow",
        /// PCIe ACS sends peer traffic through the CPU.
        AcsOn = "acs-on",
        /// NCCL uses TCP sockets between nodes.
        SocketFallback = "socket-fallback",
        /// NCCL copies network traffic through host memory.
        GpudirectOff = "gpudirect-off",
        /// NCCL uses fewer NICs on a host than it should.
        FewNics = "few-nics",
        /// NCCL's log has a warning.
        NcclWarning = "nccl-warning",
        /// A cable goes to another place than the plan, the design or its peers say.
        Miscabled = "miscabled",
        /// A host or a switch that the plan or another file has is not in the fabric.
        DeviceMissing = "device-missing",
        /// Only one end of an Ethernet link lists it.
        OneSided = "one-sided",
        /// The nodes are on separate networks.
        Islands = "islands",
        /// Says how hosts that are not nodes were treated.
        OtherHosts = "other-hosts",
        /// Says which of two captures of one fabric was taken as the later, and what changed.
        BeforeAndAfter = "before-and-after",
        /// Something could not be judged. It says what would settle it.
        NotJudged = "not-judged",
        /// A file, or a part of one, could not be read. The rest was judged.
        Unread = "unread",
        /// The punch list is longer than the list of findings.
        MoreItems = "more-items",
        /// A Slurm topology lists no cables, so little can be judged from it.
        SlurmTopology = "slurm-topology",
        /// How many nodes a Slurm topology has, against the design.
        DesignNodes = "design-nodes",
        /// Switches, hosts or cables of the design are not in the capture.
        Missing = "missing",
        /// The capture has switches, hosts or cables that the design has not.
        Extra = "extra",
        /// Most links of one class run at another rate than the design's.
        DesignRate = "design-rate",
        /// Some leaves are more oversubscribed than was ordered, or than their peers.
        Oversubscribed = "oversubscribed",
        /// A block lacks the leaf of one of its rails.
        AbsentLeaf = "absent-leaf",
        /// A link runs or carries data below the rate that is expected of it.
        SlowLink = "slow-link",
        /// Some host links go to the leaf of another rail.
        WrongRail = "wrong-rail",
        /// A switch has fewer links to another tier than its peers.
        UnevenSpines = "uneven-spines",
        /// Some links join two switches of one tier.
        SidewaysLink = "sideways-link",
        /// Some leaves have no link to a spine.
        NoUplinks = "no-uplinks",
        /// Some adapters name no host, so each counts as a node.
        Ungrouped = "ungrouped",
        /// The captured fabric gives no link rates.
        NoRates = "no-rates",
        /// A benchmark run is slower than its hardware should be.
        Slow = "slow",
        /// A log shows a fault that did not make the run slow enough to fail.
        LogShows = "log-shows",
        /// The benchmark reported a failure.
        Aborted = "aborted",
        /// A benchmark run hung or died before its last size.
        Incomplete = "incomplete",
        /// Some of a run's times contradict its others.
        Uneven = "uneven",
        /// Some rows of a log could not be read.
        UnreadRows = "unread-rows",
        /// The benchmark did not check its values.
        Unchecked = "unchecked",
        /// A run is slower than predicted, though not by enough to be a fault.
        OnTheLowSide = "on-the-low-side",
        /// A run is much faster than the hardware given allows.
        AboveExpected = "above-expected",
        /// A log contradicts an input, and the log was followed.
        HintOverruled = "hint-overruled",
        /// A log is from other hardware than the design's, so the design was not used to judge it.
        NotTheDesign = "not-the-design",
        /// A run's ranks do not divide evenly between its nodes.
        UnevenRanks = "uneven-ranks",
        /// An all-reduce on two nodes says little about a fabric.
        TwoNodes = "two-nodes",
        /// Pairs of processes slow down as more of them send.
        Cliff = "cliff",
    }
);

impl Code {
    /// `None` for a finding of another tool's.
    pub fn of(finding: &Finding) -> Option<Self> {
        Self::ALL.iter().copied().find(|&code| finding.is(code))
    }

    /// Unless a rule knows better.
    pub fn action(self) -> &'static str {
        match self {
            Self::PortDown => {
                "Reseat the cable at both ends, and ask mlxlink why. If it stays down, replace the \
                 cable."
            }
            Self::SlowLink => {
                "Reseat the cable, check the speed set at both ends, and replace the cable if it \
                 stays slow."
            }
            Self::DesignRate => {
                "Check the speed that the ports are set to, and that the cables and modules are \
                 the parts ordered."
            }
            Self::LinkErrors => {
                "Clean and reseat the cable. Clear the counters, load the link, and replace it if \
                 errors return."
            }
            Self::Miscabled | Self::WrongRail => "Move the cable to where it belongs.",
            Self::Missing | Self::DeviceMissing | Self::AbsentLeaf => {
                "See that it is installed, powered and cabled."
            }
            Self::Extra | Self::SidewaysLink => "Remove it, or record that it is meant.",
            Self::Oversubscribed | Self::UnevenSpines | Self::NoUplinks => {
                "Find the uplinks that are down with iblinkinfo or on the switch, and reseat or \
                 fit them."
            }
            Self::OneSided => {
                "Turn LLDP on at the silent end. If it is on, one fibre of the pair is dead."
            }
            Self::Islands => "Join the islands under one switch, if jobs are meant to span them.",
            Self::GpuMissing => {
                "Look for Xid errors in dmesg, and power the host off and on. If the GPU stays \
                 away, replace it."
            }
            Self::WrongGpu => {
                "Check the order, and the GPU given here, against what was delivered."
            }
            Self::CommandFailed => {
                "See that the host is up and that the command runs there, as root. Then collect \
                 again."
            }
            Self::NvlinkInactive => {
                "Reset the GPU and check the fabric manager. If the links stay down, replace the \
                 board."
            }
            Self::PcieNarrow => {
                "Reseat the card, and check its riser and the bifurcation set in the BIOS."
            }
            Self::AcsOn => {
                "Turn ACS off in the BIOS, or with setpci at each boot. Virtual machines need it \
                 on, with ATS."
            }
            Self::SocketFallback => {
                "Give the job the RDMA devices and libibverbs, and unset NCCL_IB_DISABLE."
            }
            Self::GpudirectOff => {
                "Load nvidia-peermem or use DMA-BUF, and check that each GPU shares a PCIe switch \
                 with its NIC."
            }
            Self::FewNics => "Check NCCL_IB_HCA, and that every port is up.",
            Self::NoPeerAccess => {
                "Check ACS, the IOMMU and the fabric manager. Some GPUs and chipsets never have \
                 peer access."
            }
            Self::Corrupt => {
                "Do not train on it. Turn the IOMMU off or to pass-through and test again; if it \
                 persists, find the part by halves."
            }
            Self::CopyFailed => "Look for Xid errors in dmesg, reset the GPUs and test again.",
            Self::Suspect | Self::FleetDiffers => {
                "On that host run nvidia-smi nvlink -s, and sudo lspci -vv under load, and add \
                 their output."
            }
            Self::SlowHost => {
                "Check its ports' rates and errors, its PCIe links and ACS, and add that output."
            }
            Self::SlowPair => "Test each of them with a host that is known to be fast.",
            Self::GroupRefused => "Choose one of the best groups.",
            Self::Unread
            | Self::Unknown
            | Self::Unmeasured
            | Self::UnreadRows
            | Self::SlurmTopology => "Give the whole output again, or leave the file out.",
            Self::DesignNodes
            | Self::NotTheDesign
            | Self::HintOverruled
            | Self::AboveExpected
            | Self::UnevenRanks => "Check the design and the hardware given against what was run.",
            Self::TwoNodes => "Run it on four nodes or more.",
            Self::GroupUnjudged => "Add the output of nvidia-smi topo -m.",
            Self::Cliff => "Give the nodes, the NICs per node and their rate, to tell which it is.",
            Self::Diagnosed | Self::NcclWarning => "Read the lines around it in that log.",
            _ => "Run it again with NCCL_DEBUG=INFO on an idle cluster, and add that log.",
        }
    }
}
