//! The explorable picture of a fabric. `picture/explorer.js` works it, and the engine draws it.

use fabricalc_figures::scene::model::Scene;
use fabricalc_kit::engine::Detail;
use fabricalc_kit::scenario::Scenario;
use fabricalc_kit::view::{Block, Content, Packed};
use fabricalc_tools::{ENGINE, TOOLS};
use leptos::html::Div;
use leptos::prelude::*;
use serde_json::json;

use crate::browser::IS_PRERENDERING;
use crate::lazy;
use crate::state::use_state;

/// The markup of the opening scenario's picture, which stands in until the engine has loaded.
#[derive(Clone, Default)]
pub struct FirstPicture(pub String);

impl FirstPicture {
    /// For drawing the page at build time.
    pub fn drawn() -> Self {
        let answer = ENGINE.answer(&Scenario::opening(TOOLS.home()), Detail::Pictures, &|_| {});
        let blocks = answer.expect("the page opens on an answer").view.blocks;
        match &blocks[0].content {
            Content::Scene(Packed(bytes)) => {
                Self(Scene::unpack(bytes).still().markup_of_every_sheet())
            }
            _ => panic!("the first answer starts with its picture"),
        }
    }

    pub fn found_in(page: &web_sys::Element) -> Self {
        let still = page.query_selector(".still").ok().flatten();
        Self(still.map(|own| own.inner_html()).unwrap_or_default())
    }
}

#[component]
pub fn Picture(
    /// A block that holds a scene.
    block: Memo<Option<Block>>,
) -> impl IntoView {
    let (state, FirstPicture(first)) = (use_state(), expect_context());
    let holder = NodeRef::<Div>::new();

    Effect::new(move || {
        if let Some(holder) = holder.get()
            && let Some(Block { content: Content::Scene(Packed(bytes)), title, .. }) =
                &*block.read()
            && !bytes.is_empty()
        {
            let data = json!({ "title": title, "locked": state.locked_inputs() });
            lazy::show(state, "picture/explorer", &holder, &data, bytes);
        }
    });
    let stand_in = move || {
        let is_first =
            IS_PRERENDERING || *state.link.read() == Scenario::opening(TOOLS.home()).link();
        let markup =
            if is_first && !first.is_empty() { &first } else { "The picture is still loading." };
        // The markup is made, and escaped, by `fabricalc_figures::drawing`.
        view! { <div class="figure still" role="img" aria-label="The fabric" inner_html=markup.to_owned() /> }
    };
    // The stylesheet hides the stand-in once the script has something to show.
    let has_stand_in = matches!(&*block.read_untracked(), Some(Block { content: Content::Scene(own), .. }) if own.0.is_empty());
    view! {
        <div class="picture">
            <div node_ref=holder />
            {has_stand_in.then_some(stand_in)}
        </div>
    }
}
