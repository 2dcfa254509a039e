//! The full page: navigation around one tool.

use fabricalc_tools::scenario::Scenario;
use fabricalc_tools::tool::{Definition, File, Question};
use fabricalc_tools::{TOOLS, saved};
use leptos::ev::MouseEvent;
use leptos::prelude::*;

use crate::answer::{body, headline};
use crate::browser::{self, button, copy_button};
use crate::embed::embed_panel;
use crate::form::form;
use crate::live::{effect, live};
use crate::state::{State, use_state};
use crate::theme::Theme;
use crate::{files, paper, route};

pub fn page() -> AnyView {
    let (state, theme) = (use_state(), expect_context::<Theme>());
    files::accept_anywhere(state);
    effect(move || document().set_title(&format!("{} · fabricalc", state.tool.get().about.title)));
    let is_embedding = RwSignal::new(false);
    let in_group = |question: Question| TOOLS.iter().filter(move |tool| tool.about.question == group);
    let groups = move || {
        let (current, visited) = (state.tool.get(), state.visited.read());
        let tab = |question: Question| {
            let mut recent = [current].into_iter().chain(visited.iter().rev().map(|(scenario, _)| scenario.tool));
            let tool = recent.find(|tool| tool.about.question == group).or_else(|| in_group(group).next())?;
            Some(link_to(state, tool, group.title(), (current.about.question == group).then_some("true")))
        };
        Question::ALL.into_iter().filter_map(tab).collect::<Vec<_>>()
    };
    let siblings = move || {
        let current = state.tool.get();
        let link =
            |tool: &'static Definition| link_to(state, tool, tool.about.title, (tool == current).then_some("page"));
        let links: Vec<_> = in_group(current.about.question).map(link).collect();
        (links.len() > 1).then(|| view! { <nav class="tools" aria-label="Tools">{links}</nav> })
    };
    let save_report = move || {
        let name = format!("{}-report.json", state.tool.get_untracked().about.name);
        browser::save(&File::text(&name, state.shown.read_untracked().report_json.clone()));
    };
    let save_scenario = move || {
        let (tool, shown) = (state.tool.get_untracked().about.name, state.shown.read_untracked());
        browser::save(&saved::write(
            tool,
            &state.link.read_untracked(),
            shown.too_long_for_link.as_ref(),
            &untrack(|| state.other_links()),
        ));
    };
    let reset = move || {
        state.notices.set(Vec::new());
        state.change(&|scenario| *scenario = Scenario::new(scenario.tool));
    };
    let url = move || browser::url_of(&state.link.get());
    view! {
        <header class="masthead">
            <span class="brand">"fabricalc"</span>
            <nav class="groups" aria-label="Questions">{live(groups)}</nav>
            <div class="actions">
                {copy_button("Copy link", Callback::new(move |()| untrack(url)))}
                {button("Save scenario".into(), Box::new(save_scenario))}
                {files::chooser(state, "Open scenario", false)}
                <button type="button" class="print" on:click=|_| _ = window().print()>"Print"</button>
                <button type="button" aria-expanded=Signal::derive(move || is_embedding.get().to_string())
                    on:click=move |_| is_embedding.update(|open| *open = !*open)>"Embed"</button>
                <button type="button" on:click=move |_| theme.flip()>
                    {live(move || if theme.is_dark.get() { "Light" } else { "Dark" })}
                    <span class="unseen">" theme"</span>
                </button>
            </div>
        </header>
        {live(siblings)}
        {live(move || is_embedding.get().then(embed_panel))}
        <main class="tool">
            {headline()}
            {form()}
            {body()}
            {paper::appendix()}
        </main>
        <footer class="colophon">
            <p>"Everything is computed in this browser. Nothing that you type or drop leaves it."</p>
            <div class="actions">
                {button("Save report (JSON)".into(), Box::new(save_report))}
                {live(move || (!state.scenario.read().is_untouched()).then(|| button("Reset this tool".into(), Box::new(reset))))}
            </div>
        </footer>
    }
    .into_any()
}

fn link_to(state: State, tool: &'static Definition, label: &'static str, current: Option<&'static str>) -> AnyView {
    let go = move |event: MouseEvent| {
        if !(event.ctrl_key() || event.meta_key() || event.shift_key()) {
            event.prevent_default();
            if tool != state.tool.get_untracked() {
                route::go(state, state.resume(tool));
            }
        }
    };
    view! { <a href=format!("#/v1/{}", tool.about.name) aria-current=current on:click=go>{label}</a> }.into_any()
}
