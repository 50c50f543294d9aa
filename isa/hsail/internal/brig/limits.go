package brig

const (
	// MaxBytes is the largest BRIG file.
	MaxBytes = 32 << 20

	// Entries can share their operands, so a small damaged file could stand for a huge text. The
	// text may be this many times the file's size, plus an allowance. A compiler's is about half.
	maxGrowth     = 32
	textAllowance = 64 << 10
	maxText       = 64 << 20

	// maxName is the longest name, in bytes. The manual promises 1024.
	maxName = 4096

	// maxNesting is how deep operands lie within operands: an array in an aggregate in a pragma.
	maxNesting = 4
)
