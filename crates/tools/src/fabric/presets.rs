//! Published systems as inputs. Their switch and cable counts come out of the planner's general rules.

use crate::field::Preset;

pub const PRESETS: &[Preset] = &[
    Preset {
        name: "dgx-h100",
        label: "DGX H100 or H200",
        values: "layout=rail&radix=64&port-gbps=400&gpus-per-node=8&nics-per-node=8&planes=1&node-ports-per-cage=2\
                 &gpu=H100",
        note: "NVIDIA's SuperPOD on QM9700 switches. Its tables up to 1,024 GPUs have the fabric manager on.",
        source: "https://docs.nvidia.com/dgx-superpod/reference-architecture-scalable-infrastructure-h100/latest/network-fabrics.html",
    },
    Preset {
        name: "dgx-b200",
        label: "DGX B200",
        values: "layout=rail&radix=64&port-gbps=400&gpus-per-node=8&nics-per-node=8&planes=1&node-ports-per-cage=2\
                 &gpu=B200",
        note: "NVIDIA's SuperPOD on QM9700 switches, published up to 16,384 GPUs.",
        source: "https://docs.nvidia.com/dgx-superpod/reference-architecture-scalable-infrastructure-b200/latest/dgx-superpod-architecture.html",
    },
    Preset {
        name: "dgx-b300-xdr",
        label: "DGX B300, XDR InfiniBand",
        values: "layout=rail&radix=144&port-gbps=800&gpus-per-node=8&nics-per-node=8&planes=1&switch-rack-units=4&switch-watts=2900\
                 &gpu=B300",
        note: "NVIDIA's SuperPOD on Q3400 switches, published up to 10,368 GPUs.",
        source: "https://docs.nvidia.com/dgx-superpod/reference-architecture/scalable-infrastructure-b300-xdr/latest/dgx-superpod-architecture.html",
    },
    Preset {
        name: "dgx-b300-spectrum-x",
        label: "DGX B300, Spectrum-X Ethernet",
        values: "layout=rail&radix=128&port-gbps=400&gpus-per-node=8&nics-per-node=16&planes=2&node-ports-per-cage=2\
                 &links-per-cable=2&switch-rack-units=2&switch-watts=940\
                 &gpu=B300&network=roce",
        note: "NVIDIA's two-plane SuperPOD on SN5600 switches. It counts a pair of 400 Gb/s links as one cable.",
        source: "https://docs.nvidia.com/dgx-superpod/reference-architecture/scalable-infrastructure-b300/latest/dgx-superpod-architecture.html",
    },
    Preset {
        name: "gb200-nvl72",
        label: "GB200 NVL72",
        values: "layout=rail&radix=64&port-gbps=400&gpus-per-node=4&nics-per-node=4&planes=1&scale-up-gpus=72\
                 &max-two-tier-leaves=32&leaves-per-group=8\
                 &gpu=GB200",
        note: "A leaf serves one rail of one rack, up to 9,216 GPUs. Checked against a third party's copy of NVIDIA's table.",
        source: "https://docs.nvidia.com/dgx-superpod/reference-architecture-scalable-infrastructure-gb200/latest/network-fabrics.html",
    },
    Preset {
        name: "dgx-a100",
        label: "DGX A100",
        values: "layout=rail&radix=40&port-gbps=200&gpus-per-node=8&nics-per-node=8&planes=1&ports-per-cage=1\
                 &gpu=A100",
        note: "On QM8700 switches. A loose match to a third party's figures for 1,120 GPUs; switch power is not confirmed.",
        source: "https://www.besthub.dev/articles/how-many-optical-modules-do-a100-h100-and-gh200-ai-clusters-really-need-14a6a77a0473",
    },
    Preset {
        name: "meta-llama3",
        label: "Meta's Llama 3 cluster",
        values: "layout=tor&radix=256&port-gbps=400&gpus-per-node=8&nics-per-node=8&planes=1&core-oversubscription=7\
                 &hosts-per-leaf=16&leaf-radix=32&max-two-tier-leaves=192&leaves-per-group=192\
                 &network=roce",
        note: "24,576 GPUs in pods of 192 racks, 7:1 between pods. Switch sizes are assumed, so spine and core counts are not Meta's.",
        source: "https://arxiv.org/abs/2407.21783",
    },
    Preset {
        name: "alibaba-hpn",
        label: "Alibaba HPN pod",
        values: "layout=rail&radix=256&port-gbps=200&oversubscription=16:15&gpus-per-node=8&nics-per-node=16&planes=2\
                 &hosts-per-leaf=128&node-ports-per-cage=2\
                 &network=roce",
        note: "One pod of 15,360 GPUs, without its core. Each 400 Gb/s uplink is counted as two logical links of 200.",
        source: "https://ennanzhai.github.io/pub/sigcomm24-hpn.pdf",
    },
    Preset {
        name: "deepseek-multi-plane",
        label: "DeepSeek's multi-plane fat-tree",
        values: "layout=rail-only&radix=64&port-gbps=400&gpus-per-node=8&nics-per-node=8&planes=1",
        note: "Eight separate two-tier networks, published at 16,384 GPUs.",
        source: "https://arxiv.org/abs/2505.09343",
    },
];
