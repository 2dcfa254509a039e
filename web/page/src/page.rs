//! The full page: navigation around one tool.

use fabricalc_kit::file::File;

use fabricalc_kit::tool::{Definition, Question};
use fabricalc_tools::TOOLS;
use leptos::prelude::*;

use crate::answer::{Body, Headline};
use crate::browser;
use crate::copy::CopyButton;
use crate::embed::EmbedPanel;
use crate::form::{FileChooser, Inputs};
use crate::paper::Appendix;
use crate::route::ToolLink;
use crate::state::use_state;
use crate::theme::Theme;
use crate::undo::{Remarks, Steps};

#[component]
pub fn Page() -> impl IntoView {
    let state = use_state();
    Effect::new(move || {
        document().set_title(&format!("{} · fabricalc", state.tool.get().about.title))
    });
    let is_embedding = RwSignal::new(false);
    view! {
        <header class="masthead">
            <span class="brand">"fabricalc"</span>
            <Questions />
            <Actions is_embedding />
        </header>
        <Siblings />
        <For
            each=move || is_embedding.get().then(|| state.tool.get())
            key=|tool| tool.about.name
            children=|tool| view! { <EmbedPanel tool /> }
        />
        <main class="tool">
            <Headline />
            <div class="side">
                <Steps />
                <Inputs />
            </div>
            <Body />
            <Appendix />
            <Remarks />
        </main>
        <Colophon />
    }
}

fn tools_under(question: Question) -> impl Iterator<Item = &'static Definition> {
    TOOLS.tools.iter().filter(move |tool| tool.about.question == question)
}

/// A tab for each question, which goes to the tool last used under it.
#[component]
fn Questions() -> impl IntoView {
    let state = use_state();
    let tab = move |question: Question| {
        let (current, workspace) = (state.tool.get(), state.workspace.read());
        let mut tools = [current].into_iter().chain(workspace.recent_tools()).chain(TOOLS.tools);
        let tool = tools.find(|tool| tool.about.question == question)?;
        let current = (tool == current).then_some("true");
        Some(view! { <ToolLink tool label=question.title() current /> })
    };
    view! {
        <nav class="groups" aria-label="Questions">
            {move || Question::ALL.map(tab).collect_view()}
        </nav>
    }
}

/// The tools under the same question as this one.
#[component]
fn Siblings() -> impl IntoView {
    let state = use_state();
    move || {
        let current = state.tool.get();
        let link = |tool: &'static Definition| {
            let current = (tool == current).then_some("page");
            view! { <ToolLink tool label=tool.about.title current /> }
        };
        let links: Vec<_> = tools_under(current.about.question).map(link).collect();
        let course = (current.about.question == Question::Learn)
            .then(|| view! { <a class="course" href="course.html">"Take the course"</a> });
        (links.len() > 1)
            .then(|| view! { <nav class="tools" aria-label="Tools">{links}{course}</nav> })
    }
}

#[component]
fn Actions(
    /// Whether the panel for embedding is open.
    is_embedding: RwSignal<bool>,
) -> impl IntoView {
    let (state, theme) = (use_state(), expect_context::<Theme>());
    let save = move || {
        let shown = state.shown.get_untracked();
        match state.saved().to_file(shown.too_long_for_link.as_ref()) {
            Ok(file) => browser::save(&file),
            Err(refusal) => state.notices.set(vec![refusal.into()]),
        }
    };
    let link = Signal::derive(move || browser::url_of(&state.address.get()));
    view! {
        <div class="actions">
            <CopyButton subject="The link" text=link>
                <span class="roomy">"Copy "</span><span class="first">"link"</span>
            </CopyButton>
            <button
                type="button"
                title="With your files whole, host names and all"
                on:click=move |_| state.with_answer("The saved scenario", save)
            >
                "Save"<span class="roomy">" scenario"</span>
            </button>
            <FileChooser takes_several=false>
                "Open"<span class="roomy">" scenario"</span>
            </FileChooser>
            <button
                type="button"
                disabled=move || state.shown.read().view.is_partial
                on:click=|_| _ = window().print()
            >
                "Print"
            </button>
            <button
                type="button"
                aria-expanded=move || is_embedding.get().to_string()
                on:click=move |_| is_embedding.update(|is_open| *is_open = !*is_open)
            >
                "Embed"
            </button>
            <button type="button" on:click=move |_| theme.flip()>
                {move || if theme.is_dark.get() { "Light" } else { "Dark" }}
                <span class="unseen">" theme"</span>
            </button>
        </div>
    }
}

#[component]
fn Colophon() -> impl IntoView {
    let state = use_state();
    let save_report = move || {
        let name = format!("{}-report.json", state.tool.get_untracked().about.name);
        browser::save(&File::text(&name, state.shown.read_untracked().report_json.clone()));
    };

    view! {
        <footer class="colophon">
            <p>
                "Everything is computed in this browser. Nothing that you type or drop leaves it."
            </p>
            <div class="actions">
                <button
                    type="button"
                    disabled=move || state.shown.read().report_json.is_empty()
                    on:click=move |_| state.with_answer("The report", save_report)
                >
                    "Save report (JSON)"
                </button>
            </div>
        </footer>
    }
}
