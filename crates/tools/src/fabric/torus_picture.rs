//! The picture of a torus: its layers side by side, each a grid whose rows and columns close into
//! rings.

use std::collections::HashMap;

use fabricalc_fabric::device::Device;
use fabricalc_fabric::lattice::{Lattice, Place};
use fabricalc_fabric::link::Link;
use fabricalc_figures::Ink;
use fabricalc_figures::drawing::{Anchor, Frame, Point, Sheet};
use fabricalc_figures::row::choose;

use super::diagram::{CELL, Diagram};

const PITCH: f64 = 31.0;
/// Around a layer, for its stubs and its title.
const MARGIN: f64 = 26.0;
const STUB: f64 = 13.0;

/// The most routers that are drawn along a layer's side, and in all.
const MOST_ON_SIDE: usize = 8;
const MOST_ROUTERS: usize = 200;

/// A line of the picture.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Strand {
    Between(Device, Device),
    /// To a router that is not in the same layer of the picture: the axis, and whether ahead.
    Away(Device, usize, bool),
    Hosts(Device),
}

pub fn draw(diagram: &Diagram, lattice: Lattice, sheet: &mut Sheet) -> f64 {
    let groups = &diagram.graph.groups;
    let is_drawn = |&router: &Device| groups.network(router) == diagram.network;
    let place = |router: Device| lattice.place(groups.place(router));
    let shown_on = |axis: usize, most: usize| {
        let focus =
            diagram.focus.iter().filter(|own| is_drawn(own)).map(|&own| place(own)[axis] as usize);
        choose(lattice.sides[axis] as usize, most, &focus.collect::<Vec<_>>())
    };
    let [columns, rows] = [0, 1].map(|axis| shown_on(axis, MOST_ON_SIDE));
    let [width, height] =
        [&columns, &rows].map(|own| (own.len() - 1) as f64 * PITCH + 2.0 * MARGIN);
    let across = ((sheet.width / width) as usize).max(1);
    let bands = (MOST_ROUTERS / (across * columns.len() * rows.len())).clamp(1, 2);
    let layers = shown_on(2, across * bands);
    let across = layers.len().div_ceil(layers.len().div_ceil(across));
    let left = (sheet.width - width * across as f64) / 2.0;
    let corner = |layer: usize| {
        (
            left + (layer % across) as f64 * width + MARGIN,
            (layer / across) as f64 * (height + 14.0) + MARGIN + 14.0,
        )
    };
    let point = |[x, y, z]: Place| {
        let [x, y, z] = [(&columns, x), (&rows, y), (&layers, z)]
            .map(|(shown, at)| shown.binary_search(&(at as usize)).ok());
        let (left, top) = corner(z?);
        Some((left + x? as f64 * PITCH, top + y? as f64 * PITCH))
    };
    let routers = diagram.graph.switches().filter(is_drawn);
    let routers: Vec<(Device, Point)> =
        routers.filter_map(|own| Some((own, point(place(own))?))).collect();
    let points: HashMap<Device, Point> = routers.iter().copied().collect();

    for (nth, z) in layers.iter().enumerate().filter(|_| lattice.sides[2] > 1) {
        let (x, y) = corner(nth);
        sheet.bold(
            (x - MARGIN + width / 2.0, y - MARGIN - 2.0),
            &format!("z = {z}"),
            Anchor::Middle,
            Ink::Text,
        );
    }
    // A link is drawn from each end that is in the picture, unless one line joins the two.
    let from_end = |own: Device, other: Device| {
        points.get(&own)?;
        let ways = lattice.axes().flat_map(|axis| [(axis, true), (axis, false)]);
        let mut ways = ways.filter(|&(axis, ahead)| {
            lattice.step(groups.place(own), axis, ahead) == groups.place(other)
        });
        let (axis, is_ahead) = ways.next()?;
        let differing = (0..3).filter(|&each| place(own)[each] != place(other)[each]).count();
        Some(match points.contains_key(&other) && axis < 2 && differing == 1 {
            true => Strand::Between(own.min(other), own.max(other)),
            false => Strand::Away(own, axis, is_ahead),
        })
    };
    let of_lower = |link: &Link| match diagram.graph.role(link.lower).is_switch() {
        true => from_end(link.lower, link.upper),
        false => points.contains_key(&link.upper).then_some(Strand::Hosts(link.upper)),
    };
    let of_upper = |link: &Link| {
        let strand =
            diagram.graph.role(link.lower).is_switch().then(|| from_end(link.upper, link.lower));
        strand.flatten().filter(|strand| matches!(strand, Strand::Away(..)))
    };
    for key in [&of_upper as &dyn Fn(&Link) -> Option<Strand>, &of_lower] {
        diagram.strands(sheet, key, |sheet, strand, paint| match strand {
            Strand::Between(a, b) => {
                let (from, to) = (points[&a], points[&b]);
                if (from.0 - to.0).abs() + (from.1 - to.1).abs() < 1.5 * PITCH {
                    return sheet.line(&[from, to], paint);
                }
                // A wraparound bows out between its own row and the one before.
                let (x, y) = (from.0.midpoint(to.0), from.1.midpoint(to.1));
                sheet.curve(
                    from,
                    if from.1 == to.1 { (x, y - PITCH) } else { (x - PITCH, y) },
                    to,
                    paint,
                );
            }
            Strand::Away(router, axis, is_ahead) => {
                let ((x, y), reach) = (points[&router], if is_ahead { STUB } else { -STUB });
                let end = [(x + reach, y), (x, y + reach), (x + reach, y - reach)][axis];
                sheet.line(&[(x, y), end], paint);
            }
            Strand::Hosts(router) => {
                let (x, y) = points[&router];
                sheet.circle((x + 10.5, y + 10.5), 2.0, paint);
            }
        });
    }
    for &(router, at) in routers.iter().filter(|(router, _)| diagram.shows(*router)) {
        diagram.switch(sheet, Frame::around(at, CELL, CELL), router);
    }

    let bottom = corner(layers.len() - 1).1 + height - MARGIN;
    let drawn = [&columns, &rows, &layers].map(|shown| shown.len() as u32);
    let part = format!("{} of {lattice} drawn. ", Lattice { sides: drawn, ..lattice });
    let part = if drawn == lattice.sides { "" } else { &part };
    let lines = [
        format!("{part}A dot is a router's hosts."),
        "A stub leads on; a slanted one, to the next layer.".into(),
    ];
    for (nth, line) in lines.iter().enumerate() {
        sheet.text((0.0, bottom + 4.0 + 15.0 * nth as f64), line, Anchor::Start, Ink::Muted);
    }
    bottom + 28.0
}
