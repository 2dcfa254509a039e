//! The links in view: in bands between boxes, or singly where a device shows its ports.

use super::model::{Spot, Style, Tone, Wire};
use super::palette::Shade;
use super::stage::Stage;
use crate::drawing::Point;

/// The share of a box's edge that its bands take, in the row where they take most.
const FULLEST_EDGE: f64 = 0.6;
const WIDEST_BAND: f64 = 44.0;
/// The most bands below a row that keep their colours.
const MOST_COLOURED: usize = 320;
const HIGHEST_ARCH: f64 = 118.0;

pub struct Links<'a> {
    pub bands: Vec<Band<'a>>,
    pub singles: Vec<Single<'a>>,
    /// For each part, the links between its own devices.
    pub within: Vec<Tally<'a>>,
    /// The bandwidth that a pixel of a band's width stands for.
    pub gbps_per_pixel: f64,
}

/// Some links, counted.
#[derive(Clone, Copy, Default)]
pub struct Tally<'a> {
    pub links: u32,
    pub gbps: f64,
    /// The worst marked, and of those the fullest.
    pub worst: Option<(Tone, &'a Wire)>,
}

/// The links of one shade between two parts.
pub struct Band<'a> {
    pub parts: [usize; 2],
    pub shade: Shade,
    pub tally: Tally<'a>,
    pub course: Course,
    pub width: f64,
    /// At each end, the sum of the links' seats.
    seats: [u64; 2],
}

pub struct Single<'a> {
    pub wire: &'a Wire,
    pub shade: Shade,
    pub course: Course,
    pub is_chosen: bool,
}

/// A curve that leaves and arrives vertically. Between two ends of one row it is an arch.
#[derive(Clone, Copy, Default)]
pub struct Course {
    pub ends: [Point; 2],
}

impl Course {
    /// The heights of its two control points.
    pub fn pulls(self) -> [f64; 2] {
        let [from, to] = self.ends;
        if (from.1 - to.1).abs() > 1.0 {
            return [from.1.midpoint(to.1); 2];
        }
        let rise = (10.0 + 4.2 * (from.0 - to.0).abs().sqrt()).min(HIGHEST_ARCH).min(from.1 - 2.0);
        [from.1 - rise / 0.75; 2]
    }

    /// The point at `t`, from 0 to 1.
    pub fn at(self, t: f64) -> Point {
        let ([from, to], [first, second], s) = (self.ends, self.pulls(), 1.0 - t);
        let mix = |[a, b, c, d]: [f64; 4]| {
            s * s * s * a + 3.0 * s * s * t * b + 3.0 * s * t * t * c + t * t * t * d
        };
        (mix([from.0, from.0, to.0, to.0]), mix([from.1, first, second, to.1]))
    }
}

impl<'a> Tally<'a> {
    fn add(&mut self, wire: &'a Wire, many: u32, gbps: f64, tone: Tone) {
        self.links += many;
        self.gbps += gbps * f64::from(many);
        let is_worse = |(worst, other): (Tone, &Wire)| {
            tone as u8 > worst as u8 || tone as u8 == worst as u8 && wire.load > other.load
        };
        if self.worst.is_none_or(is_worse) {
            self.worst = Some((tone, wire));
        }
    }
}

/// What the loop over all links needs to know of a device.
#[derive(Clone, Copy)]
struct Standing {
    part: usize,
    seat: u32,
    is_in_view: bool,
    is_open: bool,
}

