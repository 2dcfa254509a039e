//! The readers, on invented logs.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use fabricalc_catalogue::gpus;
use fabricalc_model::collective::{Collective, Transport};

use super::read;
use super::run::{Clue, Format, Logged, MOST_RUNS, Row, Run};
use crate::stored::captures::{self, Contents};

const HEAD: &str = "\
# Collective test starting: all_reduce_perf
# nThread 1 nGpus 1 minBytes 8 maxBytes 1000000000 step: 2(factor)
#  Rank  0 Group  0 Pid   7 on  alpha device  0 [0000:1b:00] NVIDIA GH200 120GB
#  Rank  1 Group  0 Pid   8 on  beta device  0 [0000:1b:00] NVIDIA GH200 120GB
#  Rank  2 Group  0 Pid   9 on  alpha device  1 [0000:2b:00] NVIDIA GH200 120GB
#  Rank  3 Group  0 Pid   6 on  beta device  1 [0000:2b:00] NVIDIA GH200 120GB
alpha:7:7 [0] NCCL INFO NET/IB : Using [0]mlx5_0:1/RoCE [1]mlx5_1:1/RoCE [RO]; OOB \
                    eth0:192.0.2.1<0>
";
/// 1 GB in 20 ms is 50 GB/s, and four ranks make that 75.
const TABLE: &str = "\
#  size  count  type  redop  root  time  algbw  busbw #wrong  time  algbw  busbw #wrong
      8      2  float   sum    -1  20.00  0.00   0.00      0  19.00  0.00   0.00      0
1000000000 250000000 float sum -1  20000 50.00  75.00      0  25000 40.00  60.00      0
# Out of bounds values : 0 OK
";
const OSU: &str = "# OSU MPI Multiple Bandwidth / Message Rate Test v7.3\n# [ pairs: 4 ] [ window \
                   size: 64 ]\n# Datatype: MPI_CHAR.\n# Size MB/s Messages/s\n1000 8000.00 \
                   8000000.00\n";
const JSON: &str = r#"{"args":["./build/all_gather_perf"],"env":["NCCL_P2P_DISABLE=1"],"nccl_version":22703,
"config":{"devices":[{"rank":0,"hostname":"a","device_info":"NVIDIA B200"},{"rank":1,"hostname":"a"}]},
"results":[{"size":1000000000,"redop":"none","root":"  -1","out_of_place":null,
"in_place":{"time":20000,"alg_bw":50,"bus_bw":25,"nwrong":"nan"}}],"out_of_bounds":{"count":3}}"#;

fn only(text: &str) -> Run {
    let mut runs = read(text).unwrap();
    assert_eq!(runs.len(), 1, "{text}");
    runs.remove(0).run
}

#[test]
fn a_log_gives_its_hardware_whatever_stands_before_its_lines() {
    let log = format!("{HEAD}{TABLE}");
    let run = only(&log);
    assert_eq!((run.ranks, run.nodes, run.nics_used), (Some(4), Some(2), Some(2)));
    assert_eq!((run.gpu, run.transport), (gpus::named("GH200"), Some(Transport::Roce)));
    assert_eq!(run.curve(), [(8.0, 19.0 * 1e-6), (1e9, 0.02)]);
    for prefix in ["[1,0]<stdout>:", " 0: ", "[0] ", "    ", "> ", "2026-01-01T10:00:00Z launcher "]
    {
        assert_eq!(
            only(&log.lines().map(|line| format!("{prefix}{line}\n")).collect::<String>()),
            run,
            "{prefix}"
        );
    }
    assert_eq!(only(&log.replace('#', "")), run);
}

