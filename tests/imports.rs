//! Dependencies run one way: within every folder of every crate, no files or folders import each other in a circle.
//!
//! A `mod.rs` counts as importing all that is in its folder, so nothing may import from the `mod.rs` above it.
//! Tests may import anything.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::UseTree;
use syn::visit::{self, Visit};

/// A path from the crate's root, such as `["engine", "run"]`.
type ModulePath = Vec<String>;
/// For each file or folder, the others in its own folder that it imports.
type Graph = BTreeMap<ModulePath, BTreeSet<ModulePath>>;

/// The paths that one file names.
#[derive(Default)]
struct Paths(Vec<Vec<String>>);

impl Paths {
    fn add_tree(&mut self, mut path: Vec<String>, tree: &UseTree) {
        match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.add_tree(path, &step.tree);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|item| self.add_tree(path.clone(), item));
            }
            UseTree::Name(name) => path.push(name.ident.to_string()),
            UseTree::Rename(name) => path.push(name.ident.to_string()),
            UseTree::Glob(_) => path.push("*".into()),
        }
        self.0.push(path);
    }
}

impl Visit<'_> for Paths {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_tree(Vec::new(), &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.0.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    // The only modules within a file are its tests, and the root's list of what is internal.
    fn visit_item_mod(&mut self, _: &syn::ItemMod) {}

    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

fn read_modules(folder: &Path, module: &ModulePath, texts: &mut BTreeMap<ModulePath, String>) {
    for entry in folder.read_dir().unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let child = [module.clone(), vec![name.into()]].concat();
        if name.ends_with("tests") || name == "main" {
            continue;
        } else if path.is_dir() {
            read_modules(&path, &child, texts);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let own = if matches!(name, "mod" | "lib") { module.clone() } else { child };
            texts.insert(own, std::fs::read_to_string(&path).unwrap());
        }
    }
}

/// The module that a path in `module` leads into, if it starts with `crate` or `super`.
fn target_of(
    path: &[String],
    module: &ModulePath,
    texts: &BTreeMap<ModulePath, String>,
) -> Option<ModulePath> {
    let (mut target, rest) = match path.iter().take_while(|step| *step == "super").count() {
        _ if path[0] == "crate" => (Vec::new(), &path[1..]),
        0 => return None,
        steps_up => (module[..module.len() - steps_up].to_vec(), &path[steps_up..]),
    };
    target.extend_from_slice(rest);
    while !texts.contains_key(&target) {
        target.pop();
    }
    Some(target)
}

fn graph_of(texts: &BTreeMap<ModulePath, String>) -> Graph {
    let mut graph = Graph::new();
    for (module, text) in texts {
        if let Some((_, parent)) = module.split_last() {
            graph.entry(parent.to_vec()).or_default().insert(module.clone());
        }
        let mut paths = Paths::default();
        paths.visit_file(&syn::parse_file(text).unwrap());
        for target in paths.0.iter().filter_map(|path| target_of(path, module, texts)) {
            let shared = module.iter().zip(&target).take_while(|(own, other)| own == other).count();
            if shared < module.len() {
                let to = &target[..target.len().min(shared + 1)];
                graph.entry(module[..=shared].to_vec()).or_default().insert(to.to_vec());
            }
        }
    }
    graph
}

/// The modules that are in a circle, each as `a::b`.
fn in_circles(graph: &Graph) -> Vec<String> {
    let leads_back = |start: &&ModulePath| {
        let mut seen = BTreeSet::new();
        let mut open = vec![*start];
        while let Some(module) = open.pop() {
            open.extend(graph.get(module).into_iter().flatten().filter(|next| seen.insert(*next)));
        }
        seen.contains(start)
    };
    graph.keys().filter(leads_back).map(|module| module.join("::")).collect()
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    for folder in ["src", "crates/core/src", "crates/documents/src", "crates/window/src"] {
        let mut texts = BTreeMap::new();
        read_modules(Path::new(folder), &Vec::new(), &mut texts);
        assert!(texts.len() > 10);
        assert_eq!(in_circles(&graph_of(&texts)), [""; 0], "{folder}");
    }
}

#[test]
fn each_kind_of_circle_is_found() {
    let circles = |files: &[(&str, &str)]| {
        let module = |name: &str| name.split_terminator('/').map(String::from).collect();
        let empty = ["", "a", "a/x", "a/y", "b"].map(|name| (name, ""));
        let texts = empty.iter().chain(files).map(|(name, text)| (module(name), text.to_string())).collect();
        in_circles(&graph_of(&texts))
    };
    assert_eq!(circles(&[("a/x", "use super::y::Y; use crate::b::B;")]), [""; 0]);
    assert_eq!(
        circles(&[("a/x", "use super::{y::Y};"), ("a/y", "fn f() { crate::a::x::g() }")]),
        ["a::x", "a::y"]
    );
    assert_eq!(circles(&[("a/x", "use crate::b::B;"), ("b", "use crate::a::y::Y;")]), ["a", "b"]);
    assert_eq!(circles(&[("a/x", "use super::A;")]), ["a", "a::x"]);
}
