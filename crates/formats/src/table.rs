//! A table with headings, as CSV that we wrote or that a spreadsheet has saved.

pub struct Table<'a> {
    /// Spelled as ours are: `a_device` for `A Device`.
    headings: Vec<String>,
    pub rows: Vec<Row<'a>>,
}

pub struct Row<'a> {
    pub line: usize,
    pub text: &'a str,
    cells: csv::StringRecord,
}

impl<'a> Table<'a> {
    /// The table under the first line that has, for each of `wanted`, one of its headings. Empty
    /// rows, and repeats of the headings, are passed over.
    pub fn find(lines: impl Iterator<Item = (usize, &'a str)>, wanted: &[&[&str]]) -> Option<Self> {
        let is_header = |text: &str| {
            let cells = text.split(char::from(delimiter(text)));
            let headings: Vec<String> = cells.map(spelled_as_ours).collect();
            wanted.iter().all(|names| headings.iter().any(|own| names.contains(&own.as_str())))
        };
        let mut lines = lines.skip_while(|(_, text)| !is_header(text));
        let (_, header) = lines.next()?;

        let lines: Vec<(usize, &str)> = lines
            .filter(|(_, text)| text.contains(char::is_alphanumeric) && *text != header)
            .collect();
        let body: String = lines.iter().flat_map(|(_, text)| ["\n", text]).collect();
        let text = header.to_owned() + &body;
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(delimiter(header))
            .flexible(true)
            .trim(csv::Trim::All)
            .from_reader(text.as_bytes());
        let headings = reader.headers().ok()?.iter().map(spelled_as_ours).collect();
        let row = |cells: csv::StringRecord| {
            // A quoted cell may run over several lines.
            let &(line, text) = lines.get(cells.position()?.line() as usize - 2)?;
            Some(Row { line, text, cells })
        };
        Some(Self { headings, rows: reader.records().flatten().filter_map(row).collect() })
    }

    pub fn has(&self, heading: &str) -> bool {
        self.headings.iter().any(|own| own == heading)
    }

    /// Whether a row has something under no heading, as when a comma in it was not quoted.
    pub fn overflows(&self, row: &Row) -> bool {
        row.cells.iter().skip(self.headings.len()).any(|cell| !cell.is_empty())
    }

    /// `None` if it is empty. The apostrophe that keeps a cell from being a formula is left out.
    pub fn cell<'r>(&self, row: &'r Row, heading: &str) -> Option<&'r str> {
        let cell = row.cells.get(self.headings.iter().position(|own| own == heading)?)?;
        Some(cell.strip_prefix('\'').unwrap_or(cell)).filter(|cell| !cell.is_empty())
    }
}

fn delimiter(header: &str) -> u8 {
    b";\t|,".iter().copied().find(|&byte| header.contains(char::from(byte))).unwrap_or(b' ')
}

fn spelled_as_ours(heading: &str) -> String {
    heading
        .trim_matches([' ', '"'])
        .to_ascii_lowercase()
        .replace(['(', ')'], "")
        .replace([' ', '-'], "_")
}
