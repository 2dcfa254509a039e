//! Whole fabrics: reading a capture or a plan into the same kind of graph as a design, and writing
//! a design for other programs.

pub mod assemble;
pub mod astra_sim;
pub(crate) mod cable_list;
pub mod capture;
pub(crate) mod counters;
pub mod ethernet;
pub mod hostlist;
mod hosts;
pub(crate) mod ibdiagnet;
pub(crate) mod ibdiagnet_log;
pub(crate) mod iblinkinfo;
pub mod ibnetdiscover;
pub(crate) mod ibnetdiscover_ports;
pub mod kueue;
pub mod listing;
pub(crate) mod lldp;
pub mod names;
pub mod naming;
pub mod neighbours;
pub mod nesting;
pub mod ptm;
pub(crate) mod rate;
mod sightings;
pub mod slurm;
pub mod slurm_writer;
pub(crate) mod slurm_yaml;
mod tiers;
