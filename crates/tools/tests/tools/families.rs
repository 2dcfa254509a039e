//! Dragonflies and tori through the tools, against closed forms (Kim et al., ISCA 2008; Dally and
//! Towles, 2004) and published counts.

use serde_json::json;

use crate::{answer, assert_holds, assert_near, codes, export, refusal, result, scenario};

const ONE_PORT: &str = "gpus-per-node=1&nics-per-node=1";

fn throughput(design: &str, rest: &str) -> f64 {
    result(&format!("load?{design}&{rest}"))["throughput_fraction"].as_f64().unwrap()
}

#[test]
fn a_balanced_dragonfly_has_its_closed_forms() {
    for half in [3_u32, 4] {
        let (p, a) = (f64::from(half), f64::from(2 * half));
        let (groups, radix) = (2 * half * half + 1, 4 * half - 1);
        let hosts = groups * 2 * half * half;
        let design = format!("layout=dragonfly&{ONE_PORT}&gpus={hosts}&radix={radix}");
        let links =
            json!({ "local": groups * half * (2 * half - 1), "global": groups * (groups - 1) / 2 });
        assert_holds(
            &result(&format!("size?{design}")),
            json!({ "groups": groups, "links": links }),
        );

        let (n, g) = (f64::from(hosts), f64::from(groups));
        let tiers = &result(&format!("load?{design}&routing=minimal"))["tiers"];
        assert_near(
            tiers[1]["max_utilisation"].as_f64().unwrap(),
            p * p * (1.0 + 2.0 * a * p) / (n - 1.0),
            1e-6,
        );
        assert_near(
            tiers[2]["max_utilisation"].as_f64().unwrap(),
            (a * p).powi(2) / (n - 1.0),
            1e-6,
        );
        assert_near(throughput(&design, "pattern=shift&routing=minimal"), 1.0 / (a * p), 1e-9);
        assert_near(
            throughput(&design, "pattern=shift&routing=valiant"),
            (g - 2.0) / (2.0 * a * p),
            1e-9,
        );
        // The direct link and the g − 2 detours, each of two links, fill together.
        assert_near(throughput(&design, "pattern=shift"), g / (2.0 * a * p), 1e-6);
        let (ideal, along_a_leaf) = if half == 3 { (0.7091, 0.2361) } else { (0.6933, 0.1938) };
        assert_near(throughput(&design, "routing=ideal"), ideal, 1e-4);
        assert_near(
            throughput(&design, &format!("pattern=shift&offset={half}&routing=valiant")),
            along_a_leaf,
            3e-4,
        );
    }
}

#[test]
fn a_dragonfly_with_spines_has_its_closed_forms() {
    for (groups, per_pair) in [(17, 1), (5, 4), (3, 8)] {
        let design = format!("layout=dragonfly-plus&{ONE_PORT}&gpus={}&radix=8", 16 * groups);
        let links =
            json!({ "leaf_spine": 16 * groups, "global": per_pair * groups * (groups - 1) / 2 });
        assert_holds(
            &result(&format!("size?{design}")),
            json!({ "switches": 8 * groups, "links": links }),
        );
        assert_near(
            throughput(&design, "pattern=shift&routing=minimal"),
            f64::from(per_pair) / 16.0,
            1e-9,
        );
        if groups < 17 {
            assert_near(
                throughput(&design, "pattern=shift"),
                f64::from(per_pair * groups) / 32.0,
                1e-6,
            );
        }
    }
}

#[test]
fn a_torus_has_its_closed_forms() {
    // Four hosts share a router.
    let design = |shape: &str, routers: u32| {
        format!("layout=torus&shape={shape}&gpus={}&gpus-per-node=4&nics-per-node=4", 4 * routers)
    };
    for (shape, routers, k) in [("4x4x8", 128, 8.0), ("6x6x6", 216, 6.0)] {
        let (design, n) = (design(shape, routers), f64::from(4 * routers));
        assert_near(throughput(&design, "pattern=uniform"), 8.0 / k * (n - 1.0) / n / 4.0, 1e-9);
        assert_near(throughput(&design, "pattern=tornado"), 1.0 / (k / 2.0 - 1.0) / 4.0, 1e-9);
        assert_near(throughput(&design, "pattern=tornado&routing=valiant"), 4.0 / k / 4.0, 1e-9);
    }
    // A chip's line rate is its six links.
    for (gpus, plain, twisted) in [(128, 0.9922, 1.7318), (256, 0.9961, 1.3859)] {
        let design = format!("preset=tpu-v4&gpus={gpus}");
        assert_near(6.0 * throughput(&design, "twist=off"), plain, 1e-4);
        assert_near(6.0 * throughput(&design, "twist=on"), twisted, 1e-4);
    }
}

