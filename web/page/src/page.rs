//! The full page: navigation around one tool.

use fabricalc_kit::file::File;
use fabricalc_kit::saved;
use fabricalc_kit::tool::{Definition, Question};
use fabricalc_tools::TOOLS;
use leptos::prelude::*;

use crate::answer::{Body, Headline};
use crate::browser::{self, CopyButton};
use crate::embed::EmbedPanel;
use crate::form::{FileChooser, Inputs};
use crate::paper::Appendix;
use crate::route::ToolLink;
use crate::state::use_state;
use crate::theme::Theme;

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
            <Inputs />
            <Body />
            <Appendix />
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
        (links.len() > 1).then(|| view! { <nav class="tools" aria-label="Tools">{links}</nav> })
    }
}

#[component]
fn Actions(
    /// Whether the panel for embedding is open.
    is_embedding: RwSignal<bool>,
) -> impl IntoView {
    let (state, theme) = (use_state(), expect_context::<Theme>());
    let save_scenario = move |_| {
        let (tool, link) = (state.tool.get_untracked().about.name, state.link.get_untracked());
        let (shown, others) =
            (state.shown.get_untracked(), state.workspace.read_untracked().links());
        browser::save(&saved::write(tool, &link, shown.too_long_for_link.as_ref(), others));
    };
    view! {
        <div class="actions">
            <CopyButton
                label="Copy link"
                text=Signal::derive(move || browser::url_of(&state.link.get()))
            />
            <button type="button" on:click=save_scenario>"Save scenario"</button>
            <FileChooser label="Open scenario" takes_several=false />
            <button type="button" class="print" on:click=|_| _ = window().print()>"Print"</button>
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
    let save_report = move |_| {
        let name = format!("{}-report.json", state.tool.get_untracked().about.name);
        browser::save(&File::text(&name, state.shown.read_untracked().report_json.clone()));
    };
    let untouched = Memo::new(move |_| state.untouched());
    view! {
        <footer class="colophon">
            <p>
                "Everything is computed in this browser. Nothing that you type or drop leaves it."
            </p>
            <div class="actions">
                <button type="button" on:click=save_report>"Save report (JSON)"</button>
                <Show when=move || *state.scenario.read() != *untouched.read()>
                    <button type="button" on:click=move |_| state.reset()>"Reset this tool"</button>
                </Show>
            </div>
        </footer>
    }
}
