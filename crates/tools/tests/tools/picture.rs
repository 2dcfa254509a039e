//! The explorable picture: that it accounts for every link, hides no trouble, and traces real routes.

use fabricalc_figures::scene::lens::Lens;
use fabricalc_figures::scene::model::{Device, Scene, Spot, Tone};
use fabricalc_kit::report::Answer;
use fabricalc_kit::view::Content;
use fabricalc_model::random::Random;

use crate::{answer, export, scenario, with_files};

const WIDTH: f64 = 820.0;

fn scene_in(answer: &Answer) -> Scene {
    let packed = answer.view.blocks.iter().find_map(|block| match &block.content {
        Content::Scene(packed) => Some(packed),
        _ => None,
    });
    Scene::unpack(&packed.unwrap().0)
}

fn scene(link: &str) -> Scene {
    scene_in(&answer(&scenario(link)))
}

fn texts(scene: &Scene, lens: &Lens, kind: &str) -> Vec<String> {
    scene.table(lens).into_iter().filter(|line| line.kind == kind).map(|line| line.text).collect()
}

fn close_on(scene: &Scene, name: &str) -> Lens {
    Lens { range: scene.find(name).unwrap().range, ..Lens::whole(WIDTH) }
}

/// The links that the table of a view counts.
fn links_in(scene: &Scene, lens: &Lens) -> u64 {
    let count = |text: &str| {
        let before = text.rsplit_once(" link").unwrap().0;
        before.rsplit(' ').next().unwrap().replace(',', "").parse::<u64>().unwrap()
    };
    let of_line = |kind: &str, text: &str| match kind {
        "Link" => 1,
        "Band" => count(text),
        _ => text.split_once("among them").map_or(0, |(_, rest)| count(rest)),
    };
    scene.table(lens).iter().map(|line| of_line(&line.kind, &line.text)).sum()
}

const DESIGNS: [&str; 12] = [
    "gpus=1&gpus-per-node=1&nics-per-node=1",
    "gpus=64",
    "gpus=72&build=lean",
    "gpus=1000&fabric-manager=on",
    "gpus=4096",
    "gpus=2048&layout=rail-only&planes=2",
    "gpus=3000&layout=tor&oversubscription=3&uplink-gbps=800",
    "gpus=1152&preset=gb200-nvl72",
    "gpus=512&grow-to=4096",
    "gpus=2048&layout=dragonfly&planes=2",
    "gpus=2048&layout=dragonfly-plus",
    "gpus=512&layout=torus",
];

#[test]
fn the_whole_picture_accounts_for_every_link_of_the_cable_list() {
    for design in DESIGNS {
        let (scene, cables) = (scene(&format!("size?{design}")), export(design, "cables"));
        for width in [330.0, WIDTH] {
            let links = links_in(&scene, &Lens::whole(width));
            assert_eq!(links, cables.lines().count() as u64 - 1, "{design}");
        }
    }
}

#[test]
fn each_layer_adds_the_links_that_the_report_gives_it() {
    let answer = answer(&scenario("size?gpus=1024&other-networks=on&floor=on"));
    let (scene, others) = (scene_in(&answer), &answer.report.result["other_networks"]);
    for (layer, name) in [(1, "storage"), (2, "in_band"), (3, "out_of_band")] {
        let links = links_in(&scene, &Lens { layers: vec![layer], ..Lens::whole(WIDTH) });
        assert_eq!(links - 2048, others[name]["links"].as_u64().unwrap(), "{name}");
    }
}

#[test]
fn a_rail_shown_alone_has_its_share_of_the_links() {
    let lens = Lens { alone: Some((0, 3)), ..Lens::whole(WIDTH) };
    assert_eq!(links_in(&scene("size"), &lens), 12_288 / 8);
    let bands = texts(&scene("size"), &lens, "Band");
    assert!(bands.contains(
        &"From block 0: 8 leaves to block 0: 32 nodes, rail 3: 32 links, 12.8 Tb/s".into()
    ));
}

#[test]
fn any_view_is_drawn_in_few_elements_and_can_be_pointed_at() {
    let mut random = Random::new(1);
    let loads = DESIGNS.map(|design| format!("load?{design}&fail=node0"));
    let others = [
        "size?other-networks=on",
        "train?gpus=512",
        "paths?gpus=512",
        "allreduce",
        "allreduce?nodes=1&gpus-per-node=1",
        "check",
    ];
    for link in loads.iter().map(String::as_str).chain(others) {
        let scene = scene(link);
        for _ in 0..12 {
            let (span, width) =
                (0.5f64.powf(14.0 * random.fraction()), 200.0 + 900.0 * random.fraction());
            let left = random.fraction() * (1.0 - span);
            let lens = Lens {
                range: [left, left + span],
                layers: vec![1, 2, 3],
                teams: Some(random.below(4) as usize),
                phase: Some((0, random.below(5) as usize)),
                chosen: Some("node0:0".into()),
                ..Lens::whole(width)
            };
            let markup = scene.sheet(&lens).markup();
            assert!(
                !markup.contains("NaN") && markup.matches('<').count() < 1500,
                "{link} {lens:?}"
            );
            scene.target_at(&lens, (width * random.fraction(), 400.0 * random.fraction()));
            scene.table(&lens);
        }
    }
}

