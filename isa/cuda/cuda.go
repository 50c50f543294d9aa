// Package cuda compiles the device side of CUDA C++ to PTX text.
//
// It is Warpline's own compiler, not nvcc. docs/cuda.md lists the language it accepts.
package cuda

import "warpline/isa"

// Options adjusts a compilation. The zero value is what most callers want.
type Options struct {
	// NoOptimize turns the optimiser off: the PTX follows the source statement by statement.
	NoOptimize bool
	// Include returns the text of a file named by #include "name". It may be nil.
	Include func(name string) (string, error)
	// Kernels names the kernels that will be launched, as the source would spell them.
	// A template kernel such as "reduce<256>" is instantiated because it is named here.
	Kernels []string
}

// A Result is a compiled file.
type Result struct {
	PTX     string       `json:"ptx"`
	Kernels []Kernel     `json:"kernels"`
	Notices []*isa.Error `json:"notices,omitempty"` // such as that host code was skipped
}

// A Kernel is one __global__ function, or one instance of a template.
type Kernel struct {
	Name   string  `json:"name"`  // as the source spells it: "reduce<256>"
	Entry  string  `json:"entry"` // its .entry in the PTX: the plain name wherever that is unique
	Line   int     `json:"line"`
	Params []Param `json:"params"`
	// Aliases are the other names that mean this kernel, such as those in Options.Kernels.
	Aliases []string `json:"aliases,omitempty"`
}

// A Param is a parameter of a kernel, or a field of a struct passed by value.
type Param struct {
	Name    string  `json:"name"`
	CType   string  `json:"cType"`             // as C spells it: "const float *"
	Type    string  `json:"type,omitempty"`    // the launch file's type of the value, or of what it points at
	Pointer bool    `json:"pointer,omitempty"` // the argument is a buffer
	Const   bool    `json:"const,omitempty"`   // a buffer that the kernel only reads
	Fields  []Param `json:"fields,omitempty"`  // of a struct passed by value
}

// Entry returns the PTX entry of the kernel that a launch file calls name.
// A name that is not known is returned as it is.
func (r Result) Entry(name string) string {
	for _, k := range r.Kernels {
		if k.Name == name {
			return k.Entry
		}
		for _, alias := range k.Aliases {
			if alias == name {
				return k.Entry
			}
		}
	}
	return name
}

// Compile translates source, the text of file, to PTX. A fault in it is reported as an *isa.Error.
func Compile(file, source string, options Options) (Result, error) {
	return Result{}, isa.Errorf(file, 0, "this build cannot compile CUDA").Advise("compile with nvcc -ptx and load the PTX")
}
