//! Tests that compare us with another project's program. Cargo ignores them; they run here where
//! the program is found.

use std::env;

use anyhow::{Result, ensure};

use crate::setup::{self, NATIVE};
use crate::shell::{announce, command, output, path_starting_with, run};

/// Names, separated by spaces, of the oracles whose absence is a failure.
const REQUIRED: &str = "FABRICALC_ORACLES";

pub struct Oracle {
    name: &'static str,
    needs: &'static str,
    /// A folder in the project's cache, whose `bin` is searched first.
    prefix: &'static str,
    /// Shell commands that all succeed where the tests can run.
    probes: &'static [&'static str],
    /// Arguments of `cargo test`.
    tests: &'static str,
}

const OPENMPI_4: &str = "mpicc --showme:version 2>&1 | grep -F 'Open MPI 4.1.'";
const OPENMPI_5: &str = "mpicc --showme:version 2>&1 | grep -F 'Open MPI 5.0.'";
const NAMESPACES: &str = "unshare --map-root-user --net --uts ip link add spare type bridge";

const ORACLES: &[Oracle] = &[
    Oracle {
        name: "openmpi-4.1",
        needs: "Open MPI 4.1 with mpicc",
        prefix: "openmpi-4.1",
        probes: &[OPENMPI_4],
        tests: "--test openmpi loading",
    },
    Oracle {
        name: "openmpi-5.0",
        needs: "Open MPI 5.0 with mpicc",
        prefix: "openmpi-5.0",
        probes: &[OPENMPI_5],
        tests: "--test openmpi loading",
    },
    Oracle {
        name: "openmpi-4.1-hosts",
        needs: "Open MPI 4.1, ip and user namespaces",
        prefix: "openmpi-4.1",
        probes: &[OPENMPI_4, NAMESPACES],
        tests: "--test openmpi choices",
    },
    Oracle {
        name: "openmpi-5.0-hosts",
        needs: "Open MPI 5.0, ip and user namespaces",
        prefix: "openmpi-5.0",
        probes: &[OPENMPI_5, NAMESPACES],
        tests: "--test openmpi choices",
    },
    Oracle {
        name: "ibsim",
        needs: "ibsim, OpenSM and ibnetdiscover",
        prefix: "ibsim",
        probes: &["PATH=$PATH:/usr/sbin; for p in ibsim ibsim-run opensm ibnetdiscover; do \
                   command -v $p || exit; done"],
        tests: "--test fabric ibsim",
    },
    Oracle {
        name: "graphviz",
        needs: "Graphviz's gvpr",
        prefix: "graphviz",
        probes: &["command -v gvpr"],
        tests: "--test tools graphviz",
    },
];

/// Runs the tests of each oracle that is here, and returns the others.
pub fn test() -> Result<Vec<&'static Oracle>> {
    let required = env::var(REQUIRED).unwrap_or_default();
    let required: Vec<&str> = required.split_whitespace().collect();
    for name in &required {
        ensure!(
            ORACLES.iter().any(|oracle| oracle.name == *name),
            "{REQUIRED} names {name}, which is not an oracle"
        );
    }
    let mut skipped = Vec::new();
    for oracle @ Oracle { name, needs, prefix, probes, tests } in ORACLES {
        let path = path_starting_with(&[setup::cache().join(prefix).join("bin")])?;
        if probes
            .iter()
            .all(|probe| output(command("sh", "-c").arg(probe).env("PATH", &path)).is_some())
        {
            announce(&format!("Oracle {name}"));
            run(
                command("cargo", &format!("test {NATIVE} {tests} -- --ignored")).env("PATH", &path)
            )?;
        } else {
            ensure!(!required.contains(name), "{REQUIRED} requires {name}, which needs {needs}");
            skipped.push(oracle);
        }
    }
    Ok(skipped)
}

pub fn report(skipped: &[&Oracle]) {
    for Oracle { name, needs, .. } in skipped {
        announce(&format!("SKIPPED: oracle {name}, which needs {needs}"));
    }
}
