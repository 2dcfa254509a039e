//! Writing the files that are handed over.

mod netbox;
mod schedule;
mod schedulers;
mod sheets;
mod simulators;

use std::borrow::Cow;

use fabricalc_cluster::wired::Cluster;
use fabricalc_fabric::device::Role;
use fabricalc_fabric::phases::Phase;
use fabricalc_kit::file::File;
use fabricalc_kit::refusal::Refusal;
use fabricalc_model::choice::Choice;
use fabricalc_model::finding::Findings;
use fabricalc_model::show;
use fabricalc_ordering::brief::Brief;
use fabricalc_ordering::site::{MOST_LINKS, Site};

use self::schedule::Schedule;
use super::answer::Size;
use super::format::Export;
use super::input::Input;
use super::unmet;

/// The most links in a file that has much to say of each: about 100 MB of text.
const MOST_WORDY_LINKS: u64 = 500_000;

pub fn write(format: Export, size: &Size, input: &Input) -> Result<File, Refusal> {
    Exporter { size, input, phase: (input.phase - 1) as Phase }.file(format).map_err(
        |mut refusal| {
            if refusal.input.as_deref() == Some("export") {
                refusal.value = Some(format.name().to_owned());
            }
            refusal
        },
    )
}

struct Exporter<'a> {
    size: &'a Size,
    input: &'a Input,
    phase: Phase,
}

impl Exporter<'_> {
    fn file(&self, format: Export) -> Result<File, Refusal> {
        let (Size { order, brief, .. }, cluster) = (self.size, self.cluster());
        let (design, gpus, names) =
            (&order.sizing.design, cluster.hardware.gpus(), &self.input.names);
        let csv = |stem: &str| format!("{stem}-{gpus}.csv");
        if matches!(format, Export::Ibnetdiscover | Export::Labels | Export::Netbox) {
            check_links(format, cluster.graph.links.len() as u64, MOST_WORDY_LINKS)?;
        }
        Ok(match format {
            Export::Cables if order.site.is_none() && names.are_ours() => {
                schedule::plain_list(&cluster.graph).into_file(&csv("cables"))
            }
            Export::Cables => {
                self.on_site(format, |own| Ok(own.cables(brief)))?.into_file(&csv("cables"))
            }
            Export::Racks => self.on_site(format, |own| Ok(own.racks()))?.into_file(&csv("racks")),
            Export::Labels => {
                self.on_site(format, |own| Ok(own.labels()))?.into_file(&csv("labels"))
            }
            Export::Ptm => File::text("topology.dot", self.on_site(format, |own| Ok(own.ptm()))?),
            Export::Netbox => {
                let bytes =
                    self.on_site(format, |own| netbox::archive(own, &names.site_name, brief))?;
                File { name: format!("netbox-{gpus}.zip"), bytes }
            }
            Export::Bill => sheets::bill(order, self.phase).into_file(&csv("bill")),
            Export::Prices => sheets::prices(&brief.prices).into_file("prices.csv"),
            Export::Ibnetdiscover => {
                let text = simulators::topology(&cluster.graph, design.spec())?;
                File::text(&format!("fabric-{gpus}.ibnetdiscover"), text)
            }
            Export::AstraSim => {
                File::text(&format!("network-{gpus}.yml"), simulators::astra_sim(&cluster)?)
            }
            Export::Slurm | Export::SlurmBlock | Export::SlurmYaml | Export::Kueue => {
                let nodes = cluster.graph.devices(Role::Node);
                let nodes = match names.are_ours() {
                    true => nodes.map(|node| cluster.graph.called(node)).collect(),
                    false => {
                        self.on_site(format, |own| Ok(own.names.items[..nodes.len()].to_vec()))?
                    }
                };
                schedulers::write(format, &cluster, &nodes, &names.topology_labels)?
            }
        })
    }

    /// The compute fabric after the phase.
    fn cluster(&self) -> Cow<'_, Cluster> {
        let sizing = &self.size.order.sizing;
        if self.phase == 0 {
            return Cow::Borrowed(&sizing.cluster);
        }
        let graph = sizing.design.wire_all_phases().after(self.phase);
        let hardware = sizing.design.description().hardware(graph.count(Role::Node));
        Cow::Owned(Cluster { hardware, graph })
    }

    /// A design without a floor is given one, with the limits that its inputs have.
    fn on_site<T>(
        &self,
        format: Export,
        write: impl FnOnce(&Schedule) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let Size { order, brief, scheme, .. } = self.size;
        let design = &order.sizing.design;
        let site = match self.size.laid_out() {
            Some(site) => Cow::Borrowed(site),
            None => {
                check_links(format, design.links(), MOST_LINKS)?;
                let brief = Brief { has_floor: true, ..brief.clone() };
                let site =
                    Site::new(design, design.wire_all_phases(), &brief, &mut Findings::default());
                Cow::Owned(site.map_err(|own| unmet::explain(own, design.spec(), &brief))?)
            }
        };
        write(&Schedule::new(&site, self.input.names.names(&site, scheme)?, self.phase))
    }
}

fn check_links(format: Export, links: u64, most: u64) -> Result<(), Refusal> {
    if links <= most {
        return Ok(());
    }
    let (format, links, most) = (format.name(), show::count(links), show::count(most));
    Err(Refusal::of("export", format!("{format} takes at most {most} links, and this has {links}")))
}
