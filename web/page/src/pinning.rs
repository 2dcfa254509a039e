//! Pinning a design.

use fabricalc_kit::pins::{self, Unpinned};
use fabricalc_kit::tool::Definition;
use fabricalc_tools::TOOLS;
use leptos::prelude::*;

use crate::route;
use crate::state::State;

/// Goes to `tool`, and says so if the last of the designs is there already or has no room.
pub fn pin(state: State, tool: &'static Definition, designs: &[String]) {
    let (mut draft, mut outcome) = (state.resume(tool), None);
    draft.change(|scenario| {
        for design in designs {
            outcome = pins::pin(&TOOLS, &mut scenario.form, design).err();
        }
    });
    let remark = outcome.map(|unpinned| match unpinned {
        Unpinned::Already(slot) => {
            format!("This design is pinned already, as {}.", slot.title(&draft.typed().form))
        }
        Unpinned::NoRoom => {
            let most = pins::slots(tool.fields()).len();
            format!(
                "Not pinned: there is room for {most} designs. Remove one, then pin this again."
            )
        }
    });
    if tool != state.tool.get_untracked() {
        route::go(state, draft);
    } else if outcome.is_none() {
        state.revise(|current| *current = draft);
    }
    if let Some(remark) = remark {
        state.say(remark, false);
    }
}
