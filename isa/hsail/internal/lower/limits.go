package lower

// maxIndirectFunctions is the most indirect functions in a module that uses icall, any of which
// each icall may reach.
const maxIndirectFunctions = 256
