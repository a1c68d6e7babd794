-- Makes it an error to read a global that was never set, or to make one from inside a function.
local declared = {}

local function is_called_from_top_level()
    local caller = debug.getinfo(3)
    return not caller or caller.what ~= "Lua"
end

setmetatable(_G, {
    __newindex = function(globals, name, value)
        if not declared[name] and not is_called_from_top_level() then
            error("assign to undeclared variable '" .. name .. "'", 2)
        end
        declared[name] = true
        rawset(globals, name, value)
    end,
    __index = function(_, name)
        if not declared[name] then
            error("variable '" .. name .. "' is not declared", 2)
        end
    end,
})
