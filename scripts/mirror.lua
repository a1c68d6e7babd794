-- Puts the mirror image of the selection, or else of the whole pattern, to its right.
local g = golly()

local area = g.getselrect()
if #area == 0 then
    area = g.getrect()
end
if #area == 0 then
    g.exit("There is nothing to mirror.")
end

local left, top, width, height = table.unpack(area)
local axis = left + width
g.putcells(g.getcells(area), 2 * axis, 0, -1, 0, 0, 1)
g.select({ left, top, 2 * width + 1, height })
