-- Builds patterns/pinwheel.rle from four copies of a block-laying switch engine, each a quarter turn from the last.
local g = golly()

local ENGINE = "15bo$11b2obobo10b2o$10bo16b2o$16bo$11bo3bo$o11b3o$o7$7b2o$7b2o7b2o12bo$15b2o13bo$15b3o11bo$"
    .. "23bo6b2obo$17bob2obobo5b2ob2o$17bo2bo2bo7bobo$17bobo!"

g.new("Pinwheel")
g.setrule("B3/S23")
local arm = g.parse(ENGINE, -3, 3)
for _ = 1, 4 do
    g.putcells(arm)
    arm = g.transform(arm, 0, 0, 0, -1, 1, 0)
end
g.fit()
