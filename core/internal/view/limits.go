package view

// What one answer may hold or cost. Past these, a query summarises or stops looking.
const (
	// maxColumns is the widest picture, in columns.
	maxColumns = 8192
	// maxDetailed is the most instructions of one SM that a picture is drawn from. A window with
	// more is drawn from the overview.
	maxDetailed = 200_000
	// maxMarks is the most instructions, warps or blocks that are listed one by one over a picture.
	maxMarks = 6000
	// maxRows is the most rows of the pipeline, or of registers.
	maxRows = 2000
	// maxLookBack is how many earlier instructions are searched for one that is still in flight.
	maxLookBack = 20_000
	// maxProducerDistance is how many earlier instructions of a warp are searched for an operand.
	maxProducerDistance = 256
	// maxSearched is about the most warp instructions that a search replays on other SMs.
	maxSearched = 2_000_000
	// maxSharedBytes is the most shared memory in one answer.
	maxSharedBytes = 4096
	// maxBufferBytes is the most of a buffer in one answer, and maxCompared how much of each is
	// searched for one that the program changes.
	maxBufferBytes, maxCompared = 1 << 14, 1 << 16
	// maxChoices is the most instructions that a panel offers to choose from.
	maxChoices = 200
	// maxExamples is how many executions of an instruction are searched for its worst.
	maxExamples = 256
)
