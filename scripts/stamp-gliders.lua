-- Puts a glider wherever you click. It shows how a script takes events.
local g = golly()

local glider = g.parse("bo$2bo$3o!", -1, -1)
g.show("Click to put a glider. T turns the next one, and Enter ends.")
while true do
    local event = g.getevent()
    local x, y = event:match("^click (%S+) (%S+) left")
    if x then
        g.putcells(glider, tonumber(x), tonumber(y))
        g.update()
    elseif event == "key t none" then
        glider = g.transform(glider, 0, 0, 0, -1, 1, 0)
    elseif event == "key return none" then
        break
    else
        g.doevent(event)
    end
end
g.show("")
