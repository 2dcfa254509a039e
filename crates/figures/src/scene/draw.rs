//! A scene under a lens, as SVG.

use fabricalc_model::show;

use super::bands::Links;
use super::batch::Batch;
use super::model::{Colouring, Spot, Tone};
use super::palette::{self, Shade, TONES};
use super::stage::{BRACKET, GUTTER, Lane, Stage};
use super::{boxes, inside, traffic};
use crate::drawing::{Anchor, Frame, Paint, Sheet, TEXT_SIZE};
use crate::{Ink, text_width};

const CHOSEN: Paint = Paint::stroke(Ink::Text, 2.0);
/// A band with something wrong is at least this wide, however little it carries.
const LEAST_MARKED: f64 = 1.5;

/// Returns the height used.
pub fn draw(stage: &Stage, sheet: &mut Sheet) -> f64 {
    let links = Links::new(stage);
    draw_links(stage, &links, sheet);
    let mut batch = Batch::default();
    for (part, lane) in stage.in_view() {
        match lane.is_open {
            true => {
                inside::draw(stage, &links, part, lane.row.devices[part.seats.start], &mut batch)
            }
            false => boxes::draw(stage, part, lane, &mut batch),
        }
    }
    batch.draw(sheet);
    for lane in &stage.lanes {
        draw_brackets(stage, lane, sheet);
    }
    traffic::draw(stage, sheet);
    draw_chosen(stage, sheet);
    draw_badges(stage, &links, sheet);
    draw_titles(stage, sheet);
    draw_whereabouts(stage, sheet);
    let legend = legend(stage, &links);
    let legend: Vec<_> = legend.iter().map(|(paint, meaning)| (*paint, meaning.as_str())).collect();
    sheet.legend(stage.bottom + 16.0, &legend)
}

fn draw_links(stage: &Stage, links: &Links, sheet: &mut Sheet) {
    let (colouring, mut batch) = (stage.scene.colouring, Batch::default());
    for rank in 0..Shade::COUNT {
        for band in links.bands.iter().filter(|band| band.shade.rank() == rank) {
            let paint = band.shade.band(colouring);
            match band.shade {
                Shade::Marked(Tone::Failed) if band.width < 3.0 => batch.curve(band.course, paint),
                _ if band.is_alarming() => {
                    batch.ribbon(band.course, band.width.max(LEAST_MARKED), paint);
                }
                _ => batch.ribbon(band.course, band.width, paint),
            }
        }
        for single in links.singles.iter().filter(|own| !own.is_chosen && own.shade.rank() == rank)
        {
            batch.curve(single.course, single.shade.line(colouring));
        }
    }
    let chosen: Vec<_> = links.singles.iter().filter(|single| single.is_chosen).collect();
    let plain = if chosen.len() > 8 { Paint::stroke(Ink::Text, 0.6).faded(0.7) } else { CHOSEN };
    for single in chosen {
        let is_marked = matches!(single.shade, Shade::Marked(tone) if tone > Tone::OnPath);
        batch.curve(single.course, if is_marked { single.shade.line(colouring) } else { plain });
    }
    batch.draw(sheet);
}

/// Names the groups of nodes that are larger than the boxes.
fn draw_brackets(stage: &Stage, lane: &Lane, sheet: &mut Sheet) {
    let larger = Stage::brackets(lane.row).filter(|level| level.parts() < lane.boxes.parts());
    for (line, level) in larger.enumerate() {
        let y = lane.y + lane.height + BRACKET * (line as f64 + 0.65);
        for part in level.holding(&lane.seats) {
            let frame = stage.frame(lane, &level.seats(part));
            let (left, right) = (stage.near(frame.x), stage.near(frame.x + frame.width));
            let corners = [(left, y - 5.0), (left, y), (right, y), (right, y - 5.0)];
            sheet.line(&corners, Paint::stroke(Ink::Wire, 1.0));
            let (left, right) = (left.max(GUTTER), right.min(sheet.width));
            if text_width(&level.labels[part], TEXT_SIZE) + 10.0 < right - left {
                sheet.tag((left.midpoint(right), y), &level.labels[part], Ink::Muted);
            }
        }
    }
}

fn draw_chosen(stage: &Stage, sheet: &mut Sheet) {
    let Some((spot, lane)) = stage.chosen.and_then(|own| Some((own, stage.lane_of(own.device())?)))
    else {
        return;
    };
    let spot = if lane.is_open { spot } else { Spot::Device(spot.device()) };
    if let Some(own) = stage.frame_of(spot) {
        sheet.rect(Frame::around(own.centre(), own.width + 2.0, own.height + 2.0), 3.0, CHOSEN);
    }
}

