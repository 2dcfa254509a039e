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
        note: "Counted in bf16 with even routing; DeepSeek's own FP8 and node limit send less.",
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
    MODELS.iter().find(|model| model.shape == *shape)
}
