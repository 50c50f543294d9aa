package lower

import (
	"math/bits"

	"warpline/isa"
	"warpline/isa/internal/simt"
	"warpline/isa/internal/simt/alu"
	"warpline/isa/ptx/internal/syntax"
)

// Instructions that look across the lanes of a warp.

const allLanes = 1<<32 - 1

func firstLane(mask uint64) int { return bits.TrailingZeros64(mask) & 31 }

func custom(name string, dst []simt.Reg, src []simt.Operand, run func(*simt.Lanes) error) simt.Op {
	return simt.Op{Kind: simt.Custom, Dst: dst, Src: src, Custom: &simt.CustomOp{Name: name, Run: run}}
}

// meeting returns an operation that waits for the lanes in a member mask, which is its last source.
func (b *builder) meeting(members syntax.Operand, dst []simt.Reg, src []simt.Operand, run func(*simt.Lanes) error) simt.Op {
	op := custom(b.in.Mnemonic, dst, append(src, b.source(members, alu.B32, exactly)), run)
	op.Custom.Members = true
	return op
}

// synced emits an instruction that has a .sync form, with a member mask after its n operands, and
// an older one that takes the lanes that happen to be active.
func (b *builder) synced(n int, dst []simt.Reg, src []simt.Operand, run func(*simt.Lanes) error) {
	if b.flag("sync") {
		b.emit(b.meeting(b.operands(n+1, n+1)[n], dst, src, run))
	} else {
		b.operands(n, n)
		b.emit(custom(b.in.Mnemonic, dst, append(src, simt.Imm(allLanes)), run))
	}
}

// group returns the lanes that a lane's result comes from.
func group(l *simt.Lanes, lane int) uint64 { return l.In[len(l.In)-1][lane] & l.Mask }

func (b *builder) shuffle() {
	b.is(isa.Shuffle)
	b.need("b32")
	mode, operands := b.need("up", "down", "bfly", "idx"), b.operands(4, 5)
	var src []simt.Operand
	for _, o := range operands[1:4] {
		src = append(src, b.source(o, alu.B32, exactly))
	}
	d, p := b.destinations(operands[0], alu.B32, exactly)
	b.synced(4, []simt.Reg{d, p}, src, func(l *simt.Lanes) error {
		value, distance, control, result, valid := l.In[0], l.In[1], l.In[2], l.Out[0], l.Out[1]
		for lane := range 32 {
			from, ok := shuffleSource(mode[0], lane, int(distance[lane]&31), int(control[lane]&0xffff))
			if !ok {
				from = lane
			}
			// What a lane that takes no part would give is undefined. Here it is 0.
			result[lane], valid[lane] = value[from&31]&-(l.Mask>>(from&31)&1), truth(ok)
			l.Effect.From[lane] = uint8(from)
		}
		l.Effect.Shuffled = true
		return nil
	})
}

// shuffleSource returns the lane that a lane reads, and whether that is within its segment. The
// control word has the segment's mask in bits 8 to 12 and its limit in bits 0 to 4.
func shuffleSource(mode byte, lane, b, control int) (from int, ok bool) {
	segment := control >> 8 & 31
	limit := lane&segment | control&31&^segment
	switch mode {
	case 'u':
		return lane - b, lane-b >= limit
	case 'd':
		from = lane + b
	case 'b':
		from = lane ^ b
	default:
		from = lane&segment | b&^segment
	}
	return from, from <= limit
}

var votes = map[string]func(ayes, voters uint64) uint64{
	"ballot": func(ayes, _ uint64) uint64 { return ayes },
	"all":    func(ayes, voters uint64) uint64 { return truth(ayes == voters) },
	"any":    func(ayes, _ uint64) uint64 { return truth(ayes != 0) },
	"uni":    func(ayes, voters uint64) uint64 { return truth(ayes == voters || ayes == 0) },
}

