"""Puts the mirror image of the selection, or else of the whole pattern, to its right."""

import golly as g

area = g.getselrect() or g.getrect()
if not area:
    g.exit("There is nothing to mirror.")

left, top, width, height = area
axis = left + width
g.putcells(g.getcells(area), 2 * axis, 0, -1, 0, 0, 1)
g.select([left, top, 2 * width + 1, height])
