-- Text as a pattern. `fonts.tsv` describes the fonts.
local gplus = require "gplus"
local tables = require "gplus.tables"

local function glyphs_of(font)
    local start = (font or ""):lower()
    local group = start:match("^ea") or start:match("^mono$") or "snakial"
    local glyphs = {}
    for _, row in ipairs(tables.rows("fonts.tsv", group)) do
        glyphs[row[1]] = { advance = tonumber(row[2]), top = tonumber(row[3]), picture = row[4] }
    end
    return glyphs
end

local function maketext(text, font)
    local glyphs = glyphs_of(font)
    local cells, left = {}, 0
    for character in text:gmatch(".[\128-\191]*") do
        local glyph = glyphs[character] or glyphs.other
        local y = glyph.top
        for row in glyph.picture:gmatch("[^/]+") do
            for column in row:gmatch("()#") do
                cells[#cells + 1] = left + column - 1
                cells[#cells + 1] = y
            end
            y = y + 1
        end
        left = left + glyph.advance
    end
    return gplus.pattern(cells)
end

return { maketext = maketext }
