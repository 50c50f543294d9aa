package core

// The budgets of inferring launches. docs/limits.md states them.
const (
	// trialInstructions is how far an inferred launch is run to see whether it faults.
	trialInstructions = 50_000
	// A trial links the whole program, so it costs the bytes of its text, and trialOverhead more.
	// No kernel's trials begin once a program's have cost trialBytes.
	trialBytes, trialOverhead = 8 << 20, 16 << 10
	// longText is the size past which a trial runs PTX as written, to save rewriting it each time.
	longText = 256 << 10
)
