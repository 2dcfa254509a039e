//! Open MPI's names and ids for collectives, levels, components and algorithms.

use fabricalc_model::choice::Choice;
use fabricalc_model::choices;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Version {
    V4_1,
    V5_0,
}

choices!(Version {
    V4_1: "4.1" "4.1",
    V5_0: "5.0" "5.0",
});

/// One of MPI's collectives. The constants are those that HAN looks up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Collective(u8);

impl Collective {
    pub const ALLGATHER: Self = Self(0);
    pub const ALLREDUCE: Self = Self(2);
    pub const BARRIER: Self = Self(6);
    pub const BCAST: Self = Self(7);
    pub const GATHER: Self = Self(9);
    pub const REDUCE: Self = Self(11);
    pub const SCATTER: Self = Self(15);
    pub const HANDLED: [Self; 7] = [
        Self::ALLGATHER,
        Self::ALLREDUCE,
        Self::BARRIER,
        Self::BCAST,
        Self::GATHER,
        Self::REDUCE,
        Self::SCATTER,
    ];

    /// In the order of their ids.
    const NAMES: &str = "allgather allgatherv allreduce alltoall alltoallv alltoallw barrier \
                         bcast exscan gather gatherv reduce reduce_scatter reduce_scatter_block \
                         scan scatter scatterv neighbor_allgather neighbor_allgatherv \
                         neighbor_alltoall neighbor_alltoallv neighbor_alltoallw";
    pub(crate) const COUNT: usize = 22;

    /// By name or id. Open MPI stops comparing at a final `v` or `w`, except in `scatterv`.
    pub(crate) fn from_word(word: &[u8]) -> Option<Self> {
        let is_it = |name: &str| match word.strip_prefix(name.as_bytes()) {
            Some([]) => true,
            Some(_) => name.ends_with(['v', 'w']) && name != "scatterv",
            None => false,
        };
        Self::NAMES
            .split(' ')
            .position(is_it)
            .or_else(|| id(word, Self::COUNT))
            .map(|id| Self(id as u8))
    }

    pub fn id(self) -> usize {
        self.0.into()
    }

    pub fn name(self) -> &'static str {
        Self::NAMES.split(' ').nth(self.id()).unwrap_or_default()
    }

    pub fn is_handled(self) -> bool {
        Self::HANDLED.contains(&self)
    }

    /// HAN's algorithms for it on 5.0, in the order of their ids.
    pub fn algorithms(self) -> &'static [Algorithm] {
        use Algorithm::*;
        match self {
            Self::ALLREDUCE | Self::REDUCE => &[Default, Intra, Simple, Reproducible],
            Self::BARRIER => &[Default, Simple],
            _ if self.is_handled() => &[Default, Intra, Simple],
            _ => &[Default],
        }
    }

    /// By name or id.
    pub(crate) fn algorithm(self, word: &[u8]) -> Option<Algorithm> {
        let known = self.algorithms();
        let named = known.iter().position(|algorithm| algorithm.name().as_bytes() == word);
        named.or_else(|| id(word, known.len())).map(|id| known[id])
    }
}

/// Those that HAN handles.
impl Choice for Collective {
    const ALL: &'static [Self] = &[
        Self::ALLREDUCE,
        Self::ALLGATHER,
        Self::BARRIER,
        Self::BCAST,
        Self::GATHER,
        Self::REDUCE,
        Self::SCATTER,
    ];
    const OPTIONS: &'static [(&'static str, &'static str)] = &[
        ("allreduce", "allreduce"),
        ("allgather", "allgather"),
        ("barrier", "barrier"),
        ("bcast", "bcast"),
        ("gather", "gather"),
        ("reduce", "reduce"),
        ("scatter", "scatter"),
    ];

    fn name(self) -> &'static str {
        Self::name(self)
    }

    fn label(self) -> &'static str {
        self.name()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Level {
    Intra,
    Inter,
    Global,
}

choices!(Level {
    Global: "global_communicator" "Whole communicator",
    Inter: "inter_node" "Between nodes",
    Intra: "intra_node" "Inside a node",
});

impl Level {
    pub const BY_ID: [Self; 3] = [Self::Intra, Self::Inter, Self::Global];

    pub(crate) fn from_word(word: &[u8]) -> Option<Self> {
        Self::BY_ID.iter().copied().find(|level| level.name().as_bytes() == word)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Component {
    /// Open MPI's `self`.
    Alone,
    Basic,
    Libnbc,
    Tuned,
    Sm,
    Adapt,
    Han,
}

impl Component {
    pub const ALL: [Self; 7] =
        [Self::Alone, Self::Basic, Self::Libnbc, Self::Tuned, Self::Sm, Self::Adapt, Self::Han];

    pub fn name(self) -> &'static str {
        match self {
            Self::Alone => "self",
            Self::Basic => "basic",
            Self::Libnbc => "libnbc",
            Self::Tuned => "tuned",
            Self::Sm => "sm",
            Self::Adapt => "adapt",
            Self::Han => "han",
        }
    }

    pub(crate) fn named(word: &[u8]) -> Option<Self> {
        Self::ALL.iter().copied().find(|component| component.name().as_bytes() == word)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Algorithm {
    Default,
    Intra,
    Simple,
    Reproducible,
}

impl Algorithm {
    pub fn name(self) -> &'static str {
        match self {
            Self::Default => "default",
            Self::Intra => "intra",
            Self::Simple => "simple",
            Self::Reproducible => "reproducible",
        }
    }
}

/// A whole word as C's `strtol` reads it in base 10, if that is below `limit`. An empty word is 0.
pub(crate) fn id(word: &[u8], limit: usize) -> Option<usize> {
    let number =
        if word.is_empty() { 0 } else { str::from_utf8(word).ok()?.parse::<i64>().ok()? };
    usize::try_from(number).ok().filter(|&id| id < limit)
}
