//! What an audit can find.

use fabricalc_model::show;

use crate::device::Name;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Violation {
    #[error("{0} has more ports than the radix allows")]
    OverRadix(Name),
    #[error("{0} has no port {1}")]
    NoSuchPort(Name, u16),
    #[error("port {1} of {0} is used twice")]
    PortUsedTwice(Name, u16),
    #[error("{0} is linked to {1}, which is not in the tier above it")]
    SkippedTier(Name, Name),
    #[error("the link on port {1} of {0} has the wrong rate, or takes too few ports for it")]
    WrongRate(Name, u16),
    #[error("a link of {0} is out of order in the list of links")]
    OutOfOrder(Name),
    #[error("{0} has a port with no link")]
    UncabledHost(Name),
    #[error("{} is oversubscribed {}, more than was asked", .0, show::ratio(*.1))]
    Oversubscribed(Name, f64),
    #[error("{0} does not have the same number of links to every switch above it in its group")]
    UnevenLinks(Name),
    #[error("the switches form {found} separate networks instead of {expected}")]
    Networks { found: u32, expected: u32 },
    #[error("port {1} of {0} is on the wrong plane or rail")]
    Misplaced(Name, u16),
    #[error("{0} is a single point of failure")]
    SinglePoint(Name),
    #[error("{0} is linked to {1}, which is not its neighbour")]
    NotNeighbours(Name, Name),
    #[error("the groups are not all whole, and equally joined")]
    UnevenGroups,
    #[error("{0} does not have the same links on each axis")]
    UnevenAxes(Name),
}
