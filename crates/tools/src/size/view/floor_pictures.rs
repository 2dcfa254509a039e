//! Drawing the floor from above, and one rack from the front.

use fabricalc_figures::drawing::{Action, Anchor, Frame, Paint, Sheet, TEXT_SIZE, clipped};
use fabricalc_figures::{Ink, text_width};
use fabricalc_model::show;
use fabricalc_model::units::Watts;
use fabricalc_ordering::brief::Hall;
use fabricalc_ordering::equipment::{Item, Kind, Network};
use fabricalc_ordering::floor::plan::Rack;
use fabricalc_ordering::names::{Scheme, row_letters};
use fabricalc_ordering::routes::Route;
use fabricalc_ordering::site::Site;

const NODES: Paint = Paint { width: 0.75, ..Paint::boxed(Ink::Soft, Ink::Wire) };
const SWITCHES: Paint = Paint { width: 0.75, ..Paint::boxed(Ink::AccentSoft, Ink::Accent) };
const OTHER: Paint = Paint { width: 0.75, ..Paint::boxed(Ink::SecondSoft, Ink::Second) };
const LATER: Paint = Paint { width: 0.75, ..Paint::boxed(Ink::Panel, Ink::Wire).dashed() };
const SHOWN: Paint = Paint::fill(Ink::Accent);
const CABLES: Paint = Paint::stroke(Ink::Second, 1.4);

const GUTTER: f64 = 26.0;
/// Above the first row, for the bays' numbers.
const HEADING: f64 = 18.0;
const WIDEST_BAY: f64 = 30.0;
/// A rack's share of its bay.
const WIDTH: f64 = 0.88;
/// A row's pitch and a rack's depth, in racks' widths. The aisles are drawn narrower than they are.
const ROW: f64 = 2.5;
const DEPTH: f64 = 1.6;
/// On a larger floor, racks of nodes are drawn in runs that cannot be selected.
const MOST_SELECTABLE: usize = 1200;

const UNIT: f64 = 12.0;
const RACK_WIDTH: f64 = 190.0;

pub struct Pictures<'a> {
    pub site: &'a Site,
    pub scheme: &'a Scheme,
    pub hall: &'a Hall,
    /// The rack on show, and where its cables go.
    pub shown: u32,
    pub routes: &'a [Route],
}

