//! Deliveries that once passed or were misread, and the limits on what is given.

use std::io::{Cursor, Write};

use fabricalc_kit::file::File;
use fabricalc_kit::report::Answer;
use serde_json::json;

use super::site::{Cable, Fault, Site};
use super::{check, files, host_files, items, outputs};
use crate::{answer, assert_holds, codes, export, refusal, reopened, scenario, with_files};

fn site() -> Site {
    Site::new(false, 2, 4)
}

fn fabric(name: &str, site: &Site) -> File {
    File::text(name, outputs::infiniband(site, 0))
}

fn sentences(answer: &Answer) -> Vec<String> {
    items(answer)
        .iter()
        .map(|item| {
            format!("{} {}", item["code"].as_str().unwrap(), item["place"].as_str().unwrap())
        })
        .collect()
}

fn zipped(files: &[File]) -> File {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for file in files {
        zip.start_file(&file.name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(&file.bytes).unwrap();
    }
    File { name: "site.zip".into(), bytes: zip.finish().unwrap().into_inner() }
}

fn tarred(name: &str, files: &[File]) -> File {
    let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), Default::default()));
    for file in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(file.bytes.len() as u64);
        tar.append_data(&mut header, &file.name, &file.bytes[..]).unwrap();
    }
    File { name: name.into(), bytes: tar.into_inner().unwrap().finish().unwrap() }
}

#[test]
fn one_cause_is_one_item_with_the_line_of_each_sign() {
    let mut site = site();
    site.plant(Fault::PortDown, 2, 1);
    let answer = check("check", files(&site, 0, 0));
    // ibstat has eight lines an adapter, and the state is the fifth.
    let evidence = json!([{ "file": "gpu03/ibstat.txt", "line": 13 }, { "file": "fabric.txt" }, { "file": "pairs.csv" }, { "file": "gpu03/nccl.txt" }]);
    assert_holds(
        &answer.report.result["punch_list"],
        json!([{ "place": "gpu03 mlx5_1", "evidence": evidence }]),
    );
    let checks = json!({ "ports": "fault", "cabling": "fault", "pcie": "passed", "peer_copies": "not-checked" });
    assert_holds(
        &answer.report.result["coverage"]["rows"][0],
        json!({ "hosts": ["gpu03"], "checks": checks }),
    );
    assert!(answer.report.link.ends_with("data=omitted"));
}

#[test]
fn archives_read_like_folders_and_a_bad_file_spoils_nothing() {
    let mut site = site();
    site.plant(Fault::Acs, 4, 0);
    let mut all = files(&site, 0, 1);
    all.push(File::text("site/.DS_Store", "\0\0".into()));
    let plain = check("check", all.clone()).report.result;
    for archive in [zipped(&all), tarred("site.tgz", &all), zipped(&[tarred("inner.tar.gz", &all)])]
    {
        assert_eq!(check("check", vec![archive]).report.result, plain);
    }
    all.push(File::text("site/gpu02/notes.txt", "all done".into()));
    assert_eq!(
        sentences(&check("check", vec![zipped(&all)])),
        ["acs-on gpu05", "unread \"gpu02/notes.txt\""]
    );
    let mut cut = tarred("site.tgz", &files(&Site::new(false, 2, 4), 0, 1));
    cut.bytes.truncate(cut.bytes.len() - 6);
    assert_eq!(sentences(&check("check", vec![cut])), ["unread \"site.tgz\""]);
}

#[test]
fn an_archive_that_unpacks_to_too_much_is_refused() {
    let mut header = tar::Header::new_gnu();
    header.set_path("huge.txt").unwrap();
    header.set_size(3_000_000_000);
    header.set_cksum();
    let mut scenario = scenario("check");
    scenario.give_files(vec![File { name: "bomb.tar".into(), bytes: header.as_bytes().to_vec() }]);
    assert_eq!(
        refusal(&scenario),
        "\"bomb.tar\": unpacked, this makes more than the limit of 2 GB"
    );
}

#[test]
fn links_that_are_all_slow_are_one_fault_against_what_was_ordered() {
    let mut site = site();
    for cable in &mut site.cables[..64] {
        cable.gbps = 200;
    }
    let answer = check("check?nic-gbps=400&nics-per-node=4", files(&site, 0, 0));
    assert_holds(
        &answer.report.result,
        json!({ "verdict": "reject", "punch_list": [{ "code": "design-rate" }] }),
    );

    let design = "gpus=104&gpus-per-node=4&nics-per-node=4&radix=8";
    let mut is_core = false;
    let slow_line = |line: &str| {
        is_core = if line.starts_with("Switch") {
            line.contains("\"core")
        } else {
            is_core && !line.starts_with("Ca")
        };
        if is_core || line.contains("\"core") {
            line.replace("4xNDR", "1xSDR") + "\n"
        } else {
            format!("{line}\n")
        }
    };
    let slow_cores: String = export(design, "ibnetdiscover").lines().map(slow_line).collect();
    let mut held = with_files("check", &[&slow_cores]);
    assert_eq!(codes(&crate::answer(&held))[0], "slow-link");
    held.set("design", &format!("#/v1/size?{design}")).unwrap();
    assert_holds(
        &crate::answer(&held).report.result,
        json!({ "verdict": "reject", "punch_list": [{ "code": "design-rate" }] }),
    );
}

