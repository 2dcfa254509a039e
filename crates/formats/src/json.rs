//! JSON documents among other text: after a prompt, in a code fence, or one to a line.

use serde_json::{Deserializer, Value};

use crate::problem::Problem;

/// Every object or list of objects that starts a line or follows a prompt. A damaged one is a
/// problem, and the search goes on after it.
pub fn documents(text: &str) -> Vec<Result<Value, Problem>> {
    const MOST: usize = 10_000;
    let (mut found, mut rest, mut number) = (Vec::new(), text, 1);
    while !rest.is_empty() && found.len() < MOST {
        let line = rest.split_inclusive('\n').next().unwrap_or_default();
        let prompt = line
            .get(..line.len().min(200))
            .and_then(|start| start.find("$ {").or(start.find("# {")))
            .filter(|_| !line.starts_with(['{', '"']));
        rest = &rest[prompt.map_or(0, |at| at + 2)..];
        let mut length = rest.find('\n').map_or(rest.len(), |end| end + 1);
        let is_start = |bracket: char, then: &[char]| {
            rest.strip_prefix(bracket).is_some_and(|after| after.trim_start().starts_with(then))
        };
        if is_start('{', &['"']) || is_start('[', &['{', '[']) {
            let mut stream = Deserializer::from_str(rest).into_iter();
            match stream.next() {
                Some(Ok(document)) => {
                    length = stream.byte_offset();
                    found.push(Ok(document));
                }
                Some(Err(error)) => {
                    let why = match error.to_string().contains("recursion") {
                        true => "is nested more than 128 deep".to_owned(),
                        false if error.is_eof() => "is cut short".to_owned(),
                        false => format!(
                            "is damaged at line {}, column {}",
                            number + error.line() - 1,
                            error.column()
                        ),
                    };
                    found
                        .push(Err(Problem::at(number, format!("the JSON that starts here {why}"))));
                    // The line that broke it may start the next document.
                    length = rest
                        .split_inclusive('\n')
                        .take(error.line().saturating_sub(1).max(1))
                        .map(str::len)
                        .sum();
                }
                None => {}
            }
        }
        number += rest[..length].matches('\n').count();
        rest = &rest[length..];
    }
    found
}

/// A number, also where it is written as a string.
pub fn number(value: &Value) -> Option<f64> {
    value
        .as_f64()
        .or_else(|| value.as_str()?.trim().parse().ok())
        .filter(|number| number.is_finite())
}
