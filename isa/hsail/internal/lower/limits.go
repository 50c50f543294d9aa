package lower

// maxIndirectTargets bounds a module's icalls times its indirect functions, since any of the one
// may reach any of the other.
const maxIndirectTargets = 100_000