/// Says what is wrong inside each box, since it may be too thin to notice, or not drawn at all. Under
/// load it also says how full the fullest link in view is.
fn draw_badges(stage: &Stage, links: &Links, sheet: &mut Sheet) {
    let mut fullest = 1000;
    for (part, within) in stage.parts.iter().zip(&links.within) {
        let lane = &stage.lanes[part.lane];
        let (tone, count) = boxes::worst_tone(stage, lane.devices(&part.seats));
        let (of_links, load) =
            within.worst.map_or((Tone::Plain, 0), |(tone, wire)| (tone, wire.load));
        let text = match tone.max(of_links).sign() {
            _ if part.index.is_some() && part.seats.len() == 1 && tone != Tone::Stranded => {
                continue;
            }
            "" if load > fullest => {
                fullest = load;
                show::percent(f64::from(load) / 1000.0)
            }
            "" => continue,
            sign if tone >= of_links => format!("{sign} {}", show::count(count as u64)),
            sign => format!("{sign} link"),
        };
        let (text, x) = match part.index {
            Some(_) => (text, part.frame.centre().0),
            None if part.frame.x < GUTTER => (format!("← {text}"), GUTTER),
            None => (format!("{text} →"), sheet.width),
        };
        let half = text_width(&text, TEXT_SIZE) / 2.0 + 4.0;
        let at = (x.max(GUTTER + half).min(sheet.width - half), (part.frame.y - 7.0).max(7.0));
        let worst = Some(tone.max(of_links)).filter(|&own| own > Tone::OnPath);
        sheet.tag(at, &text, Shade::Marked(worst.unwrap_or(Tone::Warning)).ink());
    }
    let bands = links.bands.iter().filter_map(|band| Some((band.tally.worst?.1, band.course)));
    let all = bands.chain(links.singles.iter().map(|single| (single.wire, single.course)));
    let middles = all.map(|(wire, course)| (wire.load, course.at(0.5)));
    let seen = middles.filter(|(_, at)| (GUTTER..sheet.width).contains(&at.0));
    if let Some((load, at)) = seen.rev().max_by_key(|&(load, _)| load).filter(|own| own.0 > 1000) {
        let at = (at.0.max(GUTTER + 26.0).min(sheet.width - 26.0), at.1);
        sheet.tag(at, &show::percent(f64::from(load) / 1000.0), Ink::Second);
    }
}

fn draw_titles(stage: &Stage, sheet: &mut Sheet) {
    sheet.rect(
        Frame::new(0.0, 0.0, GUTTER - 1.0, stage.bottom + 4.0),
        0.0,
        Paint::fill(Ink::Panel),
    );
    for lane in &stage.lanes {
        let count = show::count(lane.row.devices.len() as u64);
        let words: Vec<&str> = lane.row.title.split(' ').collect();
        let top = lane.y + lane.height / 2.0 - 6.5 * words.len() as f64;
        for (line, word) in words.iter().enumerate() {
            sheet.bold((0.0, top + 13.0 * line as f64), word, Anchor::Start, Ink::Text);
        }
        sheet.text((0.0, top + 13.0 * words.len() as f64), &count, Anchor::Start, Ink::Muted);
    }
}

/// Which stretch of the whole is in view.
fn draw_whereabouts(stage: &Stage, sheet: &mut Sheet) {
    let ([from, to], room) = (stage.lens.range, sheet.width - GUTTER);
    if to - from < 0.999 {
        let track = Frame::new(GUTTER, stage.bottom + 7.0, room, 4.0);
        let width = ((to - from) * room).max(4.0);
        let thumb = Frame { x: GUTTER + (from * room).min(room - width), width, ..track };
        sheet.rect(track, 2.0, Paint::fill(Ink::Line));
        sheet.rect(thumb, 2.0, Paint::fill(Ink::Muted));
    }
}

fn legend(stage: &Stage, links: &Links) -> Vec<(Paint, String)> {
    let (scene, mut legend) = (stage.scene, Vec::new());
    if scene.colouring == Colouring::Load {
        legend.extend(palette::heat_legend());
    }
    if let Some(classing) =
        scene.classings.get(stage.lens.colour_by).filter(|_| scene.colouring == Colouring::Classes)
    {
        for (class, label) in (0..).zip(&classing.labels).take(Ink::HUES.len()) {
            legend.push((
                Paint::fill(palette::hue_of(class)),
                format!("{} {label}", classing.title.to_lowercase()),
            ));
        }
    }
    for tone in TONES.into_iter().filter(|&tone| scene.marks.iter().any(|own| own.tone == tone)) {
        let meaning = format!("{} {}", tone.sign(), tone.meaning());
        legend.push((Shade::Marked(tone).cell(scene.colouring), meaning.trim().into()));
    }
    if let Some(teams) = stage.teams().filter(|&teams| teams < scene.teams.len())
        && let Some(team) = boxes::chosen_team(stage, teams)
    {
        legend.push((Paint::fill(Ink::Text), format!("{} group {team}", scene.teams[teams].name)));
    }

    for (is_cut, paint, meaning) in
        [(false, CHOSEN, "route"), (true, Paint::stroke(Ink::Fault, 2.0).dashed(), "cut route")]
    {
        if stage.moves().iter().any(|own| own.is_cut == is_cut) {
            legend.push((paint, meaning.into()));
        }
    }
    // A legend's swatch is this wide.
    let swatch_gbps = 12.0 * links.gbps_per_pixel;
    legend.push(match links.bands.is_empty() {
        true => (Paint::stroke(Ink::Wire, 1.0), "one link".into()),
        false => {
            let rounded = match swatch_gbps {
                1000.0.. => format!("{} Tb/s", show::rough(swatch_gbps / 1000.0)),
                _ => format!("{} Gb/s", show::rough(swatch_gbps)),
            };
            (Paint::fill(Ink::Wire).faded(0.45), format!("this wide is about {rounded}"))
        }
    });
    legend
}
