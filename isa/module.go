package isa

// A Module is parsed PTX or HSAIL: kernels that have no grid or arguments yet.
type Module interface {
	// Entries lists the kernels, in the order of the file.
	Entries() []Entry
	// Link joins the module to its launches. The program's Execution is also an Inspector.
	Link(setup Setup) (Program, error)
}

// An Entry describes a kernel well enough to make a launch form for it.
type Entry struct {
	Name       string
	Line       int
	Parameters []Parameter
	// Block is the block size that the kernel requires, or else the largest that it allows; or zero.
	Block Dim
	// DynamicShared is true if the kernel uses shared memory whose size the launch gives.
	DynamicShared bool
}

// A Parameter is one parameter of a kernel. Hidden ones that a compiler adds are left out.
type Parameter struct {
	Name  string
	Type  string // a launch file's type, such as "f32"; empty for a struct
	Bytes int
	// Pointee is, for a parameter that is used as an address, the type that it seems to point to.
	Pointee string
}

// A Setup is a launch file with its buffers filled.
type Setup struct {
	Buffers  []Buffer
	Launches []Launch

	// AsWritten runs one instruction for each line, with none folded, expanded or moved.
	AsWritten bool
	// CheckShared looks for races in shared memory, and reads of bytes never written.
	CheckShared bool
	// SMs is the number of SMs, for a program that asks.
	SMs int
	// MemoryBytes, if not 0, lowers the limits on the program's variables and on its resident threads' memory.
	MemoryBytes int
}

// A Buffer is an array in global memory.
type Buffer struct {
	Name string
	Type string // a launch file's type
	// Data is the contents before the first launch. An Execution shares it and never changes it.
	Data []byte
	// Variable is true if the buffer stands for the module's variable of the same name.
	Variable bool
}

// A Launch is one call of a kernel.
type Launch struct {
	Kernel      string // an Entry's name
	Grid, Block Dim
	// WorkItems is the grid's size in threads if the last blocks may be partial; otherwise zero.
	WorkItems Dim
	// Dimensions is how many numbers the launch file gave for the grid.
	Dimensions  int
	SharedBytes int // dynamic shared memory
	Registers   int // per thread; 0 asks for an estimate
	Arguments   []Argument
}

// An Argument is a scalar, a buffer's address, or a struct of them.
type Argument struct {
	Name string
	// A scalar has a Type, from the launch file, and its little-endian Bytes.
	Type  string
	Bytes []byte
	// A buffer has its place in Setup.Buffers, counted from 1.
	Buffer int
	// A struct has Fields, which the front end lays out with C's alignment.
	Fields []Argument
}
