-- Calls every public function of gplus, and prints what each gives. `gplus.txt` is what Golly's own copy prints.
local g = golly()
local clock = 0
g.millisecs = function() return clock end
local gp = require "gplus"

local function text(value)
    if type(value) ~= "table" then return tostring(value) end
    local parts = {}
    for i, item in ipairs(value) do parts[i] = text(item) end
    return "{" .. table.concat(parts, ",") .. "}"
end

local function say(label, ...)
    local values = table.pack(...)
    for i = 1, values.n do values[i] = text(values[i]) end
    print(label .. ": " .. table.concat(values, " "))
end

local function sorted_keys(entries)
    local keys = {}
    for key in pairs(entries) do
        if not key:find("^timing") then keys[#keys + 1] = key end
    end
    table.sort(keys)
    return keys
end

-- A number that stands for a list's cells, in whatever order and however often they are listed.
local function digest(cells)
    local sum, seen = 0, {}
    for i = 1, #cells, 2 do
        local x, y = cells[i], cells[i + 1]
        if not seen[x .. " " .. y] then sum = sum + (x * x + x + 1) * (3 * y + 1) end
        seen[x .. " " .. y] = true
    end
    return sum
end

local function all_cells() return g.getcells(g.getrect()) end

for _, name in ipairs(sorted_keys(gp)) do say(name, type(gp[name]) == "function" and "function" or gp[name]) end
for _, number in ipairs { -2.5, -0.4, 0, 1.5, 2.7 } do say("int and round", gp.int(number), gp.round(number)) end
say("min and max", gp.min { 3, -1, 2 }, gp.max { 3, -1, 2 }, gp.min {}, gp.max {})
say("equal", gp.equal({}, {}), gp.equal({ 1 }, { 1, 2 }), gp.equal({ 1, 2 }, { 1, 3 }))
for _, word in ipairs { "", ",", "-", "+,", "1,000", ",-1", "-7", "1.0", " 1" } do
    say("validint " .. word, gp.validint(word))
end
for _, line in ipairs { "", ",", "a,,b,", ",a", "a b" } do
    say("split " .. line, { gp.split(line, ",") }, { gp.split(line) })
end
say("trace", gp.trace(""), gp.trace(nil), gp.trace("oops"):sub(1, 5) == "oops\n")
gp.setposint(-3, 9)
say("position", gp.getposint())
for _, ends in ipairs { { 0, 0, 0, 0 }, { 0, 0, 4, 2 }, { 4, 2, 0, 0 }, { 1, 0, -1, 4 }, { 0, 0, -6, -1 } } do
    g.new("line")
    gp.drawline(table.unpack(ends))
    say("drawline", all_cells())
end
say("getedges", gp.getedges { 1, 2, 3, 4 })
local rect = gp.rect { 1, 2, 3, 4 }
say("rect", rect.empty, rect.x, rect.y, rect.wd, rect.ht,
    rect.left, rect.top, rect.right, rect.bottom, rect.width, rect.height)
say("bad rects", gp.rect({}).empty, (pcall(gp.rect, { 1 })), (pcall(gp.rect, { 0, 0, 0, 1 })), type(rect.visible()))
for _, cells in ipairs { {}, { 0 }, { 5, -1, 2, 3 }, { 5, -1, 2 }, { 5, -1, 2, 1, 1, 1, 0 } } do
    local box = gp.getminbox(cells)
    say("getminbox", box.empty, box.x, box.y, box.wd, box.ht)
end

local move = gp.compose({ 1, 2, gp.rcw }, { 10, 20, gp.flip_x })
local list = { 0, 0, 1, 0, 2, 0, 2, 1 }
local hook = gp.pattern(list)
local copy = gp.pattern(hook)
list[1], copy.array[3] = 50, 50
say("pattern", move, hook.array, hook.t(move).array, hook.t(1, 2).array,
    hook.t(1, 2, gp.rccw).array, gp.pattern().array)
say("from text", gp.pattern("2o$o!", 5, 6, gp.flip).array, (pcall(gp.pattern, 7)))
say("operators", (hook + copy).array, hook[2].array, hook:add(copy).array, hook:evolve(1).array)
for _, mode in ipairs { "or", "xor", "and", "copy", "not" } do
    hook.display("modes", 0, 0, gp.identity)
    hook.put(1, 0, gp.identity, mode)
    say("put " .. mode, all_cells())
    hook.display(nil, 1, 1, gp.rcw, mode)
    say("display " .. mode, g.getname(), all_cells())
end
hook.save(g.getdir("temp") .. "hook.rle")
say("save", g.load(g.getdir("temp") .. "hook.rle"))

gp.timerstart()
clock = 5
say("laps", gp.timersave(), gp.timervalue(), gp.timersave("none"), gp.timervalue("none"))
clock = 7
say("laps", gp.timersave(), gp.timervalueall())
gp.timerstart("outer")
gp.timerstart("inner")
clock = 10
gp.timersave("inner")
gp.timersave("outer")
say("timers", gp.timervalueall(-1), gp.timervalueall())

for _, module in ipairs { "gplus.objects", "gplus.guns" } do
    local objects = require(module)
    for _, name in ipairs(sorted_keys(objects)) do
        say(name,  digest(objects[name].array), rawget(objects[name], "transform"))
    end
end

-- The letters are our own, so only how far each advances can agree.
local maketext = require("gplus.text").maketext
for _, font in ipairs { "Snakial", "EAlvetica", "Mono", "monospace" } do
    local advances = {}
    for _, code in utf8.codes("0123456789- aé") do
        local moved = gp.getminbox(maketext(utf8.char(code) .. "0", font)).right
        advances[#advances + 1] = moved - gp.getminbox(maketext("0", font)).right
    end
    say(font, advances)
end

require "gplus.strict"
_G.declared = nil
say("strict", _G.declared, (pcall(function() return _G.unset end)),
    (pcall(function() _G.fresh = 1 end)), (pcall(function() _G.declared = 1 end)))
