//! Each student's own numbers. A name must keep giving the same ones, in every release.

use fabricalc_model::random::Random;
use fabricalc_model::show;

use crate::refusal::Refusal;
use crate::tool::Definition;

/// `vary` is such as `gpus=1k|2k|4k; senders=17..32`. Returns each input's key and its text. The
/// case of a student's name does not matter, nor do the spaces around it.
pub fn deal(
    tool: &Definition,
    vary: &str,
    student: &str,
) -> Result<Vec<(String, String)>, Refusal> {
    let mut dealt = Vec::new();
    for item in vary.split(';').map(str::trim).filter(|item| !item.is_empty()) {
        let unreadable = || {
            let quoted = show::quoted(item);
            Refusal::new(format!(
                "{quoted} is not an input to vary, such as gpus=1k|2k or nodes=2..9"
            ))
        };
        let (name, values) = item.split_once('=').ok_or_else(unreadable)?;
        let key = tool.field(name.trim())?.key();
        let mut random = Random::new(hash(&format!("{key} {}", student.trim().to_lowercase())));
        let text = match values.split_once("..") {
            Some((first, last)) => {
                let [first, last] = [first, last].map(|own| own.trim().parse::<u32>().ok());
                let (first, last) = first.zip(last).ok_or_else(unreadable)?;
                let count = last.checked_sub(first).ok_or_else(unreadable)?.saturating_add(1);
                (first + random.below(count)).to_string()
            }
            None => {
                let choices: Vec<&str> = values.split('|').map(str::trim).collect();
                if choices.contains(&"") {
                    return Err(unreadable());
                }
                choices[random.below(choices.len() as u32) as usize].to_owned()
            }
        };
        dealt.push((key, text));
    }
    Ok(dealt)
}

/// FNV-1a, since the standard library's hash may change.
fn hash(text: &str) -> u32 {
    text.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
