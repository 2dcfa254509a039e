//! Showing charts and drawings at the page's width and in its theme, with a read-out under the
//! pointer.

use fabricalc_figures::drawing::{Action, INVITATION};
use fabricalc_figures::plot::Plot;
use fabricalc_kit::file::File;
use fabricalc_kit::view::{Block, Content};
use leptos::ev::{MouseEvent, PointerEvent};
use leptos::html::Canvas;
use leptos::prelude::*;
use plotters_canvas::CanvasBackend;
use wasm_bindgen::JsCast;
use web_sys::Element;

use super::offer;
use crate::browser::{self, IS_PRERENDERING};
use crate::state::use_state;
use crate::theme::Theme;

/// The width that figures have, in CSS pixels.
#[derive(Clone, Copy)]
pub struct Room(pub RwSignal<f64>);

/// A saved figure has this width wherever it was saved from.
const SAVED_WIDTH: f64 = 820.0;

/// A chart with less room than this is drawn this wide, and shrunk.
const NARROWEST_CHART: f64 = 240.0;

/// Text at a place in a figure.
#[derive(Clone, PartialEq)]
struct Tip {
    x: f64,
    y: f64,
    text: String,
}

#[component]
pub fn ChartFigure(
    /// A block that holds a chart.
    block: Memo<Option<Block>>,
) -> impl IntoView {
    let (Room(room), theme) = (expect_context(), expect_context::<Theme>());
    let (canvas, tip) = (NodeRef::<Canvas>::new(), RwSignal::new(None::<Tip>));
    Effect::new(move || {
        let block = block.read();
        let (Some(canvas), Some(Block { content: Content::Chart(chart), .. })) =
            (canvas.get(), &*block)
        else {
            return;
        };
        let (plot, zoom) =
            (Plot::new(chart, room.get().max(NARROWEST_CHART)), window().device_pixel_ratio());
        let size = ((plot.width * zoom).round() as u32, (plot.height * zoom).round() as u32);
        if size != (canvas.width(), canvas.height()) {
            canvas.set_width(size.0);
            canvas.set_height(size.1);
        }
        // A canvas that cannot be drawn on leaves the figures and tables, which say the same.
        if let Some(backend) = CanvasBackend::with_canvas_object(canvas) {
            plot.draw(backend, &theme.palette.read(), zoom).ok();
        }
        tip.set(None);
    });
    let read_out = move |event: PointerEvent| {
        let Some(Block { content: Content::Chart(chart), .. }) = &*block.read_untracked() else {
            return;
        };
        let (x, y) = position(&event);
        let readout = Plot::new(chart, room.get_untracked().max(NARROWEST_CHART)).readout(x);
        tip.set(readout.map(|readout| {
            let lines = readout.lines.iter().map(|(name, value)| format!("\n{name}: {value}"));
            Tip { x: readout.x, y, text: [readout.heading].into_iter().chain(lines).collect() }
        }));
    };
    let crosshair =
        |tip: Tip| view! { <div class="crosshair" style:left=format!("{}px", tip.x) /> };
    view! {
        <div class="figure" on:pointermove=read_out on:pointerleave=move |_| tip.set(None)>
            <canvas node_ref=canvas role="img" aria-label=move || description(block) />
            {move || tip.get().map(crosshair)}
            {move || tip.get().map(|tip| tooltip(tip, room.get_untracked()))}
        </div>
    }
}

#[component]
pub fn DrawingFigure(
    /// A block that holds a drawing.
    block: Memo<Option<Block>>,
) -> impl IntoView {
    let (state, Room(room), tip) = (use_state(), expect_context(), RwSignal::new(None));
    let markup = Memo::new(move |_| match &*block.read() {
        Some(Block { content: Content::Drawing(drawing), .. }) if IS_PRERENDERING => {
            drawing.markup_of_every_sheet()
        }
        Some(Block { content: Content::Drawing(drawing), .. }) => {
            drawing.sheet(room.get()).markup_without(&state.locked_inputs())
        }
        _ => String::new(),
    });
    let read_out = move |event: PointerEvent| {
        let (x, y) = position(&event);
        tip.set(item_under(&event).as_ref().and_then(tip_of).map(|text| Tip { x, y, text }));
    };
    let choose = move |event: MouseEvent| {
        if let Some(action) = item_under(&event).as_ref().and_then(action_of) {
            tip.set(None);
            state.steady.hold(&event);
            offer::choose(state, &[action]);
        }
    };
    view! {
        <div
            class="figure"
            on:pointermove=read_out
            on:pointerleave=move |_| tip.set(None)
            on:click=choose
        >
            // The markup is made, and escaped, by `fabricalc_figures::drawing`.
            <div role="img" aria-label=move || description(block) inner_html=markup />
            {move || tip.get().map(|tip| tooltip(tip, room.get_untracked()))}
        </div>
    }
}

#[component]
pub fn SaveFigure(
    /// A block that holds a chart or a drawing.
    block: Memo<Option<Block>>,
) -> impl IntoView {
    let theme = expect_context::<Theme>();
    let save = move |_| {
        let (Some(block), palette) = (block.get_untracked(), theme.palette.get_untracked()) else {
            return;
        };
        let markup = match &block.content {
            Content::Chart(chart) => Plot::new(chart, SAVED_WIDTH).svg(&palette).ok(),
            Content::Drawing(drawing) => Some(drawing.sheet(SAVED_WIDTH).svg(&palette)),
            _ => None,
        };
        if let Some(markup) = markup {
            let name =
                block.title.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
            browser::save(&File::text(&format!("{name}.svg"), markup));
        }
    };
    view! { <button type="button" on:click=save>"Save SVG"</button> }
}

fn description(block: Memo<Option<Block>>) -> Option<String> {
    block.read().as_ref().map(|block| format!("{}. {}", block.title, block.caption))
}

fn item_under(event: &MouseEvent) -> Option<Element> {
    event_target::<Element>(event).closest("[data-tip]").ok()?
}

/// It invites no one to select what an embedding page has locked.
fn tip_of(item: &Element) -> Option<String> {
    let mut text = item.get_attribute("data-tip")?;
    if let Some(start) = text.find(INVITATION).filter(|_| action_of(item).is_none()) {
        text.truncate(start);
    }
    Some(text)
}

fn action_of(item: &Element) -> Option<Action> {
    let value = item.get_attribute("data-value")?;
    if item.has_attribute("data-open") {
        return Some(Action::Open { link: value });
    }
    match item.get_attribute("data-set") {
        Some(input) => Some(Action::set(&input, value)),
        None => Some(Action::toggle(&item.get_attribute("data-toggle")?, value)),
    }
}

/// The pointer within the figure.
fn position(event: &MouseEvent) -> (f64, f64) {
    let figure = event
        .target()
        .and_then(|target| target.unchecked_into::<Element>().closest(".figure").ok()?);
    let frame = figure.map(|figure| figure.get_bounding_client_rect());
    let (left, top) = frame.map_or((0.0, 0.0), |frame| (frame.left(), frame.top()));
    (f64::from(event.client_x()) - left, f64::from(event.client_y()) - top)
}

fn tooltip(Tip { x, y, text }: Tip, room: f64) -> impl IntoView {
    let class = if x > room / 2.0 { "tip leftward" } else { "tip" };
    view! { <div class=class style:left=format!("{x}px") style:top=format!("{y}px")>{text}</div> }
}