func (b *builder) vote() {
	b.is(isa.Vote)
	mode, operands, t := b.need("all", "any", "uni", "ballot"), b.operands(2, 3), alu.Pred
	if mode == "ballot" {
		t = alu.B32
	}
	b.need(t.String())
	count, src := votes[mode], []simt.Operand{b.source(operands[1], alu.Pred, exactly)}
	b.synced(2, []simt.Reg{b.destination(operands[0], t, exactly)}, src, func(l *simt.Lanes) error {
		var ayes uint64
		for lane, p := range l.In[0] {
			ayes |= p & 1 << lane
		}
		for lane := range 32 {
			l.Out[0][lane] = count(ayes&group(l, lane), group(l, lane))
		}
		return nil
	})
}

func (b *builder) match() {
	b.is(isa.Shuffle)
	b.need("sync")
	all, t, operands := b.need("any", "all") == "all", b.needType("b32", "b64"), b.operands(3, 3)
	src := []simt.Operand{b.source(operands[1], t, exactly)}
	d, p := b.destinations(operands[0], alu.B32, anyWidth)
	b.emit(b.meeting(operands[2], []simt.Reg{d, p}, src, func(l *simt.Lanes) error {
		for lane, value := range l.In[0] {
			var same uint64
			for m := group(l, lane); m != 0; m &= m - 1 {
				same |= truth(t.Extend(l.In[0][firstLane(m)]) == t.Extend(value)) << firstLane(m)
			}
			if all && same != group(l, lane) {
				same = 0
			}
			l.Out[0][lane], l.Out[1][lane] = same, truth(same != 0)
		}
		return nil
	}))
}

var laneReductions = map[string]alu.AtomicOp{
	"add": alu.AtomicAdd, "min": alu.AtomicMin, "max": alu.AtomicMax, "and": alu.AtomicAnd, "or": alu.AtomicOr, "xor": alu.AtomicXor,
}

func (b *builder) reduce() {
	b.is(isa.Shuffle)
	b.need("sync")
	name, t, operands := b.need("add", "min", "max", "and", "or", "xor"), b.needType("u32", "s32", "b32", "f32"), b.operands(3, 3)
	combine := alu.Atomic(laneReductions[name], t, alu.Mode{KeepNaN: t == alu.F32 && b.flag("NaN")})
	src := []simt.Operand{b.source(operands[1], t, exactly)}
	if t == alu.F32 && name != "min" && name != "max" {
		b.unknownForm("there is no instruction %s", b.in.Mnemonic)
	} else if t == alu.F32 && b.flag("abs") {
		src[0] = b.compute(alu.Abs(t, alu.Mode{}).Func(), src[0])
	}
	b.emit(b.meeting(operands[2], []simt.Reg{b.destination(operands[0], t, exactly)}, src, func(l *simt.Lanes) error {
		var lanes, total uint64
		for m := l.Mask; m != 0; m &= m - 1 {
			if lane := firstLane(m); group(l, lane) != lanes {
				lanes = group(l, lane)
				total = l.In[0][firstLane(lanes)]
				for rest := lanes & (lanes - 1); rest != 0; rest &= rest - 1 {
					total = combine(total, l.In[0][firstLane(rest)], 0, 0)
				}
			}
			l.Out[0][firstLane(m)] = total
		}
		return nil
	}))
}

func (b *builder) elect() {
	b.is(isa.Vote)
	b.need("sync")
	operands := b.operands(2, 2)
	d, p := b.destinations(operands[0], alu.B32, exactly)
	b.emit(b.meeting(operands[1], []simt.Reg{d, p}, nil, func(l *simt.Lanes) error {
		for lane := range 32 {
			leader := firstLane(group(l, lane))
			l.Out[0][lane], l.Out[1][lane] = uint64(leader), truth(lane == leader)
		}
		return nil
	}))
}

func (b *builder) activeMask() {
	b.is(isa.Vote)
	b.emit(simt.Moved(b.destination(b.operands(1, 1)[0], b.needType("b32"), exactly), simt.Read(simt.ActiveMask, 0)))
}
