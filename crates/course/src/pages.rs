//! The course as HTML: a page of contents, and a page for each lesson.

use pulldown_cmark::{Options, Parser, html};

use crate::figures::link_to;
use crate::lesson::{Embed, Lesson, Piece};

const FRAME: &str = include_str!("frame.html");
const TITLE: &str = "How GPU networks work";
/// The keys of a fenced block that are attributes of `<fabric-calc>`, as they stand.
const ATTRIBUTES: [&str; 6] = ["inputs", "parts", "reveal", "task", "goal", "guess"];

/// Each page's file name and its text.
pub fn all(lessons: &[Lesson]) -> Vec<(String, String)> {
    let pages = (0..lessons.len()).map(|nth| (file(&lessons[nth]), lesson_page(lessons, nth)));
    pages.chain([("course.html".into(), contents(lessons))]).collect()
}

fn file(lesson: &Lesson) -> String {
    format!("course-{}.html", lesson.name)
}

fn framed(title: &str, body: &str) -> String {
    FRAME.replace("{title}", &escaped(title)).replace("{body}", body)
}

fn contents(lessons: &[Lesson]) -> String {
    let item = |lesson: &Lesson| {
        format!(
            r#"<li><a href="{}">{}</a><p>{}</p><output data-lesson="{}" data-exercises="{}"></output></li>"#,
            file(lesson),
            escaped(&lesson.title),
            escaped(&lesson.idea),
            lesson.name,
            lesson.exercises().count(),
        )
    };
    let body = format!(
        "<h1>{TITLE}</h1>\n<p class=\"idea\">From two GPUs in a box to thousands on a fabric, one idea at a time.</p>\n\
         <p>Every figure is live, and the calculator checks each exercise. What you have solved is kept in this \
         browser and nowhere else. After one visit it all works offline.</p>\n<ol class=\"lessons\">{}</ol>\n\
         <p>To build your own, open any tool in <a href=\"./\">the calculator</a> and press Embed.</p>",
        lessons.iter().map(item).collect::<String>()
    );
    framed(TITLE, &body)
}

fn lesson_page(lessons: &[Lesson], nth: usize) -> String {
    let (lesson, mut exercises) = (&lessons[nth], 0);
    let mut body = format!(
        "<p class=\"number\">Lesson {} of {}</p>\n<h1>{}</h1>\n<p class=\"idea\">{}</p>\n",
        nth + 1,
        lessons.len(),
        escaped(&lesson.title),
        escaped(&lesson.idea)
    );
    for piece in &lesson.pieces {
        match piece {
            Piece::Markdown(text) => {
                html::push_html(&mut body, Parser::new_ext(text, Options::ENABLE_TABLES))
            }
            Piece::Figure(own) => body += &element(own, own.get("title").unwrap_or_default(), ""),
            Piece::Exercise(own) => {
                exercises += 1;
                let id = format!(r#" id="{}-{exercises}""#, lesson.name);
                body += &element(own, &format!("Exercise {exercises}"), &id);
                let why = escaped(own.get("why").unwrap_or_default());
                body +=
                    &format!("<details><summary>The reasoning</summary><p>{why}</p></details>\n");
            }
        }
    }
    let turn = |relation: &str, words: &str, other: &Lesson| {
        format!(
            r#"<a rel="{relation}" href="{}">{words}: {}</a>"#,
            file(other),
            escaped(&other.title)
        )
    };
    let back =
        nth.checked_sub(1).map(|own| turn("prev", "Back", &lessons[own])).unwrap_or_default();
    let end = || r#"<a rel="next" href="./">Now size a fabric of your own</a>"#.to_owned();
    let next = lessons.get(nth + 1).map_or_else(end, |own| turn("next", "Next", own));
    framed(
        &lesson.title,
        &format!("{body}<nav class=\"turn\" aria-label=\"Lessons\">{back}{next}</nav>"),
    )
}

fn element(embed: &Embed, title: &str, id: &str) -> String {
    let link = escaped(&link_to(embed.get("link").unwrap_or_default()));
    let attribute = |key: &&str| Some(format!(r#" {key}="{}""#, escaped(embed.get(key)?)));
    let attributes: String = ATTRIBUTES.iter().filter_map(attribute).collect();
    format!(
        "<fabric-calc{id} title=\"{}\" link=\"{link}\"{attributes}></fabric-calc>\n",
        escaped(title)
    )
}

fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    pulldown_cmark_escape::escape_html(&mut escaped, text)
        .expect("writing to a string cannot fail");
    escaped
}
