//! The two rules of `docs/architecture.md` that the compiler does not enforce.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use syn::visit::Visit;

/// A module's path from its crate's root.
type Module = Vec<String>;

fn source_folders() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let crates =
        ["crates", "web"].into_iter().flat_map(|folder| fs::read_dir(root.join(folder)).unwrap());
    crates.map(|entry| entry.unwrap().path().join("src")).filter(|source| source.is_dir()).collect()
}

/// The text of each Rust file below `folder`, which holds the module `parent`.
fn modules(folder: &Path, parent: &Module) -> BTreeMap<Module, String> {
    let mut found = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        let mut module = parent.clone();
        if !["lib", "main", "mod"].contains(&name.as_str()) {
            module.push(name);
        }
        if path.is_dir() {
            found.extend(modules(&path, &module));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            found.insert(module, fs::read_to_string(path).unwrap());
        }
    }
    found
}

/// The paths that a file imports or spells out, apart from those in its inline modules.
#[derive(Default)]
struct Paths {
    prefix: Vec<String>,
    found: Vec<Vec<String>>,
}

impl Visit<'_> for Paths {
    fn visit_item_mod(&mut self, _: &syn::ItemMod) {}

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_use_path(&mut self, path: &syn::UsePath) {
        self.prefix.push(path.ident.to_string());
        self.visit_use_tree(&path.tree);
        self.prefix.pop();
    }

    fn visit_use_name(&mut self, name: &syn::UseName) {
        self.found.push([self.prefix.clone(), vec![name.ident.to_string()]].concat());
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.found
                .push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        syn::visit::visit_path(self, path);
    }
}

/// For each module, the others of its crate that it names.
fn imports(sources: &BTreeMap<Module, String>) -> BTreeMap<Module, BTreeSet<Module>> {
    let mut imports = BTreeMap::new();
    for (module, text) in sources {
        let mut paths = Paths::default();
        paths.visit_file(&syn::parse_file(text).unwrap());
        let named = paths.found.iter().filter_map(|path| owner(path, module, sources));
        imports.insert(module.clone(), named.filter(|other| other != module).collect());
    }
    imports
}

/// The module that holds what `path` names, where that is written in `from`.
fn owner(path: &[String], from: &Module, sources: &BTreeMap<Module, String>) -> Option<Module> {
    let mut whole = from.clone();
    for segment in path {
        match segment.as_str() {
            "crate" => whole.clear(),
            "super" => drop(whole.pop()),
            "self" => {}
            _ => whole.push(segment.clone()),
        }
    }
    (0..=whole.len())
        .rev()
        .map(|length| whole[..length].to_vec())
        .find(|module| sources.contains_key(module))
}

/// The modules that are on a circle, or that import one.
fn tangled(mut imports: BTreeMap<Module, BTreeSet<Module>>) -> Vec<String> {
    loop {
        let left: BTreeSet<Module> = imports.keys().cloned().collect();
        imports.retain(|_, named| !named.is_disjoint(&left));
        if imports.len() == left.len() {
            return left.iter().map(|module| module.join("::")).collect();
        }
    }
}

#[test]
fn a_circle_is_noticed() {
    let files =
        [("a", "use crate::b::B;"), ("b", "fn f() { super::a::g() }"), ("c", "use std::fs;")];
    let sources = files.map(|(name, text)| (vec![name.to_owned()], text.to_owned())).into();
    assert_eq!(tangled(imports(&sources)), ["a", "b"]);
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let mut circles = Vec::new();
    for folder in source_folders() {
        let tangled = tangled(imports(&modules(&folder, &Vec::new())));
        if !tangled.is_empty() {
            circles.push(format!("{}: {tangled:?}", folder.display()));
        }
    }
    assert!(circles.is_empty(), "{}", circles.join("\n"));
}

#[test]
fn no_crate_holds_more_than_a_third_of_the_source() {
    let lines = |folder: &PathBuf| {
        modules(folder, &Vec::new()).values().map(|text| text.lines().count()).sum()
    };
    let sizes: Vec<(usize, PathBuf)> =
        source_folders().into_iter().map(|folder| (lines(&folder), folder)).collect();
    let total: usize = sizes.iter().map(|(lines, _)| lines).sum();
    for (lines, folder) in sizes {
        assert!(3 * lines <= total, "{} has {lines} of {total} lines", folder.display());
    }
}
