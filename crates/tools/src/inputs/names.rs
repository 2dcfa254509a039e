//! The inputs that name things in what is handed over.

use fabricalc_kit::field::{Accepts, Field};
use fabricalc_kit::inputs;
use fabricalc_kit::inputs::Inputs;
use fabricalc_kit::refusal::Refusal;
use fabricalc_model::show;
use fabricalc_ordering::names::{
    Clash, DEVICE_FIELDS, NUMBER_FIELDS, Named, Names, Pattern, RACK_FIELDS, Scheme,
};
use fabricalc_ordering::site::Site;

const NAMES: &str = "Names";

/// Those of NVIDIA's Topograph.
const TOPOLOGY_LABELS: &str =
    "fabric.topograph.run/tier-1,fabric.topograph.run/tier-0,accelerator.topograph.run/domain";

const fn text(label: &'static str, default: &'static str) -> Field {
    Field::new(label, Accepts::Text, default).under(NAMES)
}

inputs! {
    pub struct NamesInput {
        /// What nodes are called, from {n}, {rack} and {unit}. gpu{n+1:3} gives gpu001 first.
        node_names: String = text("Nodes", "node{n}"),
        /// What switches are called, from {role}, {n}, {rack} and {unit}.
        switch_names: String = text("Switches", "{role}{n}"),
        /// What racks are called, from {row}, {bay} and {n}.
        rack_names: String = text("Racks", "{row}{bay:2}"),
        /// What cables are labelled, from {n}.
        cable_names: String = text("Cables", "C{n+1}"),
        /// What a node's compute ports are called, from {n}, such as rail{n}; by default their cages.
        port_names: Option<String> = text("Node ports", "auto").optional(),
        /// The site's name in NetBox.
        site_name: String = text("Site", "GPU cluster"),
        /// Kubernetes label keys for a node's bank, its block and its scale-up domain.
        topology_labels: String = text("Kubernetes labels", TOPOLOGY_LABELS),
    }
}

impl NamesInput {
    pub fn scheme(&self) -> Result<Scheme, Refusal> {
        let read = |input: &str, text: &str, fields: &[&str]| {
            Pattern::read(text, fields)
                .map_err(|why| Refusal::of(input, format!("{} {why}", show::quoted(text))))
        };
        let node_ports =
            self.port_names.as_ref().map(|text| read("port-names", text, NUMBER_FIELDS));
        Ok(Scheme {
            nodes: read("node-names", &self.node_names, DEVICE_FIELDS)?,
            switches: read("switch-names", &self.switch_names, DEVICE_FIELDS)?,
            racks: read("rack-names", &self.rack_names, RACK_FIELDS)?,
            cables: read("cable-names", &self.cable_names, NUMBER_FIELDS)?,
            node_ports: node_ports.transpose()?,
        })
    }

    /// Whether devices and racks have our names, which are known to differ from each other.
    pub fn are_ours(&self) -> bool {
        self.patterns() == Self::defaults().patterns()
    }

    /// Refuses a scheme that gives one name twice.
    pub fn names<'a>(&self, site: &Site, scheme: &'a Scheme) -> Result<Names<'a>, Refusal> {
        Names::new(site, scheme).map_err(|Clash { of, why }| {
            // A switch's name is the later of the two, even where a node's is at fault.
            let is_ours = self.switch_names == Self::defaults().switch_names;
            let (input, text) = match of {
                Named::Racks => ("rack-names", &self.rack_names),
                Named::Switches if !is_ours => ("switch-names", &self.switch_names),
                Named::Switches | Named::Nodes => ("node-names", &self.node_names),
            };
            Refusal::of(input, format!("{} {why}", show::quoted(text)))
        })
    }

    fn patterns(&self) -> [&String; 3] {
        [&self.node_names, &self.switch_names, &self.rack_names]
    }
}
