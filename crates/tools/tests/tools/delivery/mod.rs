//! Whole deliveries, all invented: each planted fault is found once and in its place.

mod cases;
mod outputs;
mod readers;
mod site;
mod unkind;

use std::collections::BTreeMap;

use fabricalc_kit::file::File;
use fabricalc_kit::report::Answer;
use proptest::prelude::*;
use serde_json::{Value, json};

use self::site::{BLOCK, Fault, Site};
use crate::{answer, scenario};

const LAYOUTS: usize = 6;

/// The hosts' outputs, laid out in one of the ways in which people gather them.
fn host_files(site: &Site, layout: usize) -> Vec<File> {
    let mut files = BTreeMap::<String, String>::new();
    for (nth, host) in site.hosts.iter().enumerate() {
        let name = &host.name;
        for (command, text) in outputs::of_host(site, nth) {
            let prefixed = |prefix: String| {
                text.lines().map(|line| format!("{prefix}{line}\n")).collect::<String>()
            };
            let (path, text) = match layout {
                0 => (format!("{name}/{command}.txt"), text),
                1 => (
                    format!("{command}/{name}.example.log"),
                    prefixed("2026-01-02T03:04:05.6Z ".into()),
                ),
                2 => (format!("{command}.txt"), prefixed(format!("{name}: "))),
                3 => (
                    format!("{command}.log"),
                    prefixed(format!("[pod/{name}/main] 2026-01-02T03:04:05Z ")),
                ),
                4 => (
                    format!("{command}.out"),
                    format!("---------------\n{name}\n---------------\n{text}"),
                ),
                _ => (
                    format!("job-{nth}.out"),
                    format!(
                        "== fabricalc-collect {name}: {command}\n{text}== fabricalc-collect \
                         {name}: end\n"
                    ),
                ),
            };
            *files.entry(format!("site/{path}")).or_default() += &text;
        }
    }
    files.into_iter().map(|(path, text)| File::text(&path, text)).collect()
}

fn files(site: &Site, layout: usize, format: usize) -> Vec<File> {
    let mut files = host_files(site, layout);
    files.push(File::text("site/pairs.csv", outputs::pairs(site)));
    if site.is_ethernet {
        files.extend(site.switches().into_iter().map(|switch| {
            File::text(&format!("site/lldp/{switch}.txt"), outputs::lldp(site, switch))
        }));
    } else {
        files.push(File::text("site/fabric.txt", outputs::infiniband(site, format)));
        files.push(File::text("site/errors.txt", outputs::ibqueryerrors(site)));
    }
    files
}

fn check(query: &str, files: Vec<File>) -> Answer {
    let mut scenario = scenario(query);
    scenario.give_files(files);
    answer(&scenario)
}

fn items(answer: &Answer) -> &[Value] {
    answer.report.result["punch_list"].as_array().unwrap()
}

#[test]
fn a_clean_delivery_is_accepted_however_it_was_gathered() {
    for (layout, is_ethernet) in (0..LAYOUTS).flat_map(|layout| [(layout, false), (layout, true)]) {
        let answer = check("check", files(&Site::new(is_ethernet, 2, 4), layout, layout));
        assert_eq!(
            answer.report.result["verdict"], "accept",
            "{layout} {is_ethernet} {:#?}",
            answer.report.findings
        );
        assert_eq!(
            answer.report.result["coverage"]["rows"][0]["hosts"].as_array().unwrap().len(),
            16
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 80,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn each_planted_fault_is_one_item_in_its_place(
        is_ethernet: bool,
        has_plan: bool,
        blocks in 2..=3usize,
        rails in prop::sample::select(&[4usize, 8][..]),
        layout in 0..LAYOUTS,
        format in 0..4usize,
        faults in prop::sample::subsequence(&Fault::ALL[..], 1..=6),
        pairs_of_hosts in Just((0..BLOCK).collect::<Vec<_>>()).prop_shuffle(),
        choices in prop::collection::vec(0..1000usize, 6),
    ) {
        let mut site = Site::new(is_ethernet, blocks, rails);
        let plan = (is_ethernet && has_plan).then(|| File::text("site/topology.dot", outputs::ptm(&site)));
        let faults = faults.into_iter().filter(|&fault| plan.is_some() || fault != Fault::CrossedHosts);
        let places = pairs_of_hosts.into_iter().zip(choices);
        let expected: Vec<_> = faults.zip(places).map(|(fault, (pair, choice))| site.plant(fault, 2 * pair, choice)).collect();
        let answer = check("check", files(&site, layout, format).into_iter().chain(plan).collect());
        let said = format!("{expected:#?} {:#?}", answer.report.findings);
        prop_assert_eq!(items(&answer).len(), expected.len(), "{}", said);
        for own in &expected {
            let is_it = |item: &&Value| {
                own.codes.iter().any(|&code| item["code"] == code) && item["hosts"] == json!(own.hosts) && item["place"].as_str().unwrap().contains(&own.place)
            };
            prop_assert_eq!(items(&answer).iter().filter(is_it).count(), 1, "{:?} in {}", own, said);
        }
        for host in site.hosts.iter().filter(|host| expected.iter().all(|own| !own.hosts.contains(&host.name))) {
            prop_assert!(answer.report.findings.iter().all(|finding| !finding.message.contains(&host.name)), "{} in {}", host.name, said);
        }
    }
}