impl Pictures<'_> {
    pub fn plan(&self, sheet: &mut Sheet) -> f64 {
        let floor = &self.site.floor;
        let bay = ((sheet.width - GUTTER) / f64::from(floor.bays)).min(WIDEST_BAY);
        // A hall of many short rows is kept about as tall as the sheet is wide.
        let pitch = (ROW * bay).min(sheet.width / f64::from(floor.rows));
        let frame = |rack: &Rack| {
            let (x, y) =
                (GUTTER + f64::from(rack.bay) * bay, HEADING + f64::from(rack.row) * pitch);
            Frame::new(x, y, bay * WIDTH, pitch * DEPTH / ROW)
        };
        for row in (0..floor.rows).step_by((14.0 / pitch).ceil() as usize) {
            let y = HEADING + (f64::from(row) + DEPTH / ROW / 2.0) * pitch;
            sheet.text((0.0, y), &row_letters(row), Anchor::Start, Ink::Muted);
        }
        let widest = text_width(&floor.bays.to_string(), TEXT_SIZE) + 8.0;
        for nth in (0..floor.bays).step_by((widest / bay).ceil() as usize) {
            let x = GUTTER + (f64::from(nth) + WIDTH / 2.0) * bay;
            if x + widest / 2.0 <= sheet.width + 4.0 {
                sheet.text((x, 7.0), &(nth + 1).to_string(), Anchor::Middle, Ink::Muted);
            }
        }
        self.racks(sheet, &frame);
        self.cables(sheet, &frame, pitch);
        let mut legend = vec![
            (NODES, "nodes"),
            (SWITCHES, "switches and servers"),
            (SHOWN, "on show"),
            (CABLES, "its cables"),
        ];
        legend.extend(
            floor.racks.iter().any(|rack| rack.phase > 0).then_some((LATER, "a later phase")),
        );
        sheet.legend(HEADING + f64::from(floor.rows) * pitch + 2.0, &legend)
    }

    fn racks(&self, sheet: &mut Sheet, frame: &dyn Fn(&Rack) -> Frame) {
        let racks: Vec<(u32, &Rack)> = (0..).zip(&self.site.floor.racks).collect();
        let is_crowded = racks.len() > MOST_SELECTABLE;
        let are_merged = |&(a, one): &(u32, &Rack), &(b, other): &(u32, &Rack)| {
            let look = |rack: &Rack| (rack.row, rack.has_nodes, rack.phase);
            is_crowded && one.has_nodes && look(one) == look(other) && ![a, b].contains(&self.shown)
        };
        for run in racks.chunk_by(are_merged) {
            let (number, rack) = run[0];
            let paint = match rack {
                _ if number == self.shown => SHOWN,
                Rack { phase: 1.., .. } => LATER,
                Rack { has_nodes: true, .. } => NODES,
                _ => SWITCHES,
            };
            let (first, last) = (frame(rack), frame(run[run.len() - 1].1));
            if run.len() > 1 {
                sheet.rect(Frame { width: last.x + last.width - first.x, ..first }, 1.0, paint);
                continue;
            }
            let name = self.scheme.rack(self.site, number);
            let tip = format!("{name}: {}", self.summary(rack));
            sheet.item(&tip, Some(&Action::set("rack", name)), |sheet| {
                sheet.rect(first, (first.width / 8.0).min(2.0), paint);
            });
        }
    }

    /// Along the aisle in front of its own row, across to the other's, and along that.
    fn cables(&self, sheet: &mut Sheet, frame: &dyn Fn(&Rack) -> Frame, pitch: f64) {
        let racks = &self.site.floor.racks;
        let from = frame(&racks[self.shown as usize]);
        let aisle = |of: Frame| of.bottom().1 + (pitch - of.height) / 2.0;
        let trunk = from.x + from.width / WIDTH - from.width * 0.07;
        for route in
            self.routes.iter().filter(|route| route.rack != self.shown).take(MOST_SELECTABLE)
        {
            let to = frame(&racks[route.rack as usize]);
            let (start, end) = (from.bottom(), to.bottom());
            let across = [(trunk, aisle(from)), (trunk, aisle(to))];
            let across = if from.y == to.y { &[][..] } else { &across[..] };
            let points =
                [&[start, (start.0, aisle(from))][..], across, &[(end.0, aisle(to)), end]].concat();
            sheet.line(&points, CABLES);
            sheet.circle(end, (to.width / 4.0).clamp(1.0, 3.0), Paint::fill(Ink::Second));
        }
    }

    fn summary(&self, rack: &Rack) -> String {
        let items = || rack.items.iter().map(|&id| &self.site.equipment[id]);
        let count = |is_counted: fn(Kind) -> bool, noun: &str| {
            let count = items().filter(|item| is_counted(item.kind)).count() as u64;
            (count > 0).then(|| show::counted(count, noun))
        };
        let parts = [
            count(|kind| kind == Kind::Node, "node"),
            count(|kind| matches!(kind, Kind::Switch(..)), "switch"),
            count(|kind| matches!(kind, Kind::Manager | Kind::Server), "server"),
            count(|kind| kind == Kind::Array, "array"),
            Some(items().map(|item| item.power).sum::<Watts>().to_string()),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    /// A long stretch of empty units is cut short.
    pub fn elevation(&self, sheet: &mut Sheet) -> f64 {
        let (floor, equipment) = (&self.site.floor, &self.site.equipment);
        let rack = &floor.racks[self.shown as usize];
        let mut mounted: Vec<_> =
            rack.items.iter().filter(|&&id| equipment[id].height > 0).collect();
        mounted.sort_by_cached_key(|&&id| std::cmp::Reverse(floor.seats[id as usize].unit));
        let used: u32 = mounted.iter().map(|&&id| equipment[id].height).sum();
        let power: Watts = mounted.iter().map(|&&id| equipment[id].power).sum();
        let name = clipped(&self.scheme.rack(self.site, self.shown), 90.0);
        sheet.bold((0.0, 8.0), &name, Anchor::Start, Ink::Text);
        let limits =
            format!("{used} of {} U, {power} of {}", floor.rack_units, self.hall.rack_power);
        sheet.text((text_width(&name, TEXT_SIZE) + 10.0, 8.0), &limits, Anchor::Start, Ink::Muted);

        let (top, mut y, mut above) = (22.0, 24.0, floor.rack_units + 1);
        let leave_empty = |sheet: &mut Sheet, y: &mut f64, units: u32| {
            let height = f64::from(units.min(2)) * UNIT;
            if units > 1 {
                let middle = (GUTTER + RACK_WIDTH / 2.0, *y + height / 2.0);
                sheet.text(middle, &format!("{units} U free"), Anchor::Middle, Ink::Muted);
            }
            *y += height;
        };
        for &id in mounted {
            let (item, unit) = (&equipment[id], floor.seats[id as usize].unit);
            leave_empty(sheet, &mut y, above - unit - item.height);
            let height = UNIT * f64::from(item.height).sqrt() + 2.0;
            let frame = Frame::new(GUTTER + 3.0, y + 0.5, RACK_WIDTH - 6.0, height - 1.0);
            let name = clipped(&self.scheme.item(self.site, id), RACK_WIDTH - 24.0);
            sheet.labelled(frame, &name, paint_of(item));
            let middle = frame.centre().1;
            sheet.text((GUTTER - 5.0, middle), &unit.to_string(), Anchor::End, Ink::Muted);
            let figures = format!("{} U, {}", item.height, item.power);
            sheet.text((GUTTER + RACK_WIDTH + 8.0, middle), &figures, Anchor::Start, Ink::Muted);
            (y, above) = (y + height, unit);
        }
        leave_empty(sheet, &mut y, above - 1);
        sheet.rect(
            Frame::new(GUTTER, top, RACK_WIDTH, y + 2.0 - top),
            3.0,
            Paint::stroke(Ink::Wire, 1.2),
        );
        let mut legend = vec![(NODES, "nodes"), (SWITCHES, "compute fabric"), (OTHER, "the rest")];
        legend.extend(
            rack.items
                .iter()
                .any(|&id| equipment[id].phase > 0)
                .then_some((LATER, "a later phase")),
        );
        sheet.legend(y + 10.0, &legend)
    }
}

fn paint_of(item: &Item) -> Paint {
    match item.kind {
        _ if item.phase > 0 => LATER,
        Kind::Node | Kind::RestOfRack => NODES,
        Kind::Switch(Network::Compute, _) | Kind::Manager => SWITCHES,
        _ => OTHER,
    }
}
