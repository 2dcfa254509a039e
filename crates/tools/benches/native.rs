//! Prints the native figures of `docs/performance.md`: the median time of a whole report, and its
//! peak heap.

use std::time::Instant;

use fabricalc_kit::engine::Detail;
use fabricalc_kit::file::File;
use fabricalc_kit::link;
use fabricalc_kit::scenario::Scenario;
use fabricalc_tools::{ENGINE, TOOLS};
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const RUNS: usize = 21;

fn main() {
    for gpus in [13_107, 131_072] {
        measure_link(&format!("size?gpus={gpus}&radix=128"));
    }
    for gpus in [104_857, 1_048_576] {
        measure_link(&format!("size?gpus={gpus}&radix=256"));
    }
    for gpus in [13_107, 131_072] {
        measure_link(&format!("size?gpus={gpus}&radix=128&build=lean&floor=on&other-networks=on"));
    }
    for fabric in ["gpus=4096", "gpus=32768", "gpus=131072&radix=128"] {
        measure_link(&format!("load?{fabric}&fail=spine0"));
    }
    for link in [
        "load?pattern=permutation&routing=ecmp",
        "load?gpus=131072&radix=128&pattern=permutation&routing=ecmp",
        "load?gpus=131072&radix=128&routing=ecmp",
        "load?preset=frontier&gpus=37888&pattern=shift",
        "load?preset=tpu-v5p&gpus=8960",
        "reliability?gpus=16384",
        "choose?gpus=16384",
        "choose?gpus=16384&model=deepseek-v3&routing=ecmp",
        "compare?a=%23/v1/size?gpus=1M%26radix=256&b=%23/v1/size?gpus=1M%26radix=256%26oversubscription=3",
        "train",
        "train?routing=ecmp&placement=scattered",
        "train?model=deepseek-v3&tp=1&pp=16&ep=64&order=tp,cp,dp,pp",
        "inference",
        "inference?instances=256",
    ] {
        measure_link(link);
    }

    let mut check = link::open(&TOOLS, "check").scenario;
    let chatter = "GPU 0: an invented line of a log, at 12.5 GB/s and with nothing to read in it\n"
        .repeat(130_000);
    let noisy = chatter + include_str!("../src/check/samples/two-islands.txt");
    check.give_files(vec![File::text("noisy", noisy)]);
    measure("check, a topology after 10 MB of other text", &check);
    let probe = File::text("probe", include_str!("../tests/frozen/probe-v1.json").into());
    check.give_files(vec![probe; 1000]);
    measure("check, 1,000 probe reports of 4 GPUs", &check);
}

fn measure_link(link: &str) {
    let opened = link::open(&TOOLS, &format!("#/v2/{link}"));
    assert_eq!(opened.problems, [], "{link} opens as it is written");
    measure(link, &opened.scenario);
}

fn measure(name: &str, scenario: &Scenario) {
    HEAP.reset_peak_usage();
    let timed = |_| {
        let start = Instant::now();
        ENGINE
            .answer(scenario, Detail::Report, &|_| {})
            .expect("the benchmark's scenarios have answers");
        start.elapsed()
    };
    let mut times: Vec<_> = (0..RUNS).map(timed).collect();
    times.sort();
    println!(
        "{:>9.2} ms {:>7.1} MB  {name}",
        times[RUNS / 2].as_secs_f64() * 1e3,
        HEAP.peak_usage() as f64 / 1e6
    );
}