#[test]
fn the_presets_have_their_published_counts() {
    let frontier = json!({ "groups": 74, "switches": 2368, "links": { "endpoint_leaf": 37_888, "global": 10_804 } });
    assert_holds(&result("size?preset=frontier&gpus=37888"), frontier);
    assert_holds(
        &result("size?preset=leonardo&gpus=720"),
        json!({ "nodes": 180, "leaves": 18, "spines": 18 }),
    );
    let hpn = "preset=alibaba-hpn-dual-tor&gpus=15360";
    assert_holds(
        &result(&format!("size?{hpn}")),
        json!({ "leaves": 240, "spines": 120, "links": { "leaf_spine": 14_400 } }),
    );
    assert_near(throughput(hpn, "pattern=shift"), 0.9375, 1e-9);

    let pod = result("size?preset=tpu-v5p&gpus=8960");
    assert_holds(
        &pod,
        json!({ "nodes": 2240, "cables": 3 * 8960, "node_cages": 0, "rack_units": 0 }),
    );
    assert!(pod["bill"].as_array().unwrap().iter().all(|line| line["rack_units"] == 0));
    let cables = export("preset=tpu-v4&gpus=64&floor=on", "cables");
    assert_eq!((cables.lines().count(), cables.matches(",internal,").count()), (1 + 64 + 192, 64));
}

#[test]
fn each_family_starts_with_its_own_routing() {
    for (design, routing) in [
        ("rail", "ideal"),
        ("dragonfly", "adaptive"),
        ("dragonfly-plus", "adaptive"),
        ("torus", "dimension-order"),
        ("torus&twist=on", "minimal"),
    ] {
        let answer = answer(&scenario(&format!("load?gpus=1024&layout={design}")));
        assert_eq!(answer.report.input["routing"], routing);
        assert_eq!(codes(&answer).contains(&"upper-bound"), routing == "adaptive");
    }
    let asked = answer(&scenario("load?layout=dragonfly&routing=ideal"));
    assert!(
        asked.report.link.ends_with("routing=ideal") && codes(&asked).contains(&"other-routing")
    );
}

#[test]
fn a_shape_that_cannot_be_wired_is_refused_with_the_nearest_that_can() {
    for (link, expected) in [
        (
            "size?layout=torus&shape=4x4x4&twist=on&gpus=512",
            "shape: 4x4x4 cannot be twisted, which takes k×k×2k or k×2k×2k with k at least 2; try 3x6x6 or twist off",
        ),
        (
            "size?layout=torus&shape=4x4&gpus=512",
            "shape: 4x4x1 has 16, and 512 GPUs need 64 routers; try 4x4x4 or gpus 128",
        ),
        ("size?layout=torus&shape=2x2x2x2", "shape: \"2x2x2x2\" has more than three sides"),
        (
            "size?layout=dragonfly&radix=11&gpus=400",
            "gpus: 400 GPUs do not fit this dragonfly, whose global ports join 19 groups: the most is 336; try 336 or radix 22",
        ),
        (
            "load?layout=dragonfly&routing=dimension-order",
            "routing: dimension-order needs a plain torus, and this is a dragonfly; try adaptive or minimal",
        ),
    ] {
        assert!(refusal(&scenario(link)).starts_with(expected), "{}", refusal(&scenario(link)));
    }
    assert!(
        refusal(&scenario("load?layout=torus&gpus=512k&routing=ideal"))
            .contains("would take too long")
    );
}

#[test]
fn the_bisection_is_the_links_that_are_cut() {
    // Frontier's last group is half empty here. Each two groups have four links of 200 Gb/s.
    let tbps = |design: &str| result(&format!("size?{design}"))["bisection_tbps"].as_f64().unwrap();
    assert_near(tbps("preset=frontier&gpus=37632"), 37.0 * 37.0 * 4.0 * 0.2, 1e-9);
    assert_near(tbps("layout=torus&gpus=4096"), 2.0 * 64.0 * 0.4, 1e-9);

    let thin =
        "size?layout=dragonfly&gpus=128&leaves-per-group=2&hosts-per-leaf=32&global-ports=31";
    assert!(codes(&answer(&scenario(thin))).contains(&"thin-groups"));
    assert!(
        !codes(&answer(&scenario("size?layout=dragonfly&oversubscription=7")))
            .contains(&"thin-groups")
    );
}

#[test]
fn a_collective_meets_a_torus_whose_size_is_given_only_in_nodes() {
    let points = |size: &str| {
        result(&format!("predict?preset=tpu-v4&collective=alltoall&{size}"))["points"].clone()
    };
    assert_eq!(points("nodes=128"), points("gpus=512"));
}

/// Eight rings leave each node for the next, over one link of a torus or eight.
#[test]
fn collectives_and_steps_meet_the_familys_own_links() {
    let busbw = |design: &str| {
        result(&format!("predict?gpus=128&bytes=8GiB&{design}"))["points"][0]["busbw_gbs"]
            .as_f64()
            .unwrap()
    };
    assert_near(busbw("layout=torus&shape=16&parallel-links=8"), busbw("layout=rail"), 1e-9);
    assert_near(8.0 * busbw("layout=torus&shape=16"), busbw("layout=rail"), 0.1);
    let step =
        |design: &str| result(&format!("train?gpus=1024&{design}"))["step_s"].as_f64().unwrap();
    assert!(
        step("layout=dragonfly&routing=minimal") > step("layout=dragonfly")
            && step("layout=torus") > step("layout=rail")
    );
}

#[test]
fn every_family_is_laid_out_within_reach() {
    for design in [
        "layout=dragonfly&gpus=1300",
        "layout=dragonfly-plus&gpus=2100&planes=2",
        "layout=torus&gpus=700",
        "preset=leonardo&gpus=1440",
    ] {
        let found = result(&format!("size?{design}&floor=on&other-networks=on"));
        assert_holds(&found["floor"], json!({ "out_of_reach": 0 }));
    }
}
