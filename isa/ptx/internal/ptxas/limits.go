package ptxas

// Thresholds, as read off the assembler's output.
const (
	// A loop is unrolled if its body has no more arithmetic, and no more instructions, than these.
	maxUnrolledArithmetic = 22
	maxUnrolledBody       = 64
	// A loop whose trips are known disappears if that leaves no more instructions than this.
	maxFlattened = 320
	// A branch over no more machine instructions than this becomes a guard on each.
	maxPredicated = 7
	// Our scheduler is less thrifty than the assembler's, and needs this many more registers to
	// start as many loads. Fitted.
	scheduleSlack = 4
)

// Bounds that keep the pass linear. Past one, code stays as it is, and computes the same.
const (
	// maxGrowth is how many instructions unrolling may add to a function.
	maxGrowth = 20_000
	// scheduleWindow is how far ahead of the oldest waiting instruction another may be issued.
	scheduleWindow = 160
	// maxRegionBlocks is how far the search for the end of a divergent region goes.
	maxRegionBlocks = 256
	// alignmentRounds is how often the alignment of registers is worked out before giving up.
	alignmentRounds = 8
)
