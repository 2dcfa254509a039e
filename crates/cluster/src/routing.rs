//! How the fabric spreads traffic over its paths, and how large a fabric that can be done on.

use fabricalc_fabric::groups::Family;
use fabricalc_fabric::load::router::{Router, Spreading};
use fabricalc_model::finding::Findings;
use fabricalc_model::{codes, show};

codes!(
    pub enum Code {
        /// Adaptive routing on this family is the best mix of two routings, which real switches
        /// only approach.
        UpperBound = "upper-bound",
        /// The routing is not the one that this family is built for, or failures rule that out.
        OtherRouting = "other-routing",
    }
);

/// The most [`Router::effort`] that an answer may take: some ten seconds.
const MOST_EFFORT: f64 = 3e9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Routing {
    Spread(Spreading),
    /// Each flow is hashed onto one of its shortest paths.
    Ecmp(Ecmp),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ecmp {
    pub flows_per_pair: u32,
    pub first_seed: u32,
    pub seeds: u32,
}

/// Why a fabric cannot be routed as was asked.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Unroutable {
    #[error("needs a plain torus, and this is a {}", .0.noun())]
    NoDimensions(Family),
    #[error("would take too long on the {} switches of this {}", show::count(*.0 as u64), .1.noun())]
    TooLarge(usize, Family),
}

impl Routing {
    pub const IDEAL: Self = Self::Spread(Spreading::Ideal);

    pub fn own(family: Family) -> Self {
        Self::Spread(Spreading::own(family))
    }

    /// What stands for it among designs of several families. The ideal routing, which is the
    /// fat-tree's own, and any that a family lacks become that family's own.
    pub fn on(self, family: Family) -> Self {
        if self == Self::IDEAL || !self.suits(family) { Self::own(family) } else { self }
    }

    /// How it would spread traffic if no flow were held to one path.
    pub fn spreading(self) -> Spreading {
        if let Self::Spread(spreading) = self { spreading } else { Spreading::Ideal }
    }

    /// For weighing failures against each other. Hashing would drown their differences in chance.
    pub fn for_failures(self, family: Family) -> Spreading {
        match self {
            Self::Spread(spreading) if family != Family::Tree => spreading,
            _ => Spreading::own(family),
        }
    }

    pub fn check(self, router: &Router) -> Result<(), Unroutable> {
        let family = router.fabric.graph.groups.family;
        if !self.suits(family) {
            Err(Unroutable::NoDimensions(family))
        } else if router.effort(self.spreading()) > MOST_EFFORT {
            Err(Unroutable::TooLarge(router.fabric.switches(), family))
        } else {
            Ok(())
        }
    }

    pub fn note(self, router: &Router, findings: &mut Findings) {
        let (family, Self::Spread(spreading)) = (router.fabric.graph.groups.family, self) else {
            return;
        };
        match spreading {
            Spreading::Adaptive if family != Family::Tree => findings.info(
                Code::UpperBound,
                "Adaptive routing is taken as the best mix of direct routes and detours. That is \
                 an upper bound: real switches go by their queues, and reach less.",
            ),
            Spreading::Ideal if family.has_global_links() => findings.warn(
                Code::OtherRouting,
                "A dragonfly is not routed over all its shortest paths: those through a third \
                 group waste global links. Try minimal or adaptive routing.",
            ),
            Spreading::DimensionOrder if !router.has_dimension_order() => findings.info(
                Code::OtherRouting,
                "Dimension order has no way round a gap in the torus, so all shortest paths are \
                 used. That can spread traffic better than the whole torus does.",
            ),
            _ => {}
        }
    }

    fn suits(self, family: Family) -> bool {
        let in_order = Self::Spread(Spreading::DimensionOrder);
        self != in_order || Self::own(family) == in_order
    }
}
