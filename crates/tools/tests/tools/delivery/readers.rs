//! Each reader on a small invented file: what it must find, however the file was saved or damaged.

use fabricalc_kit::engine::Detail;
use fabricalc_kit::file::File;
use fabricalc_tools::ENGINE;
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};

use super::site::Site;
use super::{files, items};
use crate::{answer, assert_holds, scenario, with_files};

const IBSTATUS: &str = "\
Infiniband device 'mlx5_0' port 1 status:
\tstate:\t 2: INIT
\tphys state:\t 5: LinkUp
\trate:\t 200 Gb/sec (4X HDR)
\tlink_layer:\t InfiniBand
";
const IBLINKINFO: &str = r#"0x00000000000000a1 "   bee HCA-1"  5 1[  ] ==( 4X 25.78125 Gbps Active/  LinkUp)==>  0x00000000000000b0 9 7[  ] "hive" ( Could be 53.125 Gbps)
0x00000000000000b0 "  hive"  9 8[  ] ==(     Down/ Polling)==>    [  ] "" ( )
"#;
const DATABASE: &str = r#"START_NODES
NodeType,NodeGUID,NodeDesc
1,0xa1,"bee mlx5_0"
2,0xb0,"hive, the switch"
END_NODES
START_PORTS
NodeGuid,PortNum,LID,PortState,LinkWidthActv,LinkSpeedActv
0xa1,1,5,4,16,2052
END_PORTS
START_LINKS
NodeGuid1,PortNum1,NodeGuid2,PortNum2
0xa1,1,0xb0,7
END_LINKS
START_PM_INFO
NodeGUID,PortNumber,symbol_error_counter,port_xmit_wait
0xb0,7,500,9
END_PM_INFO
"#;
const STAGES: &str =
    "-I- Stage   Warnings   Errors\n-I- Discovery   3   0\n-I- Links Check   0   2\n";
const PERFQUERY: &str =
    "# Port counters: Lid 9 port 7\nLinkDownedCounter:.......40\nPortXmitWait:....99999\n";
const MLXLINK: &str = "\
root@bee7:~# mlxlink -d mlx5_2
Operational Info
State : Active
Speed : 100G
Supported Info
Enabled Link Speed (Ext.) : 0x0 (400G_4X,100G_1X)
Supported Cable Speed (Ext.) : 0x0 (400G_4X,200G_2X)
";
const LLDP: &str = "\
admin@bee7:~$ lldpctl
Interface: eth1, via: LLDP
  SysName: top1.example
  PortID: ifname Ethernet1/1
Interface: eth2, via: LLDP
  SysName: top1
  PortID: ifname Ethernet1/2
top1#show lldp neighbors
Port   Neighbor Device ID   Neighbor Port ID   TTL
------ -------------------- ------------------ ---
Et1/1  bee7                 0200.0000.0001     120
Ma1    far1                 Ethernet9          120
";
const YAML: &str = "\
- topology: spare
  flat: true
- topology: racks
  cluster_default: true
  block:
    block_sizes: [4]
    blocks:
      - block: a
        nodes: n[1-4]
      - block: b
        nodes: n[5-7]
";
/// 23,000 MiB/s is 192.9 Gb/s, and half of that each way.
const PERFTEST: &str = "\
   RDMA_Write Bidirectional BW Test
 Dual-port : OFF\tDevice : mlx5_4
 #bytes #iterations BW peak[MB/sec] BW average[MB/sec] MsgRate[Mpps]
 1048576 5000 24000.00 23000.00 0.023
