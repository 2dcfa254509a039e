//! The switches and planes that a search may use. Each choice is a set of the designer's inputs, so
//! it is priced exactly as the designer would price it.

use fabricalc_catalogue::switches::UNMANAGED;
use fabricalc_cluster::choice::field::Base;
use fabricalc_cluster::description::Description;
use fabricalc_fabric::spec::Spec;
use fabricalc_kit::form::Form;
use fabricalc_kit::inputs::Inputs;
use fabricalc_kit::refusal::Refusal;
use fabricalc_model::choice::Choice;
use fabricalc_model::collective::Transport;
use fabricalc_ordering::brief::Brief;

use super::input::Input;
use crate::inputs::matched::Matched;
use crate::inputs::switches::{check_models, kind_for};
use crate::size;

/// Inputs by their keys. `None` takes one back.
pub type Settings = Vec<(&'static str, Option<String>)>;

/// What is given of one switch, and does not hold for another.
const OF_ONE_SWITCH: [&str; 4] =
    ["switch-price", "leaf-price", "switch-watts", "switch-rack-units"];

/// In the same order. The first is what was given.
#[derive(Default)]
pub struct Shelf {
    pub forms: Vec<Form>,
    pub briefs: Vec<Brief>,
    pub bases: Vec<Base>,
}

/// Another tool's form, with what was given here for the inputs that it has.
pub fn form_for<Other: Inputs>(given: &Form) -> Form {
    let mut form = Form::new(Other::fields());
    for (field, text) in given.all_given() {
        // A degree that is left open here cannot be so there.
        if let Some(own) = form.field(field.name).filter(|own| own.read(text).is_ok()) {
            form.put(own, Some(text));
        }
    }
    form
}

pub fn with_settings(form: &Form, settings: &Settings) -> Form {
    let mut form = form.clone();
    for (key, text) in settings {
        form.put(form.field(key).expect("a setting names an input of its form"), text.as_deref());
    }
    form
}

impl Shelf {
    pub fn new(input: &Input, given: &Form) -> Result<Self, Refusal> {
        let given = with_settings(&form_for::<size::input::Input>(given), &vec![("grow-to", None)]);
        let mut shelf = Self::default();
        shelf.add(input, given.clone())?;
        let Base { description: Description { spec, transport, .. }, parts } =
            shelf.bases[0].clone();
        if spec.is_on_chip {
            return Ok(shelf);
        }
        let has_models = matches!(transport, Transport::InfiniBand | Transport::Roce);
        let listed = shelf.briefs[0].prices.switches(kind_for(transport)).filter(|_| has_models);
        let mut models: Vec<String> = listed.map(|model| model.name.to_string()).collect();
        let own_model = &parts.switches[1].name;
        models.retain(|name| {
            name == own_model
                || input.other_switches
                    && (spec.fabric_manager || !UNMANAGED.contains(&name.as_str()))
        });
        for (planes, changes_rate) in
            planes(&spec, parts.node_ports_per_cage.into(), input.other_planes)
        {
            let mut switches: Vec<Settings> = Vec::from_iter((!changes_rate).then(Vec::new));
            for model in models.iter().filter(|&model| changes_rate || model != own_model) {
                let mut settings = vec![
                    ("switch-model", Some(model.to_lowercase())),
                    ("network", Some(transport.name().to_owned())),
                    ("port-gbps", Some(spec.port_rate.0.to_string())),
                    ("leaf-radix", Some("auto".to_owned())),
                ];
                let own_figures = OF_ONE_SWITCH.into_iter().filter(|_| model != own_model);
                let cleared = ["radix", "ports-per-cage", "leaf-model", "core-model"]
                    .into_iter()
                    .chain(own_figures);
                settings.extend(cleared.map(|key| (key, None)));
                switches.push(settings);
            }
            for switch in switches {
                // One that cannot be had, such as a model without that rate, is left out.
                shelf.add(input, with_settings(&given, &[switch, planes.clone()].concat())).ok();
            }
        }
        Ok(shelf)
    }

    fn add(&mut self, input: &Input, form: Form) -> Result<(), Refusal> {
        let values = form.values()?;
        let sized = size::input::Input::from_values(&values);
        let mut description = sized.cluster.description();
        check_models(&description)?;
        description.gpu = input.timing.gpu.applied_to(description.gpu);
        let brief = sized.purchase.brief(&sized.cluster, &Matched::of(&values))?;
        let base = Base { description, parts: brief.parts.clone() };
        if !self.bases.contains(&base) {
            self.forms.push(form);
            self.briefs.push(brief);
            self.bases.push(base);
        }
        Ok(())
    }
}

/// The ways to share a node's bandwidth among planes, and whether each changes its ports' rate.
fn planes(spec: &Spec, ports_per_cage: u32, may_change: bool) -> Vec<(Settings, bool)> {
    let mut ways = vec![(Vec::new(), false)];
    if !may_change {
        return ways;
    }
    let rescaled = |times: f64| {
        let scaled = |count: u32| Some((f64::from(count) * times).max(1.0).to_string());
        vec![
            ("planes", scaled(spec.planes)),
            ("nics-per-node", scaled(spec.ports_per_node)),
            ("node-ports-per-cage", scaled(ports_per_cage)),
            ("port-gbps", Some((spec.port_rate.0 / times).to_string())),
            ("failover", Some((times > 1.0).to_string())),
        ]
    };
    if spec.ports_per_node < 2 * spec.gpus_per_node {
        ways.push((rescaled(2.0), true));
        let whole = [1, 2, 4]
            .into_iter()
            .filter(|&own| own != spec.planes && spec.ports_per_node.is_multiple_of(own));
        ways.extend(whole.map(|own| (vec![("planes", Some(own.to_string()))], false)));
    } else if spec.planes.is_multiple_of(2) {
        ways.push((rescaled(0.5), true));
    }
    ways
}
