//! The crate against the real Open MPI whose `mpicc` comes first on the path. `cargo xtask test`
//! runs these for each version that it finds.

#[cfg(target_os = "linux")]
mod choices;
mod loading;
#[path = "../support/mod.rs"]
mod support;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use fabricalc_han::names::Version;
use fabricalc_model::choice::Choice;

/// Keeps hwloc from looking for displays and accelerators.
const NO_DEVICES: [(&str, &str); 1] = [("HWLOC_COMPONENTS", "-gl,-opencl")];

/// The installed version, and a folder that holds `probe` built for it.
fn set_up(test: &str) -> (Version, PathBuf) {
    let said = Command::new("mpicc").arg("--showme:version").output().expect("mpicc is installed");
    let said = String::from_utf8_lossy(&[said.stdout, said.stderr].concat()).into_owned();
    let is_it = |version: &Version| said.contains(&format!("Open MPI {}.", version.name()));
    let version = [Version::V4_1, Version::V5_0].into_iter().find(is_it).expect(&said);
    let folder =
        Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("openmpi-{}-{test}", version.name()));
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("probe.c"), include_str!("probe.c")).unwrap();
    let built = Command::new("mpicc")
        .args(["probe.c", "-o", "probe"])
        .env("OMPI_CC", "cc")
        .current_dir(&folder)
        .status();
    assert!(built.unwrap().success(), "the probe compiles");
    (version, folder)
}

/// The word that follows each of `markers` in turn.
fn words_after<const N: usize>(mut text: &str, markers: [&str; N]) -> Option<[String; N]> {
    let words = markers.map(|marker| {
        text = text.split_once(marker)?.1;
        text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-').next().map(str::to_owned)
    });
    words.into_iter().collect::<Option<Vec<_>>>()?.try_into().ok()
}
