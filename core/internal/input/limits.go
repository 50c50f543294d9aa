package input

const (
	// MaxTextBytes bounds a launch file, a GPU file or a program.
	MaxTextBytes = 32 << 20
	// MaxArchiveFiles bounds the entries of an archive.
	MaxArchiveFiles = 100_000
	// MaxUnpackedBytes bounds a compressed tar, which cannot be entered midway and so is unpacked
	// into memory. A zip and a plain tar are read in place.
	MaxUnpackedBytes = 1 << 30
)
