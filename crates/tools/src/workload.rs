//! The model and the GPU, which training and inference share.

use fabricalc_model::accelerator::Accelerator;
use fabricalc_model::collective::Gpu;
use fabricalc_model::read::Unit;
use fabricalc_model::transformer::{Experts, Latent, Shape};

use crate::field::{Accepts, Field, Preset};
use crate::inputs::Choice;
use crate::report::Refusal;

const SHAPE: &str = "Model shape";
const FIGURES: &str = "GPU figures";
const LLAMA: &str = "https://github.com/meta-llama/llama-models/blob/main/models/sku_list.py";

const MODELS: &[Preset] = &[
    Preset {
        name: "llama3-8b",
        label: "Llama 3 8B",
        values: "layers=32&hidden=4096&heads=32&ffn=14336",
        note: "",
        source: LLAMA,
    },
    Preset {
        name: "llama3-70b",
        label: "Llama 3 70B",
        values: "layers=80&hidden=8192&heads=64&ffn=28672",
        note: "",
        source: LLAMA,
    },
    Preset {
        name: "llama3-405b",
        label: "Llama 3.1 405B",
        values: "layers=126&hidden=16384&heads=128&ffn=53248",
        note: "",
        source: LLAMA,
    },
    Preset {
        name: "mixtral-8x7b",
        label: "Mixtral 8x7B",
        values: "layers=32&hidden=4096&heads=32&ffn=14336&vocabulary=32000&experts=8&experts-per-token=2&sequence=4096",
        note: "",
        source: "https://github.com/NVIDIA/Megatron-LM/blob/main/examples/mixtral/train_mixtral_8x7b_distributed.sh",
    },
    Preset {
        name: "deepseek-v3",
        label: "DeepSeek-V3",
        values: "layers=61&hidden=7168&heads=128&ffn=18432&vocabulary=129280&experts=256&experts-per-token=8&shared-experts=1\
                 &expert-ffn=2048&dense-layers=3&kv-latent=512&sequence=4096",
        note: "Counted in bf16 with even routing; DeepSeek's own FP8 and node limit send less.",
        source: "https://github.com/deepseek-ai/DeepSeek-V3/blob/main/inference/configs/config_671B.json",
    },
    Preset {
        name: "gpt3-175b",
        label: "GPT-3 175B",
        values: "layers=96&hidden=12288&heads=96&kv-heads=96&ffn=49152&vocabulary=50257&gated=off&sequence=2048",
        note: "",
        source: "https://github.com/NVIDIA/Megatron-LM/blob/main/examples/gpt3/train_gpt3_175b_distributed.sh",
    },
    Preset {
        name: "custom",
        label: "Custom",
        values: "",
        note: "Set it under Model shape, starting from Llama 3 70B.",
        source: LLAMA,
    },
];

const fn shape(label: &'static str, least: u32, most: u32, default: &'static str) -> Field {
    Field::count(label, least, most, default).under(SHAPE)
}

inputs! {
    pub struct ModelInput {
        /// A published model, which fills in the parts of the shape that are not given.
        model: String = Field::new("Model", Accepts::Preset(MODELS), "llama3-70b"),
        /// Transformer layers.
        layers: u32 = shape("Layers", 1, 1024, "80"),
        /// The width of the residual stream.
        hidden: u32 = shape("Hidden size", 1, 1 << 18, "8192"),
        /// Query heads.
        heads: u32 = shape("Heads", 1, 1024, "64"),
        /// Key and value heads.
        kv_heads: u32 = shape("KV heads", 1, 1024, "8"),
        /// The width of one head.
        head_size: u32 = shape("Head size", 2, 1024, "128"),
        /// The width of a dense feed-forward block.
        ffn: u32 = shape("FFN size", 1, 1 << 20, "28672"),
        /// Tokens in the vocabulary.
        vocabulary: u32 = shape("Vocabulary", 1, 1 << 22, "128256"),
        /// For latent attention, the width of the cached latent.
        kv_latent: Option<u32> = shape("KV latent", 1, 1 << 16, "none").optional(),
        /// Routed experts in a mixture-of-experts layer.
        experts: Option<u32> = shape("Experts", 2, 4096, "none").optional(),
        /// Routed experts that each token uses.
        experts_per_token: u32 = shape("Used per token", 1, 4096, "2"),
        /// Experts that every token uses.
        shared_experts: u32 = shape("Shared experts", 0, 64, "0"),
        /// The width of an expert; by default that of a dense block.
        expert_ffn: Option<u32> = shape("Expert FFN", 1, 1 << 20, "auto").optional(),
        /// Layers without experts, in a model that has them.
        dense_layers: u32 = shape("Dense layers", 0, 1024, "0"),
        /// Three feed-forward matrices and separate output embeddings, as in Llama; off gives GPT's two and tied ones.
        gated: bool = Field::new("Gated FFN", Accepts::Flag, "on").under(SHAPE),
    }
}

inputs! {
    pub struct GpuInput {
        /// The GPU, for its arithmetic, memory and scale-up link.
        gpu: Gpu = Field::new("GPU", Accepts::Choice(Gpu::OPTIONS), "H100"),
        /// Peak dense bf16 arithmetic; by default the GPU's nominal figure.
        tflops: Option<f64> = Field::number("Peak", Unit::Plain("TFLOP/s"), 0.1, 1e6, "auto").optional().under(FIGURES),
        /// Memory on one GPU.
        memory: Option<f64> = Field::size("Memory", "auto").optional().under(FIGURES),
        /// The share of peak arithmetic reached while computing: your assumption.
        utilisation: f64 = Field::number("Compute utilisation", Unit::Fraction, 0.01, 1.0, "0.5").under(FIGURES),
    }
}

impl ModelInput {
    pub fn label(&self) -> &'static str {
        MODELS
            .iter()
            .find(|preset| preset.name == self.model && !preset.values.is_empty())
            .map_or("This model", |preset| preset.label)
    }

    pub fn shape(&self) -> Result<Shape, Refusal> {
        if let Some(count) = self.experts.filter(|&count| count < self.experts_per_token) {
            return Err(Refusal::of(
                "experts-per-token",
                format!("{} is more than the {count} experts", self.experts_per_token),
            )
            .try_values([count]));
        }
        let Self { layers, hidden, heads, kv_heads, head_size, ffn, vocabulary, dense_layers, .. } = *self;
        let (per_token, shared) = (self.experts_per_token, self.shared_experts);
        let experts = self.experts.map(|count| Experts {
            count,
            per_token,
            shared,
            ffn: self.expert_ffn.unwrap_or(ffn),
            dense_layers,
        });
        let latent = self.kv_latent.map(|kv| Latent { kv });
        Ok(Shape { layers, hidden, heads, kv_heads, head_size, ffn, vocabulary, is_gated: self.gated, experts, latent })
    }
}

impl GpuInput {
    pub fn accelerator(&self) -> Accelerator {
        let nominal = Accelerator::of(self.gpu);
        Accelerator {
            tflops: self.tflops.unwrap_or(nominal.tflops),
            memory_bytes: self.memory.unwrap_or(nominal.memory_bytes),
            ..nominal
        }
    }

    /// What one GPU achieves.
    pub fn flops(&self) -> f64 {
        self.accelerator().tflops * 1e12 * self.utilisation
    }
}
