-- Builds four streams of gliders that meet in the middle. It shows questions, cell lists and their transforms.
local g = golly()

local count = math.tointeger(tonumber(g.getstring("How many gliders in each stream?", "12", "Glider ring")))
if not count or count < 1 then
    g.exit("That is not a number of gliders.")
end

local SPACING = 10
local glider = g.parse("bo$2bo$3o!")
local stream = {}
for place = 1, count do
    stream = g.join(stream, g.transform(glider, -SPACING * place - 3, -SPACING * place))
end

g.new("Glider ring")
g.setrule("B3/S23")
for _ = 1, 4 do
    g.putcells(stream)
    stream = g.transform(stream, 0, 0, 0, -1, 1, 0)
end
g.fit()
g.show(4 * count .. " gliders are on their way.")
