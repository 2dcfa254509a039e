//! The findings of a check.

fabricalc_model::codes!(
    pub enum Code {
        /// A part of a capture was not recognised, and counts as unknown.
        Unknown = "unknown",
        /// Something that this kind of capture cannot tell.
        Caveat = "caveat",
        /// The chosen GPUs are not all joined by direct links.
        GroupRefused = "group-refused",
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
        /// Some nodes differ from their like.
        FleetDiffers = "fleet-differs",
        /// Copies failed or were corrupted on some nodes.
        FleetCorrupt = "fleet-corrupt",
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
        /// Some leaves are more oversubscribed than the design allows, or without one than 1:1.
        Oversubscribed = "oversubscribed",
        /// A block lacks the leaf of one of its rails.
        AbsentLeaf = "absent-leaf",
        /// Some links are slower than most of their class.
        SlowLink = "slow-link",
        /// Some host links go to the leaf of another rail.
        WrongRail = "wrong-rail",
        /// Some spines have fewer links than their peers.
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
        /// Pairs of processes slow down as more of them send.
        Cliff = "cliff",
    }
);
