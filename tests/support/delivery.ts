// Invented outputs of a host.

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

const times = (count: number, line: (nth: number) => string) => Array.from({ length: count }, (_, nth) => line(nth)).join("");

export function writeFiles(folder: string, files: Record<string, string>) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(`${folder}/${path}`), { recursive: true });
    writeFileSync(`${folder}/${path}`, text);
  }
}

/** Eight adapters, of which this one is down. */
export function ibstat(down: number) {
  return times(8, (nth) => {
    const [state, physical] = nth === down ? ["Down", "Polling"] : ["Active", "LinkUp"];
    const card = `CA 'mlx5_${nth}'\n\tCA type: MT4129\n\tNumber of ports: 1\n\tFirmware version: 28.0.0\n\tHardware version: 0\n`;
    return `${card}\tPort 1:\n\t\tState: ${state}\n\t\tPhysical state: ${physical}\n\t\tRate: 400\n\t\tLMC: 0\n\t\tLink layer: InfiniBand\n`;
  });
}

/** The six files of a healthy host, about 30 kB in all. */
export function hostFiles(host: string): Record<string, string> {
  const link = "\t\tLnkCap:\tPort #0, Speed 32GT/s, Width x16, ASPM not supported\n\t\tLnkSta:\tSpeed 32GT/s (ok), Width x16 (ok)\n";
  const bridge = (bus: number) =>
    `10:${bus}.0 PCI bridge: Invented\n\tBus: primary=10, secondary=${bus}, subordinate=${bus}, sec-latency=0\n${link}` +
    "\t\tACSCtl:\tSrcValid- TransBlk- ReqRedir- CmpltRedir- UpstreamFwd- EgressCtrl- DirectTrans-\n";
  const device = (nth: number) => ["3D controller: NVIDIA", "Infiniband controller: Mellanox", "Non-Volatile memory controller: Invented"][Math.min(nth >> 3, 2)];
  const row = (gpu: number) => `GPU${gpu}${times(8, (other) => (other === gpu ? "\t X " : "\tNV18"))}${times(8, (nic) => (nic === gpu ? "\tPIX" : "\tSYS"))}\n`;
  const nccl = (text: string) => `${host}:7:7 [0] NCCL INFO ${text}\n`;
  return {
    [`${host}/ibstat.txt`]: ibstat(-1),
    [`${host}/ibdev2netdev.txt`]: times(8, (nth) => `mlx5_${nth} port 1 ==> ib${nth} (Up)\n`),
    [`${host}/lspci.txt`]: times(36, (nth) => `${bridge(20 + nth)}${20 + nth}:00.0 ${device(nth)}\n${link}`),
    [`${host}/nvlink.txt`]: times(8, (gpu) => `GPU ${gpu}: NVIDIA H100 80GB HBM3 (UUID: GPU-0)\n${times(18, (nth) => `\t Link ${nth}: 26.562 GB/s\n`)}`),
    [`${host}/topo.txt`]: `${times(8, (gpu) => `\tGPU${gpu}`)}${times(8, (nic) => `\tNIC${nic}`)}\n${times(8, row)}`,
    [`${host}/nccl.log`]: times(64, (channel) => nccl(`Channel ${channel}/0 : 1[0] -> 0[0] [send] via NET/IB/${channel % 8}/GDRDMA`)),
  };
}
