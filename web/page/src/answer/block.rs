//! One block of an answer: its heading, its buttons, its content and its caption.

use fabricalc_kit::field::Place;
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::view::{Block, Content};
use leptos::prelude::*;

use super::figure::{ChartFigure, DrawingFigure, SaveFigure};
use super::offer::offer;
use super::picture::Picture;
use super::settings::SettingsTable;
use super::table::table;
use super::tabs::OpenTab;
use super::tasks::tasks;
use crate::copy::CopyButton;
use crate::form::{InputField, Problem, Remedies};
use crate::state::use_state;

#[component]
pub fn BlockSection(
    /// It keeps its title and its kind of content, and is `None` just before it goes.
    block: Memo<Option<Block>>,
) -> impl IntoView {
    let state = use_state();
    let Block { title, content, tab, .. } = block.get_untracked()?;
    let OpenTab(open) = expect_context();
    let is_for_screen = matches!(content, Content::Settings(_));
    let is_bare = content == Content::Nothing;
    let save_button = || Some(view! { <SaveFigure block /> }.into_any());
    let (content, own_button) = match content {
        Content::Chart(_) => (view! { <ChartFigure block /> }.into_any(), save_button()),
        Content::Drawing(_) => (view! { <DrawingFigure block /> }.into_any(), save_button()),
        Content::Scene(_) => (view! { <Picture block /> }.into_any(), None),
        Content::Table(_) => {
            let rows = move || match &block.read().as_ref()?.content {
                Content::Table(content) => Some(table(state, content)),
                _ => None,
            };
            let label = title.clone();
            let scroller = view! {
                <div class="scroller" tabindex="0" role="group" aria-label=label>{rows}</div>
            };
            (scroller.into_any(), None)
        }
        Content::Tasks(_) => {
            let items = move || match &block.read().as_ref()?.content {
                Content::Tasks(content) => Some(tasks(content)),
                _ => None,
            };
            (items.into_any(), None)
        }
        Content::Settings(_) => (view! { <SettingsTable block /> }.into_any(), None),
        Content::Code(_) => {
            let text = Signal::derive(move || match block.get() {
                Some(Block { content: Content::Code(code), .. }) => code,
                _ => String::new(),
            });
            let copy_button = view! { <CopyButton subject="The copy" text>"Copy"</CopyButton> };
            (view! { <pre tabindex="0">{text}</pre> }.into_any(), Some(copy_button.into_any()))
        }
        Content::Nothing => (().into_any(), None),
    };
    let offers = Memo::new(move |_| {
        block.read().as_ref().map(|block| block.offers.clone()).unwrap_or_default()
    });
    let inputs = Memo::new(move |_| {
        block.read().as_ref().map(|block| block.inputs.clone()).unwrap_or_default()
    });
    let refused = RwSignal::new(None::<Refusal>);
    Effect::new(move || {
        state.shown.track();
        if refused.read_untracked().is_some() {
            refused.set(None);
        }
    });
    let buttons = move || {
        offers.get().into_iter().filter_map(|own| offer(state, own, refused)).collect_view()
    };
    let why_not = |refusal: Refusal| {
        let message = format!("Not exported: {}.", refusal.message);
        // No field stands beside these fixes, so each has to name its input.
        let refusal = Refusal { input: None, ..refusal };
        let problem = Problem { refusal, held: None, is_stale: false };
        view! { <p class="refusal" role="alert">{message}<Remedies problem /></p> }
    };
    let fields = move || {
        let tool = state.tool.get_untracked();
        let fields = inputs.get().into_iter().filter_map(|key| tool.field(&key).ok());
        let own =
            fields.filter(|field| (tool.place)(field) == Place::Figure && state.may_change(field));
        own.map(|field| view! { <InputField field /> }).collect_view()
    };
    Some(view! {
        <section
            class="block"
            class:bare=is_bare
            class:for-screen=is_for_screen
            class:behind=move || *open.read() != tab
        >
            <header>
                <h2>{title}</h2>
                <div class="actions">
                    {buttons}
                    {own_button}
                </div>
            </header>
            {move || refused.get().map(why_not)}
            {content}
            <div class="below">
                <p class="caption">
                    {move || block.read().as_ref().map(|block| block.caption.clone())}
                </p>
                {fields}
            </div>
        </section>
    })
}
