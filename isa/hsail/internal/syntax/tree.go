// Package syntax reads HSAIL 1.0 text into a tree whose names are resolved and whose
// instructions are checked.
package syntax

import (
	"strconv"

	"warpline/isa"
)

// A Module is one file.
type Module struct {
	File, Text string
	// PointerBits is 64 in the large machine model and 32 in the small.
	PointerBits int
	// Rounding is "near" or "zero", for floating-point instructions that name none.
	Rounding  string
	Functions []*Function // with kernels and signatures, in the order first named
	Variables []*Variable // those of module scope
}

// AddressBits returns the size of an address in a segment.
func (m *Module) AddressBits(s Segment) int {
	if s == Flat || s == Global || s == Readonly || s == Kernarg {
		return m.PointerBits
	}
	return 32
}

// A Function is a kernel, a function or a signature.
type Function struct {
	Name    string // with its &
	Line    int
	EndLine int    // of its closing brace
	Kind    string // "kernel", "function", "indirect function" or "signature"
	Defined bool   // false if it is only declared

	Outputs, Inputs []*Variable
	Variables       []*Variable // declared in its body
	Body            []*Instruction
	Controls        []Control
	// Registers is, for each class, one more than the highest number used.
	Registers [4]int
}

// RegisterWords returns how many 32-bit vector registers the function takes: s + 2d + 4q.
func (f *Function) RegisterWords() int {
	return f.Registers[Single] + 2*f.Registers[Double] + 4*f.Registers[Quad]
}

// A Control is a promise about how a kernel is launched, such as requiredworkgroupsize.
type Control struct {
	Name   string
	Line   int
	Values []uint64
}

// A Segment is a kind of memory, as text spells it.
type Segment string

// The segments.
const (
	Flat     Segment = ""
	Global   Segment = "global"
	Readonly Segment = "readonly"
	Kernarg  Segment = "kernarg"
	Group    Segment = "group"
	Private  Segment = "private"
	Spill    Segment = "spill"
	Arg      Segment = "arg"
	Region   Segment = "region" // AMD's global data share
)

// A Variable is named memory.
type Variable struct {
	Name    string // with its & or %
	Line    int
	Segment Segment
	Type    Type
	Align   int
	Array   bool
	Count   uint64 // 1 if it is no array, 0 if its size is left open
	Defined bool
	Initial []byte
	// Block tells a function's arg blocks apart, from 1. It is 0 outside them.
	Block int
}

// Bytes returns the variable's size, or more than MaxVariableBytes if it is larger than that.
func (v *Variable) Bytes() int64 {
	return int64(min(v.Count, MaxVariableBytes+1)) * int64(v.Type.Bytes())
}

// An Instruction is an opcode, its modifiers and its operands. A modifier that is left out is "".
// Those that only promise something to a compiler (align, const, equiv, width, nonull) are dropped.
type Instruction struct {
	Opcode           string
	Type, SourceType Type
	Segment          Segment
	Operation        string // of cmp or an atomic
	Rounding         string // as written, such as "up" or "szeroi"
	Packing          string
	Order, Scope     string
	FTZ, Saturate    bool
	Vector           int // elements in its vector operand, or 0
	Align            int // of alloca
	Operands         []Operand

	Line   int
	Text   string
	Source isa.Position
	// Fault says why the instruction cannot run. It stops only a kernel that reaches its function.
	Fault *isa.Error
}

// An OperandKind says which fields of an Operand hold.
type OperandKind uint8

// The kinds of operand.
const (
	RegisterOperand OperandKind = iota + 1 // Register
	ConstantOperand                        // Constant
	AddressOperand                         // Variable (or nil) + Register (if Indexed) + Offset
	LabelOperand                           // Target
	NameOperand                            // Variable or Function
	ListOperand                            // List
)

// An Operand is one operand of an instruction.
type Operand struct {
	Kind     OperandKind
	Register Register
	Constant Constant
	Indexed  bool
	Offset   uint64
	Name     string
	Variable *Variable
	Function *Function
	Target   int // index in Body; its length for a label at the very end
	List     []Operand
}

// Elements returns the members of a list, or else the operand alone.
func (o Operand) Elements() []Operand {
	if o.Kind == ListOperand {
		return o.List
	}
	return []Operand{o}
}

// A Class is a size of register.
type Class uint8

// The classes: $c, $s, $d and $q.
const (
	Condition Class = iota
	Single
	Double
	Quad
)

const classLetters = "csdq"

// Bits returns the size of a register of the class.
func (c Class) Bits() int { return [...]int{1, 32, 64, 128}[c] }

func (c Class) String() string { return "$" + classLetters[c:c+1] }

// A Register belongs to one call of one function.
type Register struct {
	Class  Class
	Number int
}

func (r Register) String() string { return r.Class.String() + strconv.Itoa(r.Number) }

// A Constant is up to 128 bits. Once its instruction is checked, it has its operand's type.
type Constant struct {
	Low, High uint64
	Type      Type // zero for an integer written with no type
	// decimal is the spelling of a floating-point number with no suffix, which may be any size.
	decimal string
}
