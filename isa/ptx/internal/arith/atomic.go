package arith

import (
	"fmt"
	"math"

	"warpline/isa/internal/simt/alu"
)

var atomics = map[string]struct {
	op    alu.AtomicOp
	types string
}{
	"add":  {alu.AtomicAdd, "u32 s32 u64 s64 " + floats},
	"min":  {alu.AtomicMin, "u32 s32 u64 s64 " + halves},
	"max":  {alu.AtomicMax, "u32 s32 u64 s64 " + halves},
	"and":  {alu.AtomicAnd, "b32 b64"},
	"or":   {alu.AtomicOr, "b32 b64"},
	"xor":  {alu.AtomicXor, "b32 b64"},
	"exch": {alu.AtomicExchange, "b32 b64"},
	"cas":  {alu.AtomicCompareSwap, untyped},
	"inc":  {alu.AtomicIncrement, "u32"},
	"dec":  {alu.AtomicDecrement, "u32"},
}

// Atomic returns the function that gives memory's new value from its old one and the operands, for
// an atom or red operation such as "add". Shared memory's sums are made by the SM's own arithmetic
// and global memory's by the L2 cache's, which flushes f32 subnormals and leaves a NaN as it is.
func Atomic(op string, t alu.Type, shared bool) (alu.Scalar, error) {
	a, ok := atomics[op]
	if !ok {
		return nil, fmt.Errorf("an atomic operation needs %s", alternatives("add min max inc dec and or xor exch cas"))
	}
	if !among(t, a.types) {
		return nil, fmt.Errorf("an atomic .%s needs the type %s", op, alternatives(a.types))
	}
	combine := alu.Atomic(a.op, t, alu.Mode{FTZ: t == alu.F32 && !shared})
	if t != alu.F64 || shared {
		return combine, nil
	}
	return func(old, b, _, _ uint64) uint64 {
		for _, x := range [...]uint64{b, old} {
			if math.IsNaN(math.Float64frombits(x)) {
				return x
			}
		}
		return combine(old, b, 0, 0)
	}, nil
}