impl<'a> Links<'a> {
    pub fn new(stage: &Stage<'a>) -> Self {
        let (scene, count) = (stage.scene, stage.parts.len());
        let mut links = Self {
            bands: Vec::new(),
            singles: Vec::new(),
            within: vec![Tally::default(); count],
            gbps_per_pixel: 0.0,
        };
        let standings = standings(stage);
        let looks: Vec<_> = scene.styles.iter().map(|style| look(stage, style)).collect();
        let chosen = stage.chosen.map(Spot::device);
        // For each pair of parts and each shade, its band's place, counted from 1.
        let mut places = vec![0u32; count * count * Shade::COUNT];
        // Parallel links that are alike are counted together.
        let are_alike = |a: &Wire, b: &Wire| {
            a.ends[1] == b.ends[1]
                && a.ends[0] == b.ends[0]
                && (a.style, a.load) == (b.style, b.load)
        };
        for run in scene.wires.chunk_by(are_alike) {
            let (wire, many) = (&run[0], run.len() as u32);
            let (Some(lower), Some(upper)) =
                (&standings[wire.ends[0] as usize], &standings[wire.ends[1] as usize])
            else {
                continue;
            };
            let (true, Some((shade, gbps, tone))) =
                (lower.is_in_view || upper.is_in_view, looks[usize::from(wire.style)])
            else {
                continue;
            };
            let shade = shade.unwrap_or_else(|| Shade::of_load(wire.load));
            let is_open = lower.is_open || upper.is_open;
            let is_near_chosen = chosen == Some(wire.ends[0]) || chosen == Some(wire.ends[1]);
            if is_open || is_near_chosen {
                for wire in run {
                    let is_chosen = is_near_chosen && is_chosen(stage, wire);
                    if is_open || is_chosen {
                        links.singles.push(Single {
                            wire,
                            shade,
                            course: course(stage, wire),
                            is_chosen,
                        });
                    }
                }
            }
            if is_open {
                continue;
            }
            if lower.part == upper.part {
                links.within[lower.part].add(wire, many, gbps, tone);
                continue;
            }
            let (a, b) = if lower.part < upper.part { (lower, upper) } else { (upper, lower) };
            let place = &mut places[(a.part * count + b.part) * Shade::COUNT + shade.rank()];
            if *place == 0 {
                links.bands.push(Band::empty([a.part, b.part], shade));
                *place = links.bands.len() as u32;
            }
            let band = &mut links.bands[*place as usize - 1];
            band.tally.add(wire, many, gbps, tone);
            band.seats[0] += u64::from(a.seat) * u64::from(many);
            band.seats[1] += u64::from(b.seat) * u64::from(many);
        }
        links.calm(stage, &mut places);
        links.attach(stage);
        links
    }

    /// Where two rows have too many bands for their colours to be followed, those between two boxes
    /// become one. `places` is as in [`Self::new`].
    fn calm(&mut self, stage: &Stage, places: &mut [u32]) {
        let (lane, count) = (|band: &Band| stage.parts[band.parts[0]].lane, stage.parts.len());
        let mut crowds = vec![0; stage.lanes.len()];
        for band in &self.bands {
            crowds[lane(band)] += 1;
        }
        places.fill(0);
        for mut band in std::mem::take(&mut self.bands) {
            if crowds[lane(&band)] > MOST_COLOURED && matches!(band.shade, Shade::Hue(_)) {
                band.shade = Shade::Neutral;
            }
            let place = &mut places
                [(band.parts[0] * count + band.parts[1]) * Shade::COUNT + band.shade.rank()];
            if *place == 0 {
                self.bands.push(band);
                *place = self.bands.len() as u32;
            } else {
                self.bands[*place as usize - 1].absorb(&band);
            }
        }
    }

    /// Shares each edge of each box among its bands, in an order in which few cross.
    fn attach(&mut self, stage: &Stage) {
        let is_below = |band: &Band, end: usize| {
            stage.parts[band.parts[1 - end]].lane > stage.parts[band.parts[end]].lane
        };
        // For each part, the bands' ends at its top and at its bottom, by their order.
        let mut edges: Vec<Vec<(u64, u64)>> = vec![Vec::new(); 2 * stage.parts.len()];
        for (place, band) in self.bands.iter().enumerate() {
            for end in 0..2 {
                let edge = 2 * band.parts[end] + usize::from(is_below(band, end));
                edges[edge].push((band.order(stage, end), (2 * place + end) as u64));
            }
        }
        for (edge, ends) in edges.iter_mut().enumerate() {
            ends.sort_unstable();
            let gbps = |&(_, end): &(u64, u64)| self.bands[end as usize / 2].tally.gbps;
            let (frame, all) = (stage.parts[edge / 2].frame, ends.iter().map(gbps).sum::<f64>());
            if frame.width > 0.0 {
                let widest = ends.iter().map(gbps).fold(0.0, f64::max);
                let needed = (all / frame.width / FULLEST_EDGE).max(widest / WIDEST_BAND);
                self.gbps_per_pixel = self.gbps_per_pixel.max(needed);
            }
            let (y, mut taken) = (frame.y + frame.height * (edge % 2) as f64, 0.0);
            for &(_, end) in ends.iter() {
                let band = &mut self.bands[end as usize / 2];
                let x = frame.x + frame.width * (taken + band.tally.gbps / 2.0) / all;
                band.course.ends[end as usize % 2] = (x, y);
                taken += band.tally.gbps;
            }
        }
        for band in &mut self.bands {
            band.width = band.tally.gbps / self.gbps_per_pixel;
        }
    }
}

