//! One reader or writer for each outside format. Vendors' spellings end here.
//!
//! [`readers`] has the table of the formats that are recognised by content, and [`stored`] the
//! forms in which links carry what was read.
//!
//! Internal to fabricalc: this API changes without notice. Programs use the `fabricalc` crate.

pub mod archive;
pub mod benchmark;
pub mod fabric;
pub mod found;
mod host;
mod json;
pub mod model_config;
pub mod node;
pub mod observed;
mod pairwise;
pub mod prefix;
pub mod probe;
pub mod problem;
pub mod rank_list;
pub mod readers;
pub mod stored;
mod stream;
pub mod table;
