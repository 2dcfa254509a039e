//! Deliveries that look whole and are not: failed commands, the wrong parts, and hosts that share a
//! name.

use std::collections::BTreeMap;

use fabricalc_kit::file::File;

use super::site::Site;
use super::{check, files, items, outputs};

const DESIGN: &str = "check?gpu=H100&nics-per-node=4&nic-gbps=400";

/// Each host's file as our script writes it. `change` is given the host, a command and its output.
fn collected(change: impl Fn(&str, &str, String) -> String) -> Vec<File> {
    let site = Site::new(false, 2, 4);
    let file = |(nth, host): (usize, &super::site::Host)| {
        let (name, mut text) = (&host.name, String::new());
        for (program, output) in outputs::of_host(&site, nth) {
            let command = match program {
                "nvlink" => "nvidia-smi nvlink -s",
                "topo" => "nvidia-smi topo -m",
                "nccl" => continue,
                other => other,
            };
            text += &format!("== fabricalc-collect {name}: {command}\n");
            text += &change(name, program, output);
        }
        File::text(&format!("{name}.txt"), text + &format!("== fabricalc-collect {name}: end\n"))
    };
    site.hosts.iter().enumerate().map(file).collect()
}

/// The verdict, and each item's code with how many hosts it has.
fn judged(query: &str, files: Vec<File>) -> String {
    let answer = check(query, files);
    let mut words = vec![answer.report.result["verdict"].as_str().unwrap().to_owned()];
    for item in items(&answer) {
        let hosts = item["hosts"].as_array().unwrap().len();
        words.push(format!("{} {hosts}", item["code"].as_str().unwrap()));
    }
    words.join(", ")
}

fn replaced(from: &str, to: &str) -> Vec<File> {
    collected(|_, _, output| output.replace(from, to))
}

fn with(mut files: Vec<File>, name: &str, text: &str) -> Vec<File> {
    files.push(File::text(name, text.into()));
    files
}

/// With a prefix on each line, which is given its file's place.
fn in_one_text(files: &[File], prefix: fn(usize) -> String) -> String {
    let mut text = String::new();
    for (nth, file) in files.iter().enumerate() {
        text.extend(file.decode().unwrap().lines().map(|line| format!("{}{line}\n", prefix(nth))));
    }
    text
}

fn healthy() -> Vec<File> {
    collected(|_, _, output| output)
}

#[test]
fn a_command_that_fails_on_every_host_is_one_item() {
    let failing = |programs: &[&str], error: &str| {
        collected(
            |_, program, own| if programs.contains(&program) { format!("{error}\n") } else { own },
        )
    };
    assert_eq!(judged(DESIGN, healthy()), "accept");
    let mismatch = failing(&["nvlink", "topo"], "Failed to initialize NVML: Unknown Error");
    assert_eq!(judged(DESIGN, mismatch), "reject, gpu-missing 16");
    for error in ["ibpanic: [9] main: stat of IB device failed", "Segmentation fault", ""] {
        assert_eq!(judged(DESIGN, failing(&["ibstat"], error)), "look-into, command-failed 16");
    }
}

#[test]
fn a_login_node_needs_no_gpu_and_a_node_does() {
    let without_driver = |host: &str| {
        let text = format!("{host}: NVIDIA-SMI has failed\n{host}: Make sure that it runs\n");
        judged(DESIGN, with(healthy(), "more.txt", &text))
    };
    assert_eq!(without_driver("login1"), "accept");
    assert_eq!(without_driver("spare1"), "reject, gpu-missing 1");
}

#[test]
fn gpus_are_held_to_the_order_though_they_are_all_alike() {
    assert_eq!(judged("check?gpu=B200", healthy()), "reject, wrong-gpu 16");
    assert_eq!(judged(DESIGN, replaced("80GB HBM3", "PCIe")), "reject, wrong-gpu 16");
    assert_eq!(judged("check?gpus-per-node=8", healthy()), "reject, gpu-missing 16");
    assert_eq!(judged("check?nodes=32", healthy()), "cannot-judge");
    assert_eq!(judged("check", replaced("26.562", "13.281")), "reject, slow-link 16");
    assert_eq!(judged(DESIGN, replaced("NV18", "SYS")), "look-into, nvlink-inactive 16");
    let unlisted = collected(|_, _, output| {
        output
            .lines()
            .filter(|line| !line.contains(" Link "))
            .flat_map(|line| [line, "\n"])
            .collect()
    });
    assert_eq!(judged("check", unlisted), "reject, nvlink-inactive 16");
}

