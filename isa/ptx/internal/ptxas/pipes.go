package ptxas

import "warpline/isa"

// balancePipes shares moves, additions and shifts between the integer unit and the multiplier,
// which can do them as multiply-adds. Each takes a warp every other cycle, so it needs both to
// issue an instruction in every one.
func (f *function) balancePipes() {
	for _, b := range f.blocks {
		integer, multiplier, flexible := 0, 0, 0 // cycles of work
		for _, i := range b.code {
			switch {
			case i.folded:
			case i.flexible:
				flexible += 2
			default:
				onInteger, onMultiplier := pipeCycles(i.opcode)
				integer, multiplier = integer+onInteger, multiplier+onMultiplier
			}
		}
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

func pipeCycles(opcode isa.Opcode) (integer, multiplier int) {
	switch opcode {
	case isa.Move, isa.IntAdd, isa.IntLogic, isa.IntCompare, isa.FloatSelect, isa.ConvertFast:
		return 2, 0
	case isa.IntMul, isa.IntMad, isa.Half:
		return 0, 2
	case isa.IntMulWide, isa.IntMulHigh:
		return 0, 4
	case isa.FloatAdd, isa.FloatMul, isa.FloatFMA: // half of these go through the multiplier
		return 0, 1
	default:
		return 0, 0
	}
}
