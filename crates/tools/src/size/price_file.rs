//! A price list's CSV file, as the input that it fills in.

use fabricalc_kit::file::File;
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::tool::Filling;
use fabricalc_model::finding::Findings;
use fabricalc_model::{codes, show};
use fabricalc_ordering::prices::{sheet, text};

codes!(
    pub enum Code {
        /// A price list was read.
        PricesRead = "prices-read",
        /// Some rows of a price list were of no use.
        PricesUnread = "prices-unread",
    }
);

/// `None` if the file is not a price list.
pub fn read(file: &File) -> Option<Result<Filling, Refusal>> {
    let text = (file.bytes.len() <= Filling::MOST_BYTES).then(|| file.decode().ok())??;
    let sheet = match sheet::read(&text)? {
        Ok(sheet) => sheet,
        Err(problem) => return Some(Err(file.refusal(&problem))),
    };
    let (changes, name, mut remarks) =
        (text::write(&sheet.list), show::quoted(file.short_name()), Findings::default());
    let count = changes.split(';').filter(|item| !item.is_empty()).count() as u64;
    let parts = show::counted(count, "part");
    remarks.info(Code::PricesRead, format!("{name} differs from the catalogue in {parts}."));
    if let Some(first) = sheet.passed_over.first() {
        let rows = show::counted(sheet.passed_over.len() as u64, "row");
        remarks
            .warn(Code::PricesUnread, format!("Left out of {name}: {rows}. The first is {first}."));
    }
    Some(Ok(Filling { inputs: vec![("prices".into(), changes)], remarks: remarks.0 }))
}
