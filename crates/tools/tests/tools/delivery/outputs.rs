//! What each program would print of an invented cluster.

use std::fmt::Write;

use super::site::{Cable, Fault, Site};

/// A host's rail or a switch, as a number that no other has.
fn id(device: &str, rail: usize) -> usize {
    let number: usize = device.trim_start_matches(char::is_alphabetic).parse().unwrap();
    match &device[..1] {
        "g" => 1000 + number * 16 + rail,
        "l" => 100 + number,
        _ => number,
    }
}

fn is_host(device: &str) -> bool {
    device.starts_with("gpu")
}

/// An end as InfiniBand has it: its number, its port and its description. Adapters are not
/// described by the names that their hosts know them by.
fn end((device, port): &(String, usize)) -> (usize, usize, String) {
    match is_host(device) {
        true => (id(device, *port), 1, format!("{device} HCA-{}", port + 1)),
        false => (id(device, 0), *port, format!("MF0;{device}:MQM9700/U1")),
    }
}

/// Each link that is up, from each of its ends, in order of device.
fn sightings(site: &Site) -> Vec<([&(String, usize); 2], &Cable)> {
    let up = site.cables.iter().filter(|cable| cable.gbps > 0);
    let mut all: Vec<_> = up
        .flat_map(|own| [([&own.lower, &own.upper], own), ([&own.upper, &own.lower], own)])
        .collect();
    all.sort_by_key(|(ends, _)| ends[0]);
    all
}

