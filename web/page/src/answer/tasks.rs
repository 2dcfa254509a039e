//! A list of things to mend, each with its place, what to do and the evidence.

use fabricalc_kit::view::Task;
use leptos::prelude::*;

pub fn tasks(tasks: &[Task]) -> impl IntoView + use<> {
    view! { <ol class="tasks">{tasks.iter().cloned().map(task).collect_view()}</ol> }
}

fn task(Task { level, place, problem, action, evidence }: Task) -> impl IntoView {
    let cited = evidence.into_iter().map(|line| view! { <li>{line}</li> }).collect_view();
    view! {
        <li class=level.name()>
            <strong>{level.name()}</strong>
            <div>
                <p><b>{place}</b>{problem}</p>
                <p class="action">{action}</p>
                <ul>{cited}</ul>
            </div>
        </li>
    }
}
