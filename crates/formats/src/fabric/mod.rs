//! Whole fabrics: reading a capture into the same kind of graph as a design, and writing a design
//! for other programs.

mod assemble;
pub mod astra_sim;
pub mod capture;
mod hostlist;
mod hosts;
pub mod ibnetdiscover;
mod listing;
mod names;
mod rate;
pub mod slurm;
mod tiers;
