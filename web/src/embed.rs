//! One calculator inside someone else's page, and the panel that writes the snippet for it.

use fabricalc_tools::field::{Field, Place};
use fabricalc_tools::tool::Definition;
use js_sys::JSON;
use leptos::html::Main;
use leptos::prelude::*;
use serde_json::json;
use web_sys::UrlSearchParams;

use crate::answer::{body, headline};
use crate::browser::{self, copy_button};
use crate::files;
use crate::form::form;
use crate::live::{effect, live};
use crate::state::use_state;

/// Stands for a tool's files in a list of inputs.
const FILES: &str = "files";

/// What the query of `embed.html` asks for. The scenario is its fragment, an ordinary link.
#[derive(Clone, Debug)]
pub struct Options {
    /// The inputs that the reader may change; by default those that the full page does not fold away.
    inputs: Option<Vec<String>>,
    pub theme: String,
    /// Set by `<fabric-calc>`, which wants to hear of sizes and results.
    is_hosted: bool,
}

impl Options {
    pub fn from_url() -> Self {
        let query = UrlSearchParams::new_with_str(&window().location().search().unwrap_or_default()).ok();
        let get = |key| query.as_ref().and_then(|query| query.get(key));
        Self {
            inputs: get("inputs").map(|list| list.split([',', ' ']).map(str::to_owned).collect()),
            theme: get("theme").unwrap_or_default(),
            is_hosted: get("hosted").is_some(),
        }
    }

    pub fn offers(&self, tool: &Definition, field: &Field) -> bool {
        self.inputs
            .as_ref()
            .map_or(is_offered_by_default(tool, field), |inputs| inputs.iter().any(|name| field.is(name)))
    }

    pub fn offers_files(&self) -> bool {
        self.inputs.as_ref().is_none_or(|inputs| inputs.iter().any(|name| name == FILES))
    }
}

fn is_offered_by_default(tool: &Definition, field: &Field) -> bool {
    matches!(tool.place(field), Place::Main | Place::Figure)
}

pub fn embedded() -> AnyView {
    let (state, root) = (use_state(), NodeRef::<Main>::new());
    if state.embed().is_some_and(|options| options.offers_files()) {
        files::accept_anywhere(state);
    }
    if state.embed().is_some_and(|options| options.is_hosted) {
        root.on_load(|root| {
            let report_size = move |root: &web_sys::Element| {
                tell_host(
                    &json!({ "fabricalc": "size", "height": root.get_bounding_client_rect().height().ceil() })
                        .to_string(),
                );
            };
            browser::on_resize(&root.clone(), Box::new(move || report_size(&root)));
        });
        effect(move || match (state.progress.get(), state.refusal.get()) {
            (Some(_), _) => {}
            (None, Some(refusal)) => {
                tell_host(
                    &json!({ "fabricalc": "refusal", "message": refusal.to_string(), "input": refusal.input })
                        .to_string(),
                );
            }
            (None, None) => {
                tell_host(&format!(r#"{{"fabricalc":"result","report":{}}}"#, state.shown.read().report_json))
            }
        });
    }
    view! {
        <main class="tool embedded" node_ref=root>
            {headline()}
            {form()}
            {body()}
            <a class="full" target="_blank" rel="noopener" href=Signal::derive(move || format!("./{}", state.link.get()))>"Open in full in fabricalc"</a>
        </main>
    }
    .into_any()
}

fn tell_host(message: &str) {
    if let (Ok(Some(host)), Ok(message)) = (window().parent(), JSON::parse(message)) {
        host.post_message(&message, "*").ok();
    }
}

/// Chooses what a reader may change, and gives the snippets.
pub fn embed_panel() -> AnyView {
    let state = use_state();
    let theme = RwSignal::new("auto".to_owned());
    live(move || {
        let tool = state.tool.get();
        let fields = tool.fields().into_iter().filter(|field| field.place != Place::Command);
        let mut choices: Vec<(String, &str, RwSignal<bool>)> =
            fields.map(|field| (field.key(), field.label, RwSignal::new(is_offered_by_default(tool, field)))).collect();
        choices.extend(tool.about.files.map(|files| (FILES.to_owned(), files.label, RwSignal::new(true))));
        let checkbox = |(key, label, is_on): (String, &'static str, RwSignal<bool>)| {
            view! { <label title=key><input type="checkbox" prop:checked=Signal::derive(move || is_on.get()) on:change=move |e| is_on.set(event_target_checked(&e)) />{label}</label> }
        };
        let checkboxes: Vec<_> = choices.iter().cloned().map(checkbox).collect();
        let inputs = Memo::new(move |_| {
            choices
                .iter()
                .filter(|(_, _, is_on)| is_on.get())
                .map(|(key, ..)| key.as_str())
                .collect::<Vec<_>>()
                .join(",")
        });
        // Links hold no quotes or angle brackets, so only their ampersands need escaping.
        let frame = Signal::derive(move || {
            let url = browser::url_of(&format!(
                "embed.html?inputs={}&theme={}{}",
                inputs.get(),
                theme.get(),
                state.link.get()
            ));
            let (url, title) = (url.replace('&', "&amp;"), tool.about.title);
            format!(
                r#"<iframe src="{url}" title="{title}" width="100%" height="1100" loading="lazy" style="border: 0"></iframe>"#
            )
        });
        let element = Signal::derive(move || {
            let (script, link) = (browser::url_of("fabric-calc.js"), state.link.get().replace('&', "&amp;"));
            let element = format!(
                r#"<fabric-calc link="{link}" inputs="{}" theme="{}"></fabric-calc>"#,
                inputs.get(),
                theme.get()
            );
            format!("<script src=\"{script}\" defer></script>\n{element}")
        });
        let snippet = |title: &'static str, text: Signal<String>| {
            view! {
                <div class="block">
                    <header><h2>{title}</h2>{copy_button("Copy", Callback::new(move |()| text.get_untracked()))}</header>
                    <pre tabindex="0">{live(move || text.get())}</pre>
                </div>
            }
        };
        view! {
            <section class="embed-panel" aria-label="Embed this calculator">
                <div>
                    <fieldset><legend>"The reader may change"</legend>{checkboxes}</fieldset>
                    <label>"Theme "
                        <select prop:value=Signal::derive(move || theme.get()) on:change=move |event| theme.set(event_target_value(&event))>
                            <option value="auto">"The reader's"</option>
                            <option value="light">"Light"</option>
                            <option value="dark">"Dark"</option>
                        </select>
                    </label>
                    <a href="lesson.html" target="_blank">"See an example lesson"</a>
                </div>
                <div>
                    {snippet("Where a course platform allows an iframe", frame)}
                    {snippet("Where it allows scripts: sizes itself and raises events", element)}
                </div>
            </section>
        }
    })
}
