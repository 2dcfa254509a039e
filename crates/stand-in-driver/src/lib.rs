//! An imitation of the CUDA driver: host memory for GPUs, and a clock that advances by bytes over a
//! set rate.
//!
//! Link it into a folder as `libcuda.so` and put that folder on `LD_LIBRARY_PATH`.
//! `docs/peer-probe.md` lists the variables that configure it.

#[allow(unsafe_code)]
mod exports;
mod machine;
mod settings;
