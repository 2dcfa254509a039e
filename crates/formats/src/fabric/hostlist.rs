//! Slurm's host lists, such as `rack[0-1]_n[008-011],login`.

use fabricalc_model::show;

const LONGEST_NAME: usize = 64;
const MALFORMED: &str = "is not a host list such as n[01-16,20]";

/// The names, which are taken out of `room`. Their number is checked before any is made.
pub fn expand(list: &str, room: &mut usize) -> Result<Vec<String>, String> {
    let (mut names, mut is_inside) = (Vec::new(), false);
    let is_separator = |c| {
        is_inside = c == '[' || is_inside && c != ']';
        c == ',' && !is_inside
    };
    for item in list.split(is_separator).filter(|item| !item.is_empty()) {
        let more = expand_item(item, *room).map_err(|why| [&show::quoted(item), why].join(" "))?;
        *room -= more.len();
        names.extend(more);
    }
    Ok(names)
}

fn expand_item(mut rest: &str, room: usize) -> Result<Vec<String>, &'static str> {
    let mut names = vec![String::new()];
    while !rest.is_empty() {
        let (text, group) =
            rest.split_once('[').map_or((rest, None), |(text, group)| (text, Some(group)));
        let (ranges, after) =
            group.map_or(Some(("", "")), |group| group.split_once(']')).ok_or(MALFORMED)?;
        if text.contains(']') {
            return Err(MALFORMED);
        }
        let mut longer = Vec::new();
        for start in &names {
            for range in ranges.split(',') {
                let (from, to) = range.split_once('-').unwrap_or((range, range));
                let (first, last) = match (group, from.parse::<u64>(), to.parse::<u64>()) {
                    (None, ..) => (0, 0),
                    (_, Ok(first), Ok(last)) if first <= last => (first, last),
                    _ => return Err(MALFORMED),
                };
                if last - first >= (room - longer.len()) as u64 {
                    return Err("takes the file past the limit of 500,000 names");
                } else if start.len() + text.len() + from.len().max(to.len()) > LONGEST_NAME {
                    return Err("makes a name longer than 64 characters");
                }
                for number in first..=last {
                    let digits = if group.is_some() { number.to_string() } else { String::new() };
                    longer.push(
                        [
                            start,
                            text,
                            &"0".repeat(from.len().saturating_sub(digits.len())),
                            &digits,
                        ]
                        .concat(),
                    );
                }
            }
        }
        (names, rest) = (longer, after);
    }
    Ok(names)
}

/// Names in natural order as a host list: `n[01-03,07],login`.
pub fn fold(names: &[String]) -> String {
    fn split(name: &str) -> (&str, &str) {
        name.split_at(name.trim_end_matches(|c: char| c.is_ascii_digit()).len())
    }
    let follows =
        |a: &&str, b: &&str| a.parse::<u64>().is_ok_and(|a| b.parse() == Ok(a.saturating_add(1)));
    let fold_alike = |alike: &[String]| {
        let numbers: Vec<&str> = alike.iter().map(|name| split(name).1).collect();
        let range = |run: &[&str]| {
            if let [first, .., last] = run { format!("{first}-{last}") } else { run[0].to_owned() }
        };
        let ranges: Vec<String> = numbers.chunk_by(follows).map(range).collect();
        if let [only] = alike {
            only.clone()
        } else {
            format!("{}[{}]", split(&alike[0]).0, ranges.join(","))
        }
    };
    let is_alike = |a: &String, b: &String| {
        split(a).0 == split(b).0 && !split(a).1.is_empty() && !split(b).1.is_empty()
    };
    names.chunk_by(is_alike).map(fold_alike).collect::<Vec<_>>().join(",")
}