#[test]
fn most_hosts_can_be_the_slow_ones_and_of_two_the_slower_is() {
    for (hosts, slow) in [(10, 8), (2, 1)] {
        let mut site = site();
        site.hosts.truncate(hosts);
        for cable in &mut site.cables[..4 * slow] {
            cable.gbps = 200;
        }
        let answer = check("check", host_files(&site, 0));
        let blamed: Vec<_> =
            items(&answer).iter().flat_map(|item| item["hosts"].as_array().unwrap()).collect();
        assert_eq!(
            json!(blamed),
            json!(site.hosts[..slow].iter().map(|host| &host.name).collect::<Vec<_>>())
        );
    }
}

#[test]
fn nothing_is_accepted_without_a_yardstick_or_with_a_host_left_out() {
    let mut all = files(&site(), 0, 0);
    let lone: Vec<File> =
        all.iter().filter(|file| file.name == "site/gpu01/ibstat.txt").cloned().collect();
    assert_eq!(check("check", lone.clone()).report.result["verdict"], "cannot-judge");
    assert_eq!(
        check("check?nics-per-node=4&nic-gbps=400", lone.clone()).report.result["verdict"],
        "accept"
    );
    assert_eq!(codes(&check("check?nics-per-node=8&nic-gbps=400", lone)), ["port-down"]);
    all.retain(|file| !file.name.contains("gpu07"));
    assert_holds(
        &check("check", all).report.result,
        json!({ "verdict": "cannot-judge", "punch_list": [] }),
    );
}

#[test]
fn a_host_that_was_not_reached_or_was_cut_off_is_named() {
    let mut labelled = host_files(&site(), 2);
    labelled[0].bytes.extend(b"gpu17: ssh: connect to host gpu17 port 22: No route to host\n");
    assert_eq!(sentences(&check("check", labelled)), ["command-failed gpu17"]);
    let mut collected = host_files(&site(), 5);
    let whole = collected[0].as_utf8().into_owned();
    collected[0].bytes.truncate(whole.rfind("== fabricalc").unwrap());
    assert!(
        check("check", collected).report.findings[0]
            .message
            .contains("what gpu01 collected stops here")
    );
}

#[test]
fn a_dead_leaf_is_one_item() {
    let mut site = Site::new(false, 3, 4);
    for cable in site
        .cables
        .iter_mut()
        .filter(|cable| cable.lower.0 == "leaf06" || cable.upper.0 == "leaf06")
    {
        cable.gbps = 0;
    }
    assert_eq!(
        sentences(&check("check", files(&site, 0, 0))),
        ["absent-leaf The leaf for HCA-2 beside leaf05"]
    );
}

#[test]
fn storage_at_its_own_rate_is_one_remark_and_hosts_on_a_spine_make_no_leaf() {
    let mut site = site();
    for nth in 0..3 {
        site.cables.push(Cable {
            lower: (format!("gpu{}", 90 + nth), 0),
            upper: ("spine1".into(), 60 + nth),
            gbps: 400,
            errors: 0,
        });
        site.cables.push(Cable {
            lower: (format!("gpu{}", 80 + nth), 0),
            upper: ("leaf01".into(), 20 + nth),
            gbps: 100,
            errors: 0,
        });
    }
    let text = outputs::infiniband(&site, 0).replace("gpu8", "store").replace("gpu9", "login");
    let answer = check("check", vec![File::text("fabric", text)]);
    assert_holds(
        &answer.report.result["fabric"],
        json!({ "leaves": 8, "spines": 4, "hosts": 70, "slow_links": { "count": 0 } }),
    );
    assert_eq!(codes(&answer), ["other-hosts", "other-hosts"]);
}

#[test]
fn a_second_capture_is_after_and_shows_what_changed() {
    let (mut before, mut after) = (site(), site());
    before.plant(Fault::PortDown, 0, 0);
    after.plant(Fault::UplinkDown, 0, 0);
    let answer = check("check", vec![fabric("after.txt", &after), fabric("before.txt", &before)]);
    let changes = json!({ "after": "after.txt", "lost": { "count": 1 }, "gained": { "count": 1 }, "moved": { "count": 0 } });
    assert_holds(&answer.report.result["fabric"]["changes"], changes);
    assert_eq!(sentences(&answer), ["port-down leaf01 port 33 to spine1 port 1"]);
}

#[test]
fn an_ethernet_fabric_and_its_hosts_are_judged_as_they_were_after() {
    let (mut before, mut after) = (Site::new(true, 2, 4), Site::new(true, 2, 4));
    before.plant(Fault::Acs, 0, 0);
    after.plant(Fault::UplinkDown, 0, 0);
    let round = |site: &Site, name: &str| {
        let own = files(site, 0, 0).into_iter().filter(|file| !file.name.contains("pairs"));
        own.map(|file| File { name: file.name.replace("site", name), ..file }).collect::<Vec<_>>()
    };
    let answer = check("check", [round(&after, "after"), round(&before, "before")].concat());
    assert_eq!(sentences(&answer), ["port-down leaf01 swp33 to spine1 swp1"]);
}

