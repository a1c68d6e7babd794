-- Catches misspelt names. Once this is loaded, only a file's top level can bring a new global into being, and a global
-- that never came into being cannot be read.

-- A global that holds nil is not in the table of globals, so the names that were given nil are kept here.
local known_names = {}

-- Whether the global that is being looked up or set is used inside a function that was written in Lua. Levels 1 and 2
-- of the stack are this function and the guard.
local function is_used_in_a_function()
    return (debug.getinfo(3) or {}).what == "Lua"
end

local function refuse(name, problem)
    error(string.format("the global '%s' %s", tostring(name), problem), 3)
end

local guard = {}

function guard.__index(_, name)
    if known_names[name] == nil then
        refuse(name, "is not declared: set it at the top level before it is read")
    end
    return nil
end

function guard.__newindex(globals, name, value)
    if known_names[name] == nil and is_used_in_a_function() then
        refuse(name, "is undeclared: make it local, or set it at the top level first")
    end
    known_names[name] = true
    rawset(globals, name, value)
end

setmetatable(_G, guard)
