//! Each network as a graph over the site's equipment.

pub mod front_end;
pub mod others;
mod out_of_band;
pub mod wired;
