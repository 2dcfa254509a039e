//! The verdict on all the files together, its punch list and its grid of hosts against checks.

use fabricalc_acceptance::check::Check;
use fabricalc_acceptance::coverage::{Row, Status, Verdict};
use fabricalc_acceptance::delivery::Delivery;
use fabricalc_acceptance::evidence::Recognised;
use fabricalc_acceptance::punch_list::Item;
use fabricalc_formats::fabric::hostlist;
use fabricalc_kit::csv::Csv;
use fabricalc_kit::file::File;
use fabricalc_kit::results::Basis;
use fabricalc_kit::view::{Annotate, Content, Effect, Mark, NONE, Table, Task, View};
use fabricalc_model::finding::Level;
use fabricalc_model::show;
use serde_json::{Map, Value, json};

const MOST_ITEMS: usize = 200;
const MOST_CITATIONS: usize = 4;
const MOST_ROWS: usize = 60;
/// A longer list of hosts is cut short in the grid.
const LONGEST_LABEL: usize = 36;

pub fn sentence(delivery: &Delivery) -> String {
    let [faults, warnings] = counts(delivery);
    let things = || format!("{} to look into", show::counted(warnings, "thing"));
    let passed: Vec<&str> = checks(delivery, true).map(|check| check.words()[1]).collect();
    match delivery.verdict {
        Verdict::Reject if warnings == 0 => {
            format!("Reject: {} to fix.", show::counted(faults, "fault"))
        }
        Verdict::Reject => {
            format!("Reject: {} to fix, and {}.", show::counted(faults, "fault"), things())
        }
        Verdict::LookInto => format!("Not yet accepted: {}.", things()),
        Verdict::Accept => format!(
            "Accept, as far as checked: nothing is wrong with the {}.",
            show::list(&passed, "or")
        ),
        Verdict::CannotJudge => {
            "No verdict: these files show no fault, and do not show that there is none.".into()
        }
    }
}

pub fn key_figures(delivery: &Delivery, files: &[Recognised], view: &mut View) {
    let [faults, warnings] = counts(delivery);
    let (word, note) = match delivery.verdict {
        Verdict::Accept => ("Accept", "as far as checked".to_owned()),
        Verdict::CannotJudge => ("None", "more evidence is needed".into()),
        Verdict::LookInto => ("Look into", show::counted(warnings, "warning")),
        Verdict::Reject => (
            "Reject",
            format!("{}, {}", show::counted(faults, "fault"), show::counted(warnings, "warning")),
        ),
    };
    view.key_figure("Verdict", word.into(), note, Basis::Read);
    let rows = delivery.coverage.rows();
    let troubled: usize = rows
        .iter()
        .filter(|row| row.statuses.iter().any(|&own| own >= Status::Warning))
        .map(|row| row.hosts.len())
        .sum();
    if !rows.is_empty() {
        let hosts = show::count(delivery.coverage.host_count() as u64);
        view.key_figure(
            "Hosts",
            hosts,
            format!("{} with something to mend", show::count(troubled as u64)),
            Basis::Read,
        );
    }
    let made = format!("{} of {}", checks(delivery, true).count(), Check::ALL.len());
    view.key_figure(
        "Checks made",
        made,
        format!("from {}", show::counted(files.len() as u64, "capture")),
        Basis::Read,
    );
}

pub fn punch_list(delivery: &Delivery, view: &mut View) {
    if delivery.items.is_empty() {
        return;
    }
    let tasks = delivery.items.iter().take(MOST_ITEMS).map(task).collect();
    let more = if delivery.items.len() > MOST_ITEMS {
        format!("The first {MOST_ITEMS}. The CSV has them all.")
    } else {
        String::new()
    };
    view.block("Punch list", Content::Tasks(tasks))
        .caption(more)
        .export("Save as CSV", "punch-list")
        .offer("Print the report", || Effect::Print);
}

