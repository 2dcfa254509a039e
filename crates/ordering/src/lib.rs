//! A design as it is ordered and installed.
//!
//! An [`order::Order`] takes a design and a [`brief::Brief`]. It adds the other networks, puts
//! everything in racks, chooses each cable, and bills that by network and phase.
//!
//! Internal to fabricalc: this API changes without notice. Programs use the `fabricalc` crate.

pub mod brief;
pub mod cabling;
pub mod equipment;
pub mod floor;
pub mod growth;
pub mod itemise;
pub mod misfits;
pub mod names;
pub mod networks;
pub mod options;
pub mod order;
pub mod prices;
pub mod review;
pub mod routes;
pub mod site;
