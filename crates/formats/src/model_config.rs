//! A Hugging Face `config.json`, read as a transformer's shape.

use fabricalc_model::show;
use fabricalc_model::transformer::{Experts, Latent, Shape};
use serde_json::Value;

use crate::problem::Problem;

// Each architecture has its own names. The first that a file has counts.
const LAYERS: &[&str] = &["num_hidden_layers", "n_layer", "n_layers", "num_layers"];
const HIDDEN: &[&str] = &["hidden_size", "n_embd", "d_model", "n_embed"];
const HEADS: &[&str] = &["num_attention_heads", "n_head", "n_heads"];
const KV_HEADS: &[&str] =
    &["num_key_value_heads", "num_kv_heads", "multi_query_group_num", "n_head_kv"];
const HEAD_SIZE: &[&str] = &["v_head_dim", "head_dim", "kv_channels"];
const FFN: &[&str] =
    &["intermediate_size_mlp", "intermediate_size", "ffn_hidden_size", "ffn_dim", "n_inner"];
const VOCABULARY: &[&str] = &["vocab_size", "padded_vocab_size"];
const EXPERTS: &[&str] =
    &["n_routed_experts", "num_local_experts", "num_experts", "moe_num_experts"];
const USED: &[&str] =
    &["num_experts_per_tok", "experts_per_token", "moe_topk", "moe_k", "top_k_experts"];
const EXPERT_FFN: &[&str] = &["moe_intermediate_size", "intermediate_size"];
const SHARED: &[&str] = &["n_shared_experts", "num_shared_experts", "moe_num_shared_experts"];
const SHARED_FFN: &[&str] = &["shared_expert_intermediate_size", "shared_intermediate_size"];

/// Architectures whose feed-forward block has two matrices.
const UNGATED: &[&str] = &[
    "gpt2",
    "gptj",
    "gpt_neo",
    "gpt_neox",
    "gpt_bigcode",
    "opt",
    "bloom",
    "falcon",
    "mpt",
    "phi",
    "starcoder2",
    "nemotron",
];

/// Of the others, those with an activation of the GELU or ReLU kind have two as well, except these.
const GATED_WITH_GELU: &[&str] = &["gemma", "grok", "bitnet"];
const ACTIVATION: &[&str] = &["hidden_act", "hidden_activation", "activation_function"];

/// Keys, or the starts of keys, that describe layers or experts in ways that a shape cannot hold.
const FOREIGN: &[&str] = &[
    "mamba_",
    "ssm_",
    "state_size",
    "linear_",
    "hybrid_",
    "attn_type_list",
    "block_configs",
    "ffn_config",
    "rwkv",
    "type_vocab_size",
];

pub struct Config {
    pub shape: Shape,
    /// What the file says that the shape leaves out.
    pub left_out: Vec<&'static str>,
}

/// Whether a text is meant as such a file, whole or not.
pub fn is_one(text: &str) -> bool {
    let has = |key: &&str| text.contains(&format!("\"{key}\""));
    // The last four are in the files that lie beside it, which are then refused by name.
    let signs = [
        "model_type",
        "architectures",
        "num_hidden_layers",
        "transformers_version",
        "bos_token_id",
        "tokenizer_class",
        "weight_map",
    ];
    text.contains('{') && signs.iter().any(has)
}

pub fn read(text: &str) -> Result<Config, Problem> {
    // Text before the object, such as a prompt, and after it is passed over.
    let start = text.find('{').unwrap_or(0);
    let whole: Value = match serde_json::Deserializer::from_str(&text[start..]).into_iter().next() {
        Some(Ok(whole)) => whole,
        Some(Err(error)) if !error.is_eof() => {
            let line = text[..start].matches('\n').count() + error.line();
            return Err(Problem::at(line, "this is not valid JSON".into()));
        }
        _ => return Err(Problem::new("this JSON is cut short".into())),
    };
    let text_model = ["text_config", "llm_config", "language_config"]
        .iter()
        .find_map(|key| whole.get(key).filter(|part| part.is_object()));
    let keys = Keys(text_model.unwrap_or(&whole));
    keys.refuse_other_architectures()?;
    let shape = keys.shape()?;
    let mut left_out = keys.left_out(&shape);
    if whole.get("vision_config").is_some() {
        left_out.push("its vision encoder");
    }
    if whole.get("quantization_config").is_some() {
        left_out.push("its quantisation (set the precision)");
    }
    Ok(Config { shape, left_out })
}

struct Keys<'a>(&'a Value);

