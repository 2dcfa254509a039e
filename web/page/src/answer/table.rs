//! A table of an answer.

use fabricalc_figures::drawing::Action;
use fabricalc_kit::view::{Mark, Row, Table};
use leptos::ev::MouseEvent;
use leptos::prelude::*;

use super::offer;
use crate::state::State;

/// A first column with more characters than this is not squeezed to a word a line on a phone.
const WORDY: usize = 36;

pub fn table(state: State, table: &Table) -> impl IntoView + use<> {
    let mut classes: Vec<_> = (0..table.columns.len())
        .map(|column| table.is_numeric(column).then_some("number"))
        .collect();
    let first_cells = table.rows.iter().filter_map(|row| row.cells.first());
    if first_cells.map(String::len).max() > Some(WORDY) {
        classes[0] = Some("wordy");
    }
    let marks = table.rows.first().map_or(&[][..], |row| &row.marks);
    for (class, _) in classes.iter_mut().zip(marks).filter(|(_, mark)| **mark != Mark::Plain) {
        *class = Some("mark");
    }
    let headings = table.columns.iter().zip(&classes).map(|(name, &class)| {
        view! { <th scope="col" class=class>{name.clone()}</th> }
    });
    let headings = headings.collect_view();
    let rows = table.rows.iter().map(|own| row(state, own, &classes)).collect_view();
    view! {
        <table>
            <thead><tr>{headings}</tr></thead>
            <tbody>{rows}</tbody>
        </table>
    }
}

/// If choosing the row does something, its first cell is a button.
fn row(state: State, row: &Row, classes: &[Option<&'static str>]) -> impl IntoView + use<> {
    let mut inputs = row.actions.iter().filter_map(Action::input);
    let is_allowed = inputs.all(|input| state.may_change_input(input));
    let (is_choice, mut cells) = (is_allowed && !row.actions.is_empty(), Vec::new());
    for (text, &class) in row.cells.iter().cloned().zip(classes) {
        let content = if cells.is_empty() && is_choice {
            let actions = row.actions.clone();
            let choose = move |event: MouseEvent| {
                state.steady.hold(&event);
                offer::choose(state, &actions);
            };
            view! { <button type="button" on:click=choose>{text}</button> }.into_any()
        } else {
            text.into_any()
        };
        let class = row.marks.get(cells.len()).and_then(mark_class).or(class);
        cells.push(view! { <td class=class>{content}</td> });
    }
    view! { <tr class=row.stands_out.then_some("stands-out")>{cells}</tr> }
}

fn mark_class(mark: &Mark) -> Option<&'static str> {
    match mark {
        Mark::Plain => None,
        Mark::Faint => Some("mark faint"),
        Mark::Good => Some("mark good"),
        Mark::Unsure => Some("mark unsure"),
        Mark::Warning => Some("mark warning"),
        Mark::Fault => Some("mark fault"),
    }
}
