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
    return text:gsub(",", ""):find("^[+-]?%d+$") ~= nil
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

-- For `xpcall`. An error with no message is how a script ends quietly, so that gets no trace.
function gplus.trace(message)
    if message == nil or message == "" then
        return message
    end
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
    if #cells < 2 then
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

-- A pattern of a list that nobody else has, which so needs no copy.
local function owning(cells)
    local pattern = gplus.pattern()
    pattern.array = cells
    return pattern
end

local operators = {}

-- `first + second` has the cells of both.
function operators.__add(first, second)
    return owning(g.join(first.array, second.array))
end

-- `pattern[n]` is the pattern n generations on.
function operators.__index(pattern, generations)
    if type(generations) == "number" then
        return owning(g.evolve(pattern.array, generations))
    end
    return nil
end

-- From a cell list or another pattern, which is copied, or from text. Only text is transformed.
function gplus.pattern(source, ...)
    local pattern = { add = operators.__add, evolve = operators.__index }
    if type(source) == "string" then
        pattern.array = g.parse(source, as_arguments(...))
    elseif type(source) == "table" then
        pattern.array = g.join({}, rawget(source, "array") or source)
    elseif source == nil then
        pattern.array = {}
    else
        error("a pattern is made from a cell list, a pattern or a string", 2)
    end

    -- It takes x, y and a matrix, or those three in one table, as `compose` gives them.
    function pattern.t(x, y, matrix)
        if type(x) == "table" then
            return pattern.t(table.unpack(x))
        end
        return owning(g.transform(pattern.array, as_arguments(x, y, matrix)))
    end

    function pattern.put(x, y, matrix, mode)
        local arguments = { as_arguments(x, y, matrix) }
        table.insert(arguments, mode or "or")
        g.putcells(pattern.array, table.unpack(arguments))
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

-- Timers, in milliseconds, by name and in the order in which they were first started. A timer's depth is how many
-- others were running round it.
local timers, timers_in_order, running = {}, {}, 0

function gplus.timerstart(name)
    name = name or ""
    if not timers[name] then
        timers[name] = { name = name, lap = 0, depth = running }
        table.insert(timers_in_order, timers[name])
    end
    running = running + 1
    timers[name].since = g.millisecs()
end

-- Ends a lap, starts the next, and returns the lap's time.
function gplus.timersave(name)
    local timer = timers[name or ""]
    if timer then
        local now = g.millisecs()
        running = running - 1
        timer.lap, timer.since, timer.depth = now - timer.since, now, running
    end
    return gplus.timervalue(name)
end

function gplus.timervalue(name)
    local timer = timers[name or ""]
    return timer and timer.lap or 0
end

function gplus.timerresetall()
    timers, timers_in_order, running = {}, {}, 0
end

-- Lists them all, with braces round those that ran within another, and then forgets them.
function gplus.timervalueall(digits)
    local layout = "%s %." .. math.max(digits or 1, 0) .. "fms"
    local words, depth = {}, 0
    for _, timer in ipairs(timers_in_order) do
        if timer.depth ~= depth then
            table.insert(words, timer.depth > depth and "{" or "}")
        end
        depth = timer.depth
        table.insert(words, layout:format(timer.name, timer.lap))
    end
    gplus.timerresetall()
    return table.concat(words, " ") .. (" }"):rep(depth)
end

return gplus
