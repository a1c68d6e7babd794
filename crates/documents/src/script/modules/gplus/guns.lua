-- Guns whose gliders start at the origin and fly south-east.
return require("gplus.tables").objects("gun24", "gun30", "gun46")
