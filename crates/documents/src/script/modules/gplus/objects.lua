-- Common objects, and Herschel conduits.
return require("gplus.tables").objects("base", "herschel")
