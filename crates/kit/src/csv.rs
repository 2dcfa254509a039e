//! CSV that spreadsheets open safely.

use std::fmt::{Display, Write};

use crate::file::File;

pub struct Csv {
    writer: csv::Writer<Vec<u8>>,
    cell: String,
}

impl Csv {
    pub fn new(columns: &[&str]) -> Self {
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(columns).expect("writing to memory cannot fail");
        Self { writer, cell: String::new() }
    }

    /// Text that a spreadsheet would run as a formula gets an apostrophe in front.
    pub fn row(&mut self, cells: &[&dyn Display]) {
        for cell in cells {
            self.cell.clear();
            write!(self.cell, "{cell}").expect("writing to a string cannot fail");
            if self.cell.starts_with(['=', '+', '-', '@', '\t', '\r'])
                && self.cell.parse::<f64>().is_err()
            {
                self.cell.insert(0, '\'');
            }
            self.writer.write_field(&self.cell).expect("writing to memory cannot fail");
        }
        self.writer.write_record(None::<&[u8]>).expect("every row has a cell for each column");
    }

    pub fn into_file(self, name: &str) -> File {
        File {
            name: name.to_owned(),
            bytes: self.writer.into_inner().expect("writing to memory cannot fail"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        let mut csv = Csv::new(&["a", "b", "c"]);
        csv.row(&[&"=1+1", &-2.5, &"x,\"y\""]);
        assert_eq!(csv.into_file("").bytes, b"a,b,c\n'=1+1,-2.5,\"x,\"\"y\"\"\"\n");
    }
}