#[test]
fn an_adapter_is_only_as_fast_as_its_switch_and_its_like_show_what_it_should_offer() {
    let switch = "10:00.0 PCI bridge: Broadcom\n\tBus: primary=10, secondary=11, \
                  subordinate=13,\n\tCapabilities: [68] Express (v2) Upstream \
                  Port\n\tLnkCap:\tSpeed 32GT/s, Width x16\n\tLnkSta:\tSpeed 8GT/s, Width x16\n";
    let on_one = |change: &dyn Fn(String) -> String| {
        collected(
            |host, program, own| {
                if (host, program) == ("gpu05", "lspci") { change(own) } else { own }
            },
        )
    };
    assert_eq!(judged("check", on_one(&|own| own + switch)), "reject, pcie-narrow 1");
    let lesser = on_one(&|own| own.replace("x16", "x8"));
    assert!(judged("check", lesser).starts_with("look-into, pcie-narrow 1"));
}

#[test]
fn storage_ports_do_not_stand_in_for_a_dead_rail() {
    // Six like ports, of which the first four are beside the GPUs.
    let host = |down: usize, has_layout: bool| {
        let mut text = String::new();
        for port in 0..6 {
            let state = if port == down { "Down\nPhysical state: Polling" } else { "Active" };
            text +=
                &format!("CA 'mlx5_{port}'\nCA type: MT4129\nPort 1:\nState: {state}\nRate: 400\n");
        }
        if has_layout {
            text += "\tGPU0\tGPU1\tGPU2\tGPU3\tmlx5_0\tmlx5_1\tmlx5_2\tmlx5_3\tmlx5_4\tmlx5_5\n";
            for gpu in 0..4 {
                let peers = (0..4).map(|peer| if peer == gpu { "\tX" } else { "\tNV18" });
                let ports = (0..6).map(|port| if port == gpu { "\tPIX" } else { "\tSYS" });
                text += &format!("GPU{gpu}{}\n", peers.chain(ports).collect::<String>());
            }
        }
        (1..=8).map(|nth| File::text(&format!("gpu0{nth}.txt"), text.clone())).collect()
    };
    assert_eq!(judged(DESIGN, host(2, true)), "reject, port-down 8");
    assert_eq!(judged(DESIGN, host(5, true)), "accept");
    assert_eq!(judged(DESIGN, host(2, false)), "cannot-judge");
}

#[test]
fn counters_that_were_not_all_read_pass_nothing() {
    let summary = "## Summary: 99 nodes checked, 0 bad nodes found\n";
    let errors =
        |text: &str| judged("check", with(healthy(), "errors.txt", &format!("{text}\n{summary}")));
    assert_eq!(errors("## Suppressed: PortXmitWait"), "accept");
    assert_eq!(errors("## Suppressed: SymbolErrorCounter"), "cannot-judge");
    assert_eq!(errors("ibwarn: [12] query_and_dump: PMA query failed on leaf3"), "cannot-judge");
    let sum = "Errors for 0x65 \"leaf01\"\nGUID 0x65 port ALL: [SymbolErrorCounter == 65535]";
    assert_eq!(errors(sum), "look-into, diagnosed 0");
    let symbols =
        "Physical Counters and BER Info\nEffective Physical BER : 15E-255\nSymbol BER : 3E-7\n";
    assert_eq!(
        judged("check", with(healthy(), "gpu02/mlx5_1.txt", symbols)),
        "reject, link-errors 1"
    );
}

#[test]
fn a_pair_that_never_connected_or_has_no_believable_rate_does_not_pass() {
    let refused = with(healthy(), "gpu02/write.txt", "Couldn't connect to gpu03:18515\n");
    assert_eq!(judged(DESIGN, refused), "reject, incomplete 1");
    let table = "gpu01,gpu02,2\ngpu01,gpu03,2\ngpu02,gpu03,2\n";
    assert_eq!(judged(DESIGN, with(healthy(), "pairs.csv", table)), "cannot-judge");
}

#[test]
fn a_table_of_pairs_is_read_by_its_headings_and_units_and_a_plan_is_not_one() {
    let rows = [(1, 2, 390), (1, 3, 190), (2, 3, 191), (1, 4, 389), (2, 4, 391), (3, 4, 189)];
    let table = |heading: &str, row: fn(u32, u32, u32) -> String| {
        let lines = rows.map(|(a, b, rate)| row(a, b, rate) + "\n").concat();
        judged("check?nic-gbps=400", with(Vec::new(), "table.csv", &format!("{heading}\n{lines}")))
    };
    let slow = "reject, slow-host 1";
    assert_eq!(table("Gbps,run,From,To", |a, b, rate| format!("{rate},7,n{a},n{b}")), slow);
    assert_eq!(table("src,dst,rate", |a, b, rate| format!("n{a},n{b},{rate} Gb/s")), slow);
    let mixed = |a, b, rate| match rate {
        ..200 => format!("n{a} n{b} {rate}000 Mbits/sec"),
        _ => format!("n{a} n{b} {rate} Gbits/sec"),
    };
    assert_eq!(table("", mixed), slow);
    assert_eq!(table("src,dst,gbps", |a, b, _| format!("n{a},n{b},400")), "cannot-judge");
    let cable = |a, b, _| format!("node{a},{b},leaf{b},{a},400");
    assert_eq!(table("A Device,A Port,B Device,B Port,Gbps", cable), "cannot-judge");
}

