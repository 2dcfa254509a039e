//! The price list, as a table to type into.

use fabricalc_catalogue::part::{Figure, Form, Kind};
use fabricalc_kit::view::{Annotate, Content, Effect, NONE, Question, Setting, Settings, View};
use fabricalc_model::choice::Choice;
use fabricalc_model::show;
use fabricalc_ordering::itemise::describe;
use fabricalc_ordering::prices::list::{Entry, WITHDRAWN};
use fabricalc_ordering::prices::text::after_price;

use crate::size::answer::Size;

pub fn present(size: &Size, view: &mut View) {
    let lines =
        size.order.bills.iter().flat_map(|bills| &bills.0).flat_map(|(_, bill)| &bill.lines);
    let billed: Vec<&str> = lines.filter_map(|line| line.part.as_deref()).collect();
    let is_billed = |entry: &Entry| billed.contains(&&*entry.part.name);
    let rows = size.brief.prices.entries.iter().map(|entry| row(entry, is_billed(entry)));
    let settings = Settings {
        input: "prices".into(),
        columns: ["Part", "Price", "Price is", "On the bill", "What it is", "Reach", "Maximum"]
            .map(String::from)
            .into(),
        rows: rows.collect(),
        adding: "Add a part of your own".into(),
        questions: questions(),
    };
    let floor = if size.brief.has_floor {
        ""
    } else {
        " Cables are chosen from it once the floor is laid out."
    };
    view.block("Price list", Content::Settings(settings))
        .caption(format!(
            "Type a quoted price, or {WITHDRAWN} for a part that you will not buy. Emptying a price \
             takes your change back. ≈ marks an estimate, and the CSV has each part's source.{floor}"
        ))
        .input("prices")
        .offer("Load (CSV)", || Effect::Load)
        .export("Save (CSV)", "prices");
}

fn row(entry: &Entry, is_billed: bool) -> Setting {
    let part = &entry.part;
    let marked = |figure: Figure, amount: f64, text: String| match entry.mark(figure) {
        _ if amount == 0.0 => NONE.into(),
        "estimate" => format!("≈ {text}"),
        _ => text,
    };
    let per_m = match part.price_per_m {
        price if price.0 > 0.0 => format!(", and {price} a metre"),
        _ => String::new(),
    };
    let is_changed = entry.has_own_price() || entry.has_own_figures();
    Setting {
        key: part.name.to_string(),
        text: if is_changed { entry.price_text() } else { String::new() },
        default: entry.listed.map(|listed| listed.price.to_string()).unwrap_or_default(),
        suffix: after_price(entry),
        cells: vec![
            if entry.is_stocked { entry.mark(Figure::Price) } else { "not bought" }.into(),
            if is_billed { "yes" } else { NONE }.into(),
            describe(part) + &per_m,
            marked(Figure::Reach, part.reach_m, format!("{} m", show::number(part.reach_m))),
            marked(Figure::MostPower, part.most.0, part.most.to_string()),
        ],
    }
}

/// A name, a price, and then the price list's columns in order.
fn questions() -> Vec<Question> {
    let question = |label: &str, options: &[(&str, &str)]| Question {
        label: label.into(),
        options: options
            .iter()
            .map(|&(value, label)| (value.into(), show::capitalised(label)))
            .collect(),
    };
    vec![
        question("Part", &[]),
        question("Price, $", &[]),
        question("Kind", Kind::OPTIONS),
        question("Fits", Form::OPTIONS),
        question("Ports, or links", &[]),
        question("Gb/s of each", &[]),
        question("Reach, m", &[]),
        question("Typical W", &[]),
        question("Maximum W", &[]),
        question("Rack units", &[]),
        question("$ a metre", &[]),
    ]
}