#[test]
fn one_failure_among_131_072_gpus_shows_from_afar_and_from_elsewhere() {
    let scene = scene("load?gpus=131072&radix=128&fail=spine1000,node9000:3");
    let whole = scene.sheet(&Lens::whole(330.0)).markup();
    assert!(whole.contains(">✕ 1<") && whole.contains(">∅ 1<"));
    assert!(scene.sheet(&close_on(&scene, "node0")).markup().contains("✕ 1 →"));
    let failed: Vec<String> = texts(&scene, &close_on(&scene, "node9000"), "Link");
    let failed: Vec<_> =
        failed.iter().filter(|text| text.starts_with("node") && text.ends_with("failed")).collect();
    // Node 9,000 is the 40th of block 140, whose leaves start at 1,120.
    assert_eq!(failed, ["node9000:3 to leaf1123:40, 400 Gb/s, rail 3: failed"]);
}

#[test]
fn a_switch_stays_where_it_is_when_it_is_failed_and_offers_to_come_back() {
    let (lens, healthy) = (Lens::whole(WIDTH), scene("load"));
    for x in [60.0, 300.0, 810.0] {
        let target = healthy.target_at(&lens, (x, 125.0)).unwrap();
        let name = target.name.unwrap();
        assert!(name.starts_with("spine") && target.choices[0].is_immediate);
        let after = scene(&format!("load?fail={name}")).target_at(&lens, (x, 125.0)).unwrap();
        assert_eq!(after.choices[0].label, format!("Restore {name}"));
    }
}

#[test]
fn selecting_a_dead_switch_takes_back_the_failure_that_killed_it() {
    let mut failed = scenario("load?gpus=512&fail=Rail0,spine1");
    let target = scene_in(&answer(&failed)).find("leaf0").unwrap();
    failed.form.apply(&target.choices[0].action);
    assert_eq!(failed.link(), "#/v1/load?gpus=512&fail=spine1");
}

#[test]
fn the_nodes_that_a_failure_strands_are_marked() {
    let scene = scene("load?fail=leaf9");
    let is_stranded = |own: &&Device| scene.mark(own.mark).tone == Tone::Stranded;
    let stranded: Vec<&str> =
        scene.devices.iter().filter(is_stranded).map(|own| own.name.as_str()).collect();
    assert_eq!(stranded, (32..64).map(|node| format!("node{node}")).collect::<Vec<_>>());
    assert_eq!(scene.devices[32].stranded_gpus, [1]);
    assert!(scene.find("node32").unwrap().text.ends_with("the failures cut off 1 of those"));
}

#[test]
fn an_overloaded_link_is_labelled_wherever_it_is() {
    // 32 senders share the first node's link.
    assert!(
        scene("load?gpus=1024&pattern=incast")
            .sheet(&Lens::whole(WIDTH))
            .markup()
            .contains(">3,200%<")
    );
}

#[test]
fn a_switch_that_a_capture_lacks_is_not_found_and_its_absence_is_a_fault() {
    let cables = export("gpus=512", "ibnetdiscover");
    let records = cables.split("\n\n").filter(|own| {
        !own.lines().any(|line| line.starts_with("Switch") && line.contains("\"spine3\""))
    });
    let lines: Vec<String> = records
        .map(|own| {
            own.lines().filter(|line| !line.contains("\"spine3\"")).collect::<Vec<_>>().join("\n")
        })
        .collect();
    let capture = lines.join("\n\n");
    let scene = scene_in(&answer(&with_files("check?design=#/v2/size?gpus=512", &[&capture])));
    assert!(scene.find("spine3").is_none());
    assert!(scene.devices.iter().any(|own| scene.mark(own.mark).tone == Tone::Fault));
    let sentence = answer(&with_files("load?fail=spine5", &[&capture])).view.sentence;
    assert!(sentence.contains("with spine5 failed"), "{sentence}");
}