impl Band<'_> {
    fn empty(parts: [usize; 2], shade: Shade) -> Self {
        let (tally, course) = (Tally::default(), Course::default());
        Self { parts, shade, tally, course, width: 0.0, seats: [0; 2] }
    }

    /// Whether it is marked as trouble, or overloaded.
    pub fn is_alarming(&self) -> bool {
        self.tally.worst.is_some_and(|(tone, wire)| tone > Tone::OnPath || wire.load > 1000)
    }

    fn absorb(&mut self, other: &Self) {
        self.tally.links += other.tally.links;
        self.tally.gbps += other.tally.gbps;
        self.seats = [0, 1].map(|end| self.seats[end] + other.seats[end]);
    }

    /// By the devices that it starts from, and then by where it goes.
    fn order(&self, stage: &Stage, end: usize) -> u64 {
        let [own, far] = [end, 1 - end].map(|end| {
            let row = stage.lanes[stage.parts[self.parts[end]].lane].row;
            row.spans[(self.seats[end] / u64::from(self.tally.links)) as usize][0]
        });
        let steps = f64::from(1 << 28);
        ((own * steps) as u64) << 32 | (far * steps) as u64
    }
}

fn standings(stage: &Stage) -> Vec<Option<Standing>> {
    let mut standings = vec![None; stage.scene.devices.len()];
    for (place, part) in stage.parts.iter().enumerate() {
        let (lane, is_in_view) = (&stage.lanes[part.lane], part.index.is_some());
        for seat in part.seats.clone() {
            standings[lane.row.devices[seat] as usize] = Some(Standing {
                part: place,
                seat: seat as u32,
                is_in_view,
                is_open: is_in_view && lane.is_open,
            });
        }
    }
    standings
}

/// A style's shade, unless its links' loads decide that, with its rate and its tone. `None` if it
/// is left out.
fn look(stage: &Stage, style: &Style) -> Option<(Option<Shade>, f64, Tone)> {
    let shade = Shade::of_style(stage.scene, style, stage.lens.colour_by);
    let tone = stage.scene.mark(style.mark).tone;
    stage.keeps(style.classes).then_some((shade, style.gbps, tone))
}

/// For a link of the chosen device.
fn is_chosen(stage: &Stage, wire: &Wire) -> bool {
    let on_port = |device, port| stage.scene.ports_taken(wire, device).contains(&port);
    match stage.chosen {
        Some(Spot::Port(device, port)) => on_port(device, port),
        Some(Spot::Gpu(node, gpu)) => on_port(node, stage.scene.device(node).port_of(gpu)),
        _ => true,
    }
}

/// From port to port, ending at the edges of the two rows that face each other.
fn course(stage: &Stage, wire: &Wire) -> Course {
    let frames = [0, 1].map(|end| {
        let (device, port) = (wire.ends[end], wire.ports[end]);
        let has_port = !stage.scene.ports_taken(wire, device).is_empty();
        let spot = if has_port { Spot::Port(device, port) } else { Spot::Device(device) };
        let frames = stage.frame_of(spot).zip(stage.frame_of(Spot::Device(device)));
        frames.expect("both ends are in rows that are shown")
    });
    let ends = [0, 1].map(|end| {
        let ((port, own), (_, far)) = (frames[end], frames[1 - end]);
        (stage.near(port.centre().0), if far.y > own.y { own.bottom().1 } else { own.y })
    });
    Course { ends }
}