#[test]
fn every_layout_gives_the_same_row() {
    let layouts = [
        "1000000000 250000000 float sum -1 20000 50.00 75.00 0 25000 40.00 60.00 0",
        "1000000000 250000000 float sum 20000 50.00 75.00 5e-07 25000 40.00 60.00 5e-07",
        "1000000000 250000000 float 20000 50.00 75.00 N/A 25000 40.00 60.00 N/A",
        "size count type root time algbw busbw error time algbw busbw error\n1000000000 250000000 \
         float 0 20000 50.00 75.00 0e+00 25000 40.00 60.00 0e+00",
        "bytes N type op time algbw busbw res time algbw busbw res\n1000000000 250000000 float \
         sum 20.000 50.00 75.00 2e-07 25.000 40.00 60.00 2e-07",
        "[1,0]<stdout>:1000000000 250000000 half sum -1[1,0]<stdout>: 2.0e+04 50.00 75.00 \
         0[1,0]<stdout>: 25000 40.00 60.00 0",
        "[0] 1000000000 250000000 half sum -1[0] 2.0e+04 50.00 75.00 0[0] 25000 40.00 60.00 0",
        "[1,0]<stdout>:1000000000 250000000 half sum -1[1,0]<stdout>: 2.0e+04 50.00 75.00 \
         0[1,0]<stdout>: 25000 40.00 60.00 0",
        "[0] 1000000000 250000000 half sum -1 [0] 2.0e+04 50.00 75.00 0 [0] 25000 40.00 60.00 0",
        "1000000000 250000000 float sum -1 20000 50.00 75.00 0 25000 40.00 60.00 0 2026-01-01 \
         10:00:00",
        "size count type redop root time algbw busbw #wrong min max p99 cv time algbw busbw \
         #wrong min max p99 cv\n1000000000 250000000 float sum -1 20000 50.00 75.00 0 9 9 9 9 \
         25000 40.00 60.00 0 9 9 9 9",
        "size count type redop root cputime algbw busbw #wrong cputime algbw busbw #wrong \
         timestamp\n1000000000 250000000 float sum -1 5.00 50.00 75.00 0 5.00 40.00 60.00 0 \
         2026-01-01 10:00:00",
        "1000000000 250000000 float sum -1a:7:7 [0] NCCL INFO Launch mode\n 20000 50.00 75.00 0 \
         25000 40.00 60.00 0",
    ];
    let row = Row {
        bytes: 1_000_000_000,
        microseconds: 2e4,
        busbw_gbs: 75.0,
        in_place_microseconds: 25e3,
        wrong: 0.0,
    };
    for layout in layouts {
        let run = only(layout);
        assert_eq!((run.rows.as_slice(), run.ranks), ([row].as_slice(), Some(4)), "{layout}");
    }
    assert_eq!(
        only("bytes N type op time algbw busbw res\n1000000000 9 int max 20.0 50.00 75.00 0e+00")
            .curve(),
        [(1e9, 0.02)]
    );
}

#[test]
fn columns_name_the_collective_unless_two_fit() {
    let cases = [
        ("sum -1", "75.00", ["0", "0"], Some(Collective::AllReduce)),
        ("sum -1", "37.50", ["0", "0"], Some(Collective::ReduceScatter)),
        ("none -1", "37.50", ["0", "0"], Some(Collective::AllGather)),
        ("none -1", "37.50", ["0", "N/A"], Some(Collective::AllToAll)),
        ("none -1", "37.50", ["N/A", "N/A"], None),
        ("sum -1", "50.00", ["0", "N/A"], Some(Collective::SendRecv)),
        ("none 0", "50.00", ["0", "0"], Some(Collective::Broadcast)),
        ("sum 0", "50.00", ["0", "0"], Some(Collective::Reduce)),
    ];
    for (operation, busbw, [out, within], collective) in cases {
        let row = format!(
            "1000000000 9 float {operation} 20000 50.00 {busbw} {out} 20000 50.00 {busbw} {within}"
        );
        assert_eq!(only(&row).collective, collective, "{row}");
    }
}

#[test]
fn a_list_of_ranks_is_trusted_only_when_whole() {
    let cut: String = HEAD.lines().take(4).map(|line| format!("{line}\n")).collect();
    for head in [cut, HEAD.replace("beta", "alpha")] {
        let run = only(&format!("{head}{TABLE}"));
        assert_eq!((run.ranks, run.nodes), (Some(4), None));
    }
    let alone: String = HEAD.lines().take(3).map(|line| format!("{line}\n")).collect();
    assert!(only(&format!("{alone}{alone}{TABLE}")).has(Clue::WithoutMpi));
}

#[test]
fn one_file_holds_runs_of_several_kinds() {
    let runs = read(&format!("{HEAD}{TABLE}{OSU}{}", TABLE.replace("0 OK", "2 FAILED"))).unwrap();
    let found: Vec<_> = runs
        .iter()
        .map(|logged| &logged.run)
        .map(|run| (run.format, run.peak_busbw_gbs(), run.pairs, run.has(Clue::Failed)))
        .collect();
    let nccl = Format::NcclTests;
    assert_eq!(
        found,
        [
            (nccl, 75.0, None, false),
            (Format::OsuPairs, 8.0, Some(4), false),
            (nccl, 75.0, None, true)
        ]
    );
}

#[test]
fn columns_are_found_by_their_headings() {
    let tables = [
        "size count type redop root iters time algbw busbw #wrong time algbw busbw \
         #wrong\n1000000000 9 float sum -1 20 20000 50.00 75.00 0 25000 40.00 60.00 0",
        "size count type redop root busbw algbw time #wrong busbw algbw time #wrong\n1000000000 9 \
         float sum -1 75.00 50.00 20000 0 60.00 40.00 25000 0",
        "count size type redop root time algbw busbw #wrong algo time algbw busbw #wrong node\n9 \
         1000000000 float sum -1 20000 50.00 75.00 0 RING 25000 40.00 60.00 0 7",
    ];
    for table in tables {
        assert_eq!(only(table).rows, only(TABLE).rows[1..], "{table}");
    }
    assert!(
        only("1000000000 9 float sum -1 20 20000 50.00 75.00 0 25000 40.00 60.00 0")
            .has(Clue::Inconsistent)
    );
}

