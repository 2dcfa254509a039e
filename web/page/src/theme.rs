//! Light and dark. The stylesheet owns the colours; figures that cannot use it read them from here.

use fabricalc_figures::Ink;
use fabricalc_figures::plot::Palette;
use gloo::events::EventListener;
use leptos::prelude::*;

/// `early.js` reads it too.
const STORAGE_KEY: &str = "fabricalc-theme";

#[derive(Clone, Copy)]
pub struct Theme {
    /// `light` or `dark`; anything else follows the system.
    chosen: RwSignal<String>,
    pub is_dark: Memo<bool>,
    pub palette: RwSignal<Palette>,
}

impl Theme {
    /// An embedding page fixes the theme; otherwise it is the reader's last choice.
    pub fn of_reader(fixed: Option<String>) -> Self {
        let chosen = RwSignal::new(
            fixed.or_else(|| storage()?.get_item(STORAGE_KEY).ok()?).unwrap_or_default(),
        );
        let (system_is_dark, is_printing) = (RwSignal::new(false), RwSignal::new(false));
        if let Ok(Some(query)) = window().match_media("(prefers-color-scheme: dark)") {
            system_is_dark.set(query.matches());
            EventListener::new(&query.clone(), "change", move |_| {
                system_is_dark.set(query.matches())
            })
            .forget();
        }
        for (event, printing) in [("beforeprint", true), ("afterprint", false)] {
            EventListener::new(&window(), event, move |_| is_printing.set(printing)).forget();
        }
        let is_dark = Memo::new(move |_| match chosen.read().as_str() {
            _ if is_printing.get() => false,
            "light" => false,
            "dark" => true,
            _ => system_is_dark.get(),
        });
        let palette = RwSignal::new(apply(is_dark.get_untracked()));
        Effect::new(move || palette.set(apply(is_dark.get())));
        Self { chosen, is_dark, palette }
    }

    /// For drawing the page at build time, which leaves every colour to the stylesheet.
    pub fn unknown() -> Self {
        Self {
            chosen: RwSignal::default(),
            is_dark: Memo::new(|_| false),
            palette: RwSignal::default(),
        }
    }

    /// For an embedding page, whose choice is not the reader's to keep.
    pub fn choose(self, theme: &str) {
        self.chosen.set(theme.to_owned());
    }

    pub fn flip(self) {
        let other = if self.is_dark.get_untracked() { "light" } else { "dark" };
        self.chosen.set(other.to_owned());
        if let Some(storage) = storage() {
            storage.set_item(STORAGE_KEY, other).ok();
        }
    }
}

fn storage() -> Option<web_sys::Storage> {
    window().local_storage().ok()?
}

fn apply(is_dark: bool) -> Palette {
    let style = document().document_element().and_then(|root| {
        root.set_attribute("data-theme", if is_dark { "dark" } else { "light" }).ok()?;
        window().get_computed_style(&root).ok()?
    });
    Ink::ALL.map(|ink| {
        let hex = style
            .as_ref()
            .and_then(|style| style.get_property_value(ink.property()).ok())
            .unwrap_or_default();
        let [_, red, green, blue] = u32::from_str_radix(hex.trim().trim_start_matches('#'), 16)
            .unwrap_or(0x80_80_80)
            .to_be_bytes();
        (red, green, blue)
    })
}
