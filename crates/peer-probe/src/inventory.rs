//! Which GPUs take part, and how the report names them and their machine.

use std::{env, fmt, fs};

use fabricalc_formats::probe::{Device, Mode};
use fabricalc_model::show;

use crate::driver::Gpu;
use crate::failure::Result;

/// Domain, bus, device and function. CUDA and nvidia-smi pad and capitalise these differently.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct PciAddress([u32; 4]);

impl PciAddress {
    pub fn read(text: &str) -> Option<Self> {
        let parts = text.trim().split([':', '.']).map(|part| u32::from_str_radix(part, 16).ok());
        parts.collect::<Option<Vec<_>>>()?.try_into().ok().map(Self)
    }

    fn of(gpu: &Gpu) -> Result<Self> {
        let text = gpu.bus_id()?;
        Self::read(&text)
            .ok_or_else(|| format!("the driver's {} is not a PCI address", show::quoted(&text)))
    }
}

impl fmt::Display for PciAddress {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [domain, bus, device, function] = self.0;
        write!(f, "{domain:04x}:{bus:02x}:{device:02x}.{function:x}")
    }
}

/// One device for each PCI address, in order of address. A self-test takes only the first.
pub fn choose<'a>(visible: &'a [Gpu<'a>], mode: Mode) -> Result<Vec<&'a Gpu<'a>>> {
    let mut gpus =
        visible.iter().map(|gpu| Ok((PciAddress::of(gpu)?, gpu))).collect::<Result<Vec<_>>>()?;
    gpus.sort_by_key(|(address, _)| *address);
    gpus.dedup_by_key(|(address, _)| *address);
    let advice = "a sweep needs two GPUs, and --self-test needs one";
    match (mode, &gpus[..]) {
        (_, []) => Err(format!("no GPU is visible; {advice}")),
        (Mode::SelfTest, [(_, first), ..]) => Ok(vec![first]),
        (Mode::Sweep, [(address, _)]) if visible.len() > 1 => Err(format!(
            "the {} visible devices are MIG slices of the GPU at {address}; {advice}",
            visible.len()
        )),
        (Mode::Sweep, [_]) => Err(format!("only one GPU is visible; {advice}")),
        (Mode::Sweep, _) => Ok(gpus.into_iter().map(|(_, gpu)| gpu).collect()),
    }
}

pub fn describe(gpu: &Gpu, identify: bool) -> Result<Device> {
    let name = gpu.name()?;
    // The driver names an instance after its profile, as in "NVIDIA A100 MIG 1g.10gb".
    let kind = if name.contains(" MIG ") { "MIG" } else { "GPU" };
    Ok(Device {
        pci_address: PciAddress::of(gpu)?.to_string(),
        name,
        cuda_ordinal: gpu.ordinal,
        smi_index: None,
        l2_bytes: gpu.l2_bytes()?,
        uuid: identify.then(|| gpu.uuid()).transpose()?.map(|bytes| spell_uuid(kind, bytes)),
    })
}

fn spell_uuid(kind: &str, bytes: [u8; 16]) -> String {
    let hex = format!("{:032x}", u128::from_be_bytes(bytes));
    format!("{kind}-{}-{}-{}-{}-{}", &hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..])
}

pub fn host() -> Result<String> {
    let name =
        fs::read_to_string("/proc/sys/kernel/hostname").or_else(|_| env::var("COMPUTERNAME"));
    name.map(|name| name.trim().to_owned())
        .map_err(|_| "--identify: cannot read the host name".to_owned())
}

/// `CUDA_VISIBLE_DEVICES`, with a placeholder for each UUID.
pub fn visible_devices() -> Option<String> {
    let list = env::var("CUDA_VISIBLE_DEVICES").ok()?;
    let is_index = |entry: &str| entry.trim().is_empty() || entry.trim().parse::<i32>().is_ok();
    Some(
        list.split(',')
            .map(|entry| if is_index(entry) { entry } else { "UUID" })
            .collect::<Vec<_>>()
            .join(","),
    )
}

pub fn device_order() -> Option<String> {
    env::var("CUDA_DEVICE_ORDER").ok()
}
