//! Showing charts and drawings at the page's width and in its theme, with a read-out under the pointer.

use fabricalc_figures::drawing::Action;
use fabricalc_figures::plot::Plot;
use fabricalc_tools::tool::File;
use fabricalc_tools::view::{Block, Content};
use leptos::ev::{MouseEvent, PointerEvent};
use leptos::html::Canvas;
use leptos::prelude::*;
use plotters_canvas::CanvasBackend;
use wasm_bindgen::JsCast;
use web_sys::Element;

use crate::browser::{self, button};
use crate::live::{effect, live};
use crate::state::use_state;
use crate::theme::Theme;

/// The width that figures have, in CSS pixels.
#[derive(Clone, Copy)]
pub struct Room(pub RwSignal<f64>);

/// A saved figure has this width wherever it was saved from.
const SAVED_WIDTH: f64 = 820.0;

/// Text at a place in a figure.
#[derive(Clone, PartialEq)]
struct Tip {
    x: f64,
    y: f64,
    text: String,
}

pub fn chart(block: Memo<Option<Block>>) -> AnyView {
    let (Room(room), theme) = (expect_context(), expect_context::<Theme>());
    let (canvas, tip) = (NodeRef::<Canvas>::new(), RwSignal::new(None));
    effect(move || {
        let block = block.read();
        let (Some(canvas), Some(Block { content: Content::Chart(chart), .. })) = (canvas.get(), &*block) else {
            return;
        };
        let (plot, zoom) = (Plot::new(chart, room.get().max(240.0)), window().device_pixel_ratio());
        let size = ((plot.width * zoom).round() as u32, (plot.height * zoom).round() as u32);
        if size != (canvas.width(), canvas.height()) {
            canvas.set_width(size.0);
            canvas.set_height(size.1);
        }
        // A canvas that cannot be drawn on leaves the figures and tables, which say the same.
        CanvasBackend::with_canvas_object(canvas).map(|backend| plot.draw(backend, &theme.palette.read(), zoom));
        tip.set(None);
    });
    let read_out = move |event: PointerEvent| {
        let Some(Block { content: Content::Chart(chart), .. }) = &*block.read_untracked() else { return };
        let (x, y) = position(&event);
        tip.set(Plot::new(chart, room.get_untracked().max(240.0)).readout(x).map(|readout| {
            let lines = readout.lines.iter().map(|(name, value)| format!("\n{name}: {value}"));
            Tip { x: readout.x, y, text: [readout.heading].into_iter().chain(lines).collect() }
        }));
    };
    view! {
        <div class="figure" on:pointermove=read_out on:pointerleave=move |_| tip.set(None)>
            <canvas node_ref=canvas role="img" aria-label=Signal::derive(move || description(block)) />
            {live(move || tip.get().map(|tip: Tip| view! { <div class="crosshair" style:left=format!("{}px", tip.x) /> }))}
            {tooltip(tip, room)}
        </div>
    }
    .into_any()
}

pub fn drawing(block: Memo<Option<Block>>) -> AnyView {
    let (state, Room(room), tip) = (use_state(), expect_context(), RwSignal::new(None));
    let markup = Memo::new(move |_| match &*block.read() {
        Some(Block { content: Content::Drawing(drawing), .. }) => drawing.sheet(room.get()).markup(),
        _ => String::new(),
    });
    let item = |event: &MouseEvent| event_target::<Element>(event).closest("[data-tip]").ok().flatten();
    let read_out = move |event: PointerEvent| {
        let (x, y) = position(&event);
        tip.set(item(&event).and_then(|item| item.get_attribute("data-tip")).map(|text| Tip { x, y, text }));
    };
    let choose = move |event: MouseEvent| {
        let action = item(&event).and_then(|item| {
            let value = item.get_attribute("data-value")?;
            let set = item.get_attribute("data-set").map(|input| Action::set(&input, &value));
            set.or_else(|| Some(Action::toggle(&item.get_attribute("data-toggle")?, &value)))
        });
        if let Some(action) = action {
            tip.set(None);
            state.apply(&[action]);
        }
    };
    view! {
        <div class="figure" on:pointermove=read_out on:pointerleave=move |_| tip.set(None) on:click=choose>
            // The markup is made, and escaped, by `fabricalc_figures::drawing`.
            <div role="img" aria-label=Signal::derive(move || description(block)) inner_html=markup />
            {tooltip(tip, room)}
        </div>
    }
    .into_any()
}

pub fn save_button(block: Memo<Option<Block>>) -> AnyView {
    let theme = expect_context::<Theme>();
    let save = move || {
        let (Some(block), palette) = (block.get_untracked(), theme.palette.get_untracked()) else { return };
        let markup = match &block.content {
            Content::Chart(chart) => Plot::new(chart, SAVED_WIDTH).svg(&palette).ok(),
            Content::Drawing(drawing) => Some(drawing.sheet(SAVED_WIDTH).svg(&palette)),
            _ => None,
        };
        let name = block.title.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        markup.into_iter().for_each(|markup| browser::save(&File::text(&format!("{name}.svg"), markup)));
    };
    button("Save SVG".into(), Box::new(save))
}

fn description(block: Memo<Option<Block>>) -> Option<String> {
    block.read().as_ref().map(|block| format!("{}. {}", block.title, block.caption))
}

/// The pointer within the figure.
fn position(event: &MouseEvent) -> (f64, f64) {
    let figure = event.target().and_then(|target| target.unchecked_into::<Element>().closest(".figure").ok()?);
    let (left, top) =
        figure.map(|figure| figure.get_bounding_client_rect()).map_or((0.0, 0.0), |frame| (frame.left(), frame.top()));
    (f64::from(event.client_x()) - left, f64::from(event.client_y()) - top)
}

fn tooltip(tip: RwSignal<Option<Tip>>, room: RwSignal<f64>) -> AnyView {
    let show = move |Tip { x, y, text }| {
        let class = if x > room.get_untracked() / 2.0 { "tip leftward" } else { "tip" };
        view! { <div class=class style:left=format!("{x}px") style:top=format!("{y}px")>{text}</div> }
    };
    live(move || tip.get().map(show))
}
