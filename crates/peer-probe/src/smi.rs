//! What `nvidia-smi` knows and CUDA does not: the link between two GPUs.

use std::io::Read;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use fabricalc_formats::probe::Device;

use crate::failure::Result;
use crate::inventory::PciAddress;

/// nvidia-smi can hang on just the machines that need probing.
const PATIENCE: Duration = Duration::from_secs(60);

/// The text of `nvidia-smi topo -m`. Also gives each device its `GPUn` there, joined by PCI
/// address.
pub fn topology(devices: &mut [Device]) -> Result<String> {
    let topology = run("topo -m")?;
    // Without this list the capture is still worth keeping; the indexes just stay unknown.
    let list = run("--query-gpu=index,pci.bus_id --format=csv,noheader").unwrap_or_default();
    for (index, address) in list.lines().filter_map(|line| line.split_once(',')) {
        let address = PciAddress::read(address).map(|address| address.to_string());
        if let Some(device) =
            devices.iter_mut().find(|device| Some(&device.pci_address) == address.as_ref())
        {
            device.smi_index = index.trim().parse().ok();
        }
    }
    Ok(topology)
}

fn run(arguments: &str) -> Result<String> {
    let failure = |why: String| format!("nvidia-smi {arguments}: {why}");
    let mut command = Command::new("nvidia-smi");
    command
        .args(arguments.split(' '))
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut child = command.spawn().map_err(|error| failure(error.to_string()))?;
    let mut stdout = child.stdout.take().expect("it is piped");
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        sender.send(stdout.read_to_end(&mut bytes).map(|_| bytes))
    });
    let Ok(bytes) = receiver.recv_timeout(PATIENCE) else {
        // It is not waited for: a process stuck in the driver outlives the signal.
        child.kill().ok();
        return Err(failure(format!("no answer in {} s", PATIENCE.as_secs())));
    };
    match (child.wait(), bytes) {
        (Err(error), _) | (_, Err(error)) => Err(failure(error.to_string())),
        (Ok(status), _) if !status.success() => Err(failure(status.to_string())),
        (_, Ok(bytes)) => Ok(String::from_utf8_lossy(&bytes).into_owned()),
    }
}
