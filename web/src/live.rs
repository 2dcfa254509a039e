//! Reactivity with the closures' types erased. Leptos compiles its machinery anew for every closure that it is given,
//! some kilobytes each time; these give it the same one. Attributes use `Signal::derive` to the same end.

use leptos::prelude::*;

/// A part of the page that follows the signals that `view` reads.
pub fn live<V: IntoAny>(view: impl Fn() -> V + Send + 'static) -> AnyView {
    erased_view(Box::new(move || view().into_any()))
}

pub fn effect(run: impl Fn() + 'static) {
    erased_effect(Box::new(run));
}

#[inline(never)]
fn erased_view(view: Box<dyn Fn() -> AnyView + Send>) -> AnyView {
    view.into_any()
}

#[inline(never)]
fn erased_effect(run: Box<dyn Fn()>) {
    Effect::new(run);
}
