package trace

// The limits on one trace. docs/limits.md states them.
const (
	maxTextBytes   = 64 << 30 // of a trace, after decompression
	maxLineBytes   = 1 << 20
	maxFillerBytes = 16 << 20 // of header, comments and blank lines in a row
	maxHeldBytes   = 1 << 30  // of decoded instructions in one block, or in a raw trace
	maxStatics     = 2 << 20  // distinct instructions in all of a program's kernels
	maxPackedBytes = 1 << 30  // of a .tracez file that must be read into memory, and of its index
	maxChunkBytes  = 64 << 20 // of a .tracez chunk or dictionary

	maxBlockThreads = 1024
	maxGridX        = 1<<31 - 1
	maxGridYZ       = 65535
	maxRegisters    = 255
	maxSharedBytes  = 1 << 20
	maxOperands     = 16  // destinations, or sources, on a line
	maxOpcodeBytes  = 128 // with its modifiers

	// cacheBytes is not a limit on input: it is how much of the decoded blocks is kept for replays.
	cacheBytes = 64 << 20
)

// Limits are those limits that take too long to reach in a test, which can lower them.
type Limits struct {
	Text, Held, Packed, Cache int64
	Statics                   int
}

// DefaultLimits returns the limits that are documented.
func DefaultLimits() Limits {
	return Limits{Text: maxTextBytes, Held: maxHeldBytes, Packed: maxPackedBytes, Cache: cacheBytes, Statics: maxStatics}
}
