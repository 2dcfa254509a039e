//! A price list as a spreadsheet saves it.

use std::collections::HashMap;

use fabricalc_formats::problem::Problem;
use fabricalc_formats::table::Table;
use fabricalc_model::{show, text};

use super::list::PriceList;

const NAME_HEADINGS: [&str; 2] = ["part", "part_number"];
const PRICE_HEADINGS: [&str; 4] = ["price_usd", "price", "price_$", "unit_price"];
const MOST_ROWS: usize = 10_000;

pub struct Sheet {
    pub list: PriceList,
    /// The rows that say nothing of use: each one's line, and why.
    pub passed_over: Vec<Problem>,
}

/// `None` if the text is not a price list.
pub fn read(text: &str) -> Option<Result<Sheet, Problem>> {
    let table =
        Table::find(text::lines(text).take(2 * MOST_ROWS), &[&NAME_HEADINGS, &PRICE_HEADINGS])?;
    let price = PRICE_HEADINGS.into_iter().find(|heading| table.has(heading))?;
    let name = NAME_HEADINGS.into_iter().find(|heading| table.has(heading))?;
    Some(rows(&table, name, price))
}

fn rows(table: &Table, name_heading: &str, price_heading: &str) -> Result<Sheet, Problem> {
    if table.rows.len() > MOST_ROWS {
        return Err(Problem::new(format!(
            "it has more than {} rows",
            show::count(MOST_ROWS as u64)
        )));
    }
    let mut sheet = Sheet { list: PriceList::default(), passed_over: Vec::new() };
    let mut seen = HashMap::new();
    for row in &table.rows {
        let cell = |heading: &str| table.cell(row, heading);
        let name = cell(name_heading).unwrap_or_default();
        let problem = |why: &str| Problem::at(row.line, format!("{} {why}", show::quoted(name)));
        if table.overflows(row) {
            return Err(problem(
                "has more cells than there are headings: put a price with a comma in quotes",
            ));
        }
        let Some(price) = cell(price_heading) else {
            sheet.passed_over.push(problem("has no price"));
            continue;
        };
        if sheet.list.entry(name).is_none() && cell("kind").is_none() {
            sheet.passed_over.push(problem("is not in the catalogue, and has no kind"));
            continue;
        }
        let before = sheet.list.entry(name).cloned();
        sheet.list.set(name, price, &cell).map_err(|why| problem(&why))?;
        if let Some(line) = seen.insert(name.to_ascii_lowercase(), row.line)
            && before.as_ref() != sheet.list.entry(name)
        {
            return Err(problem(&format!("is on line {line} too, with other figures")));
        }
    }
    match sheet.passed_over.first() {
        Some(first) if seen.is_empty() => Err(first.clone()),
        None if seen.is_empty() => Err(Problem::new("this price list has no rows".into())),
        _ => Ok(sheet),
    }
}
