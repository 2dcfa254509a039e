//! The parts that may be ordered, and what they cost.

use fabricalc_catalogue::media::MEDIA;
use fabricalc_catalogue::part::{Figure, Form, Kind, Part};
use fabricalc_catalogue::switches::{ADAPTERS, SWITCHES};
use fabricalc_model::choice::Choice;
use fabricalc_model::read::{self, Unit};
use fabricalc_model::show;
use fabricalc_model::units::{Dollars, Gbps, Watts};

/// The price of a part that is not to be bought.
pub const WITHDRAWN: &str = "none";

/// What describes a part besides its name and price, in the order in which [`super::text`] has it.
pub const COLUMNS: [&str; 9] =
    ["kind", "form", "ports", "gbps", "reach_m", "typical_w", "max_w", "rack_units", "usd_per_m"];

const LONGEST_NAME: usize = 64;

/// The catalogue's parts in its order, and then the user's own.
#[derive(Clone, Debug, PartialEq)]
pub struct PriceList {
    pub entries: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub part: Part,
    /// As the catalogue has it, if it does.
    pub listed: Option<&'static Part>,
    pub is_stocked: bool,
}

impl Default for PriceList {
    fn default() -> Self {
        let entry = |part: &'static Part| Entry {
            part: part.clone(),
            listed: Some(part),
            is_stocked: true,
        };
        Self { entries: SWITCHES.iter().chain(ADAPTERS).chain(MEDIA).map(entry).collect() }
    }
}

impl PriceList {
    pub fn entry(&self, name: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.part.name.eq_ignore_ascii_case(name))
    }

    pub fn stocked(&self) -> impl Iterator<Item = &Part> + Clone {
        self.entries.iter().filter(|entry| entry.is_stocked).map(|entry| &entry.part)
    }

    /// The switches of a kind, the user's own first.
    pub fn switches(&self, kind: Kind) -> impl Iterator<Item = &Part> {
        let of_kind = move |is_own: bool| {
            let is_wanted = move |entry: &&Entry| {
                entry.is_stocked && entry.part.kind == kind && entry.listed.is_none() == is_own
            };
            self.entries.iter().filter(is_wanted).map(|entry| &entry.part)
        };
        of_kind(true).chain(of_kind(false))
    }

    /// The cheapest kind of module that is stocked for a switch's cage and a node's, with these
    /// many links each, as those two modules.
    pub fn modules(&self, rate: Gbps, links: [u32; 2]) -> Option<[&Part; 2]> {
        let cheapest = |kind: Kind, form: Form, links: u32| {
            let fitting =
                self.stocked().filter(|part| part.kind == kind && part.fits(form, links, rate));
            fitting.min_by(|a, b| a.price.0.total_cmp(&b.price.0))
        };
        [Kind::MultimodeModule, Kind::SingleModeModule].into_iter().find_map(|kind| {
            Some([
                cheapest(kind, Form::Finned, links[0])?,
                cheapest(kind, Form::FlatTop, links[1])?,
            ])
        })
    }

    /// A switch whose maximum power covers a module in every cage, which not all makers' figures do.
    pub fn fully_fitted(&self, switch: &Part, ports: u32, per_cage: u32, rate: Gbps) -> Part {
        let modules = self
            .stocked()
            .filter(|part| part.kind.is_module() && part.fits(Form::Finned, per_cage, rate));
        let hottest = modules.map(|module| module.most.0).fold(0.0, f64::max);
        let fitted = switch.typical.0 + hottest * f64::from(ports.div_ceil(per_cage));
        Part { most: Watts(switch.most.0.max(fitted)), ..switch.clone() }
    }

    /// The fabric manager that is made for this rate, or else the first under no name.
    pub fn manager(&self, rate: Gbps) -> Option<Part> {
        let mut managers = self.switches(Kind::FabricManager).peekable();
        let unlisted = Part { name: "".into(), ..(*managers.peek()?).clone() };
        Some(managers.find(|own| own.rate >= rate).cloned().unwrap_or(unlisted))
    }

    /// Changes a part, or adds one. `cell` gives its text for each of [`COLUMNS`] that is given.
    /// The error follows the part's name.
    pub fn set<'a>(
        &mut self,
        name: &str,
        price: &str,
        cell: &dyn Fn(&str) -> Option<&'a str>,
    ) -> Result<(), String> {
        let place = self.entries.iter().position(|own| own.part.name.eq_ignore_ascii_case(name));
        let mut entry = match place {
            Some(place) => self.entries[place].clone(),
            None => own_entry(name, cell("kind"))?,
        };
        entry.is_stocked = !price.eq_ignore_ascii_case(WITHDRAWN);
        if entry.is_stocked {
            entry.part.price = Dollars(number("price", price, Unit::Dollars, 1e9)?);
        }
        describe(&mut entry.part, cell)?;
        if entry.listed.is_some_and(|listed| listed.kind != entry.part.kind) {
            return Err(
                "is in the catalogue as another kind of part: give yours its own name".into()
            );
        }
        check(&entry.part)?;
        match place {
            Some(place) => self.entries[place] = entry,
            None => self.entries.push(entry),
        }
        Ok(())
    }
}

impl Entry {
    pub fn price_text(&self) -> String {
        if self.is_stocked { Unit::Dollars.write(self.part.price.0) } else { WITHDRAWN.into() }
    }

