//! A transformer's shape, and the parameters, arithmetic and cache that follow from it.

/// bf16.
pub const ELEMENT_BYTES: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    pub layers: u32,
    pub hidden: u32,
    pub heads: u32,
    pub kv_heads: u32,
    pub head_size: u32,
    pub ffn: u32,
    pub vocabulary: u32,
    /// Three matrices in the feed-forward block and separate output embeddings, as in Llama; or two
    /// and tied, as in GPT.
    pub is_gated: bool,
    pub experts: Option<Experts>,
    pub latent: Option<Latent>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Experts {
    pub count: u32,
    pub per_token: u32,
    pub shared: u32,
    pub ffn: u32,
    /// Layers at the start that have an ordinary feed-forward block.
    pub dense_layers: u32,
}

/// Multi-head latent attention, with a rotary part of half the head size and a query latent three
/// times the KV one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Latent {
    pub kv: u32,
}

impl Shape {
    pub fn expert_layers(&self) -> u32 {
        self.experts.map_or(0, |experts| self.layers.saturating_sub(experts.dense_layers))
    }

    /// The share of the layers that have experts.
    pub fn expert_share(&self) -> f64 {
        f64::from(self.expert_layers()) / f64::from(self.layers)
    }

    /// The feed-forward width that one token passes through, in the average layer.
    pub fn active_ffn(&self) -> f64 {
        let of_experts = self
            .experts
            .map_or(0.0, |own| f64::from(own.per_token + own.shared) * f64::from(own.ffn));
        f64::from(self.ffn) * (1.0 - self.expert_share()) + of_experts * self.expert_share()
    }

    pub fn ffn_matrices(&self) -> f64 {
        if self.is_gated { 3.0 } else { 2.0 }
    }

    /// The places in a pipeline that it can fill. The embedding and the loss may each have their own.
    pub fn pipeline_slots(&self) -> u32 {
        self.layers + 2
    }

    /// Those of the routed experts, which expert parallelism divides.
    pub fn expert_parameters(&self) -> f64 {
        self.experts.map_or(0.0, |experts| {
            f64::from(self.expert_layers())
                * f64::from(experts.count)
                * self.feed_forward(experts.ffn)
        })
    }

    pub fn parameters(&self) -> f64 {
        let (hidden, expert_layers) = (f64::from(self.hidden), f64::from(self.expert_layers()));
        let embeddings =
            f64::from(self.vocabulary) * hidden * if self.is_gated { 2.0 } else { 1.0 };
        let shared = self.experts.map_or(0.0, |e| {
            f64::from(e.shared) * self.feed_forward(e.ffn) + f64::from(e.count) * hidden
        });
        let dense = (f64::from(self.layers) - expert_layers) * self.feed_forward(self.ffn);
        embeddings
            + f64::from(self.layers) * (self.attention() + 2.0 * hidden)
            + dense
            + expert_layers * shared
            + self.expert_parameters()
    }

    /// Those that one token uses.
    pub fn active_parameters(&self) -> f64 {
        let idle = self
            .experts
            .map_or(0.0, |experts| 1.0 - f64::from(experts.per_token) / f64::from(experts.count));
        self.parameters() - idle * self.expert_parameters()
    }

    /// A forward pass of one token that attends to `context` others.
    pub fn forward_flops(&self, context: f64) -> f64 {
        2.0 * self.active_parameters()
            + f64::from(self.layers) * self.attention_flops_per_layer(context)
    }

    /// Of that, the scores and their products with the values. With latent attention, queries and
    /// keys have a rotary part besides.
    pub fn attention_flops_per_layer(&self, context: f64) -> f64 {
        let key_share = if self.latent.is_some() { 1.5 } else { 1.0 };
        2.0 * (key_share + 1.0) * f64::from(self.heads) * f64::from(self.head_size) * context
    }

    /// For one token and one layer, on one of `tp` GPUs. Heads are not split, and a latent is not
    /// divided at all.
    pub fn kv_bytes_per_layer(&self, tp: u32) -> f64 {
        ELEMENT_BYTES
            * match self.latent {
                Some(latent) => f64::from(latent.kv + self.head_size / 2),
                None => 2.0 * f64::from(self.kv_heads.div_ceil(tp)) * f64::from(self.head_size),
            }
    }

    pub fn kv_bytes_per_token(&self) -> f64 {
        f64::from(self.layers) * self.kv_bytes_per_layer(1)
    }

    fn attention(&self) -> f64 {
        let [hidden, heads, kv_heads, size] =
            [self.hidden, self.heads, self.kv_heads, self.head_size].map(f64::from);
        let projections = match self.latent.map(|latent| f64::from(latent.kv)) {
            Some(kv) => {
                3.0 * kv * (hidden + heads * 1.5 * size)
                    + hidden * (kv + size / 2.0)
                    + kv * heads * 2.0 * size
            }
            None => hidden * size * (heads + 2.0 * kv_heads),
        };
        projections + heads * size * hidden
    }

    fn feed_forward(&self, width: u32) -> f64 {
        f64::from(self.hidden) * f64::from(width) * self.ffn_matrices()
    }
}
