//! What logs, parallel shells and prompts put in front of a program's lines.

pub const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/// The line after its timestamp, if it starts with one: `2026-01-02T10:11:12.1Z`, `[2026-01-02
/// 10:11:12,123]`, `Jan 02 10:11:12` or `[10:11:12]`. Kubernetes' `stdout F` goes with it.
pub fn after_timestamp(line: &str) -> Option<&str> {
    let is_bracketed = line.starts_with('[');
    let mut rest = &line[usize::from(is_bracketed)..];
    if let Some(after) = ["dddd-dd-ddT", "dddd-dd-dd ", "dddd/dd/dd "]
        .iter()
        .find_map(|date| after_shape(rest, date))
    {
        rest = after;
    } else if let Some(after) = MONTHS.iter().find_map(|month| rest.strip_prefix(month)) {
        rest = after_shape(after, " dd ").or(after_shape(after, "  d "))?;
    }
    rest = after_shape(rest, "dd:dd:dd")?;
    rest = rest.trim_start_matches(|c: char| c.is_ascii_digit() || ".,:+-Z".contains(c));
    if is_bracketed {
        rest = rest.strip_prefix(']')?;
    }
    let rest = after_space(rest)?;
    Some(
        ["stdout F", "stderr F"]
            .iter()
            .find_map(|mark| after_space(rest.strip_prefix(mark)?))
            .unwrap_or(rest),
    )
}

/// The label and the rest of `gpu07: text`, ` 3: text`, `[pod/worker-0/main] text`,
/// `[1,3]<stdout>:text`, `[3] text`, `root@gpu07: text`, `gpu07 sh[12]: text` or `worker-0  | text`.
pub fn labelled(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start_matches([' ', '\t', '>']);
    if let Some(tagged) = tagged_by_mpirun(line) {
        return Some(tagged);
    }
    if let Some((source, rest)) = line.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        let pod = source.strip_prefix("pod/").unwrap_or(source).split('/').next()?;
        let is_pod = is_name(pod) && pod.starts_with(|c: char| c.is_ascii_alphabetic());
        // ibnetdiscover's ports are numbers in brackets too, before a quoted name.
        let is_rank = pod.parse::<u32>().is_ok() && !rest.trim_start().starts_with(['"', '“']);
        return Some((pod, after_space(rest.strip_prefix(':').unwrap_or(rest))?))
            .filter(|_| is_pod || is_rank);
    }
    let (mut label, mut rest) = first_name(line)?;
    if let Some(after_user) = rest.strip_prefix('@') {
        (label, rest) = first_name(after_user)?;
    }
    let rest = rest.strip_prefix(':').or_else(|| after_process(rest)).or_else(|| {
        // A table's rows have more bars.
        rest.trim_start_matches(' ').strip_prefix('|').filter(|rest| !rest.contains('|'))
    })?;
    Some((label, after_space(rest)?)).filter(|_| is_name(label))
}

fn first_name(text: &str) -> Option<(&str, &str)> {
    Some(text.split_at(text.bytes().position(|byte| !is_in_name(byte.into()))?))
}

/// The text after the system log's ` program[123]:`.
fn after_process(text: &str) -> Option<&str> {
    let (_, rest) = first_name(text.strip_prefix(' ')?)?;
    let (process, rest) = rest.strip_prefix('[')?.split_once("]:")?;
    process.parse::<u32>().is_ok().then_some(rest)
}

fn tagged_by_mpirun(line: &str) -> Option<(&str, &str)> {
    let (tag, rest) = line.strip_prefix('[')?.split_once("]<std")?;
    let rank = tag.split_once(',').map(|(_, rank)| rank).filter(|rank| is_name(rank))?;
    let rest = rest.strip_prefix("out>:").or(rest.strip_prefix("err>:"))?;
    Some((rank, rest.strip_prefix(' ').unwrap_or(rest)))
}

/// A text with a [`banner`] has one of these.
pub const BANNER_MARKS: [&str; 7] =
    [" <==", " ===", " ---", "### ", " | rc=", "[SUCCESS] ", "[FAILURE] "];

/// The host that a line announces, as a shell loop, `tail`, Ansible and `pssh` do: `=== gpu07 ===`,
/// `==> gpu07.txt <==`, `gpu07 | CHANGED | rc=0 >>` or `[1] 10:11:12 [SUCCESS] gpu07`.
pub fn banner(line: &str) -> Option<&str> {
    /// What else such lines count.
    const NO_HOSTS: [&str; 14] = [
        "GPU",
        "mlx",
        "ib",
        "eth",
        "swp",
        "port",
        "rank",
        "size",
        "run",
        "test",
        "step",
        "try",
        "pass",
        "iteration",
    ];
    let line = line.trim();
    let title = if line.starts_with("##") || line.starts_with("==") || line.starts_with("--") {
        line.trim_matches(['=', '-', '#', '<', '>', ' ']).split('/').next()?
    } else if line.ends_with(">>") {
        line.split_once(" | ")?.0
    } else if line.starts_with('[') {
        let (_, rest) = line.split_once("[SUCCESS] ").or(line.split_once("[FAILURE] "))?;
        rest.split(' ').next()?
    } else {
        return None;
    };
    let (stem, _) = title.split_once(|c: char| c.is_ascii_digit())?;
    let stem = stem.trim_end_matches(['-', '_']);
    let is_counted = |word: &&str| *word == stem || *word == stem.to_ascii_lowercase();
    (is_name(title) && !stem.is_empty() && !NO_HOSTS.iter().any(is_counted)).then_some(title)
}

/// The host and the command of `user@host:~$ command`, `[user@host dir]# command` or
/// `switch#show ...`. A command sent by `ssh` is the other host's.
pub fn prompt(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start_matches([' ', '>']);
    // Every line of every file comes here, and searching bytes is several times quicker.
    let mark = line.bytes().position(|byte| matches!(byte, b'$' | b'#' | b'>'))?;
    let (before, command) = (&line[..mark], &line[mark + 1..]);
    let host = match before.split_once('@') {
        Some((user, rest)) => {
            let user = user.rsplit(['[', ' ']).next()?;
            let end = rest.find(|c| !is_in_name(c)).unwrap_or(rest.len());
            let is_prompt = is_name(user)
                && before.len() < 120
                && (command.is_empty() || command.starts_with(' '));
            let has_path = rest[end..].is_empty()
                || rest[end..].starts_with(':') && !rest[end..].contains(' ')
                || rest.ends_with(']');
            Some(&rest[..end]).filter(|_| is_prompt && has_path)?
        }
        None => Some(before).filter(|_| command.trim_start().starts_with("show "))?,
    };
    let command = command.trim();
    let mut words = command.split(' ');
    let remote =
        words.next().filter(|&first| first == "ssh").and(words.find(|word| !word.starts_with('-')));
    let host = remote.map_or(host, |remote| remote.rsplit('@').next().unwrap_or(remote));
    is_name(host).then_some((host, command))
}

pub fn is_name(word: &str) -> bool {
    (1..80).contains(&word.len()) && word.chars().all(is_in_name)
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '.' | '_' | '-')
}

/// The text after a start of this shape, in which `d` is any digit.
pub fn after_shape<'a>(text: &'a str, shape: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(shape.len())?;
    let fits = |(byte, wanted): (u8, u8)| {
        if wanted == b'd' { byte.is_ascii_digit() } else { byte == wanted }
    };
    start.bytes().zip(shape.bytes()).all(fits).then_some(rest)
}

fn after_space(rest: &str) -> Option<&str> {
    rest.strip_prefix([' ', '\t']).or(rest.is_empty().then_some(rest))
}
