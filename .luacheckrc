std = "lua54"
read_globals = { "golly" }
-- Its job is to replace parts of Lua's own library.
files["crates/documents/src/script/prelude.lua"] = {
    globals = { "golly", "pcall", "xpcall", "coroutine", "debug", "io", "os", "package", "print" },
}
