//! The GPUs and networks that the model knows, with their datasheet figures.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gpu {
    A100,
    H100,
    H200,
    GH200,
    B200,
    B300,
    GB200,
    MI300X,
    MI325X,
    MI350X,
    MI355X,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Transport {
    InfiniBand,
    Roce,
    Efa,
    Tcpxo,
    Slingshot,
    /// All nodes are in one scale-up domain.
    NvLink,
}

impl Gpu {
    /// All of a GPU's scale-up links together, one way.
    pub fn scale_up_gbs(self) -> f64 {
        match self {
            Self::A100 => 300.0,
            Self::H100 | Self::H200 | Self::GH200 => 450.0,
            Self::B200 | Self::B300 | Self::GB200 => 900.0,
            Self::MI300X | Self::MI325X => 448.0,
            Self::MI350X | Self::MI355X => 535.5,
        }
    }

    /// The fastest NIC that 16 lanes of its PCIe generation keep full: 200, 400 or 800 Gb/s.
    pub fn pcie_gbs(self) -> f64 {
        [25.0, 50.0, 100.0, 50.0][self.generation()]
    }

    /// An index into [`super::Constants::generations`].
    pub fn generation(self) -> usize {
        match self {
            Self::A100 => 0,
            Self::H100 | Self::H200 | Self::GH200 => 1,
            Self::B200 | Self::B300 | Self::GB200 => 2,
            Self::MI300X | Self::MI325X | Self::MI350X | Self::MI355X => 3,
        }
    }

    /// Where GPUs are wired to each other and not to a switch, the peers between which the links are divided.
    pub fn mesh_peers(self) -> Option<f64> {
        match self {
            Self::GH200 => Some(3.0),
            Self::MI300X | Self::MI325X | Self::MI350X | Self::MI355X => Some(7.0),
            _ => None,
        }
    }
}
