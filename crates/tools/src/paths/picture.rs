//! The shortest paths on the fabric, with one of them traced.

use fabricalc_cluster::paths::Route;
use fabricalc_fabric::device::Device;
use fabricalc_fabric::failure::Failure;
use fabricalc_figures::drawing::Action;
use fabricalc_figures::scene::model::{Colouring, Object, Tone};
use fabricalc_kit::view::{Annotate, View};

use super::input::{Click, Input};
use super::stories;
use crate::fabric::picture;
use crate::fabric::scene::failures;
use crate::fabric::subject::Subject;

pub fn present(subject: &Subject, route: &Route, input: &Input, view: &mut View) {
    let graph = subject.graph();
    let mut builder = failures::scene_of(subject, input.click == Click::Fail);
    builder.scene.colouring = Colouring::Faint;
    builder.verb("Start here", "from", Object::Endpoint, input.click == Click::From);
    builder.verb("End here", "to", Object::Endpoint, input.click == Click::To);
    if let Some(layer) = input.hide {
        builder.hide(layer.role());
    }

    let place = |device: Device| route.places[device.checked_sub(graph.switches().start)? as usize];
    let on_path = builder.mark(Tone::OnPath, "on a shortest path");
    for switch in graph.switches().filter(|&switch| place(switch).is_some()) {
        builder.mark_device(switch, on_path);
    }
    for (index, link) in graph.links.iter().enumerate() {
        if place(link.lower).zip(place(link.upper)).is_some_and(|(a, b)| a.abs_diff(b) == 1) {
            builder.mark_link(index, on_path);
        }
    }
    stories::add(&mut builder.scene, subject, route.ends);

    let block = view
        .scene("The paths", &builder.scene)
        .caption("The bold line is one of the shortest paths; a real flow may take any.")
        .input("click")
        .input("hide");
    failures::offer(subject, block, "paths");
    let start_at = |leaf: Device| {
        let endpoint = graph.endpoints().iter().position(|link| link.upper == leaf);
        Action::set(
            "from",
            endpoint.map(|own| graph.spell(Failure::of_link(graph, own))).unwrap_or_default(),
        )
    };
    picture::shape(&builder, Some(graph.links[route.ends[0] as usize].upper), &start_at, view);
}
