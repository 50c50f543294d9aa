package ptxas

import "warpline/isa"

// A pipe is a unit, as far as the assembler plans for it.
type pipe uint8

const (
	otherPipe pipe = iota
	integerPipe
	multiplierPipe
	floatPipe
	specialPipe
	memoryPipe

	pipes = iota
)

// pipeOf returns an instruction's pipe, and the cycles until that can take another.
func pipeOf(opcode isa.Opcode) (p pipe, interval int) {
	switch opcode {
	case isa.Move, isa.IntAdd, isa.IntLogic, isa.IntCompare, isa.FloatSelect, isa.ConvertFast:
		return integerPipe, 2
	case isa.IntMul, isa.IntMad, isa.Half:
		return multiplierPipe, 2
	case isa.IntMulWide, isa.IntMulHigh:
		return multiplierPipe, 4
	case isa.FloatAdd, isa.FloatMul, isa.FloatFMA:
		return floatPipe, 1
	case isa.Rcp, isa.Rsqrt, isa.Sqrt, isa.Log, isa.Exp, isa.Sine, isa.Convert, isa.BitCount:
		return specialPipe, 8
	case isa.Load, isa.Store, isa.Atomic:
		return memoryPipe, 4
	default:
		return otherPipe, 1
	}
}

// balancePipes shares moves, additions and shifts between the integer unit and the multiplier,
// which can do them as multiply-adds. Each takes a warp every other cycle, so it needs both to
// issue an instruction in every one.
func (f *function) balancePipes() {
	for _, b := range f.blocks {
		var work [pipes]int // in cycles
		flexible := 0
		for _, i := range b.code {
			switch {
			case i.folded:
			case i.flexible:
				flexible += 2
			default:
				p, interval := pipeOf(i.opcode)
				work[p] += interval
			}
		}
		// Half of the floating-point work goes through the multiplier too.
		integer, multiplier := work[integerPipe], work[multiplierPipe]+work[floatPipe]
		// Spread the multiplier's share evenly through the block.
		share, owed := min(max((integer+flexible-multiplier)/2, 0), flexible), flexible/2
		for _, i := range b.code {
			if !i.flexible || i.folded {
				continue
			}
			if owed += share; owed >= flexible {
				i.opcode, owed = isa.IntMad, owed-flexible
			}
		}
	}
}
