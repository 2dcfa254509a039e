//! Loading a small design's export into a real NetBox. Its database takes some minutes to make, so
//! CI does not run this.

use std::env;
use std::fs::{self, File};

use anyhow::Result;

use crate::shell::{announce, command, path_starting_with, root, run};

const NETBOX: &str = "netbox==4.7.3";
const SERVERS: &str = "python=3.12 pip postgresql redis-server";

/// It has splitters, fibres, both kinds of switch, PDUs and a name that has to be quoted.
const DESIGN: &str = "--gpus 16 --build lean --floor on --other-networks on \
                      --control-servers 1 --storage separate --node-names gpu\"{n+1:2}";

pub fn load() -> Result<()> {
    // PostgreSQL does not run as root, so all this is where another user can reach it.
    let folder = env::temp_dir().join("fabricalc-netbox");
    let (prefix, archive) = (folder.join("programs"), folder.join("export.zip"));
    fs::create_dir_all(&folder)?;
    if !prefix.join("bin/netbox").exists() {
        announce(&format!("Fetching NetBox and its servers into {}", prefix.display()));
        let create = format!(
            "create --yes --quiet --override-channels --channel conda-forge {SERVERS} --prefix"
        );
        run(command("micromamba", &create).arg(&prefix))?;

        run(&mut command(prefix.join("bin/python"), &format!("-m pip install --quiet {NETBOX}")))?;
    }
    let export = format!("run --quiet --locked --bin fabricalc -- size {DESIGN} --export netbox");
    run(command("cargo", &export).stdout(File::create(&archive)?))?;
    let script = root().join("crates/xtask/load_into_netbox.py");
    run(command("python", "")
        .arg(script)
        .args([&folder, &archive])
        .env("PATH", path_starting_with(&[prefix.join("bin")])?))
}
