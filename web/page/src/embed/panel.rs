//! The panel that writes the snippets for embedding a tool.

use fabricalc_kit::field::Place;
use fabricalc_kit::tool::Definition;
use leptos::prelude::*;

use crate::browser;
use crate::copy::CopyButton;
use crate::options::{FILES, is_offered_by_default};
use crate::state::use_state;

/// An input that the reader may or may not be allowed to change.
#[derive(Clone)]
struct Permission {
    key: String,
    label: &'static str,
    is_given: RwSignal<bool>,
}

#[component]
pub fn EmbedPanel(
    /// The tool on show.
    tool: &'static Definition,
) -> impl IntoView {
    let (state, theme) = (use_state(), RwSignal::new("auto".to_owned()));
    let permissions = permissions(tool);
    let checkboxes = permissions.iter().cloned().map(checkbox).collect_view();
    let inputs = Memo::new(move |_| {
        let given = permissions.iter().filter(|permission| permission.is_given.get());
        given.map(|permission| permission.key.as_str()).collect::<Vec<_>>().join(",")
    });
    // Links hold no quotes or angle brackets, so only their ampersands need escaping.
    let frame = Signal::derive(move || {
        let (inputs, theme, link) = (inputs.get(), theme.get(), state.address.get());
        let url = browser::url_of(&format!("embed.html?inputs={inputs}&theme={theme}{link}"));
        let (url, title) = (url.replace('&', "&amp;"), tool.about.title);
        let size = r#"width="100%" height="1100" loading="lazy" style="border: 0""#;
        format!(r#"<iframe src="{url}" title="{title}" {size}></iframe>"#)
    });
    let element = Signal::derive(move || {
        let (inputs, theme) = (inputs.get(), theme.get());
        let (script, link) =
            (browser::url_of("fabric-calc.js"), state.address.get().replace('&', "&amp;"));
        let element = format!(
            r#"<fabric-calc link="{link}" inputs="{inputs}" theme="{theme}"></fabric-calc>"#
        );
        format!("<script src=\"{script}\" defer></script>\n{element}")
    });
    view! {
        <section class="embed-panel" aria-label="Embed this calculator">
            <div>
                <fieldset><legend>"The reader may change"</legend>{checkboxes}</fieldset>
                <label>
                    "Theme "
                    <select on:change=move |event| theme.set(event_target_value(&event))>
                        <option value="auto">"The reader's"</option>
                        <option value="light">"Light"</option>
                        <option value="dark">"Dark"</option>
                    </select>
                </label>
                <a href="lesson.html" target="_blank">"See an example lesson"</a>
            </div>
            <div>
                <Snippet title="Where a course platform allows an iframe" text=frame />
                <Snippet
                    title="Where it allows scripts: sizes itself and raises events"
                    text=element
                />
            </div>
        </section>
    }
}

fn permissions(tool: &Definition) -> Vec<Permission> {
    let mut permissions = Vec::new();
    for field in tool.fields() {
        if !matches!((tool.place)(field), Place::Command | Place::Unlisted) {
            let is_given = RwSignal::new(is_offered_by_default(tool, field));
            permissions.push(Permission { key: field.key(), label: field.label, is_given });
        }
    }
    if let Some(files) = tool.about.files {
        permissions.push(Permission {
            key: FILES.into(),
            label: files.label,
            is_given: RwSignal::new(true),
        });
    }
    permissions
}

fn checkbox(Permission { key, label, is_given }: Permission) -> impl IntoView {
    let change = move |event| is_given.set(event_target_checked(&event));
    view! {
        <label title=key>
            <input type="checkbox" prop:checked=is_given on:change=change />
            {label}
        </label>
    }
}

#[component]
fn Snippet(
    /// Where it is of use.
    title: &'static str,
    /// The markup to copy.
    text: Signal<String>,
) -> impl IntoView {
    view! {
        <div class="block">
            <header>
                <h2>{title}</h2>
                <CopyButton subject="The snippet" text>"Copy"</CopyButton>
            </header>
            <pre tabindex="0">{text}</pre>
        </div>
    }
}
