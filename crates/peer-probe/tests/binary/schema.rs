//! The published schema against real output, key for key.

use serde_json::{Value, json};

use crate::rig::{SMALL, probe};

const SCHEMA: &str = include_str!("../../../../public/peer-probe.schema.json");
const FROZEN: &str = include_str!("../../../tools/tests/frozen/probe-v1.json");

#[test]
fn real_reports_have_exactly_the_schemas_keys() {
    for (settings, flag) in [
        ("", "--identify"),
        ("", "--self-test"),
        ("NO_PEER=0-1 FLIP=1-2 FAIL=cuMemAlloc_v2:7:2 SMI_BUSES=01", ""),
    ] {
        let report =
            serde_json::from_str(&probe(settings, &format!("{SMALL} {flag}")).stdout).unwrap();
        assert_eq!(Checker::new(true).report(&report), Ok(()), "{settings} {flag}");
    }
}

#[test]
fn the_frozen_report_fits_and_a_damaged_one_does_not() {
    let frozen: Value = serde_json::from_str(FROZEN).unwrap();
    assert_eq!(Checker::new(false).report(&frozen), Ok(()));
    for (place, value) in [
        ("/version", json!(2)),
        ("/mode", json!("other")),
        ("/method", json!({})),
        ("/devices/0/name", json!(null)),
        ("/pairs/0/rates/0/bytes", json!(0)),
        ("/pairs/0/without_peer_access/min_gbs", json!(0.0)),
    ] {
        let mut damaged = frozen.clone();
        *damaged.pointer_mut(place).unwrap() = value;
        assert!(Checker::new(false).report(&damaged).is_err(), "{place}");
    }
}

/// The part of JSON Schema that ours uses. Any other keyword fails the test.
struct Checker {
    root: Value,
    needs_optional_keys: bool,
}

impl Checker {
    fn new(needs_optional_keys: bool) -> Self {
        Self { root: serde_json::from_str(SCHEMA).unwrap(), needs_optional_keys }
    }

    fn report(&self, report: &Value) -> Result<(), String> {
        self.check(&self.root, report)
    }

    fn check(&self, schema: &Value, value: &Value) -> Result<(), String> {
        for (keyword, rule) in schema.as_object().unwrap() {
            let listed = rule.as_array().map_or(std::slice::from_ref(rule), Vec::as_slice);
            let holds = match keyword.as_str() {
                "$schema" | "$defs" | "title" | "description" => true,
                "$ref" => self
                    .check(self.root.pointer(&rule.as_str().unwrap()[1..]).unwrap(), value)
                    .map(|()| true)?,
                "const" | "enum" => listed.contains(value),
                "type" => listed
                    .iter()
                    .any(|name| name == type_of(value) || name == "number" && value.is_number()),
                "anyOf" => listed.iter().any(|option| self.check(option, value).is_ok()),
                "minimum" => !value.is_number() || value.as_f64() >= rule.as_f64(),
                "exclusiveMinimum" => !value.is_number() || value.as_f64() > rule.as_f64(),
                "required" => listed.iter().all(|key| value.get(key.as_str().unwrap()).is_some()),
                "items" => {
                    value
                        .as_array()
                        .into_iter()
                        .flatten()
                        .try_for_each(|item| self.check(rule, item))?;
                    true
                }
                "properties" => {
                    for (key, member) in value.as_object().into_iter().flatten() {
                        self.check(
                            rule.get(key).ok_or(format!("the schema lacks {key}"))?,
                            member,
                        )?;
                    }
                    !self.needs_optional_keys
                        || rule.as_object().unwrap().keys().all(|key| value.get(key).is_some())
                }
                other => panic!("this test does not know the keyword {other}"),
            };
            if !holds {
                return Err(format!("{value} breaks {keyword}: {rule}"));
            }
        }
        Ok(())
    }
}

fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "number",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}
