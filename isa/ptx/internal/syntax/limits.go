package syntax

// The limits of a PTX file. docs/limits.md states them.
const (
	// MaxTextBytes is the size of the file.
	MaxTextBytes = 32 << 20
	// MaxStatements counts instructions, labels and declared names.
	MaxStatements = 400_000
	// MaxNesting is how deep braces, brackets and parentheses may go.
	MaxNesting = 200
	// MaxOperands counts one instruction's operands, with the elements of its vectors.
	MaxOperands = 1024
	// MaxArrayBytes is the size of one variable, and MaxInitializedBytes that of all initialisers.
	MaxArrayBytes       = 1 << 30
	MaxInitializedBytes = 64 << 20

	maxAlign = 1 << 20
	// maxDemangledNames is how many functions may have names with C++ punctuation in them.
	maxDemangledNames = 256
)