#[test]
fn search_takes_our_names_and_the_owners() {
    let named = scene("size?gpus=512&floor=on&node-names=dgx-{n+1:3}");
    let name = |text: &str| named.find(text).and_then(|own| own.name);
    assert_eq!(name(" DGX-005 ").as_deref(), Some("node4"));
    assert_eq!(name("leaf 3 port 12").as_deref(), Some("leaf3:12"));
    let unplaced = scene("size?gpus=512&node-names=gpu{n+1:3}");
    assert_eq!(unplaced.find("gpu040").unwrap().name.unwrap(), "node39");
    assert_eq!(name("gpu 43").as_deref(), Some("node5 GPU 3"));
    for absent in ["", "leaf16", "leaf3:64", "GPU 512", "node0 gpu 8", ":", "é:é"] {
        assert_eq!(name(absent), None, "{absent}");
    }
}

#[test]
fn a_captures_names_find_its_devices_and_stay_text() {
    let capture = export("gpus=64&radix=16", "ibnetdiscover").replace("leaf1\"", "a<b>&c\"");
    let scene = scene_in(&answer(&with_files("load", &[&capture])));
    let markup = scene.sheet(&close_on(&scene, "a<b>&c")).markup();
    assert!(markup.contains("a&lt;b&gt;&amp;c") && !markup.contains("<b>"));
}

#[test]
fn every_traced_hop_is_a_live_link_and_the_route_is_as_short_as_the_report_says() {
    for design in &DESIGNS[4..] {
        let answer =
            answer(&scenario(&format!("paths?{design}&from=node0:0&to=node63:0&fail=leaf5")));
        let scene = scene_in(&answer);
        let route = &scene.resting.last().unwrap().spots;
        let hops: Vec<&[Spot]> = route[1..route.len() - 1].chunks(2).collect();
        assert_eq!(
            hops.len() as u64 - 1,
            answer.report.result["switch_hops"].as_u64().unwrap(),
            "{design}"
        );
        for hop in hops {
            let [Spot::Port(here, port), Spot::Port(there, _)] = *hop else { panic!() };
            let wire = scene.wire_at(here, port).unwrap();
            assert!(
                wire.ends.contains(&there)
                    && scene.mark(scene.style(wire).mark).tone != Tone::Failed
            );
        }
    }
}

#[test]
fn a_pair_has_the_stories_that_suit_it() {
    let titles = |query: &str| -> Vec<String> {
        scene(&format!("paths?{query}")).stories.into_iter().map(|story| story.title).collect()
    };
    assert_eq!(titles("to=node32:0"), ["Through the fabric"]);
    assert_eq!(titles("to=node0:5"), ["Inside the scale-up domain", "Through the fabric"]);
    assert_eq!(titles("to=node1:1"), ["Through the fabric", "By a relay to its rail"]);
    assert_eq!(titles("to=node1:1&layout=rail-only"), ["By a relay to its rail"]);
    assert_eq!(titles("to=node1:1&layout=tor"), ["Through the fabric"]);
    assert_eq!(titles("to=node32:0&fail=spine1"), ["Through the fabric"]);
    assert_eq!(titles("to=node32:0&fail=spine0"), ["Round the failure", "Through the fabric"]);
    let cut_off = scene("paths?to=node32:0&fail=leaf0").stories.remove(0).phases.remove(2);
    assert_eq!(cut_off.caption, "No path is left between these two ports.");
    assert!(cut_off.moves.iter().all(|own| own.is_cut));
}

#[test]
fn a_jobs_groups_are_on_the_gpus_that_its_order_gives() {
    // Rank 77 = tp 5 + 8 × (dp 1 + 8 × pp 1). A group is numbered by the other two.
    let scene = scene("train?gpus=512&order=tp,cp,dp,pp");
    assert_eq!(
        scene.find("GPU 77").unwrap().text,
        "node9 GPU 5, beside the NIC node9:5, TP group 9, PP group 13, DP group 13"
    );
    let inside_nodes = |phase: usize| {
        let moves = &scene.stories[0].phases[phase].moves;
        moves.iter().all(|own| own.spots.iter().all(|spot| matches!(spot, Spot::Gpu(0, _))))
    };
    assert!(inside_nodes(0) && !inside_nodes(1) && !inside_nodes(2));
}

#[test]
fn check_marks_the_hosts_of_its_punch_list_and_no_others() {
    let scene = scene("check?sample=delivery");
    let nodes = scene.devices.iter().filter(|own| own.name.starts_with("node") && own.mark > 0);
    let mut marked: Vec<&str> = nodes.map(|own| own.name.as_str()).collect();
    marked.sort_unstable();
    assert_eq!(marked, ["node12", "node3", "node6", "node9"]);
    assert!(scene.find("node9").unwrap().text.contains("16 of 18 NVLinks"));
    assert!(scene.find("node6:mlx5_0").unwrap().text.contains("another rail's leaf"));
}
