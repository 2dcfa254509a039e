//! What `exercise.js` asks, as JSON.

use fabricalc_kit::exercise::deal::deal;
use fabricalc_kit::exercise::judge::{self, Riddle};
use fabricalc_kit::refusal::Refusal;
use fabricalc_tools::{ENGINE, TOOLS};
use serde_json::{Value, json};

/// The reply has an `answer` or a `refusal`.
pub fn reply(question: &str) -> String {
    let question = serde_json::from_str(question).expect("the page is of the same release");
    let reply = match answer(&question) {
        Ok(answer) => json!({ "answer": answer }),
        Err(refusal) => json!({ "refusal": refusal.to_string() }),
    };
    reply.to_string()
}

fn answer(question: &Value) -> Result<Value, Refusal> {
    let (text, report) =
        (|key: &str| question[key].as_str().unwrap_or_default(), &question["report"]);
    Ok(match text("ask") {
        "deal" => json!(deal(TOOLS.find(text("tool"))?, text("vary"), text("student"))?),
        "goal" => json!(judge::goal(&ENGINE, report, text("goal"))?),
        "hint" => json!(Riddle::new(&ENGINE, report, text("guess"))?.hint()),
        _ => json!(Riddle::new(&ENGINE, report, text("guess"))?.judge(text("said"))?),
    })
}
