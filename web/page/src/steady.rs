//! Keeping what was just chosen under the pointer, although the answer above it grows or shrinks.

use leptos::prelude::*;
use web_sys::{Element, Event};

#[derive(Clone, Copy)]
pub struct Steady {
    chosen: StoredValue<Option<Element>, LocalStorage>,
    /// Empty space above the blocks, in CSS pixels, for when the page cannot scroll any further up.
    pub slack: RwSignal<f64>,
}

impl Steady {
    pub fn new() -> Self {
        Self { chosen: StoredValue::new_local(None), slack: RwSignal::new(0.0) }
    }

    /// Holds the figure, table or row of buttons that an event is in through the next answer.
    pub fn hold(self, event: &Event) {
        let around = event_target::<Element>(event).closest(".figure, .scroller, .actions");
        self.chosen.set_value(around.ok().flatten());
    }

    pub fn hold_element(self, element: Element) {
        self.chosen.set_value(Some(element));
    }

    pub fn before_answer(self) {
        let Some(chosen) = self.chosen.try_update_value(Option::take).flatten() else {
            if self.slack.get_untracked() > 0.0 {
                self.slack.set(0.0);
            }
            return;
        };
        let top = move || chosen.is_connected().then(|| chosen.get_bounding_client_rect().top());
        let before = top();
        request_animation_frame(move || {
            let Some(drop) = top().zip(before).map(|(now, before)| now - before) else { return };
            let slack = self.slack.get_untracked();
            let scrolled = window().scroll_y().unwrap_or_default();
            // Slack is used up before the page scrolls down, and added once it is at the top.
            let scroll = if drop > 0.0 { (drop - slack).max(0.0) } else { drop.max(-scrolled) };
            self.slack.set(slack + scroll - drop);
            window().scroll_by_with_x_and_y(0.0, scroll);
        });
    }
}
