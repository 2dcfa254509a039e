//! Published transformer models.

use fabricalc_model::transformer::{Experts, Latent, Shape};

#[derive(Clone, Copy, Debug)]
pub struct Model {
    /// As the `model` input spells it.
    pub name: &'static str,
    pub label: &'static str,
    pub shape: Shape,
    /// The sequence length that it was trained with.
    pub sequence: u32,
    pub note: &'static str,
    pub source: &'static str,
}

const LLAMA_SOURCE: &str =
    "https://github.com/meta-llama/llama-models/blob/main/models/sku_list.py";

const LLAMA3_8B: Shape = Shape {
    layers: 32,
    hidden: 4096,
    heads: 32,
    kv_heads: 8,
    head_size: 128,
    ffn: 14336,
    vocabulary: 128_256,
    is_gated: true,
    experts: None,
    latent: None,
};

const QWEN3_235B: Shape = Shape {
    layers: 94,
    heads: 64,
    kv_heads: 4,
    ffn: 12288,
    vocabulary: 151_936,
    experts: Some(Experts { count: 128, per_token: 8, shared: 0, ffn: 1536, dense_layers: 0 }),
    ..LLAMA3_8B
};

const LLAMA4_EXPERTS: Experts =
    Experts { count: 16, per_token: 1, shared: 1, ffn: 8192, dense_layers: 0 };

const LLAMA4_SCOUT: Shape = Shape {
    layers: 48,
    hidden: 5120,
    heads: 40,
    ffn: 16384,
    vocabulary: 202_048,
    experts: Some(LLAMA4_EXPERTS),
    ..LLAMA3_8B
};

const LLAMA4_NOTE: &str = "The text model, with attention over the whole sequence in every layer.";

pub const MODELS: &[Model] = &[
    Model {
        name: "llama3-8b",
        label: "Llama 3 8B",
        shape: LLAMA3_8B,
        sequence: 8192,
        note: "",
        source: LLAMA_SOURCE,
    },
    Model {
        name: "llama3-70b",
        label: "Llama 3 70B",
        shape: Shape { layers: 80, hidden: 8192, heads: 64, ffn: 28672, ..LLAMA3_8B },
        sequence: 8192,
        note: "",
        source: LLAMA_SOURCE,
    },
    Model {
        name: "llama3-405b",
        label: "Llama 3.1 405B",
        shape: Shape { layers: 126, hidden: 16384, heads: 128, ffn: 53248, ..LLAMA3_8B },
        sequence: 8192,
        note: "",
        source: LLAMA_SOURCE,
    },
    Model {
        name: "llama4-scout",
        label: "Llama 4 Scout",
        shape: LLAMA4_SCOUT,
        sequence: 8192,
        note: LLAMA4_NOTE,
        source: "https://huggingface.co/meta-llama/Llama-4-Scout-17B-16E/blob/main/config.json",
    },
    Model {
        name: "llama4-maverick",
        label: "Llama 4 Maverick",
        shape: Shape {
            experts: Some(Experts { count: 128, dense_layers: 24, ..LLAMA4_EXPERTS }),
            ..LLAMA4_SCOUT
        },
        sequence: 8192,
        note: LLAMA4_NOTE,
        source: "https://huggingface.co/meta-llama/Llama-4-Maverick-17B-128E/blob/main/config.json",
    },
    Model {
        name: "qwen3-32b",
        label: "Qwen3 32B",
        shape: Shape {
            layers: 64,
            hidden: 5120,
            kv_heads: 8,
            ffn: 25600,
            experts: None,
            ..QWEN3_235B
        },
        sequence: 4096,
        note: "",
        source: "https://huggingface.co/Qwen/Qwen3-32B/blob/main/config.json",
    },
    Model {
        name: "qwen3-30b",
        label: "Qwen3 30B-A3B",
        shape: Shape {
            layers: 48,
            hidden: 2048,
            heads: 32,
            ffn: 6144,
            experts: Some(Experts {
                count: 128,
                per_token: 8,
                shared: 0,
                ffn: 768,
                dense_layers: 0,
            }),
            ..QWEN3_235B
        },
        sequence: 4096,
        note: "",
        source: "https://huggingface.co/Qwen/Qwen3-30B-A3B/blob/main/config.json",
    },
    Model {
        name: "qwen3-235b",
        label: "Qwen3 235B-A22B",
        shape: QWEN3_235B,
        sequence: 4096,
        note: "",
        source: "https://huggingface.co/Qwen/Qwen3-235B-A22B/blob/main/config.json",
    },
    Model {
        name: "mixtral-8x7b",
        label: "Mixtral 8x7B",
        shape: Shape {
            vocabulary: 32000,
            experts: Some(Experts {
                count: 8,
                per_token: 2,
                shared: 0,
                ffn: 14336,
                dense_layers: 0,
            }),
            ..LLAMA3_8B
        },
        sequence: 4096,
        note: "",
        source: "https://github.com/NVIDIA/Megatron-LM/blob/main/examples/mixtral/train_mixtral_8x7b_distributed.sh",
    },
    Model {
        name: "deepseek-v3",
        label: "DeepSeek-V3",
        shape: Shape {
            layers: 61,
            hidden: 7168,
            heads: 128,
            ffn: 18432,
            vocabulary: 129_280,
            experts: Some(Experts {
                count: 256,
                per_token: 8,
                shared: 1,
                ffn: 2048,
                dense_layers: 3,
            }),
            latent: Some(Latent { kv: 512 }),
            ..LLAMA3_8B
        },
        sequence: 4096,
        note: "Tokens are sent in bf16 with even routing; DeepSeek's own kernels send less.",
        source: "https://github.com/deepseek-ai/DeepSeek-V3/blob/main/inference/configs/config_671B.json",
    },
    Model {
        name: "gpt3-175b",
        label: "GPT-3 175B",
        shape: Shape {
            layers: 96,
            hidden: 12288,
            heads: 96,
            kv_heads: 96,
            ffn: 49152,
            vocabulary: 50257,
            is_gated: false,
            ..LLAMA3_8B
        },
        sequence: 2048,
        note: "",
        source: "https://github.com/NVIDIA/Megatron-LM/blob/main/examples/gpt3/train_gpt3_175b_distributed.sh",
    },
];

/// The published model that has exactly this shape.
pub fn with_shape(shape: &Shape) -> Option<&'static Model> {
    // Latent attention has no use for a count of KV heads.
    let kv_heads = |own: &Shape| if shape.latent.is_some() { own.kv_heads } else { shape.kv_heads };
    MODELS.iter().find(|model| model.shape == Shape { kv_heads: kv_heads(&model.shape), ..*shape })
}
