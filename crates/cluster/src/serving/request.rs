//! A service as it was asked for, and what the cluster's links make of it.

use fabricalc_model::collective::{Collective, Communicator};
use fabricalc_model::serving::{Engine, Instance, Lengths, Load, Objectives, Service, Traffic};
use fabricalc_model::transformer::{ELEMENT_BYTES, Shape};
use fabricalc_model::units::Gbps;

use crate::collectives::ENDLESS;
use crate::design::Design;
use crate::hardware::Hardware;

/// TP starts at this, and doubles up to the largest until there is room for some of the longest
/// requests.
const USUAL_TP: u32 = 8;
const LARGEST_TP: u32 = 64;
const REQUESTS_HELD: f64 = 4.0;

/// The requests that are counted in a simulated run. It is a prime.
const REQUESTS: usize = 2003;

/// What is to be served, and how well.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub shape: Shape,
    pub engine: Engine,
    pub instances: u32,
    pub tp: Option<u32>,
    /// The GPUs that share the experts, if those are more than `tp`.
    pub ep: u32,
    pub load: Load,
    pub lengths: Lengths,
    pub objectives: Objectives,
    pub kv_link: Gbps,
    pub seed: u32,
}

/// The hardware that instances are packed onto, from its first node.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub hardware: Hardware,
    pub design: Option<&'a Design>,
    /// Without a design, what all traffic between scale-up domains meets.
    pub oversubscription: f64,
}

impl Site<'_> {
    /// The oversubscription that traffic among this many neighbouring GPUs meets.
    pub fn oversubscription_among(&self, gpus: u32) -> f64 {
        let nodes = gpus.div_ceil(self.hardware.gpus_per_node);
        match self.design {
            Some(design) if nodes <= design.nodes_per_leaf() => 1.0,
            Some(design) => design.oversubscription_over(nodes),
            None => self.oversubscription,
        }
    }

    /// Of this many neighbouring GPUs.
    fn communicator(&self, gpus: u32, engine: &Engine) -> Communicator {
        let domains = gpus.div_ceil(self.hardware.gpus_per_domain());
        let nodes_per_leaf = self.design.map_or(1, Design::nodes_per_leaf);
        Communicator {
            oversubscription: self.oversubscription_among(gpus),
            nodes_per_leaf: (nodes_per_leaf / self.hardware.nodes_per_domain).max(1),
            at_scale: engine.constants.collectives,
            ..self.hardware.communicator(domains, gpus.div_ceil(domains))
        }
    }
}

impl Request {
    pub fn on(&self, site: &Site) -> Service {
        let mut service = self.with_tp(self.tp.unwrap_or(self.usual_tp()), site);
        while self.tp.is_none() && service.instance.tp < LARGEST_TP && !service.holds(REQUESTS_HELD)
        {
            service = self.with_tp(2 * service.instance.tp, site);
        }
        service
    }

    /// With EP, attention is split only as far as it must be.
    fn usual_tp(&self) -> u32 {
        if self.ep > 1 { 1 } else { USUAL_TP }
    }

    fn with_tp(&self, tp: u32, site: &Site) -> Service {
        let Self { shape, engine, instances, load, lengths, objectives, seed, .. } = *self;
        let gpus = self.ep.next_multiple_of(tp);
        let instance = Instance {
            shape,
            gpu: site.hardware.gpu,
            engine,
            tp,
            gpus,
            tp_traffic: self.tp_traffic(tp, site),
            ep_traffic: self.ep_traffic(tp, gpus, site),
        };
        let kv_link = self.kv_rate(gpus, site);
        Service {
            instance,
            instances,
            load,
            lengths,
            objectives,
            kv_link,
            requests: REQUESTS,
            seed,
        }
    }

    /// An all-reduce after each block that TP splits. Inside a scale-up domain, serving engines have
    /// kernels of their own, which start sooner than NCCL's.
    fn tp_traffic(&self, tp: u32, site: &Site) -> Traffic {
        if tp == 1 {
            return Traffic::default();
        }
        let communicator = site.communicator(tp, &self.engine);
        let doublings = f64::from(tp.next_power_of_two().ilog2());
        let own_us =
            self.engine.constants.serving.all_reduce_us * doublings * self.engine.overhead();
        let mut latency_s = own_us * 1e-6;
        if communicator.uses_network() || communicator.gpu.is_card {
            latency_s = latency_s.max(communicator.predict(Collective::AllReduce, 1.0).seconds);
        }
        let unsplit = if self.ep > 1 { self.shape.expert_layers() } else { 0 };
        let blocks = f64::from(2 * self.shape.layers - unsplit);
        let bytes = f64::from(self.shape.hidden) * ELEMENT_BYTES;
        let byte_s = communicator.predict(Collective::AllReduce, ENDLESS).seconds / ENDLESS;
        Traffic { latency_s: blocks * latency_s, per_token_s: blocks * bytes * byte_s }
    }

    /// An all-to-all to each layer's experts, and another back.
    fn ep_traffic(&self, tp: u32, gpus: u32, site: &Site) -> Traffic {
        let Some(experts) = self.shape.experts.filter(|_| self.ep > 1) else {
            return Traffic::default();
        };
        let communicator = site.communicator(gpus, &self.engine);
        let time = |bytes| communicator.predict(Collective::AllToAll, bytes).seconds;
        let exchanges = 2.0 * f64::from(self.shape.expert_layers());
        let bytes = f64::from(experts.per_token) * f64::from(self.shape.hidden) * ELEMENT_BYTES;
        Traffic {
            latency_s: exchanges * time(1.0),
            per_token_s: exchanges * bytes / f64::from(tp) * time(ENDLESS) / ENDLESS,
        }
    }

    /// The KV link takes as much of an instance's share of the NICs as it needs, and those share their leaves'
    /// uplinks with every other prefill instance's.
    fn kv_rate(&self, gpus: u32, site: &Site) -> Gbps {
        let (hardware, all) = (&site.hardware, gpus * self.instances);
        if all <= hardware.gpus_per_domain() {
            return Gbps(self.kv_link.0.min(8.0 * hardware.scale_up_rate().0 * f64::from(gpus)));
        }
        let held = hardware.gpu_network_rate() * f64::from(gpus) / hardware.nic_rate;
        let nics = (self.kv_link / hardware.nic_rate).ceil().min(held);
        let through_fabric = hardware.nic_rate * nics / site.oversubscription_among(all);
        Gbps(self.kv_link.0.min(through_fabric.0))
    }
}