/// In one of four formats.
pub fn infiniband(site: &Site, format: usize) -> String {
    let (mut text, mut last) = (String::new(), 0);
    for ([near, far], cable) in sightings(site) {
        let ((a, a_port, a_name), (b, b_port, b_name)) = (end(near), end(far));
        let (is_new, is_adapter, lanes) =
            (std::mem::replace(&mut last, a) != a, is_host(&near.0), cable.gbps / 100);
        let kind =
            |end: &(String, usize), words: [&'static str; 2]| words[usize::from(is_host(&end.0))];
        let header = match format % 4 {
            0 => format!("\n{}\t64 \"X-{a:016x}\"\t# \"{a_name}\"\n", kind(near, ["Switch", "Ca"])),
            1 if is_adapter => format!("CA: {a_name}:\n"),
            1 => format!(
                "Switch: {a:#018x} {a_name}:\n   {a} 64[  ] ==(   Down/ Polling)==>   [  ] \"\" ( \
                 )\n"
            ),
            3 if !is_adapter => format!(
                "\"{a_name}\", Mellanox, {a:#x}, LID {a}\n # : IB# : Sta : LWA : LSA : Neighbor \
                 Guid : N# : NLID : Neighbor Description\n"
            ),
            _ => String::new(),
        };
        let own_guid = if is_adapter { format!("{a:#018x}") } else { String::new() };
        let line = match format % 4 {
            0 => format!(
                "[{a_port}]\t\"X-{b:016x}\"[{b_port}]\t# \"{b_name}\" lid {b} {lanes}xNDR\n"
            ),
            1 => format!(
                "  {own_guid} {a} {a_port}[  ] ==( {lanes}X 106.25 Gbps Active/  LinkUp)==> {b} \
                 {b_port}[  ] \"{b_name}\" ( )\n"
            ),
            2 => format!(
                "{} {a} {a_port} {a:#018x} {lanes}x NDR - {} {b} {b_port} {b:#018x} ( '{a_name}' \
                 - '{b_name}' )\n",
                kind(near, ["SW", "CA"]),
                kind(far, ["SW", "CA"])
            ),
            _ if is_adapter => String::new(),
            _ => format!(
                " 1/{a_port} : {a_port} : ACT : {lanes}x : 100 : {b:#x} : {b_port} : {b} : \
                 \"{b_name}\"\n"
            ),
        };
        text.extend([if is_new { &header } else { "" }, &line]);
    }
    text
}

/// Both ends count a bad cable's errors, and healthy ports count congestion and reboots.
pub fn ibqueryerrors(site: &Site) -> String {
    let mut text = String::new();
    for ([near, _], cable) in
        sightings(site).into_iter().filter(|(ends, cable)| cable.errors > 0 || ends[0].1 == 1)
    {
        let (number, port, name) = end(near);
        _ = writeln!(
            text,
            "Errors for \"{name}\"\n   GUID {number:#x} port {port}: [SymbolErrorCounter == {}] \
             [LinkDownedCounter == 2] [PortXmitWait == 4294967295]",
            cable.errors
        );
    }
    text + "## Summary: 99 nodes checked, 9 bad nodes found\n"
}

fn port_name((device, port): &(String, usize)) -> String {
    if is_host(device) { format!("enp{port}s0") } else { format!("swp{port}") }
}

/// One switch's neighbours, as Cumulus's table has them.
pub fn lldp(site: &Site, switch: &str) -> String {
    let mut text = String::from(
        "LocalPort  Speed  Mode     RemoteHost          RemotePort\n---------  -----  -------  \
         ------------------  ----------\neth0       1G     Mgmt     oob1                7\n",
    );
    for ([near, far], cable) in sightings(site).into_iter().filter(|(ends, _)| ends[0].0 == switch)
    {
        let [own, speed, peer] =
            [port_name(near), format!("{}G", cable.gbps), format!("{}.example", far.0)];
        _ = writeln!(text, "{own:11}{speed:7}Default  {peer:20}{}", port_name(far));
    }
    text
}

pub fn ptm(site: &Site) -> String {
    let cable = |own: &Cable| {
        format!(
            " \"{}\":\"{}\" -- \"{}\":\"{}\"\n",
            own.lower.0,
            port_name(&own.lower),
            own.upper.0,
            port_name(&own.upper)
        )
    };
    format!("graph plan {{\n{}}}\n", site.cables.iter().map(cable).collect::<String>())
}

pub fn pairs(site: &Site) -> String {
    let mut text = String::from("src,dst,bandwidth\n");
    for (nth, from) in site.hosts.iter().enumerate() {
        for to in &site.hosts[..nth] {
            _ = writeln!(
                text,
                "{},{},{}",
                from.name,
                to.name,
                if from.is_slow() || to.is_slow() { 96 } else { 188 + nth % 5 }
            );
        }
    }
    text
}

/// Each command, and what it prints on one host.
pub fn of_host(site: &Site, host: usize) -> Vec<(&'static str, String)> {
    let mut outputs = vec![
        ("ibstat", ibstat(site, host)),
        ("nvlink", nvlink(site, host)),
        ("topo", topo(site, host)),
        ("lspci", lspci(site, host)),
        ("nccl", nccl(site, host)),
    ];
    if site.is_ethernet {
        let interface = |rail| format!("mlx5_{rail} port 1 ==> enp{rail}s0 (Up)\n");
        outputs.extend([
            ("ibdev2netdev", (0..site.rails).map(interface).collect()),
            ("mlxlink", mlxlink(site, host)),
        ]);
    }
    outputs
}

/// After the compute ports come a slower one for storage and one that is not plugged in.
fn ibstat(site: &Site, host: usize) -> String {
    let mut text = String::new();
    for rail in 0..site.rails + 2 {
        let (model, gbps) = match rail.checked_sub(site.rails) {
            None => ("MT4129", site.cable(host, rail).gbps),
            Some(spare) => ("MT4125", [100, 0][spare]),
        };
        let (state, physical, rate) =
            if gbps > 0 { ("Active", "LinkUp", gbps) } else { ("Down", "Polling", 40) };
        let layer = if site.is_ethernet || model == "MT4125" { "Ethernet" } else { "InfiniBand" };
        let guid = id(&site.hosts[host].name, rail);
        _ = writeln!(
            text,
            "CA 'mlx5_{rail}'\n\tCA type: {model}\n\tNode GUID: {guid:#018x}\n\tPort \
             1:\n\t\tState: {state}\n\t\tPhysical state: {physical}\n\t\tRate: {rate}\n\t\tLink \
             layer: {layer}"
        );
    }
    text
}

fn mlxlink(site: &Site, host: usize) -> String {
    let port = |rail| {
        let rate = if site.cable(host, rail).errors > 0 { "3E-7" } else { "15E-255" };
        format!(
            "+ mlxlink -d mlx5_{rail} -c\nPhysical Counters and BER Info\nEffective Physical BER \
             : {rate}\nRaw Physical BER : 2E-9\nLink Down Counter : 1\n"
        )
    };
    (0..site.rails).map(port).collect()
}

fn gpus(site: &Site, host: usize) -> usize {
    site.rails - usize::from(site.hosts[host].has(Fault::LostGpu).is_some())
}

fn links(site: &Site, host: usize, gpu: usize) -> usize {
    if site.hosts[host].has(Fault::DeadNvlinks) == Some(gpu) { 6 } else { 18 }
}

fn nvlink(site: &Site, host: usize) -> String {
    let mut text = String::new();
    for gpu in 0..gpus(site, host) {
        _ = writeln!(text, "GPU {gpu}: NVIDIA H100 80GB HBM3 (UUID: GPU-0)");
        for link in 0..18 {
            _ = writeln!(
                text,
                "\t Link {link}: {}",
                if link < links(site, host, gpu) { "26.562 GB/s" } else { "<inactive>" }
            );
        }
    }
    text
}

fn topo(site: &Site, host: usize) -> String {
    let all = 0..gpus(site, host);
    let cell = |a, b| {
        if a == b {
            "\t X ".into()
        } else {
            format!("\tNV{}", links(site, host, a).min(links(site, host, b)))
        }
    };
    let rows = all
        .clone()
        .map(|a| format!("\nGPU{a}{}", all.clone().map(|b| cell(a, b)).collect::<String>()));
    all.clone().map(|gpu| format!("\tGPU{gpu}")).chain(rows).collect::<String>() + "\n"
}

/// A PCIe switch for each rail, with an idle GPU and an adapter.
fn lspci(site: &Site, host: usize) -> String {
    let (own, mut text) = (&site.hosts[host], String::new());
    for rail in 0..site.rails {
        let (bus, redirect) = (rail + 1, if own.has(Fault::Acs).is_some() { '+' } else { '-' });
        let lanes = if own.has(Fault::NarrowNic) == Some(rail) { 4 } else { 16 };
        for (below, name, speed, lanes) in [
            (2, "3D controller: NVIDIA Corporation", 2.5, 16),
            (3, "Infiniband controller: Mellanox", 32.0, lanes),
        ] {
            let link = format!(
                "\tLnkCap:\tSpeed 32GT/s, Width x16\n\tLnkSta:\tSpeed {speed}GT/s, Width x{lanes}"
            );
            _ = writeln!(
                text,
                "{bus:x}1:0{below}.0 PCI bridge: Broadcom\n\tBus: primary={bus:x}1, \
                 secondary={bus:x}{below}, subordinate={bus:x}{below},\n{link}"
            );
            _ = writeln!(
                text,
                "\tACSCap:\tSrcValid+ ReqRedir+\n\tACSCtl:\tSrcValid+ ReqRedir{redirect} \
                 CmpltRedir{redirect}"
            );
            if below == 3 || rail < gpus(site, host) {
                _ = writeln!(text, "{bus:x}{below}:00.0 {name}\n{link}");
            }
        }
    }
    text
}

fn nccl(site: &Site, host: usize) -> String {
    let own = &site.hosts[host];
    let up = (0..site.rails).filter(|&rail| site.cable(host, rail).gbps > 0);
    let nics = format!(
        "NET/IB : Using{}",
        up.map(|rail| format!(" [{rail}]mlx5_{rail}:1/IB")).collect::<String>()
    );
    let lines = match (own.has(Fault::Sockets), own.has(Fault::NoGpuDirect)) {
        (Some(_), _) => {
            ["NET/IB : No device found.", "Channel 00/0 : 1[0] -> 0[0] [send] via NET/Socket/0"]
        }
        (_, Some(_)) => [&nics, "Channel 00/0 : 1[0] -> 0[0] [send] via NET/IB/0"],
        _ => [&nics, "Channel 00/0 : 1[0] -> 0[0] [send] via NET/IB/0/GDRDMA"],
    };
    lines.map(|line| format!("{}:7:7 [0] NCCL INFO {line}\n", own.name)).concat()
}
