//! The inputs that give a transformer's shape, which training and inference share.

use fabricalc_catalogue::models;
use fabricalc_formats::model_config::{self, Config};
use fabricalc_kit::codes::Code;
use fabricalc_kit::field::{Accepts, Field};
use fabricalc_kit::file::File;
use fabricalc_kit::inputs;
use fabricalc_kit::inputs::Inputs;
use fabricalc_kit::refusal::Refusal;
use fabricalc_kit::tool::Filling;
use fabricalc_model::finding::{Finding, Level};

use fabricalc_model::show;
use fabricalc_model::transformer::{Experts, Latent, Shape};

use super::presets;

/// No `config.json` is nearly this long, and a longer file is not searched for one.
const LONGEST_CONFIG: usize = 1_000_000;

const SHAPE: &str = "Model shape";

const fn shape(label: &'static str, least: u32, most: u32, default: &'static str) -> Field {
    Field::count(label, least, most, default).under(SHAPE)
}

inputs! {
    pub struct ModelInput: Shared {
        /// A published model, which fills in the parts of the shape that are not given.
        model: String = Field::new("Model", Accepts::Preset(&presets::MODELS), "llama3-70b"),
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
        /// Three feed-forward matrices and separate output embeddings, as in Llama; off gives GPT's
        /// two and tied ones.
        gated: bool = Field::new("Gated FFN", Accepts::Flag, "on").under(SHAPE),
    }
}

impl ModelInput {
    pub fn shape(&self) -> Result<Shape, Refusal> {
        let Self {
            layers, hidden, heads, kv_heads, head_size, ffn, vocabulary, dense_layers, ..
        } = *self;
        let (per_token, shared) = (self.experts_per_token, self.shared_experts);
        if let Some(count) = self.experts.filter(|&count| count < per_token) {
            let message = format!("{per_token} is more than the {count} experts");
            return Err(Refusal::of("experts-per-token", message).try_values([count]));
        }
        let expert_ffn = self.expert_ffn.unwrap_or(ffn);
        let experts = self.experts.map(|count| Experts {
            count,
            per_token,
            shared,
            ffn: expert_ffn,
            dense_layers,
        });
        let latent = self.kv_latent.map(|kv| Latent { kv });
        Ok(Shape {
            layers,
            hidden,
            heads,
            kv_heads,
            head_size,
            ffn,
            vocabulary,
            is_gated: self.gated,
            experts,
            latent,
        })
    }
}

/// The inputs that a Hugging Face `config.json` gives. `None` for any other file.
pub fn in_config(file: &File) -> Option<Result<Filling, Refusal>> {
    let text = (file.bytes.len() <= LONGEST_CONFIG).then(|| file.decode().ok())??;
    model_config::is_one(&text).then(|| {
        let Config { shape, left_out } =
            model_config::read(&text).map_err(|why| file.refusal(&why))?;
        let mut inputs = inputs_of(&shape);
        for (key, text) in &inputs {
            let field = ModelInput::fields()
                .iter()
                .find(|field| field.is(key))
                .expect("these are its inputs");
            field
                .read(text)
                .map_err(|why| file.refusal(&format!("{} {}", field.label, why.message)))?;
        }

        if shape.experts.is_none() {
            inputs.push(("ep", "1".into()));
        }
        let mut message =
            format!("{} is read as {}.", show::quoted(file.short_name()), label(&shape));
        if !left_out.is_empty() {
            message += &format!(" The prediction leaves out {}.", show::list(&left_out, "and"));
        }
        let inputs = inputs.into_iter().map(|(key, text)| (key.to_owned(), text)).collect();
        Ok(Filling { inputs, remarks: vec![Finding::new(Level::Info, Code::FilledIn, message)] })
    })
}

/// Every input of a shape, so that nothing is left of the one before.
fn inputs_of(shape: &Shape) -> Vec<(&'static str, String)> {
    let text =
        |count: Option<u32>, unset: &str| count.map_or(unset.into(), |count| count.to_string());
    let of_experts = |count: fn(Experts) -> u32, unset| text(shape.experts.map(count), unset);
    vec![
        ("model", models::with_shape(shape).map_or("custom", |model| model.name).into()),
        ("layers", shape.layers.to_string()),
        ("hidden", shape.hidden.to_string()),
        ("heads", shape.heads.to_string()),
        ("kv-heads", shape.kv_heads.to_string()),
        ("head-size", shape.head_size.to_string()),
        ("ffn", shape.ffn.to_string()),
        ("vocabulary", shape.vocabulary.to_string()),
        ("gated", if shape.is_gated { "on" } else { "off" }.into()),
        ("kv-latent", text(shape.latent.map(|latent| latent.kv), "none")),
        ("experts", of_experts(|own| own.count, "none")),
        ("experts-per-token", of_experts(|own| own.per_token, "2")),
        ("shared-experts", of_experts(|own| own.shared, "0")),
        ("expert-ffn", of_experts(|own| own.ffn, "auto")),
        ("dense-layers", of_experts(|own| own.dense_layers, "0")),
    ]
}

/// A published model's name only if the shape is exactly that model's.
pub fn label(shape: &Shape) -> String {
    match models::with_shape(shape) {
        Some(model) => model.label.to_owned(),
        None => format!("your model of {} parameters", show::in_words(shape.parameters())),
    }
}
