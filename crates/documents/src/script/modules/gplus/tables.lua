-- Reading the tables of objects and fonts, which the loader hands to each of our modules.
local _, files = ...
local gplus = require "gplus"
local tables = {}

-- The fields of each row that has this in its first column.
function tables.rows(file, group)
    local rows = {}
    for line in files[file]:gmatch("[^\r\n]+") do
        local fields = { gplus.split(line, "\t") }
        if table.remove(fields, 1) == group then
            rows[#rows + 1] = fields
        end
    end
    return rows
end

-- The patterns of some groups, by name.
function tables.objects(...)
    local objects = {}
    for _, group in ipairs({ ... }) do
        for _, row in ipairs(tables.rows("objects.tsv", group)) do
            local name, x, y, _, runs, move = table.unpack(row)
            objects[name] = gplus.pattern(runs, tonumber(x), tonumber(y))
            if move then
                local right, down, turn = gplus.split(move)
                objects[name].transform = { tonumber(right), tonumber(down), gplus[turn] }
            end
        end
    end
    return objects
end

return tables
