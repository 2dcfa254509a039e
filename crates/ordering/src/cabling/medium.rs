//! What a cable is made of.

use fabricalc_catalogue::part::Kind;
use fabricalc_model::choices;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Medium {
    TwistedPair,
    PassiveCopper,
    ActiveCopper,
    ActiveOptical,
    Multimode,
    SingleMode,
}

choices!(Medium {
    TwistedPair: "twisted-pair" "Twisted pair",
    PassiveCopper: "passive-copper" "Passive copper",
    ActiveCopper: "active-copper" "Active copper",
    ActiveOptical: "active-optical" "Active optical",
    Multimode: "multimode" "Multimode fibre",
    SingleMode: "single-mode" "Single-mode fibre",
});

impl Medium {
    /// `None` for a part that is neither a cable nor a fibre.
    pub fn of(kind: Kind) -> Option<Self> {
        Some(match kind {
            Kind::TwistedPair => Self::TwistedPair,
            Kind::PassiveCopper => Self::PassiveCopper,
            Kind::ActiveCopper | Kind::RetimedCopper => Self::ActiveCopper,
            Kind::ActiveOptical => Self::ActiveOptical,
            Kind::MultimodeFibre => Self::Multimode,
            Kind::SingleModeFibre | Kind::DuplexFibre => Self::SingleMode,
            _ => return None,
        })
    }

    pub fn is_copper(self) -> bool {
        matches!(self, Self::TwistedPair | Self::PassiveCopper | Self::ActiveCopper)
    }
}