#[test]
fn a_run_that_stops_is_unfinished() {
    let unfinished = |text: &str| -> Vec<bool> {
        read(text).unwrap().iter().map(|logged| logged.run.has(Clue::Unfinished)).collect()
    };
    let rows: Vec<&str> = TABLE.lines().collect();
    assert_eq!(unfinished(HEAD), [true]);
    assert_eq!(unfinished(&format!("{HEAD}{}", rows[..2].join("\n"))), [true]);
    assert_eq!(unfinished(&format!("{HEAD}{}", rows[..3].join("\n"))), [false]);
    assert_eq!(unfinished(&format!("{HEAD}{HEAD}{TABLE}")), [true, false]);
}

#[test]
fn wrong_values_count_except_in_place_in_an_all_to_all() {
    let wrong = |text: &str| only(text).rows.iter().map(|row| row.wrong).sum::<f64>();
    let row = |operation: &str, checks: [&str; 2]| {
        format!(
            "1000000000 9 float {operation} 20000 50.00 37.50 {} 20000 50.00 37.50 {}\n",
            checks[0], checks[1]
        )
    };
    assert_eq!(wrong(&row("sum -1", ["nan", "0"])), 1.0);
    assert_eq!(wrong(&row("sum -1", ["0", "7"])), 7.0);
    let all_to_all = "# Collective test starting: alltoall_perf\n";
    assert_eq!(wrong(&format!("{all_to_all}{}", row("none -1", ["0", "7"]))), 0.0);
    assert_eq!(wrong(&format!("{all_to_all}{}", row("none -1", ["3", "7"]))), 3.0);
}

#[test]
fn json_counts_every_rank_of_a_process_and_not_the_hosts_time() {
    let file = JSON
        .replace("\"config\":{", "\"config\":{\"ngpus\":4,")
        .replace("\"rank\":1,\"hostname\":\"a\"", "\"rank\":4,\"hostname\":\"b\"");
    let run = only(
        &file
            .replace("\"time\":20000", "\"cpu_time\":7.5")
            .replace("bus_bw\":25", "bus_bw\":43.75"),
    );
    assert_eq!((run.ranks, run.nodes, run.curve()), (Some(8), Some(2), vec![(1e9, 0.02)]));
    assert!(only(&JSON.replace("all_gather", "alltoallv")).has(Clue::OtherCollective));
}

#[test]
fn json_is_read() {
    let run = only(JSON);
    assert_eq!((run.collective, run.gpu), (Some(Collective::AllGather), gpus::named("B200")));
    assert_eq!((run.ranks, run.nodes, run.curve()), (Some(2), Some(1), vec![(1e9, 0.02)]));
    assert!(run.has(Clue::Failed) && run.has(Clue::PeerToPeerOff));
}

#[test]
fn what_cannot_be_read_is_named() {
    let problem = |text: &str| read(text).unwrap_err().to_string();

    assert!(
        problem(&TABLE.replace('.', ",")).starts_with("line 2: the benchmark has no readable row")
    );
    assert!(problem("# OSU MPI Latency Test v7\n1 2.0").contains("neither"));
    assert!(problem(&TABLE.repeat(MOST_RUNS + 1)).contains("limit of 25,000"));
    assert_eq!(only(&TABLE.replace("40.00", "forty")).unread_rows, 1);
    assert_eq!(read("GPU0 X NV18\n1 2 3\n"), Ok(Vec::new()));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        cases: 2000,
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_log_is_refused_or_survives_a_link(
        which in 0..3usize,
        edits in prop::collection::vec(any::<(Index, Index)>(), 1..6),
    ) {
        let odd = [
            "",
            "\n",
            "0",
            "-1",
            "nan",
            "inf",
            "1e300",
            "1e-300",
            "é",
            "N/A",
            "float",
            "Rank",
            "time",
            "99999999999999999",
            "benchmark-run",
            "[",
            "4294967295",
        ];
        let log = [&format!("{HEAD}{TABLE}"), OSU, JSON][which]
            .replace('\n', " \n ")
            .replace(':', ": ")
            .replace(',', " , ");
        let mut words: Vec<&str> = log.split(' ').filter(|word| !word.is_empty()).collect();
        for (place, word) in edits {
            *place.get_mut(&mut words) = odd[word.index(odd.len())];
        }
        for Logged { run, .. } in read(&words.join(" ")).unwrap_or_default() {
            prop_assert!(run.curve().iter().all(|(bytes, seconds)| (bytes / seconds).is_normal()));
            let stored =
                captures::write(&Contents { runs: vec![run.clone()], ..Contents::default() });
            prop_assert!(!stored.contains("alpha"));
            prop_assert_eq!(captures::read(&stored).unwrap().unwrap().runs, [run]);
        }
    }
}
