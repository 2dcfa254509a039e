//! The words in the cells of `nvidia-smi topo`.

use fabricalc_model::link_class::Class;

use super::topology::Cell;

pub const CODES: [(&str, Class); 8] = [
    ("X", Class::Same),
    ("C2C", Class::DirectLink),
    ("PIX", Class::PcieSwitch),
    ("PXB", Class::PcieSwitch),
    ("PHB", Class::PcieHost),
    ("NODE", Class::PcieHost),
    ("SYS", Class::CrossSocket),
    ("SOC", Class::CrossSocket),
];

pub fn cell(code: &str) -> Option<Cell> {
    let links = code
        .strip_prefix("NV")
        .and_then(|count| count.parse::<u8>().ok())
        .filter(|&links| links > 0);
    let class = links
        .map(|_| Class::DirectLink)
        .or_else(|| Some(CODES.iter().find(|(known, _)| *known == code)?.1))?;
    Some(Cell::new(class, code.to_owned(), links.unwrap_or(0).into()))
}

pub fn is_affinity(word: &str) -> bool {
    word == "N/A"
        || word.starts_with(|c: char| c.is_ascii_digit())
            && word.bytes().all(|c| c.is_ascii_digit() || b",-".contains(&c))
}

pub fn is_cell_or_affinity(word: &str) -> bool {
    cell(word).is_some() || is_affinity(word)
}
