-- Rectangles, patterns that can be turned and added, and small helpers.
local g = golly()
local gplus = {}

-- What calls such as `clear`, `flip`, `rotate` and `setcursor` take.
gplus.inside, gplus.outside = 0, 1
gplus.left_right, gplus.top_bottom, gplus.up_down = 0, 1, 1
gplus.clockwise, gplus.anticlockwise = 0, 1
gplus.draw, gplus.pick, gplus.select, gplus.move = "Draw", "Pick", "Select", "Move"
gplus.zoomin, gplus.zoomout = "Zoom In", "Zoom Out"

-- A matrix {a, b, c, d} takes (x, y) to (ax + by, cx + dy).
gplus.identity = { 1, 0, 0, 1 }
gplus.flip = { -1, 0, 0, -1 }
gplus.flip_x = { -1, 0, 0, 1 }
gplus.flip_y = { 1, 0, 0, -1 }
gplus.swap_xy = { 0, 1, 1, 0 }
gplus.swap_xy_flip = { 0, -1, -1, 0 }
gplus.rcw = { 0, -1, 1, 0 }
gplus.rccw = { 0, 1, -1, 0 }

-- Toward zero.
function gplus.int(number)
    return number < 0 and math.ceil(number) or math.floor(number)
end

-- A half goes away from zero.
function gplus.round(number)
    return gplus.int(number < 0 and number - 0.5 or number + 0.5)
end

local function best_of(numbers, better)
    local best = numbers[1]
    for _, number in ipairs(numbers) do
        best = better(best, number)
    end
    return best
end

function gplus.min(numbers)
    return best_of(numbers, math.min)
end

function gplus.max(numbers)
    return best_of(numbers, math.max)
end

function gplus.equal(first, second)
    if #first ~= #second then
        return false
    end
    for i, value in ipairs(first) do
        if value ~= second[i] then
            return false
        end
    end
    return true
end

-- Whether a text is a whole number, with perhaps a sign and commas.
function gplus.validint(text)
    return text:match("^[+-]?[%d,]+$") ~= nil
end

-- The parts between separators, as several results. A separator at the very end starts no part.
function gplus.split(text, separator)
    separator = separator or " "
    local parts, start = {}, 1
    repeat
        local first, last = text:find(separator, start, true)
        if not first or separator == "" then
            first, last = #text + 1, #text
        end
        parts[#parts + 1] = text:sub(start, first - 1)
        start = last + 1
    until start > #text
    return table.unpack(parts)
end

-- For `xpcall`.
function gplus.trace(message)
    return debug.traceback(tostring(message) .. "\n", 2)
end

function gplus.getposint()
    local x, y = g.getpos()
    return tonumber(x), tonumber(y)
end

function gplus.setposint(x, y)
    g.setpos(tostring(x), tostring(y))
end

function gplus.drawline(from_x, from_y, to_x, to_y, state)
    local steps = math.max(math.abs(to_x - from_x), math.abs(to_y - from_y), 1)
    for step = 0, steps do
        local x = from_x + gplus.round((to_x - from_x) * step / steps)
        local y = from_y + gplus.round((to_y - from_y) * step / steps)
        g.setcell(x, y, state or 1)
    end
end

-- The left, top, right and bottom of {x, y, width, height}.
function gplus.getedges(list)
    local x, y, width, height = table.unpack(list)
    return x, y, x + width - 1, y + height - 1
end

-- From {} or {x, y, width, height}.
function gplus.rect(list)
    if #list == 0 then
        return { empty = true, visible = function() return false end }
    end
    if #list ~= 4 or list[3] <= 0 or list[4] <= 0 then
        error("a rect is {} or {x, y, width, height}, with both sides above 0", 2)
    end
    local rect = { empty = false, x = list[1], y = list[2], wd = list[3], ht = list[4] }
    rect.width, rect.height = rect.wd, rect.ht
    rect.left, rect.top, rect.right, rect.bottom = gplus.getedges(list)
    function rect.visible()
        return g.visrect({ rect.x, rect.y, rect.wd, rect.ht })
    end
    return rect
end

-- The smallest rect round a pattern or a cell list.
function gplus.getminbox(cells)
    cells = rawget(cells, "array") or cells
    if #cells == 0 then
        return gplus.rect({})
    end
    local stride = #cells % 2 == 1 and 3 or 2
    local left, top, right, bottom = cells[1], cells[2], cells[1], cells[2]
    for i = 1, #cells - 1, stride do
        left, right = math.min(left, cells[i]), math.max(right, cells[i])
        top, bottom = math.min(top, cells[i + 1]), math.max(bottom, cells[i + 1])
    end
    return gplus.rect({ left, top, right - left + 1, bottom - top + 1 })
end

-- The transformation that is `first` and then `second`. Each is {x, y, matrix}.
function gplus.compose(first, second)
    local x, y, inner = table.unpack(first)
    local a, b, c, d = table.unpack(second[3])
    local matrix = {
        a * inner[1] + b * inner[3], a * inner[2] + b * inner[4],
        c * inner[1] + d * inner[3], c * inner[2] + d * inner[4],
    }
    return { a * x + b * y + second[1], c * x + d * y + second[2], matrix }
end

local function as_arguments(x, y, matrix)
    return x or 0, y or 0, table.unpack(matrix or gplus.identity)
end

local operators = {}

-- `first + second` has the cells of both.
function operators.__add(first, second)
    return gplus.pattern(g.join(first.array, second.array))
end

-- `pattern[n]` is the pattern n generations on.
function operators.__index(pattern, generations)
    if type(generations) == "number" then
        return gplus.pattern(g.evolve(pattern.array, generations))
    end
    return nil
end

-- From a cell list, another pattern, or text. Only text is transformed.
function gplus.pattern(source, ...)
    local pattern = { add = operators.__add, evolve = operators.__index }
    if type(source) == "string" then
        pattern.array = g.parse(source, as_arguments(...))
    else
        pattern.array = source and (rawget(source, "array") or source) or {}
    end

    function pattern.t(...)
        return gplus.pattern(g.transform(pattern.array, as_arguments(...)))
    end

    function pattern.put(...)
        g.putcells(pattern.array, as_arguments(...))
    end

    function pattern.display(title, ...)
        g.new(title or "untitled")
        pattern.put(...)
        g.fit()
        g.setcursor(gplus.zoomin)
    end

    function pattern.save(path)
        g.store(pattern.array, path)
    end

    return setmetatable(pattern, operators)
end

-- Timers, in milliseconds, by name and in the order in which they were first started.
local timers, timer_names = {}, {}

function gplus.timerstart(name)
    if not timers[name] then
        timer_names[#timer_names + 1] = name
    end
    timers[name] = { start = g.millisecs(), saved = 0 }
end

function gplus.timersave(name)
    local timer = timers[name]
    if timer then
        timer.saved = g.millisecs() - timer.start
    end
    return gplus.timervalue(name)
end

function gplus.timervalue(name)
    return timers[name] and timers[name].saved or 0
end

function gplus.timerresetall()
    timers, timer_names = {}, {}
end

-- Lists them all, and then forgets them.
function gplus.timervalueall(digits)
    local parts = {}
    for i, name in ipairs(timer_names) do
        parts[i] = string.format("%s %." .. (digits or 1) .. "fms", name, timers[name].saved)
    end
    gplus.timerresetall()
    return table.concat(parts, " ")
end

return gplus
