//! Exported designs in ibsim, routed by OpenSM and read back by the real `ibnetdiscover`. `cargo
//! xtask test` runs these where it finds those programs. The simulator listens on local Unix
//! sockets only.

use std::path::Path;
use std::process::{self, Child, Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use fabricalc_fabric::device::Role;
use fabricalc_fabric::spec::Spec;
use fabricalc_formats::fabric::ibnetdiscover;
use fabricalc_model::units::Gbps;

use crate::{assert_same, design, read, small};

struct Simulator(Child);

impl Drop for Simulator {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

fn round_trip(name: &str, spec: &Spec, has_cores: bool) {
    let graph = design(spec);
    assert_eq!(graph.count(Role::Core) > 0, has_cores);
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("ibsim-{name}"));
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("design.txt"), ibnetdiscover::write(&graph).unwrap()).unwrap();
    let socket = format!("fabricalc-{}-{name}", process::id());
    let command = |line: &str| {
        let mut words = line.split(' ');
        let mut command = Command::new(words.next().unwrap());
        command.args(words).current_dir(&folder).stdin(Stdio::null());
        command
            .env("PATH", env::var("PATH").unwrap_or_default() + ":/usr/sbin")
            .env("IBSIM_SOCKNAME", &socket);
        // With a server's name, the clients would use the network.
        command
            .env_remove("IBSIM_SERVER_NAME")
            .env("OSM_TMP_DIR", &folder)
            .env("OSM_CACHE_DIR", &folder);
        command
    };

    let log = fs::File::create(folder.join("ibsim.log")).unwrap();
    let mut start = command("ibsim -s -n -N 4096 -S 512 -P 32768 design.txt");
    let _simulator = Simulator(
        start.stdout(log.try_clone().unwrap()).stderr(log).spawn().expect("ibsim is installed"),
    );
    let is_listening = |_| {
        thread::sleep(Duration::from_millis(50));
        fs::read_to_string("/proc/net/unix").unwrap().contains(&socket)
    };
    assert!((0..400).any(is_listening), "ibsim did not start; see {}", folder.display());

    command("timeout 90 ibsim-run opensm -o -R ftree -D 0x43 -f opensm.log --dump_files_dir .")
        .output()
        .unwrap();
    // OpenSM succeeds even when ftree rejects a fabric, by falling back on another engine.
    let routed = fs::read_to_string(folder.join("opensm.log")).unwrap();
    assert!(routed.contains("ftree tables configured on all switches"), "{routed}");
    for line in ["timeout 60 ibsim-run ibnetdiscover", "timeout 60 ibsim-run ibnetdiscover -g"] {
        assert_same(
            &read(&String::from_utf8(command(line).output().unwrap().stdout).unwrap()).graph,
            &graph,
        );
    }
}

#[test]
#[ignore = "needs ibsim, OpenSM and ibnetdiscover"]
fn two_tiers() {
    // This ibsim knows no speed above HDR.
    round_trip("two", &Spec { gpus: 512, port_rate: Gbps(200.0), ..Spec::REFERENCE }, false);
}

#[test]
#[ignore = "needs ibsim, OpenSM and ibnetdiscover"]
fn three_tiers() {
    round_trip("three", &small(128), true);
}