";
const LSTOPO: &str = r#"<topology version="2.0"><object type="Machine" nodeset="0x3"><info name="HostName" value="bee7"/>
<object type="Package" nodeset="0x1"><object type="Bridge" bridge_type="1-1">
<object type="PCIDev" gp_index="1" pci_busid="0000:01:00.0" pci_type="0302 [10de:0000]"/>
<object type="PCIDev" pci_busid="0000:02:00.0" pci_type="0207 [15b3:0000]"/></object>
<object type="PCIDev" pci_busid="0000:03:00.0" pci_type="0300 [1a03:0000]"/></object>
<object type="Package" nodeset="0x2"><object type="PCIDev" pci_busid="0000:81:00.0" pci_type="0302 [10de:0000]"><object type="OSDev" gp_index="7"/></object></object></object>
<distances2hetero name="NVLinkBandwidth"><indexes>PCIDev:1 </indexes><indexes>OSDev:7</indexes><u64values>0 100000 </u64values><u64values>100000 0</u64values></distances2hetero></topology>
"#;
const SQUARE: &str = ";a1;a2;a3;a4\na1;-;90,5;91;40\na2;90;-;92;41\na3;91;92;-;FAIL\n";
const TRAYS: &str = r#"<system version="2"><cpu host_hash="1" numaid="0">
<pci busid="0000:01:00.0" class="0x120000"><gpu dev="0"><xgmi target="0000:02:00.0" count="1" tclass="0x120000"/></gpu></pci>
<pci busid="0000:02:00.0" class="0x120000"><gpu dev="1"/></pci><nic><net name="mlx5_0_dma"/></nic></cpu>
<cpu host_hash="2" numaid="0"><pci busid="0000:01:00.0" class="0x120000"><gpu dev="0"/></pci></cpu></system>
"#;
const NVBANDWIDTH: &str = "\
Device 0: Invented
Device 1: Invented
Running all_to_one_write_ce.
memcpy CE GPU(row) <- GPU(column) bandwidth (GB/s)
 0 1
0 50.00 50.00
Running device_to_device_memcpy_read_ce.
 Invalid value when checking the pattern at 0x1
";
const SCONTROL: &str = "SwitchName=a Level=0 Nodes=\"n1 n2 n2\"\nSwitchName=t Level=1 \
                        Nodes=n[1-2] Switches=a\nSwitchName=b Level=0 Nodes=n3\n";

/// Each text, its format, its items by code and place, and more of its result.
fn cases() -> Vec<(&'static str, &'static str, Vec<&'static str>, Value)> {
    let lstopo_pairs = json!({ "GPU0-GPU1": "direct-link", "GPU0-NIC0": "pcie-switch", "GPU1-NIC0": "cross-socket" });
    vec![
        (IBSTATUS, "ibstatus", vec!["port-down mlx5_0"], json!({})),
        (
            "0000:01:00.0 mlx5_0 (MT4129 - x) fw 1 port 1 (DOWN  ) ==> ib0 (Down)\n",
            "ibdev2netdev",
            vec!["port-down mlx5_0"],
            json!({}),
        ),
        (
            IBLINKINFO,
            "iblinkinfo",
            vec!["slow-link bee HCA-1 to hive port 7"],
            json!({ "fabric": { "port_gbps": 100.0 } }),
        ),
        // Two lanes of NDR.
        (
            DATABASE,
            "ibdiagnet",
            vec!["link-errors bee mlx5_0 to hive, the switch port 7"],
            json!({ "fabric": { "links": 1, "port_gbps": 200.0 } }),
        ),
        (STAGES, "ibdiagnet", vec!["diagnosed "], json!({})),
        (PERFQUERY, "perfquery", vec!["link-errors LID 9 port 7"], json!({})),
        (MLXLINK, "mlxlink", vec!["slow-link bee7 mlx5_2"], json!({})),
        (
            LLDP,
            "lldp",
            vec!["one-sided bee7 eth2 to top1 Ethernet1/2"],
            json!({ "fabric": { "nodes": 1, "links": 2 } }),
        ),
        (
            YAML,
            "slurm-yaml",
            vec!["slurm-topology file0"],
            json!({ "fabric": { "hosts": 7, "leaves": 2 } }),
        ),
        (PERFTEST, "perftest", vec![], json!({})),
        (
            LSTOPO,
            "lstopo",
            vec![],
            json!({ "topology": { "gpus": 2, "direct_links": [4, 4], "pairs": lstopo_pairs }, "files": [{ "host": "bee7" }] }),
        ),
        (SQUARE, "pairwise", vec!["slow-host a4"], json!({})),
        (
            TRAYS,
            "nccl-xml",
            vec!["fleet-differs file0, part 2"],
            json!({ "fleet": { "nodes": 2 } }),
        ),
        (
            NVBANDWIDTH,
            "nvbandwidth",
            vec!["corrupt "],
            json!({ "bandwidth": { "cells": {}, "gpus": 2 } }),
        ),
        (SCONTROL, "slurm-tree", vec!["islands "], json!({ "fabric": { "hosts": 3, "links": 4 } })),
    ]
}

