-- Writes the milliseconds of each job to the file that TIMES names.
local g = golly()

local function cells()
    g.new("cells")
    for y = 0, 999 do
        for x = 0, 999 do
            g.setcell(x, y, (x + y) % 2)
        end
    end
    local total = 0
    for y = 0, 999 do
        for x = 0, 999 do
            total = total + g.getcell(x, y)
        end
    end
    -- This makes sure that the cells have reached the pattern.
    g.empty()
    return total
end

local function rounds()
    local total, seed = 0, 1
    local soups = {}
    for round = 1, 10000 do
        local soup = {}
        for place = 0, 255 do
            seed = seed * 48271 % 2147483647
            if seed % 2 == 1 then
                soup[#soup + 1] = place % 16
                soup[#soup + 1] = place // 16
            end
        end
        soups[round] = soup
    end
    local start = g.millisecs()
    for _, soup in ipairs(soups) do
        g.new("rounds")
        g.putcells(soup)
        g.run(200)
        total = total + tonumber(g.getpop())
    end
    return g.millisecs() - start, total
end

local start = g.millisecs()
local total = cells()
local file = assert(io.open(os.getenv("TIMES"), "w"))
file:write(string.format("%f %d ", g.millisecs() - start, total), string.format("%f %d", rounds()))
file:close()
os.exit()
