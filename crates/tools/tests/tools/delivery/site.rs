//! An invented cluster, and the faults that can be planted in it.

#[derive(Clone, Debug)]
pub struct Site {
    pub is_ethernet: bool,
    pub rails: usize,
    pub hosts: Vec<Host>,
    /// The hosts' first, by host and rail.
    pub cables: Vec<Cable>,
}

#[derive(Clone, Debug, Default)]
pub struct Host {
    pub name: String,
    pub faults: Vec<(Fault, usize)>,
}

#[derive(Clone, Debug)]
pub struct Cable {
    /// A host and its rail, or a leaf and its port.
    pub lower: (String, usize),
    pub upper: (String, usize),
    /// 0 for a link that is down.
    pub gbps: u32,
    pub errors: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    PortDown,
    SlowLink,
    Errors,
    CrossedRails,
    /// Two hosts' cables on each other's ports, which only a plan shows.
    CrossedHosts,
    UplinkDown,
    SlowUplink,
    DeadNvlinks,
    LostGpu,
    NarrowNic,
    Acs,
    Sockets,
    NoGpuDirect,
    /// It is slow with every partner, and nothing shows why.
    Slow,
}

/// The item that a fault should give.
#[derive(Debug)]
pub struct Expected {
    pub codes: &'static [&'static str],
    pub hosts: Vec<String>,
    /// Its place has these words.
    pub place: String,
}

pub const BLOCK: usize = 8;
const SPINES: usize = 4;

impl Fault {
    pub const ALL: [Self; 14] = [
        Self::PortDown,
        Self::SlowLink,
        Self::Errors,
        Self::CrossedRails,
        Self::CrossedHosts,
        Self::UplinkDown,
        Self::SlowUplink,
        Self::DeadNvlinks,
        Self::LostGpu,
        Self::NarrowNic,
        Self::Acs,
        Self::Sockets,
        Self::NoGpuDirect,
        Self::Slow,
    ];
}

impl Host {
    /// The part that has this fault.
    pub fn has(&self, fault: Fault) -> Option<usize> {
        self.faults.iter().find(|own| own.0 == fault).map(|own| own.1)
    }

    pub fn is_slow(&self) -> bool {
        use Fault::*;
        [PortDown, SlowLink, NarrowNic, Acs, Sockets, NoGpuDirect, Slow]
            .into_iter()
            .any(|fault| self.has(fault).is_some())
    }
}

impl Site {
    /// Blocks of eight hosts with a leaf for each rail, and two links from each leaf to each spine.
    pub fn new(is_ethernet: bool, blocks: usize, rails: usize) -> Self {
        let hosts: Vec<Host> = (1..=blocks * BLOCK)
            .map(|nth| Host { name: format!("gpu{nth:02}"), faults: Vec::new() })
            .collect();
        let leaf = |nth: usize| format!("leaf{:02}", nth + 1);
        let cable = |lower, upper| Cable { lower, upper, gbps: 400, errors: 0 };
        let mut cables = Vec::new();
        for (nth, host) in hosts.iter().enumerate() {
            cables.extend((0..rails).map(|rail| {
                cable(
                    (host.name.clone(), rail),
                    (leaf(nth / BLOCK * rails + rail), nth % BLOCK + 1),
                )
            }));
        }
        for nth in 0..blocks * rails {
            cables.extend((0..2 * SPINES).map(|up| {
                cable((leaf(nth), 33 + up), (format!("spine{}", up / 2 + 1), 2 * nth + up % 2 + 1))
            }));
        }
        Self { is_ethernet, rails, hosts, cables }
    }

    pub fn switches(&self) -> Vec<&str> {
        let mut names: Vec<&str> = self.cables.iter().map(|cable| cable.upper.0.as_str()).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    pub fn cable(&self, host: usize, rail: usize) -> &Cable {
        &self.cables[host * self.rails + rail]
    }

    /// Plants a fault on an even host, and for crossed cables on the next too. `choice` picks its
    /// part.
    pub fn plant(&mut self, fault: Fault, host: usize, choice: usize) -> Expected {
        let (rail, name) = (choice % self.rails, self.hosts[host].name.clone());
        let (own, first_uplink) = (host * self.rails + rail, self.hosts.len() * self.rails);
        // The two kinds of fault in an uplink are kept to different leaves.
        let leaves = (self.cables.len() - first_uplink) / (2 * SPINES);
        let leaf = 2 * (choice % (leaves / 2)) + usize::from(fault == Fault::SlowUplink);
        let uplink = first_uplink + leaf * 2 * SPINES + choice % (2 * SPINES);
        self.hosts[host].faults.push((fault, rail));
        let mut hosts = vec![name.clone()];
        let (codes, place): (&[&str], _) = match fault {
            Fault::PortDown => {
                self.cables[own].gbps = 0;
                (&["port-down"], format!("{name} mlx5_{rail}"))
            }
            Fault::SlowLink => {
                self.cables[own].gbps = 200;
                (&["slow-link"], format!("to {}", self.cables[own].upper.0))
            }
            Fault::Errors => {
                self.cables[own].errors = 900;
                (&["link-errors"], format!("to {}", self.cables[own].upper.0))
            }
            Fault::CrossedRails => {
                self.cross(own, host * self.rails + (rail + 1) % self.rails);
                (&["wrong-rail", "miscabled"], self.cables[own].upper.0.clone())
            }
            Fault::CrossedHosts => {
                self.cross(own, own + self.rails);
                hosts.push(self.hosts[host + 1].name.clone());
                (&["miscabled"], self.cables[own].upper.0.clone())
            }
            Fault::UplinkDown => {
                (self.cables[uplink].gbps, hosts) = (0, Vec::new());
                (
                    &["oversubscribed", "uneven-spines", "port-down"],
                    self.cables[uplink].lower.0.clone(),
                )
            }
            Fault::SlowUplink => {
                (self.cables[uplink].gbps, hosts) = (100, Vec::new());
                (&["slow-link"], self.cables[uplink].upper.0.clone())
            }
            Fault::DeadNvlinks => (&["nvlink-inactive"], format!("{name} GPU {rail}")),
            Fault::LostGpu => (&["gpu-missing"], name),
            Fault::NarrowNic => (&["pcie-narrow"], format!("{name} adapter {:x}3:00.0", rail + 1)),
            Fault::Acs => (&["acs-on"], name),
            Fault::Sockets => (&["socket-fallback"], name),
            Fault::NoGpuDirect => (&["gpudirect-off"], name),
            Fault::Slow => (&["slow-host"], name),
        };
        Expected { codes, hosts, place }
    }

    fn cross(&mut self, a: usize, b: usize) {
        (self.cables[a].upper, self.cables[b].upper) =
            (self.cables[b].upper.clone(), self.cables[a].upper.clone());
    }
}
