package syntax

const (
	// MaxBytes is the longest text.
	MaxBytes = 64 << 20
	// MaxInstructions is the most instructions in a module.
	MaxInstructions = 500_000
	// MaxVariableBytes is the largest variable. A larger one is refused when a kernel uses it.
	MaxVariableBytes = 1 << 30
	// maxArguments is the most inputs or outputs of a call.
	maxArguments = 1024

	// The manual's limits on the registers of one function.
	maxControlRegisters = 128
	maxRegisterWords    = 2048 // s + 2d + 4q

	maxNesting = 4 // of constants within constants
)
