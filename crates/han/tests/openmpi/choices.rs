//! Open MPI runs collectives on three pretend hosts of two ranks, inside a private network
//! namespace, and logs its look-ups.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use fabricalc_han::lint::crashes;
use fabricalc_han::mca::Mca;
use fabricalc_han::names::{Collective, Component, Level, Version};
use fabricalc_han::read::read;
use fabricalc_han::resolve::{Call, never_consulted, resolve};
use fabricalc_han::write::{FILE_NAME, flags};

use crate::{NO_DEVICES, set_up, words_after};

/// Stands in for ssh: runs the command here, under the host's name.
const AGENT: &str = "#!/bin/sh\nhost=$1\nshift\nmkdir -p \
                     \"$SCRATCH/$host\"\nTMPDIR=\"$SCRATCH/$host\" exec unshare --uts sh -c \
                     \"hostname $host && $*\"\n";

/// 5.0's daemons want an interface that is not called loopback.
const LAUNCH: &str = "ip link set lo up && ip link add spare type bridge && ip address add \
                      127.1.0.1/16 dev spare && ip link set spare up && export SCRATCH=$(mktemp \
                      -d) && timeout 120 mpirun --allow-run-as-root --bind-to none --host \
                      127.0.0.2:2,127.0.0.3:2,127.0.0.4:2 --mca plm_rsh_agent \"$PWD/agent\" \
                      --mca plm_rsh_no_tree_spawn 1 --mca pml ob1 --mca btl self,tcp --mca \
                      btl_tcp_if_include lo --mca mpi_yield_when_idle 1 --mca coll_base_verbose \
                      80 \"$@\"; rm -rf \"$SCRATCH\"";

/// Unsorted at both depths, with rules for the lower levels that only `simple` reaches.
const TANGLED: &str = "1 bcast 3 0 1  1 2  0 tuned  3000 basic 1 2  1 1  0 tuned  3 1  0 basic 2 \
                       4  1 1  0 basic  6 1  0 basic  5 4  0 tuned  9000 basic  2000 han @simple  \
                       20000 tuned  7 1  0 basic";

#[test]
#[ignore = "needs Open MPI and user namespaces"]
fn calls_get_what_we_resolve() {
    let (version, folder) = set_up("choices");
    fs::write(folder.join("agent"), AGENT).unwrap();
    fs::set_permissions(folder.join("agent"), fs::Permissions::from_mode(0o755)).unwrap();
    let (mca, collective, sizes) =
        (Mca::new(version), Collective::BCAST, [1999, 2000, 9000, 20000]);
    let log = run(&folder, &mca, TANGLED, &sizes.map(|bytes| bytes.to_string()).join(" "));

    let hit = |entry| {
        words_after(entry, ["(", "topological level ", "for a ", "for a ", ": component ", "("])
    };
    let hits: Vec<_> = log
        .split("get_dynamic_rule")
        .filter(|entry| entry.contains("Found"))
        .filter_map(hit)
        .collect();
    let blocks = read(TANGLED.as_bytes(), version).blocks;
    for (level, comm_size) in Level::BY_ID.into_iter().zip([2, 3, 6]) {
        for bytes in sizes {
            let chosen = |level, comm_size| {
                resolve(&blocks, &mca, Call { collective, level, comm_size, bytes }).component
            };
            let is_asked = never_consulted(&blocks, &mca, collective, level).is_none()
                && (level == Level::Global || chosen(Level::Global, 6) == Component::Han);
            let call = [
                "bcast".into(),
                (level as u8).to_string(),
                comm_size.to_string(),
                bytes.to_string(),
            ];
            let theirs = hits.iter().find(|hit| hit[..4] == call).map(|hit| hit[5].as_str());
            assert_eq!(
                theirs,
                is_asked.then(|| chosen(level, comm_size).name()),
                "{call:?}\n{hits:?}"
            );
        }
    }

    let log = run(&folder, &mca, "1 allreduce 1 2 1 1 1 0 tuned", "sum");
    let expected = crashes(&mca, Collective::ALLREDUCE, Level::Global, Component::Tuned);
    assert_eq!(
        (log.contains("Segmentation fault"), expected),
        (version == Version::V4_1, version == Version::V4_1)
    );
}

/// What the ranks log, when started with the flags that we tell users to give.
fn run(folder: &Path, mca: &Mca, rules: &str, arguments: &str) -> String {
    let log = |rank| folder.join(format!("log.{rank}"));
    for rank in 0..6 {
        fs::write(log(rank), "").unwrap();
    }
    fs::write(folder.join(FILE_NAME), rules).unwrap();
    let mut launch = Command::new("unshare");
    launch
        .args(["--map-root-user", "--net", "sh", "-c", LAUNCH, "sh"])
        .args(flags(mca).join(" ").split(' '));
    launch.args(["sh", "-c", &format!("exec ./probe {arguments} 2> log.$OMPI_COMM_WORLD_RANK")]);
    let done = launch.envs(NO_DEVICES).current_dir(folder).output().unwrap();
    let logs: String = (0..6)
        .map(|rank| String::from_utf8_lossy(&fs::read(log(rank)).unwrap()).into_owned())
        .collect();
    assert!(!logs.is_empty(), "{}", String::from_utf8_lossy(&done.stderr));
    logs
}
