//! The pinned designs, and the place for one more.

use fabricalc_kit::pins::{self, Slot};
use fabricalc_tools::TOOLS;
use leptos::prelude::*;

use super::card::Card;
use super::field::InputField;
use crate::pinning;
use crate::state::use_state;

#[component]
pub fn Cards(
    /// Those of the tool on show.
    slots: Vec<Slot>,
) -> impl IntoView {
    let (state, slots) = (use_state(), StoredValue::new(slots));
    let has_card =
        move |slot: &Slot| pins::card(&TOOLS, &state.draft.read().typed().form, *slot).is_some();
    let taken = move || Vec::from_iter(slots.get_value().into_iter().filter(has_card));
    let free = Memo::new(move |_| slots.get_value().into_iter().find(|slot| !has_card(slot)));
    let vacancy = move |slot: Slot| {
        let pin =
            move |_| pinning::pin(state, state.tool.get_untracked(), &[state.current_design()]);
        let button = view! { <button type="button" on:click=pin>"Pin the current design"</button> };
        view! {
            <div class="card vacant">
                {(!state.is_embedded()).then_some(button)}
                <InputField field=slot.link />
            </div>
        }
    };
    view! {
        <div class="cards">
            <For each=taken key=|slot| slot.link.name children=|pin| view! { <Card pin /> } />
            <For each=move || free.get() key=|slot| slot.link.name children=vacancy />
        </div>
    }
}