#[test]
fn a_rail_that_is_down_on_every_host_is_never_accepted() {
    let mut site = site();
    for cable in site
        .cables
        .iter_mut()
        .filter(|cable| cable.lower.0.starts_with("gpu") && cable.lower.1 == 3)
    {
        cable.gbps = 0;
    }
    assert_eq!(items(&check("check", host_files(&site, 0))).len(), 1);
    let verdict =
        |query| check(query, vec![fabric("fabric", &site)]).report.result["verdict"].clone();
    assert_eq!(["check", "check?nics-per-node=4"].map(verdict), ["cannot-judge", "reject"]);
}

#[test]
fn our_cable_list_is_a_plan_by_name_or_by_structure() {
    let design = "gpus=64&gpus-per-node=4&nics-per-node=4&radix=16";
    let (plan, built) = (export(design, "cables"), export(design, "ibnetdiscover"));
    let moved = plan.replace("node0,0,leaf0,0,", "node0,0,leaf0,30,").replace(',', ";");
    assert_eq!(answer(&with_files("check", &[&plan, &built])).report.result["verdict"], "accept");
    assert_eq!(
        sentences(&answer(&with_files("check", &[&moved, &built]))),
        ["miscabled node0 mlx5_0 to leaf0 port 1"]
    );
    let fewer = export(&design.replace("64", "60"), "ibnetdiscover")
        .replace("\"leaf", "\"sw-a")
        .replace("\"spine", "\"sw-b");
    assert_eq!(codes(&answer(&with_files("check", &[&plan, &fewer])))[0], "missing");
}

#[test]
fn a_fabrics_own_names_work_as_inputs_and_stay_out_of_its_link() {
    let capture = outputs::infiniband(&site(), 1);
    let paths = answer(&with_files(
        "paths?from=gpu01:HCA-1&to=gpu09:HCA-1&fail=spine1,leaf01:35",
        &[&capture],
    ));
    // Of the three spines left, two have 2 × 2 paths, and one 1 × 2.
    assert_holds(&paths.report.result, json!({ "switch_paths": 3, "link_paths": 10 }));
    assert!(
        paths.view.sentence.contains("gpu09:HCA-1") && !paths.report.link.contains("gpu0"),
        "{}",
        paths.view.sentence
    );
    assert_eq!(reopened(&paths).report.result["link_paths"], 10);
    assert!(
        refusal(&with_files("load?fail=leaf01:0", &[&capture])).contains("that port has no link")
    );
}

#[test]
fn the_punch_list_is_csv_and_users_text_stays_text() {
    let mut site = site();
    site.plant(Fault::Acs, 0, 0);
    let rename = |file: File| File { name: file.name.replace("gpu01", "=gpu01"), ..file };
    let mut all: Vec<File> = host_files(&site, 0).into_iter().map(rename).collect();
    all.retain(|file| file.name.contains("lspci"));
    let csv = check("check?export=punch-list", all).export.unwrap();
    assert!(
        csv.as_utf8().lines().nth(1).unwrap().starts_with("1,fault,acs-on,'=gpu01,'=gpu01,"),
        "{}",
        csv.as_utf8()
    );
}

#[test]
fn the_page_opens_on_an_invented_delivery_and_a_script_does_not() {
    let shown = answer(&scenario("check"));
    let expected = [
        "port-down node3 mlx5_2",
        "nvlink-inactive node9 GPU 3",
        "pcie-narrow node12 adapter 21:00.0",
    ];
    assert_eq!(sentences(&shown)[..3], expected);
    assert_eq!(
        (codes(&shown)[3..5].to_vec(), &*shown.report.link),
        (vec!["wrong-rail", "invented"], "#/v1/check?sample=delivery")
    );
    let plain = fabricalc_tools::ENGINE.answer(
        &scenario("check"),
        fabricalc_kit::engine::Detail::Report,
        &|_| {},
    );
    assert_holds(&plain.unwrap().report.result, json!({ "verdict": "cannot-judge", "files": [] }));
}

#[test]
fn no_design_raises_an_alarm_without_being_named() {
    for design in [
        "gpus=8",
        "gpus=264",
        "gpus=600&radix=32",
        "gpus=600&layout=tor",
        "gpus=600&layout=rail-only",
        "gpus=576&preset=gb200-nvl72",
        "gpus=1024&fabric-manager=on",
        "gpus=104&gpus-per-node=4&nics-per-node=4&radix=8",
        "gpus=700&radix=16&oversubscription=3",
        "gpus=512&planes=2&nics-per-node=16",
    ] {
        let answer = answer(&with_files("check", &[&export(design, "ibnetdiscover")]));
        assert_eq!(sentences(&answer), [""; 0], "{design}");
    }
}