#[test]
fn each_file_reads_alike_plain_quoted_stamped_or_from_windows() {
    for (text, format, expected, more) in cases() {
        let prefixed =
            |prefix: &str| text.lines().map(|line| format!("{prefix}{line}\n")).collect::<String>();
        for saved in [
            text.into(),
            prefixed("> "),
            prefixed("[2026-01-02 03:04:05] "),
            format!("\u{feff}{}", text.replace('\n', "\r\n")),
        ] {
            let answer = answer(&with_files("check", &[&saved]));
            let found: Vec<String> = items(&answer)
                .iter()
                .map(|item| {
                    format!(
                        "{} {}",
                        item["code"].as_str().unwrap(),
                        item["place"].as_str().unwrap()
                    )
                })
                .collect();
            assert_eq!(found, expected, "{saved}");
            assert_eq!(answer.report.result["files"][0]["format"], format, "{saved}");
            assert_holds(&answer.report.result, more.clone());
        }
    }
}

#[test]
fn perftest_is_held_to_the_line_rate_one_way() {
    let verdict =
        |query: &str| answer(&with_files(query, &[PERFTEST])).report.result["verdict"].clone();
    let verdicts =
        ["check", "check?nic-gbps=50", "check?nic-gbps=100", "check?nic-gbps=200"].map(verdict);
    assert_eq!(verdicts, ["cannot-judge", "cannot-judge", "accept", "reject"]);
}

#[test]
fn an_mi300_has_its_links_and_an_adapter_its_own_name() {
    let topology = &answer(&with_files("check?node=0", &[TRAYS])).report.result["topology"];
    assert_holds(
        topology,
        json!({ "gpus": 2, "worst_all_gpus": "direct-link", "unclassified": [] }),
    );
    assert!(topology["environment"].as_str().unwrap().ends_with("==mlx5_0"));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    /// `PROPTEST_CASES` makes this a longer fuzz.
    #[test]
    fn a_damaged_file_gets_an_answer_or_one_line(
        which: Index,
        kind in 0..8usize,
        edits in prop::collection::vec(any::<(Index, Index, Index, Index)>(), 1..6),
    ) {
        let mut site = Site::new(kind == 4, 1, 2);
        site.hosts.truncate(2);
        let mut all = match kind {
            0..=4 => files(&site, kind + 1, kind),
            _ => vec![File::text("alone", which.get(&cases()).0.into())],
        };
        let bytes = &mut which.get_mut(&mut all).bytes;
        for (at, length, insert, from) in edits {
            let (at, from) = (at.index(bytes.len() + 1), from.index(bytes.len() + 1));
            let copied = bytes[from..bytes.len().min(from + 90)].to_vec();
            let odd: [&[u8]; 14] = [b"", b"\n", b" ", b"0", b"65535", b"99999999999999999999", b"NaN", b"-1", "é".as_bytes(), b"\"", b":", b"[", &copied, &copied];
            bytes.splice(at..(at + length.index(16)).min(bytes.len()), insert.get(&odd).to_vec());
        }
        let mut scenario = scenario("check");
        scenario.give_files(all);
        match ENGINE.answer(&scenario, Detail::Pictures, &|_| {}) {
            Ok(answer) => prop_assert!(answer.view.key_figures.iter().all(|own| !own.value.contains("NaN"))),
            Err(refusal) => prop_assert_eq!(refusal.to_string().lines().count(), 1),
        }
    }
}
