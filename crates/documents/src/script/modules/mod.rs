//! The modules that Golly's scripts import, written anew with the same names and behaviour. A copy beside a script, or
//! in an installed Golly, comes first.

/// The source of each Lua module, by the name that `require` is given.
#[cfg(feature = "lua")]
pub const LUA: &[(&str, &str)] = &[
    ("gplus", include_str!("gplus/init.lua")),
    ("gplus.guns", include_str!("gplus/guns.lua")),
    ("gplus.objects", include_str!("gplus/objects.lua")),
    ("gplus.strict", include_str!("gplus/strict.lua")),
    ("gplus.tables", include_str!("gplus/tables.lua")),
    ("gplus.text", include_str!("gplus/text.lua")),
];

/// The files of the package `glife`.
pub const PYTHON: &[(&str, &str)] = &[
    ("__init__.py", include_str!("glife/__init__.py")),
    ("_tables.py", include_str!("glife/_tables.py")),
    ("base.py", include_str!("glife/base.py")),
    ("gun24.py", include_str!("glife/gun24.py")),
    ("gun30.py", include_str!("glife/gun30.py")),
    ("gun46.py", include_str!("glife/gun46.py")),
    ("gun256.py", include_str!("glife/gun256.py")),
    ("herschel.py", include_str!("glife/herschel.py")),
    ("text.py", include_str!("glife/text.py")),
];

/// The tables that both languages read.
pub const DATA: &[(&str, &str)] =
    &[("objects.tsv", include_str!("objects.tsv")), ("fonts.tsv", include_str!("fonts.tsv"))];