impl Keys<'_> {
    fn shape(&self) -> Result<Shape, Problem> {
        let [layers, hidden, heads] =
            [self.needed(LAYERS)?, self.needed(HIDDEN)?, self.needed(HEADS)?];
        let is_gated = self.is_gated();
        let ffn = match self.count(FFN)? {
            Some(ffn) => ffn,
            None if is_gated => self.needed(&FFN[1..])?,
            None => hidden.saturating_mul(self.count(&["expansion_ratio"])?.unwrap_or(4)),
        };
        let has_one_kv_head = self.is_on("multi_query") && !self.is_on("new_decoder_architecture");
        Ok(Shape {
            layers,
            hidden,
            heads,
            kv_heads: if has_one_kv_head { 1 } else { self.count(KV_HEADS)?.unwrap_or(heads) },
            head_size: self.count(HEAD_SIZE)?.unwrap_or(hidden / heads),
            ffn,
            vocabulary: self.needed(VOCABULARY)?,
            is_gated,
            experts: self.experts(layers)?,
            latent: self.count(&["kv_lora_rank"])?.map(|kv| Latent { kv }),
        })
    }

    fn is_gated(&self) -> bool {
        let model_type = self.model_type();
        let activation = ACTIVATION.iter().find_map(|&key| self.0[key].as_str());
        if activation.is_some_and(|name| name.starts_with("gelu") || name.starts_with("relu")) {
            GATED_WITH_GELU.iter().any(|family| model_type.starts_with(family))
        } else {
            !UNGATED.contains(&model_type)
        }
    }

    fn experts(&self, layers: u32) -> Result<Option<Experts>, Problem> {
        let Some(count) = self.count(EXPERTS)?.filter(|&count| count > 1) else { return Ok(None) };
        let (per_token, ffn) = (self.needed(USED)?, self.needed(EXPERT_FFN)?);
        let shared = match (self.count(SHARED)?, self.count(SHARED_FFN)?) {
            (Some(shared), _) => shared,
            (None, Some(width)) => width.div_ceil(ffn),
            (None, None) => self.model_type().starts_with("llama4").into(),
        };
        let first_dense =
            self.count(&["first_k_dense_replace", "moe_layer_start_index"])?.unwrap_or(0);
        let steps = ["interleave_moe_layer_step", "decoder_sparse_step", "moe_layer_freq"];
        let step = self.count(&steps)?.unwrap_or(1);
        let listed_dense = self.0["mlp_only_layers"].as_array().map_or(0, Vec::len) as u32;
        let with_experts = (layers.saturating_sub(first_dense) / step).saturating_sub(listed_dense);
        Ok(Some(Experts { count, per_token, shared, ffn, dense_layers: layers - with_experts }))
    }

    fn left_out(&self, shape: &Shape) -> Vec<&'static str> {
        let is_set = |key: &str| self.0[key].as_u64().is_some_and(|count| count > 0);
        let has_window = is_set("sliding_window") && self.0["use_sliding_window"] != false;
        let is_tied = self.0["tie_word_embeddings"].as_bool();
        let other_latent = |latent: Latent| self.0["q_lora_rank"] != 3 * u64::from(latent.kv);
        let traits = [
            (
                has_window || is_set("attention_chunk_size") || is_set("index_topk"),
                "its attention to only part of a sequence",
            ),
            (is_set("num_nextn_predict_layers"), "its layers that predict further tokens"),
            (is_tied == Some(true) && shape.is_gated, "the tying of its embeddings"),
            (is_tied == Some(false) && !shape.is_gated, "its separate output embedding"),
            (shape.latent.is_some_and(other_latent), "the size of its query latent"),
        ];
        traits.into_iter().filter(|&(holds, _)| holds).map(|(_, what)| what).collect()
    }

    fn refuse_other_architectures(&self) -> Result<(), Problem> {
        let is_foreign = |(key, value): &(&String, &Value)| {
            let is_known = EXPERTS.contains(&key.as_str()) || self.0.get(EXPERTS[0]).is_some();
            let counts_experts = key.ends_with("_experts") && value.as_u64() > Some(1);
            let has_unread_experts = counts_experts && !is_known && self.count(EXPERTS) == Ok(None);
            has_unread_experts
                || !value.is_null() && FOREIGN.iter().any(|start| key.starts_with(start))
                || *key == "is_encoder_decoder" && **value == true
        };
        match self.0.as_object().into_iter().flatten().find(is_foreign) {
            Some((key, _)) => Err(Problem::new(format!(
                "{} describes layers that are not a plain decoder's; set the shape by hand",
                show::quoted(key)
            ))),
            None => Ok(()),
        }
    }

    fn model_type(&self) -> &str {
        self.0["model_type"].as_str().unwrap_or_default()
    }

    fn is_on(&self, key: &str) -> bool {
        self.0[key] == true
    }

    /// `None` where it is absent, null or 0.
    fn count(&self, keys: &[&str]) -> Result<Option<u32>, Problem> {
        let Some(key) = keys.iter().find(|&&key| !self.0[key].is_null()) else { return Ok(None) };
        let value = &self.0[key];
        let is_count = |count: &f64| f64::from(*count as u32) == *count;
        match value.as_f64().filter(is_count) {
            Some(count) => Ok((count > 0.0).then_some(count as u32)),
            None => Err(Problem::new(format!(
                "{key} is {}, which is not a count",
                show::quoted(&value.to_string())
            ))),
        }
    }

    fn needed(&self, keys: &[&str]) -> Result<u32, Problem> {
        let why = || {
            format!(
                "it gives no {} above 0; add that to the model's config.json, or set the shape by hand",
                keys[0]
            )
        };
        self.count(keys)?.ok_or_else(|| Problem::new(why()))
    }
}
