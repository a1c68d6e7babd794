-- Runs before each script, and makes Lua's own library behave as it does inside Golly.
local host = ...
local g = host.calls

function golly()
    return g
end

-- Errors from the host are objects. Scripts expect strings, and must not catch the last one after Esc.
local function caught(succeeded, ...)
    if succeeded then
        return succeeded, ...
    end
    host.end_if_over()
    return succeeded, host.as_text((...))
end

local own_pcall, own_xpcall, own_resume = pcall, xpcall, coroutine.resume

function pcall(...)
    return caught(own_pcall(...))
end

function xpcall(body, handler, ...)
    local function handle(problem)
        host.end_if_over()
        return handler(host.as_text(problem))
    end
    return caught(own_xpcall(body, handle, ...))
end

function coroutine.resume(...)
    return caught(own_resume(...))
end

-- This would end the whole program, with every tab in it.
function os.exit(status)
    if status ~= nil and status ~= true and status ~= 0 then
        local caller = host.getinfo(2)
        local place = caller and caller.currentline and caller.short_src .. ":" .. caller.currentline .. ": " or ""
        g.continue(place .. "it exited with " .. tostring(status or 1))
    end
    g.exit()
end

debug = { traceback = host.traceback, getinfo = host.getinfo }
package.loaded.debug = debug

-- Golly makes the script's folder the current one. That would change it for every thread here.
local function resolved(path)
    return type(path) == "string" and host.resolve(path) or path
end

for _, place in ipairs({
    { io, "open" }, { io, "lines" }, { io, "input" }, { io, "output" },
    { os, "remove" }, { _G, "dofile" }, { _G, "loadfile" },
}) do
    local library, name = place[1], place[2]
    local own = library[name]
    library[name] = function(path, ...)
        return own(resolved(path), ...)
    end
end

local own_rename, own_execute, own_popen = os.rename, os.execute, io.popen

function os.rename(old, new)
    return own_rename(resolved(old), resolved(new))
end

function os.execute(command)
    return own_execute(command and host.change_folder() .. command)
end

function io.popen(command, ...)
    return own_popen(host.change_folder() .. command, ...)
end

-- Modules are looked for beside the script, in an installed Golly, where Lua does, and then among our own.
local gollys = host.golly_scripts and host.golly_scripts .. "/?.lua;" .. host.golly_scripts .. "/?/init.lua;"
package.path = "?.lua;?/init.lua;" .. (gollys or "") .. package.path

local own_searchpath = package.searchpath

function package.searchpath(name, path, ...)
    return own_searchpath(name, (path:gsub("[^;]+", resolved)), ...)
end

package.searchers[2] = function(name)
    local file, places_tried = package.searchpath(name, package.path)
    if not file then
        return places_tried
    end
    return assert(loadfile(file)), file
end

table.insert(package.searchers, 3, function(name)
    local text = name:match("^gplus") and host.modules[name]
    return text and assert(load(text, "=" .. name)), host.modules
end)

-- A Lua script that another opens shares its globals.
local own_open = g.open

function g.open(path, ...)
    if type(path) ~= "string" or not path:lower():match("%.lua$") then
        return own_open(path, ...)
    end
    path = resolved(path)
    host.enter_script(path)
    local _ <close> = setmetatable({}, { __close = host.leave_script })
    dofile(path)
end

-- The window shows what is printed, since it may have no console.
local own_print, own_write = print, io.write

function print(...)
    local texts = table.pack(...)
    for i = 1, texts.n do
        texts[i] = tostring(texts[i])
    end
    local line = table.concat(texts, "\t")
    own_print(line)
    host.show_printed(line .. "\n")
end

function io.write(...)
    local file, problem = own_write(...)
    if file == io.stdout then
        host.show_printed(table.concat({ ... }))
    end
    return file, problem
end
