package gpu

// Occupancy says how many blocks of a kernel fit on one SM at once, and what limits them.
type Occupancy struct {
	Blocks int `json:"blocks"` // the least of the four limits below
	Warps  int `json:"warps"`  // in those blocks
	// LimitedBy is "warps", "registers", "shared memory" or "blocks".
	LimitedBy string `json:"limitedBy"`

	ByWarps     int `json:"byWarps"`
	ByRegisters int `json:"byRegisters"`
	ByShared    int `json:"byShared"`
	ByBlocks    int `json:"byBlocks"`
}