    /// Its text for each of [`COLUMNS`].
    pub fn cells(&self) -> [String; 9] {
        let part = &self.part;
        let figure = |figure: f64| if figure == 0.0 { String::new() } else { figure.to_string() };
        [
            part.kind.name().into(),
            part.form.name().into(),
            part.ports.to_string(),
            figure(part.rate.0),
            figure(part.reach_m),
            figure(part.typical.0),
            figure(part.most.0),
            figure(part.rack_units.into()),
            figure(part.price_per_m.0),
        ]
    }

    pub fn has_own_price(&self) -> bool {
        !self.is_stocked || self.listed.is_none_or(|listed| listed.price != self.part.price)
    }

    /// Whether anything but its price is the user's.
    pub fn has_own_figures(&self) -> bool {
        self.listed
            .is_none_or(|listed| Part { price: listed.price, ..self.part.clone() } != *listed)
    }

    /// Whose word a figure is: `published`, `estimate` or `yours`.
    pub fn mark(&self, figure: Figure) -> &'static str {
        let of = |part: &Part| match figure {
            Figure::Price => part.price.0,
            Figure::Reach => part.reach_m,
            Figure::TypicalPower => part.typical.0,
            Figure::MostPower => part.most.0,
        };
        match self.listed.filter(|listed| of(listed) == of(&self.part)) {
            Some(listed) if listed.estimates.contains(&figure) => "estimate",
            Some(_) => "published",
            None => "yours",
        }
    }
}

fn own_entry(name: &str, kind: Option<&str>) -> Result<Entry, String> {
    if kind.is_none() {
        return Err("is not in the catalogue, and a part of your own needs a kind".into());
    } else if name.is_empty() || name.chars().count() > LONGEST_NAME || name.contains([';', '=']) {
        return Err(format!(
            "cannot be a name, which has 1 to {LONGEST_NAME} characters and no ; or ="
        ));
    }
    let part = Part { name: show::one_line(name).into(), ..Part::new("", Kind::Nic, 1, 0.0) };
    Ok(Entry { part, listed: None, is_stocked: true })
}

fn describe<'a>(part: &mut Part, cell: &dyn Fn(&str) -> Option<&'a str>) -> Result<(), String> {
    let figure = |column: &str, unit: Unit, most: f64, old: f64| {
        cell(column).map_or(Ok(old), |text| number(column, text, unit, most))
    };
    part.kind = cell("kind").map_or(Ok(part.kind), |text| choice("kind", text))?;
    part.form = cell("form").map_or(Ok(part.form), |text| choice::<Form>("form", text))?;
    part.ports = figure("ports", Unit::Count, 1024.0, part.ports.into())? as u32;
    part.rate = Gbps(figure("gbps", Unit::Gbps, 102_400.0, part.rate.0)?);
    part.reach_m = figure("reach_m", Unit::Plain("m"), 10_000.0, part.reach_m)?;
    part.typical = Watts(figure("typical_w", Unit::Plain("W"), 1e6, part.typical.0)?);
    part.most = Watts(figure("max_w", Unit::Plain("W"), 1e6, part.most.0)?);
    part.rack_units = figure("rack_units", Unit::Count, 64.0, part.rack_units.into())? as u32;
    part.price_per_m = Dollars(figure("usd_per_m", Unit::Dollars, 1e6, part.price_per_m.0)?);
    Ok(())
}

/// A part that lacks a figure would be chosen, or passed over, for the wrong reason.
fn check(part: &Part) -> Result<(), String> {
    let kind = part.kind;
    let (is_box, is_link) = (
        kind.is_switch() || kind == Kind::FabricManager,
        kind.is_module() || kind.is_whole_cable(),
    );
    let needs = [
        ("ports", true, f64::from(part.ports)),
        ("gbps", !kind.is_fibre(), part.rate.0),
        ("reach_m", is_link, part.reach_m),
        ("max_w", is_box || kind.is_module(), part.most.0),
        ("typical_w", is_box || kind.is_module(), part.typical.0),
        ("rack_units", is_box, f64::from(part.rack_units)),
    ];
    if let Some((column, ..)) = needs.iter().find(|&&(_, is_needed, own)| is_needed && own == 0.0) {
        Err(format!("needs its {column}, as any {} does", kind.name()))
    } else if part.typical > part.most {
        Err(format!(
            "typically draws {}, which is more than its maximum of {}",
            part.typical, part.most
        ))
    } else {
        Ok(())
    }
}

fn number(column: &str, text: &str, unit: Unit, most: f64) -> Result<f64, String> {
    let refuse = |why: &dyn std::fmt::Display| {
        format!("has the {column} {}, which {why}", show::quoted(text))
    };
    match read::number(text, unit) {
        Ok(number) if (0.0..=most).contains(&number) => Ok(number),
        Ok(_) => Err(refuse(&format!("is not from 0 to {}", unit.brief(most)))),
        Err(why) => Err(refuse(&why)),
    }
}

fn choice<T: Choice>(column: &str, text: &str) -> Result<T, String> {
    T::named(&text.to_ascii_lowercase().replace([' ', '_'], "-")).ok_or_else(|| {
        let names: Vec<&str> = T::OPTIONS.iter().map(|(name, _)| *name).collect();
        format!(
            "has the {column} {}, which is not {}",
            show::quoted(text),
            show::list(&names, "or")
        )
    })
}