#[test]
fn hosts_stay_apart_when_only_their_domains_or_their_files_differ() {
    let hosts_with = |name: &dyn Fn(usize) -> String| {
        let renamed = healthy().into_iter().enumerate().map(|(nth, file)| {
            File::text(&file.name, file.as_utf8().replace(&file.name[..5], &name(nth)))
        });
        let answer = check("check", renamed.collect());
        let rows = answer.report.result["coverage"]["rows"].as_array().unwrap().iter();
        let hosts: usize = rows.map(|row| row["hosts"].as_array().unwrap().len()).sum();
        format!("{} {hosts}", answer.report.result["verdict"].as_str().unwrap())
    };
    assert_eq!(hosts_with(&|nth| format!("n{}.rack{}", nth % 4, nth / 4)), "accept 16");
    assert_eq!(hosts_with(&|_| "localhost.localdomain".into()), "accept 16");
    assert_eq!(hosts_with(&|nth| format!("n{}", nth.max(1))), "cannot-judge 15");
}

#[test]
fn planned_leaves_that_no_file_covers_are_in_doubt() {
    let site = Site::new(true, 2, 4);
    let mut all = files(&site, 0, 0);
    all.retain(|file| (1..=4).any(|leaf| file.name.contains(&format!("lldp/leaf0{leaf}"))));
    assert_eq!(judged("check", with(all, "plan.dot", &outputs::ptm(&site))), "cannot-judge");
}

#[test]
fn every_usual_heading_names_its_host() {
    let site = Site::new(false, 2, 4);
    let ibstats: BTreeMap<_, _> = (0..3)
        .map(|nth| (&site.hosts[nth].name, outputs::of_host(&site, nth).remove(0).1))
        .collect();
    for heading in
        ["=== H ===", "==> H.txt <==", "### H", "H | CHANGED | rc=0 >>", "[1] 10:11:12 [SUCCESS] H"]
    {
        let part =
            |(host, own): (&&String, _)| format!("{}\n{own}", heading.replacen('H', host, 1));
        let answer =
            check("check", vec![File::text("all.txt", ibstats.iter().map(part).collect())]);
        assert_eq!(answer.report.result["files"][2]["host"], "gpu03", "{heading}");
    }
}

#[test]
fn a_prefix_is_stripped_or_named_and_never_hides_a_fault() {
    let narrow =
        collected(
            |host, _, own| {
                if host == "gpu05" { own.replace("Rate: 400", "Rate: 200") } else { own }
            },
        );
    let pairs = outputs::pairs(&Site::new(false, 2, 4));
    let prefixed = |prefix: fn(usize) -> String| {
        let all = File::text("all.txt", in_one_text(&narrow, prefix));
        judged(DESIGN, with(vec![all], "pairs.csv", &pairs))
    };
    let known: [fn(usize) -> String; 3] = [
        |nth| format!("[{nth}] "),
        |nth| format!("root@gpu{:02}: ", nth + 1),
        |nth| format!("Jan 02 10:00:01 gpu{:02} sh[12]: ", nth + 1),
    ];
    for prefix in known {
        assert_eq!(prefixed(prefix), "reject, slow-link 1", "{}", prefix(0));
    }
    assert_eq!(prefixed(|nth| format!("pod{nth} main ")), "look-into, unread 0");
}

#[test]
fn mlxlinks_rate_is_held_to_like_hosts_and_to_the_order() {
    let hosts = |odd: (&str, &str), usual: (&str, &str)| -> Vec<File> {
        let file = |nth| {
            let (speed, width) = if nth == 2 { odd } else { usual };
            let text =
                format!("Operational Info\nState : Active\nSpeed : {speed}\nWidth : {width}\n");
            File::text(&format!("gpu{nth}/mlxlink-mlx5_3.txt"), text)
        };
        (0..4).map(file).collect()
    };
    let (full, half) = (("IB-NDR", "4x"), ("IB-NDR", "2x"));
    assert_eq!(judged("check", hosts(half, full)), "reject, slow-link 1");
    assert_eq!(judged("check", hosts(("IB-HDR", "4x"), full)), "reject, slow-link 1");
    assert_eq!(judged("check?nic-gbps=400", hosts(half, half)), "look-into, design-rate 4");
    assert!(!judged("check?nic-gbps=200", hosts(half, half)).contains(','));
}

