//! Models of switch, and the user's own prices and parts.

use fabricalc_kit::engine::Detail;
use fabricalc_kit::file::File;
use fabricalc_kit::link;
use fabricalc_tools::{ENGINE, TOOLS};
use serde_json::json;

use super::installed;
use crate::tab::Tab;
use crate::{answer, assert_holds, codes, export, refusal, reopened, result, scenario, with_files};

#[test]
fn a_preset_has_its_real_switch_and_a_first_link_keeps_its_placeholder() {
    let xdr = answer(&scenario("size?preset=dgx-b300-xdr&gpus=576"));
    let expected = json!([
        { "part": "Q3400", "unit_price_usd": 140_000.0, "max_power_w": 8.0 * 7000.0 }, {},
        { "part": "MMS4A00", "power_w": 864.0 * 33.5 }, { "part": "MMS4A20" }, {}, {},
    ]);
    assert_holds(&xdr.report.result["bill"], expected);
    assert_eq!(reopened(&xdr).report.result, xdr.report.result);

    let old = ENGINE
        .answer_link(link::open(&TOOLS, "#/v1/size?preset=dgx-b300-xdr"), Detail::Text)
        .unwrap();
    assert_eq!(old.report.result["bill"][0]["unit_price_usd"], 30_000.0);
    assert_eq!(codes(&old)[0], "placeholder-price");
}

#[test]
fn a_model_gives_its_ports_at_the_rate_asked_for_on_any_tier() {
    let given = |design: &str| {
        let sized = answer(&scenario(&format!("size?{design}")));
        assert_eq!(reopened(&sized).report.input, sized.report.input);
        ["radix", "ports_per_cage", "network"].map(|name| sized.report.input[name].clone())
    };
    assert_eq!(given("preset=dgx-b200&switch-model=SN5600"), [json!(128), json!(2), json!("roce")]);
    assert_eq!(given("switch-model=sn5600&port-gbps=800"), [json!(64), json!(1), json!("roce")]);
    assert_eq!(
        given("switch-model=sn5600&port-gbps=200&radix=128"),
        [json!(128), json!(4), json!("roce")]
    );

    // 512 GPUs at 200 Gb/s: 16 leaves of 64 ports, and their 512 uplinks on two spines of 256.
    let mixed = result("size?gpus=512&port-gbps=200&switch-model=sn5600&leaf-model=sn4600");
    assert_holds(
        &mixed["bill"][0],
        json!({ "part": "SN4600", "installed": 16, "unit_price_usd": 30_000.0 }),
    );
    assert_holds(&mixed["bill"][1], json!({ "part": "SN5600", "installed": 2 }));
    // 8,192 links come up to cores of 256 ports.
    let cored = result("size?gpus=8192&switch-model=sn4600&core-model=sn5600");
    assert_holds(&cored["bill"][2], json!({ "part": "SN5600", "installed": 32 }));
}

#[test]
fn a_model_is_not_made_into_what_it_is_not() {
    for (design, expected) in [
        (
            "switch-model=qm9700&radix=128",
            "radix: the QM9700 has 64 ports of 400 Gb/s, not 128; try 64",
        ),
        (
            "switch-model=q3400&port-gbps=400",
            "switch-model: the Q3400's ports run at 800 Gb/s, not 400 Gb/s",
        ),
        (
            "leaf-model=sn5600",
            "leaf-model: the SN5600 is an Ethernet switch, and the network is InfiniBand",
        ),
    ] {
        for tool in ["size", "load"] {
            let refused = refusal(&scenario(&format!("{tool}?{design}")));
            assert!(refused.starts_with(expected), "{refused}");
        }
    }
}

#[test]
fn choosing_a_preset_in_the_page_takes_back_the_model() {
    let mut tab = Tab::opening("size");
    tab.enter(&[("switch-model", "sn5600"), ("preset", "dgx-b300-xdr")]).go("load").go("size");
    assert!(
        tab.link().contains("radix=144") && !tab.link().contains("switch-model"),
        "{}",
        tab.link()
    );
}

/// Invented parts and prices, as a spreadsheet in Germany saves them.
const SAVED: &str = "\u{feff}sep=;\r\nAngebot;;\r\n\"Part\";\"Price (USD)\";Kind;Form;Ports;Gbps;Reach m;Typical W;Max W\r\n\
    qm9700;\"31.000,50\";;;;;;;\r\n;;;;\r\n\
    '=TWIN;$549;Multimode module;finned;2;400;50;14,5;16\r\n";

#[test]
fn a_saved_spreadsheet_sets_prices_and_adds_parts() {
    let sheet = SAVED.replace("'=TWIN", "'+TWIN");
    let sized = answer(&with_files("size?gpus=256&floor=on&preset=dgx-h100", &[&sheet]));
    let bill = &sized.report.result["bill"];
    assert_eq!(bill[0]["unit_price_usd"], 31_000.5);
    assert!(installed(bill, "+TWIN") > 0 && installed(bill, "MMA4Z00-NS") == 0);
    assert_eq!(reopened(&sized).report.result, sized.report.result, "the link carries them");

    // Saved and loaded again, it is the same list, and its name is no formula.
    let mut saving = link::open(&TOOLS, &sized.report.link).scenario;
    saving.set("export", "prices").unwrap();
    let saved = String::from_utf8(answer(&saving).export.unwrap().bytes).unwrap();
    assert!(saved.contains("\n'+TWIN,549,"));
    let again = answer(&with_files("size?gpus=256&floor=on&preset=dgx-h100", &[&saved]));
    assert_eq!(again.report.link, sized.report.link);
    assert_eq!(answer(&with_files("size", &[&export("", "prices")])).report.link, "#/v1/size");
}

#[test]
fn a_bad_price_list_is_refused_at_its_line_and_a_useless_row_is_reported() {
    for (sheet, expected) in [
        (SAVED, "line 6: \"=TWIN\" cannot be a name"),
        ("part,price\nQM9700,cheap", "line 2: \"QM9700\" has the price \"cheap\""),
        ("part,price\nQM9700,-5", "is not from 0 to"),
        ("part,price\nQM9700,31.000", "could mean 31000 or 31"),
        ("part,price\nQM9700,1\nqm9700,2", "line 3: \"qm9700\" is on line 2 too"),
        ("part,price,kind,gbps\nX1,5,passive-copper,400", "\"X1\" needs its reach_m"),
        ("part,price\nQM9701,5", "\"QM9701\" is not in the catalogue"),
        ("a,b\n1,2", "this is not a price list"),
    ] {
        let refused = refusal(&with_files("size", &[sheet]));
        assert!(refused.contains(expected), "{refused}");
    }
    let partly = answer(&with_files("size", &["part,price\nQM9700,5\nRack,900\n"]));
    assert_eq!(
        (codes(&partly)[0], &partly.report.input["switch_price"]),
        ("prices-unread", &json!(5.0))
    );
}

#[test]
fn a_switch_of_ones_own_is_used_where_it_has_the_ports() {
    let mut design = scenario("size?gpus=512&radix=96&network=roce");
    design.give_files(vec![File::text(
        "quote.csv",
        "part,price_usd,kind,ports,gbps,typical_w,max_w,rack_units\nInvented 96,41000,ethernet-switch,96,400,800,1900,2".into(),
    )]);
    let bill = &answer(&design).report.result["bill"];
    assert_holds(
        &bill[0],
        json!({ "part": "Invented 96", "unit_price_usd": 41_000.0, "rack_units": 32 }),
    );
}
