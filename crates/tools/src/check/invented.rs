//! An invented delivery of sixteen hosts, with a few faults.

use std::fmt::Write;

use fabricalc_fabric::device::Role;
use fabricalc_fabric::plan::Plan;
use fabricalc_fabric::spec::Spec;
use fabricalc_fabric::wire::wire;
use fabricalc_formats::fabric::ibnetdiscover;
use fabricalc_kit::file::File;

const HOSTS: u32 = 16;
const PORTS: u16 = 4;

/// Each a host and a part of it.
const DOWN_PORT: (u32, u16) = (3, 2);
const NARROW_NIC: (u32, u16) = (12, 1);
const WEAK_GPU: (u32, u16) = (9, 3);
/// The host whose first two cables have changed places.
const CROSSED: u32 = 6;

pub fn delivery() -> Vec<File> {
    let mut files = vec![
        File::text("invented/fabric.txt", fabric()),
        File::text("invented/pairs.csv", pairs()),
    ];
    for host in 0..HOSTS {
        let own = [("ibstat", ibstat(host)), ("lspci", lspci(host)), ("nvlink", nvlink(host))];
        files.extend(
            own.map(|(name, text)| File::text(&format!("invented/node{host}/{name}.txt"), text)),
        );
    }
    files
}

fn fabric() -> String {
    let ports = u32::from(PORTS);
    let spec = Spec {
        gpus: HOSTS * ports,
        gpus_per_node: ports,
        ports_per_node: ports,
        radix: 16,
        ..Spec::REFERENCE
    };
    let mut graph = wire(&spec, &Plan::new(&spec).expect("this design fits"));
    for link in graph.links.iter_mut().filter(|link| link.lower == CROSSED && link.lower_port < 2) {
        link.lower_port = 1 - link.lower_port;
    }
    let is_node = graph.devices(Role::Node);
    graph.links.retain(|link| {
        !is_node.contains(&link.lower) || (link.lower, link.lower_port) != DOWN_PORT
    });
    ibnetdiscover::write(&graph).expect("its rate is InfiniBand's")
}

fn ibstat(host: u32) -> String {
    let mut text = String::new();
    for port in 0..PORTS {
        let (state, physical, rate) = if (host, port) == DOWN_PORT {
            ("Down", "Polling", 10)
        } else {
            ("Active", "LinkUp", 400)
        };
        _ = writeln!(
            text,
            "CA 'mlx5_{port}'\n\tCA type: MT4129\n\tPort 1:\n\t\tState: {state}\n\t\tPhysical \
             state: {physical}\n\t\tRate: {rate}\n\t\tLink layer: InfiniBand"
        );
    }
    text
}

fn lspci(host: u32) -> String {
    let mut text = String::new();
    for port in 0..PORTS {
        let nic_lanes = if (host, port) == NARROW_NIC { 8 } else { 16 };
        for (bus, name, lanes) in [
            (0, "3D controller: NVIDIA GPU", 16),
            (1, "Infiniband controller: ConnectX-7", nic_lanes),
        ] {
            _ = writeln!(
                text,
                "{}{bus}:00.0 {name}\n\tLnkCap: Speed 32GT/s, Width x16\n\tLnkSta: Speed 32GT/s, \
                 Width x{lanes}",
                port + 1
            );
        }
    }
    text
}

fn nvlink(host: u32) -> String {
    let mut text = String::new();
    for gpu in 0..PORTS {
        _ = writeln!(text, "GPU {gpu}: NVIDIA H100 80GB HBM3 (UUID: invented)");
        for link in 0..18 {
            let rate =
                if (host, gpu) == WEAK_GPU && link > 15 { "<inactive>" } else { "26.562 GB/s" };
            _ = writeln!(text, "\t Link {link}: {rate}");
        }
    }
    text
}

/// Each host with the next two, which shows the two hosts that have lost bandwidth.
fn pairs() -> String {
    let mut text = String::from("from,to,busbw\n");
    for (from, to) in (0..HOSTS).flat_map(|host| [1, 2].map(|step| (host, (host + step) % HOSTS))) {
        let has = |(host, _): (u32, u16)| from == host || to == host;
        let rate = if has(NARROW_NIC) {
            98
        } else if has(DOWN_PORT) {
            144
        } else {
            190 + from % 3
        };
        _ = writeln!(text, "node{from},node{to},{rate}");
    }
    text
}