#[test]
fn a_job_that_hung_or_lost_gpudirect_on_one_host_is_looked_into() {
    let log = |change: &dyn Fn(String) -> String| {
        let lines = [
            "comm 0x1 rank 0 nranks 64 - Init START",
            "Channel 00/0 : 1[0] -> 0[0] [send] via NET/IB/0/GDRDMA",
            "comm 0x1 rank 0 nranks 64 - Init COMPLETE",
        ];
        let of_host =
            |nth| lines.map(|line| format!("gpu{nth:02}:7:7 [0] NCCL INFO {line}\n")).concat();
        let text: String = (1..=16)
            .map(|nth| if nth == 5 { change(of_host(nth)) } else { of_host(nth) })
            .collect();
        judged(DESIGN, with(healthy(), "job.log", &text))
    };
    assert_eq!(log(&|own| own), "accept");
    assert_eq!(log(&|own| own.replace("Init COMPLETE", "")), "look-into, nccl-warning 1");
    assert_eq!(
        log(&|own| own + "[rank40]: Watchdog caught collective operation timeout: WorkNCCL\n"),
        "look-into, nccl-warning 0"
    );
    assert_eq!(
        log(&|own| own
            + "gpu05:7:7 [0] NCCL INFO NET/IB : GPU Direct RDMA Disabled for HCA 3 'mlx5_3'\n"),
        "look-into, gpudirect-off 1"
    );
}

#[test]
fn a_host_that_gave_no_result_is_named() {
    let square = |last: &str| {
        format!(",gpu03,gpu01,gpu02\ngpu03,,390,{last}\ngpu01,391,,{last}\ngpu02,{last},{last},\n")
    };
    assert_eq!(judged(DESIGN, with(healthy(), "square.csv", &square("390"))), "accept");
    assert_eq!(
        judged(DESIGN, with(healthy(), "square.csv", &square("N/A"))),
        "look-into, unread 0"
    );

    let mut text = in_one_text(&healthy()[..15], |nth| format!("{nth:2}: "));
    text += "srun: error: gpu16: task 15: Exited with exit code 1\n";
    assert_eq!(judged(DESIGN, with(Vec::new(), "all.txt", &text)), "look-into, command-failed 1");
}

#[test]
fn link_downs_between_two_readings_count_though_they_are_few() {
    let readings = |later: u32| {
        let reading = |downs| {
            format!(
                "Errors for 0x10 \"leaf0\"\n   GUID 0x10 port 7: [LinkDownedCounter == {downs}]\n\n\
                 ## Summary: 20 nodes checked, 1 bad nodes found\n##          200 ports checked, 1 ports have errors beyond threshold\n"
            )
        };
        judged(
            DESIGN,
            with(
                with(healthy(), "errors-before.txt", &reading(1)),
                "errors-after.txt",
                &reading(later),
            ),
        )
    };
    assert_eq!(readings(2), "accept");
    assert_eq!(readings(9), "look-into, link-errors 0");
}

#[test]
fn the_collecting_script_may_stay_in_the_folder() {
    let script = check("check?export=collector", Vec::new()).export.unwrap();
    assert_eq!(judged(DESIGN, [healthy(), vec![script]].concat()), "accept");
}

#[test]
fn a_gpu_stuck_between_idle_and_full_speed_is_looked_into() {
    let at = |speed: &str| {
        let change = |own: String| own.replacen("Speed 2.5GT/s", &format!("Speed {speed}GT/s"), 2);
        judged(DESIGN, collected(|host, _, own| if host == "gpu05" { change(own) } else { own }))
    };
    assert_eq!([at("5"), at("32")], ["accept", "accept"]);
    assert_eq!(at("16"), "look-into, pcie-narrow 1");
}

#[test]
fn a_fabric_that_did_not_all_answer_is_not_accepted() {
    let fabric = outputs::infiniband(&Site::new(false, 2, 4), 0);
    let timeout = "src/query_smp.c:195; umad (DR path slid 0; dlid 0; 0,1,33 Attr 0x11:0) bad status 110; Connection timed out\n";
    assert_eq!(judged(DESIGN, with(healthy(), "fabric.txt", &fabric)), "accept");
    assert_eq!(
        judged(DESIGN, with(healthy(), "fabric.txt", &(timeout.to_owned() + &fabric))),
        "look-into, diagnosed 0"
    );
}
