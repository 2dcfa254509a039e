//! Models from a `config.json`. The files here are written for the tests, with published sizes.

use fabricalc_kit::file::File;
use fabricalc_tools::{TOOLS, filling_from};
use serde_json::{Value, json};

use crate::{answer, assert_holds, assert_near, refusal, reopened, with_files};

fn dense() -> Value {
    json!({
        "model_type": "qwen3", "num_hidden_layers": 64, "hidden_size": 5120, "head_dim": 128, "num_attention_heads": 64,
        "num_key_value_heads": 8, "intermediate_size": 25600, "vocab_size": 151936, "sliding_window": null,
    })
}

fn with(mut config: Value, changes: Value) -> Value {
    config.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    config
}

#[test]
fn each_family_gives_its_advertised_size() {
    let qwen = json!({
        "num_hidden_layers": 94, "hidden_size": 4096, "num_key_value_heads": 4, "intermediate_size": 12288, "num_experts": 128,
        "num_experts_per_tok": 8, "moe_intermediate_size": 1536, "decoder_sparse_step": 1, "mlp_only_layers": [],
    });
    let llama = json!({ "model_type": "llama4", "vision_config": { "hidden_size": 1408 }, "text_config": {
        "model_type": "llama4_text", "num_hidden_layers": 48, "hidden_size": 5120, "head_dim": 128, "num_attention_heads": 40,
        "num_key_value_heads": 8, "intermediate_size": 8192, "intermediate_size_mlp": 16384, "vocab_size": 202048,
        "num_local_experts": 128, "num_experts_per_tok": 1, "interleave_moe_layer_step": 2,
    }});
    let deepseek = json!({
        "model_type": "deepseek_v3", "num_hidden_layers": 61, "hidden_size": 7168, "num_attention_heads": 128, "head_dim": 64,
        "num_key_value_heads": 128, "v_head_dim": 128, "kv_lora_rank": 512, "q_lora_rank": 1536, "intermediate_size": 18432,
        "moe_intermediate_size": 2048, "n_routed_experts": 256, "n_shared_experts": 1, "num_experts_per_tok": 8,
        "first_k_dense_replace": 3, "moe_layer_freq": 1, "vocab_size": 129280,
    });
    let gpt2 = json!({ "model_type": "gpt2", "n_layer": 48, "n_embd": 1600, "n_head": 25, "n_inner": null, "vocab_size": 50257 });
    let gemma = json!({
        "model_type": "gemma2", "num_hidden_layers": 46.0, "hidden_size": 4608, "num_attention_heads": 32, "num_key_value_heads": 16,
        "head_dim": 128, "intermediate_size": 36864, "vocab_size": 256000, "hidden_activation": "gelu_pytorch_tanh",
    });
    let unlisted =
        with(gpt2.clone(), json!({ "model_type": "ours", "activation_function": "gelu_new" }));
    for (config, name, billions) in [
        // Its 27.2 billion, and an output layer that it ties to the embedding.
        (gemma, "your model", 27.2 + 256000.0 * 4608.0 / 1e9),
        (unlisted, "your model", 1.558),
        (dense(), "Qwen3 32B", 32.8),
        (with(dense(), qwen), "Qwen3 235B-A22B", 235.0),
        (llama, "Llama 4 Maverick", 400.0),
        (deepseek, "DeepSeek-V3", 671.0),
        (gpt2, "your model", 1.558),
    ] {
        let found = answer(&with_files("train?gpus=64", &[&config.to_string()]));
        assert_near(found.report.result["parameters"].as_f64().unwrap(), billions * 1e9, 0.005);
        assert!(found.report.result["model"].as_str().unwrap().starts_with(name), "{name}");
        assert!(!found.report.link.contains("data="));
        assert_eq!(reopened(&found).report.result, found.report.result);
    }
}

#[test]
fn an_input_that_is_given_stays_and_what_is_left_out_is_said() {
    let config = format!(
        "$ cat config.json\r\n{:#}\r\n$ ",
        with(dense(), json!({ "sliding_window": 4096 }))
    );
    let found = answer(&with_files("inference?layers=32&instances=2", &[&config]));
    assert_holds(&found.report.result, json!({ "kv_bytes_per_token": 32 * 2 * 8 * 128 * 2 }));
    assert!(
        found.report.findings.iter().any(|finding| finding.message.contains("part of a sequence"))
    );
}

#[test]
fn a_file_that_gives_no_plain_shape_is_refused_by_its_key() {
    let changed = |changes| with(dense(), changes).to_string();
    for (text, named) in [
        (changed(json!({ "hidden_size": null })), "no hidden_size"),
        (changed(json!({ "num_hidden_layers": "many" })), "num_hidden_layers is"),
        (changed(json!({ "num_hidden_layers": 5000 })), "Layers \"5000\""),
        (changed(json!({ "num_experts": 8 })), "no num_experts_per_tok"),
        (changed(json!({ "total_experts": 8 })), "total_experts"),
        (changed(json!({ "mamba_d_state": 128 })), "mamba_d_state"),
        (changed(json!({ "model_type": "bert", "type_vocab_size": 2 })), "type_vocab_size"),
        (dense().to_string()[..60].into(), "cut short"),
    ] {
        let line = refusal(&with_files("train", &[&text]));
        assert!(line.contains(named) && line.contains("file0"), "{line}");
    }
    assert!(
        refusal(&with_files("train?model=llama3-8b", &[&dense().to_string()]))
            .contains("\"llama3-8b\"; give only one")
    );
    assert!(refusal(&with_files("inference", &["hello"])).contains("not a model's config.json"));
}

#[test]
fn dropped_anywhere_it_goes_to_a_tool_that_takes_a_model() {
    let file = File::text("config.json", dense().to_string());
    for (from, to) in [("size", "train"), ("inference", "inference"), ("han", "train")] {
        assert_eq!(filling_from(&file, TOOLS.find(from).unwrap(), true).unwrap().0, to);
    }
    assert!(filling_from(&file, TOOLS.home(), false).is_none());
}
