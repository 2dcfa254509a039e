//! The floor: its plan, one rack, the cables by medium, and what other layouts would give.

use fabricalc_figures::drawing::Action;
use fabricalc_kit::view::{Annotate, Content, NONE, Table, View};
use fabricalc_model::choice::Choice;
use fabricalc_model::show;
use fabricalc_ordering::cabling::medium::Medium;
use fabricalc_ordering::options;
use fabricalc_ordering::routes::{self, Route};
use fabricalc_ordering::site::Site;

use super::floor_pictures::Pictures;
use crate::size::answer::Size;

const TITLE: &str = "Floor plan";
const MOST_ROUTES_LISTED: usize = 24;
/// Each other way is a whole order, so a design with more links is not tried in them.
const MOST_LINKS_COMPARED: u64 = 500_000;

pub fn present(size: &Size, view: &mut View) {
    let Some(site) = size.laid_out() else {
        if view.with_pictures {
            view.block(TITLE, Content::Nothing)
                .caption("Put everything in racks, and give each cable a length and a medium.")
                .open("Lay out the floor", "size", &[("floor", "on".into())]);
        }
        return;
    };

    if view.with_pictures || size.rack.is_some() {
        let routes = routes::routes(site, size.rack.unwrap_or(0));
        plan_and_rack(size, site, &routes, view);
    }
    view.table("Cables by medium", media(site)).export("Cable schedule (CSV)", "cables");
    if size.order.sizing.design.links() <= MOST_LINKS_COMPARED {
        view.table("What the layout is worth", ways(size)).caption(
            "The compute fabric under each. Rails spread a node's links over many leaves, which is \
             what jobs gain from and what keeps copper from reaching.",
        );
    }
}

fn plan_and_rack(size: &Size, site: &Site, routes: &[Route], view: &mut View) {
    let (floor, shown) = (&site.floor, size.rack.unwrap_or(0));
    let pictures = Pictures { site, scheme: &size.scheme, hall: &size.brief.hall, shown, routes };
    let (length_m, width_m) = floor.extent_m();
    let later = match floor.racks.len() as u32 - floor.racks_after(0) {
        0 => String::new(),
        racks => format!(", and room for {} more", show::count(racks)),
    };
    view.drawing(TITLE, &|sheet| pictures.plan(sheet))
        .caption(format!(
            "{}{later}, in {} and {length_m} × {width_m} m. Select a rack to see it and where its \
             cables go.",
            show::counted(floor.racks_after(0), "rack"),
            show::counted(floor.rows, "row"),
        ))
        .input("rack")
        .export("Racks (CSV)", "racks");
    view.drawing("Rack elevation", &|sheet| pictures.elevation(sheet));

    let mut table = Table::new(&["To rack", "Networks", "Media", "Cables", "Length"]);
    for route in routes.iter().take(MOST_ROUTES_LISTED) {
        let name = size.scheme.rack(site, route.rack);
        let networks: Vec<&str> = route.networks.iter().map(|own| own.name()).collect();
        let media: Vec<&str> =
            route.media.iter().map(|own| own.map_or("out of reach", Medium::name)).collect();
        let (shortest, longest) = route.lengths_m;
        let row = table.row([
            if route.rack == shown { format!("within {name}") } else { name.clone() },
            networks.join(", "),
            media.join(", "),
            show::count(route.cables),
            if shortest == longest {
                format!("{longest} m")
            } else {
                format!("{shortest} to {longest} m")
            },
        ]);
        row.actions.extend((route.rack != shown).then(|| Action::set("rack", name)));
    }
    let rest = routes.get(MOST_ROUTES_LISTED..).unwrap_or_default();
    if !rest.is_empty() {
        let (racks, cables) =
            (show::counted(rest.len() as u64, "more rack"), rest.iter().map(|own| own.cables));
        table.row([racks, NONE.into(), NONE.into(), show::count(cables.sum::<u32>()), NONE.into()]);
    }
    view.table("Where its cables go", table)
        .caption(format!("From rack {}, the most cables first.", size.scheme.rack(site, shown)));
}

fn media(site: &Site) -> Table {
    let networks: Vec<_> = site.networks.iter().map(|wired| wired.network).collect();
    let headings: Vec<&str> =
        ["Medium"].into_iter().chain(networks.iter().map(|own| own.label())).collect();
    let counts: Vec<_> =
        networks.iter().map(|&own| site.media(0, |network| network == own)).collect();
    let mut table = Table::new(&headings);
    for (place, medium) in Medium::ALL.iter().enumerate() {
        let counts: Vec<u32> = counts.iter().map(|media| media[place].1).collect();
        if counts.iter().any(|&count| count > 0) {
            let cells = counts
                .into_iter()
                .map(|count| if count > 0 { show::count(count) } else { NONE.into() });
            table.row([medium.label().to_owned()].into_iter().chain(cells).collect::<Vec<_>>());
        }
    }
    table
}

fn ways(size: &Size) -> Table {
    let mut table = Table::new(&["Layout and leaves", "Racks", "Copper", "Power", "Cost"]);
    for way in options::ways(&size.order, &size.brief) {
        let unreached = match way.out_of_reach {
            0 => String::new(),
            cables => format!(" ({} out of reach)", show::counted(cables as u64, "cable")),
        };
        let row = table.row([
            format!("{}, {}{unreached}", way.layout.label(), way.leaves.label().to_lowercase()),
            show::count(way.racks),
            show::rough_percent(way.copper_share),
            way.power.to_string(),
            show::millions(way.cost.0),
        ]);
        row.stands_out = way.is_chosen;
        if !way.is_chosen {
            row.actions = vec![
                Action::set("layout", way.layout.name()),
                Action::set("leaf-place", way.leaves.name()),
            ];
        }
    }
    table
}
