//! All that a picture of a fabric can show.

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

pub use super::row::DeviceId;
use super::row::Row;

/// For each of a scene's classings, a class; `None` for a thing that belongs to several.
pub type Classes = [Option<u16>; 2];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Scene {
    pub devices: Vec<Device>,
    #[serde(with = "in_bulk")]
    pub wires: Vec<Wire>,
    pub styles: Vec<Style>,
    /// The first is that of everything about which there is nothing to say.
    pub marks: Vec<Mark>,
    /// From the top down.
    pub rows: Vec<Row>,
    /// The networks that can be switched on. The one that is always shown is layer 0.
    pub layers: Vec<String>,
    /// At most two ways of telling links apart, such as by rail and by plane.
    pub classings: Vec<Classing>,
    pub colouring: Colouring,
    pub nodes_per_domain: u32,
    /// For each GPU of a node, the classes of its port.
    pub gpu_classes: Vec<Classes>,
    pub teams: Vec<Teams>,
    pub stories: Vec<Story>,
    /// What is traced while no story plays.
    pub resting: Vec<Move>,
    pub verbs: Vec<Verb>,
    /// The name of the thing that the inputs ask to see.
    pub chosen: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Device {
    /// As inputs take it.
    pub name: String,
    /// Another name that finds it, or nothing.
    pub alias: String,
    pub row: u8,
    /// Its place in its row.
    pub seat: u32,
    pub gpus: u16,
    pub ports: u16,
    pub ports_per_cage: u16,
    /// The number of the first port, for those that have no name.
    pub first_port: u16,
    pub port_names: Vec<(u16, String)>,
    /// The GPUs of a node that have lost a port to failures.
    pub stranded_gpus: Vec<u16>,
    pub classes: Classes,
    pub mark: u16,
}

/// A link. There may be millions, so what many have in common is in their style.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Wire {
    /// The one nearer the hosts comes first.
    pub ends: [DeviceId; 2],
    pub ports: [u16; 2],
    pub style: u16,
    /// Its fuller direction, in thousandths of its rate.
    pub load: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Style {
    pub gbps: f64,
    /// The ports that it takes at each end.
    pub width: u16,
    pub layer: u8,
    pub classes: Classes,
    pub mark: u16,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub tone: Tone,
    /// It follows the thing's name and a colon.
    pub note: String,
    /// For a failed part, the item of the list of failures that brings it back.
    pub undo: Option<String>,
}

/// The least pressing first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Tone {
    #[default]
    Plain,
    OnPath,
    Stranded,
    Warning,
    Fault,
    Failed,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Classing {
    /// Such as `Rail`.
    pub title: String,
    pub labels: Vec<String>,
}

/// What the colours of unmarked links say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Colouring {
    #[default]
    Classes,
    /// The same, behind something that matters more.
    Faint,
    Load,
    Nothing,
}

/// One way in which a job parts its GPUs into groups.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Teams {
    /// Such as `TP`.
    pub name: String,
    /// For each GPU, node by node, its group. A GPU outside the job has none.
    pub of_gpu: Vec<Option<u32>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Story {
    pub title: String,
    pub phases: Vec<Phase>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Phase {
    pub caption: String,
    pub moves: Vec<Move>,
    /// The place of the teams to show meanwhile.
    pub teams: Option<usize>,
}

/// Data on its way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Move {
    pub spots: Vec<Spot>,
    /// A failure has broken this way.
    pub is_cut: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Spot {
    Device(DeviceId),
    Port(DeviceId, u16),
    Gpu(DeviceId, u16),
}

/// Something that can be done to a part of the picture: an input is given the part's name.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Verb {
    pub label: String,
    pub input: String,
    pub object: Object,
    /// Whether selecting a switch does it at once.
    pub is_immediate: bool,
}

/// What a verb's input takes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Object {
    Switch,
    /// A node's port. A GPU, a node or a leaf stands for its first.
    Endpoint,
    /// A list of devices and links, to which the part is added or from which it is taken.
    Failures,
}

impl Scene {
    pub fn device(&self, id: DeviceId) -> &Device {
        &self.devices[id as usize]
    }

    pub fn row_of(&self, id: DeviceId) -> &Row {
        &self.rows[usize::from(self.device(id).row)]
    }

    /// Where a device starts and ends, in a picture that runs from 0 to 1.
    pub fn span(&self, id: DeviceId) -> [f64; 2] {
        self.row_of(id).spans[self.device(id).seat as usize]
    }

    pub fn style(&self, wire: &Wire) -> &Style {
        &self.styles[usize::from(wire.style)]
    }

    pub fn mark(&self, mark: u16) -> &Mark {
        &self.marks[usize::from(mark)]
    }

    /// The link on a port. A node's ports are those of layer 0.
    pub fn wire_at(&self, device: DeviceId, port: u16) -> Option<&Wire> {
        self.wires.iter().find(|wire| self.ports_taken(wire, device).contains(&port))
    }

    /// Empty unless the link is on ports that the picture gives the device.
    pub fn ports_taken(&self, wire: &Wire, device: DeviceId) -> std::ops::Range<u16> {
        match wire.ends.iter().position(|&end| end == device) {
            Some(end) if self.style(wire).layer == self.row_of(device).layer => {
                wire.ports[end]..wire.ports[end] + self.style(wire).width
            }
            _ => 0..0,
        }
    }

    /// A GPU's group. Nodes come first in a scene, and all have as many GPUs.
    pub fn team(&self, teams: usize, node: DeviceId, gpu: u16) -> Option<u32> {
        let first = node as usize * usize::from(self.device(node).gpus);
        *self.teams.get(teams)?.of_gpu.get(first + usize::from(gpu))?
    }

    /// Scenes travel to the page packed, and only the engine there unpacks them.
    pub fn pack(&self) -> Vec<u8> {
        postcard::to_allocvec(self).expect("scenes can be encoded")
    }

    pub fn unpack(bytes: &[u8]) -> Self {
        postcard::from_bytes(bytes).expect("the scene is of the same release")
    }
}

impl Device {
    /// The first of a GPU's ports, or the one that it shares.
    pub fn port_of(&self, gpu: u16) -> u16 {
        (u32::from(gpu) * u32::from(self.ports) / u32::from(self.gpus.max(1))) as u16
    }

    /// The first of the GPUs that use a port.
    pub fn gpu_of(&self, port: u16) -> u16 {
        (u32::from(port) * u32::from(self.gpus) / u32::from(self.ports.max(1))) as u16
    }
}

impl Spot {
    pub fn device(self) -> DeviceId {
        match self {
            Self::Device(id) | Self::Port(id, _) | Self::Gpu(id, _) => id,
        }
    }
}

/// Wires as one block of bytes, since reading them field by field would stall the page.
mod in_bulk {
    use serde::{Deserialize, Deserializer, Serializer};

    use super::Wire;

    pub fn serialize<S: Serializer>(wires: &[Wire], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytemuck::cast_slice(wires))
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Vec<Wire>, D::Error> {
        <&[u8]>::deserialize(deserializer).map(bytemuck::pod_collect_to_vec)
    }
}
