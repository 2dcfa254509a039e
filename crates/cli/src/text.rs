//! An answer as text for a terminal.

use std::io::{Result, Write};

use fabricalc_kit::report::Answer;
use fabricalc_kit::view::{Content, Table, Task};
use fabricalc_model::finding::{Finding, Level};

const WIDTH: usize = 100;

pub fn answer(out: &mut dyn Write, Answer { report, view, .. }: &Answer) -> Result<()> {
    let level = match report.level {
        Level::Info => String::new(),
        worse => format!("{}: ", worse.name().to_uppercase()),
    };
    wrap(out, &level, &view.sentence)?;
    wrap(out, "Hardware: ", &view.hardware)?;
    if !view.key_figures.is_empty() {
        writeln!(out)?;
    }
    let figures =
        view.key_figures.iter().map(|f| vec![f.label.as_str(), &f.value, f.basis.name(), &f.note]);
    columns(out, &figures.collect::<Vec<_>>(), &|column| column == 1)?;
    let unlisted: Vec<Finding> =
        report.findings.iter().filter(|own| !view.lists(own)).cloned().collect();
    if !unlisted.is_empty() {
        writeln!(out)?;
        findings(out, &unlisted)?;
    }
    for block in &view.blocks {
        writeln!(out, "\n{}", block.title)?;
        match &block.content {
            Content::Table(content) => table(out, content)?,
            Content::Tasks(content) => tasks(out, content)?,
            Content::Code(code) => {
                for line in code.lines() {
                    writeln!(out, "  {line}")?;
                }
            }
            Content::Chart(_)
            | Content::Drawing(_)
            | Content::Scene(_)
            | Content::Settings(_)
            | Content::Nothing => {}
        }
        wrap(out, "  ", &block.caption)?;
    }
    if !view.method.is_empty() {
        writeln!(out, "\nHow this is computed")?;
        for (what, formula) in &view.method {
            wrap(out, &format!("  {what}: "), formula)?;
        }
    }
    if !view.leaves_out.is_empty() {
        writeln!(out, "\nWhat this leaves out")?;
        for limit in &view.leaves_out {
            wrap(out, "  - ", limit)?;
        }
    }
    writeln!(out, "\nLink: {}", report.link)
}

pub fn findings(out: &mut dyn Write, findings: &[Finding]) -> Result<()> {
    for finding in findings {
        wrap(out, &format!("{}: ", finding.level.name()), &finding.message)?;
    }
    Ok(())
}

fn tasks(out: &mut dyn Write, tasks: &[Task]) -> Result<()> {
    for (number, Task { level, place, problem, action, evidence }) in (1..).zip(tasks) {
        let colon = if place.is_empty() { "" } else { ":" };
        wrap(
            out,
            &format!("{number:>2}. {}: ", level.name()),
            &format!("{place}{colon} {problem}"),
        )?;
        wrap(out, "    To do: ", action)?;
        for line in evidence {
            wrap(out, "    See: ", line)?;
        }
    }
    Ok(())
}

fn table(out: &mut dyn Write, table: &Table) -> Result<()> {
    let rows = [&table.columns].into_iter().chain(table.rows.iter().map(|row| &row.cells));
    let is_numeric: Vec<bool> =
        (0..table.columns.len()).map(|column| table.is_numeric(column)).collect();
    columns(
        out,
        &rows.map(|row| row.iter().map(String::as_str).collect()).collect::<Vec<_>>(),
        &|column| is_numeric[column],
    )
}

fn columns(
    out: &mut dyn Write,
    rows: &[Vec<&str>],
    is_right: &dyn Fn(usize) -> bool,
) -> Result<()> {
    let width_of =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(width_of).collect();
    for row in rows {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| {
            let (cell, width) = (cell.replace(char::is_control, " "), width.min(WIDTH));
            if is_right(column) { format!("  {cell:>width$}") } else { format!("  {cell:width$}") }
        });
        writeln!(out, "{}", cells.collect::<String>().trim_end())?;
    }
    Ok(())
}

fn wrap(out: &mut dyn Write, prefix: &str, text: &str) -> Result<()> {
    let mut line = prefix.to_owned();
    for word in
        text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty())
    {
        if line.chars().count() + word.chars().count() > WIDTH && line != prefix {
            writeln!(out, "{}", line.trim_end())?;
            line = " ".repeat(prefix.len().min(4));
        }
        line.extend([word, " "]);
    }
    if line == prefix { Ok(()) } else { writeln!(out, "{}", line.trim_end()) }
}
