//! Which GPU is which, and what the report gives away.

use std::process::Command;

use crate::rig::{Rig, SMALL, medians, probe, routes};

#[test]
fn devices_are_in_pci_order_and_joined_to_nvidia_smi_by_address() {
    // nvidia-smi also sees a GPU at bus 10, which CUDA does not.
    let report =
        probe("BUSES=C1,0A,3B SMI_BUSES=0A,10,3B,C1 SLOW=0-1 SLOW_GBS=20", SMALL).report(0);
    let devices: Vec<_> =
        report.devices.iter().map(|it| (&*it.pci_address, it.cuda_ordinal, it.smi_index)).collect();
    assert_eq!(
        devices,
        [("0000:0a:00.0", 1, Some(0)), ("0000:3b:00.0", 2, Some(2)), ("0000:c1:00.0", 0, Some(3))]
    );
    assert_eq!(routes(&report, |pair| medians(pair) == [20.0; 2]), [(2, 0)]);
    assert!(report.topology.unwrap().contains("\nGPU3\tNV12\tNV12\tNV12\t X \t"));
}

#[test]
fn without_nvidia_smi_the_sweep_runs_and_has_no_topology() {
    let mut rig = Rig::new("GPUS=2");
    rig.command.env("PATH", &rig.folder);
    let run = rig.run(SMALL);
    let report = run.report(0);
    assert_eq!((report.topology, report.devices[0].smi_index, report.pairs.len()), (None, None, 2));
    assert!(run.stderr.contains("link classes are unknown"));
}

#[test]
fn slices_of_one_gpu_are_not_a_pair() {
    let run = probe("BUSES=01,01,02,02", SMALL);
    let report = run.report(0);
    assert_eq!(report.devices.iter().map(|device| device.cuda_ordinal).collect::<Vec<_>>(), [0, 2]);
    assert!(report.pairs.len() == 2 && run.stderr.contains("MIG slices"));
}

#[test]
fn nothing_identifies_the_machine_unless_asked() {
    let mut rig = Rig::new("GPUS=2");
    rig.command
        .env("CUDA_VISIBLE_DEVICES", "3,GPU-5ec2e7,MIG-5ec2e7")
        .env("CUDA_DEVICE_ORDER", "PCI_BUS_ID");
    let run = rig.run(SMALL);
    let report = run.report(0);
    assert!(report.host.is_none() && report.devices.iter().all(|device| device.uuid.is_none()));
    assert_eq!(report.visible_devices.as_deref(), Some("3,UUID,UUID"));
    assert_eq!(report.device_order.as_deref(), Some("PCI_BUS_ID"));
}

#[test]
fn identify_adds_the_host_name_and_uuids() {
    let report = probe("GPUS=2", &format!("{SMALL} --identify")).report(0);
    let uname = Command::new("uname").arg("-n").output().unwrap();
    assert_eq!(report.host.unwrap(), String::from_utf8_lossy(&uname.stdout).trim());
    assert_eq!(report.devices[1].uuid.as_deref(), Some("GPU-f1f1f1f1-f1f1-f1f1-f1f1-f1f1f1f1f1f1"));
}
