//! Prints the page with its default answer, for the build to put into `index.html`.

fn main() {
    print!("{}", fabricalc_web::prerender());
}
