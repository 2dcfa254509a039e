//! What a price list has changed, as the text of one input: `QM9700=31000;MCP4Y10=none`. A part's
//! other figures follow its price, with colons between them.

use fabricalc_model::show;

use super::list::{COLUMNS, Entry, PriceList};

pub fn read(text: &str) -> Result<PriceList, String> {
    let mut list = PriceList::default();
    for item in text.split(';').map(str::trim).filter(|item| !item.is_empty()) {
        let Some((name, figures)) = item.split_once('=') else {
            return Err(format!(
                "{} is not a part and its price, such as QM9700=31000",
                show::quoted(item)
            ));
        };
        let (name, figures) = (name.trim(), figures.split(':').map(str::trim).collect::<Vec<_>>());
        let cell = |column: &str| {
            let place = COLUMNS.iter().position(|own| *own == column)?;
            figures.get(1 + place).copied().filter(|text| !text.is_empty())
        };
        let outcome = if figures.len() > 1 + COLUMNS.len() {
            Err(format!("has more figures than its price and {}", show::list(&COLUMNS, "and")))
        } else {
            list.set(name, figures[0], &cell)
        };
        outcome.map_err(|why| format!("{} {why}", show::quoted(name)))?;
    }
    Ok(list)
}

pub fn write(list: &PriceList) -> String {
    let changed = list.entries.iter().filter(|own| own.has_own_price() || own.has_own_figures());
    let item =
        |entry: &Entry| format!("{}={}{}", entry.part.name, entry.price_text(), after_price(entry));
    changed.map(item).collect::<Vec<_>>().join(";")
}

/// The figures that follow an entry's price, if any are the user's.
pub fn after_price(entry: &Entry) -> String {
    if !entry.has_own_figures() {
        return String::new();
    }
    // An empty figure would be read as the catalogue's.
    let zero = if entry.listed.is_some() { "0" } else { "" };
    let cells = entry.cells().map(|cell| if cell.is_empty() { zero.into() } else { cell });
    format!(":{}", cells.join(":").trim_end_matches(':'))
}