pub fn coverage(delivery: &Delivery, view: &mut View) {
    let (coverage, rows) = (&delivery.coverage, delivery.coverage.rows());
    let mut table = Table::new(&["Hosts"]);
    table.columns.extend(Check::ALL.map(|check| check.words()[0].to_owned()));
    let shared = coverage
        .shared
        .iter()
        .any(|&own| own != Status::NotChecked)
        .then(|| ("Switches and jobs".to_owned(), &coverage.shared));
    for (label, statuses) in
        rows.iter().take(MOST_ROWS).map(|row| (label(row), &row.statuses)).chain(shared)
    {
        let (signs, marks): (Vec<String>, Vec<Mark>) = statuses
            .iter()
            .map(|&status| look(status))
            .map(|(sign, mark)| (sign.to_owned(), mark))
            .unzip();
        table.row([vec![label], signs].concat()).marks = [vec![Mark::Plain], marks].concat();
    }
    if !table.rows.is_empty() {
        let more = if rows.len() > MOST_ROWS {
            " Only the worst rows are here; the JSON report has them all."
        } else {
            ""
        };
        let block = view.table("What was checked", table).caption(format!(
            "✓ passed, ✕ fault, ! warning, ? cannot be judged, {NONE} not checked. Hosts with the \
             same results share a row.{more}"
        ));
        if delivery.items.is_empty() {
            block.offer("Print the report", || Effect::Print);
        }
    }
    let mut table = Table::new(&["Not checked", "Run this, and add what it prints"]);
    for [_, what, command] in checks(delivery, false).map(Check::words) {
        table.row([show::capitalised(what), command.to_owned()]);
    }
    if !table.rows.is_empty() {
        view.table("What was not checked", table)
            .export("Save the collecting script", "collector")
            .caption("The script collects what a node can tell of itself without running a test.");
    }
    view.step(
        "The verdict",
        "reject for any fault, and look into for any warning. Accept needs a check that passed \
         against a design or against like hosts, and no result that could not be judged"
            .into(),
    );
    view.step(
        "The punch list",
        "signs of trouble on one cable, or that a fault on the same host explains, are one item"
            .into(),
    );
}

/// Each row of the grid.
pub fn coverage_result(delivery: &Delivery) -> Value {
    let statuses = |statuses: &[Status]| -> Map<String, Value> {
        let name = |check| json!(check).as_str().unwrap_or_default().replace('-', "_");
        Check::ALL
            .into_iter()
            .zip(statuses)
            .map(|(check, status)| (name(check), json!(status)))
            .collect()
    };
    let rows: Vec<Value> = delivery
        .coverage
        .rows()
        .iter()
        .map(|row| {
            let hosts: Vec<&String> = row.hosts.iter().filter(|host| !host.is_empty()).collect();
            json!({ "hosts": hosts, "checks": statuses(&row.statuses) })
        })
        .collect();
    json!({ "rows": rows, "shared": statuses(&delivery.coverage.shared) })
}

pub fn csv(delivery: &Delivery) -> File {
    let mut csv =
        Csv::new(&["item", "level", "code", "place", "hosts", "problem", "action", "evidence"]);
    for (number, item) in (1..).zip(&delivery.items) {
        let evidence = citations(item, usize::MAX).join("\n");
        csv.row(&[
            &number,
            &item.level.name(),
            &item.code,
            &item.place,
            &item.hosts.join(" "),
            &item.problem,
            &item.action,
            &evidence,
        ]);
    }
    csv.into_file("punch-list.csv")
}

/// Faults and warnings.
fn counts(delivery: &Delivery) -> [u64; 2] {
    [Level::Fault, Level::Warning]
        .map(|level| delivery.items.iter().filter(|item| item.level == level).count() as u64)
}

fn checks(delivery: &Delivery, were_made: bool) -> impl Iterator<Item = Check> {
    Check::ALL.into_iter().filter(move |&check| delivery.coverage.has_been_run(check) == were_made)
}

fn task(item: &Item) -> Task {
    let mut evidence = citations(item, MOST_CITATIONS);
    if item.evidence.len() > MOST_CITATIONS {
        evidence.push(format!(
            "{} more in the CSV.",
            show::count((item.evidence.len() - MOST_CITATIONS) as u64)
        ));
    }
    Task {
        level: item.level,
        place: item.place.clone(),
        problem: item.problem.clone(),
        action: item.action.clone(),
        evidence,
    }
}

/// A citation that only repeats the item is just its file and line.
fn citations(item: &Item, most: usize) -> Vec<String> {
    let sentence = item.sentence();
    let cited = item.evidence.iter().take(most).filter_map(|own| match own.whereabouts() {
        place if own.says == sentence => place,
        Some(place) => Some(format!("{place} — {}", own.says)),
        None => Some(own.says.clone()),
    });
    cited.collect()
}

fn label(row: &Row) -> String {
    let listed = show::one_line(&hostlist::fold(&row.hosts));
    match row.hosts.len() {
        1 if listed.is_empty() => "This host".into(),
        1 => listed,
        count if listed.chars().count() <= LONGEST_LABEL => {
            format!("{listed} ({})", show::count(count as u64))
        }
        count => {
            format!("{} and {} more", show::one_line(&row.hosts[0]), show::count(count as u64 - 1))
        }
    }
}

fn look(status: Status) -> (&'static str, Mark) {
    match status {
        Status::NotChecked => (NONE, Mark::Faint),
        Status::Passed => ("✓", Mark::Good),
        Status::CannotJudge => ("?", Mark::Unsure),
        Status::Warning => ("!", Mark::Warning),
        Status::Fault => ("✕", Mark::Fault),
    }
}
