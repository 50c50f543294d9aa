package opt

import (
	"slices"

	"warpline/isa/cuda/internal/ir"
)

// simplify walks down the dominator tree, folding constants. If thorough, it also applies the
// rules of algebra.go, and numbers values: one that a dominating instruction computes is reused.
func simplify(f *ir.Func, thorough bool) {
	f.Dominators()
	count := 0
	for _, b := range f.Blocks {
		count += len(b.Values)
	}
	s := simplifier{Module: f.Module, thorough: thorough, table: valueTable{slots: make([]*ir.Value, tableSize(count))}}
	s.visit(f.Blocks[0])
	for changed := true; changed; { // a loop's phis can be judged only once its body has been seen
		changed = false
		for _, b := range f.Blocks {
			changed = simplifyPhis(b) || changed
		}
	}
	f.Sweep()
}

type simplifier struct {
	*ir.Module
	thorough bool
	table    valueTable
	block    *ir.Block
	current  *ir.Value // the instruction being simplified
	depth    int
}

func (s *simplifier) visit(b *ir.Block) {
	s.Descend()
	s.block = b
	simplifyPhis(b)
	old := b.Values
	b.Values = make([]*ir.Value, 0, len(old))
	for _, v := range old {
		v.Resolve()
		s.current = v
		v.ReplaceWith(s.add(v))
	}
	if len(b.Succs) == 2 && s.thorough {
		b.Control = s.decided(b.Control.Current())
		if cond := b.Control; cond.Op == ir.Xor && cond.Args[1].Is(1) {
			b.Control, b.Succs[0], b.Succs[1] = cond.Args[0], b.Succs[1], b.Succs[0]
		}
	}
	for _, child := range b.Children {
		s.visit(child)
	}
}

// add returns a simpler or an existing value equal to v, or else appends v to the block.
func (s *simplifier) add(v *ir.Value) *ir.Value {
	if c := s.Fold(v.Op, v.Type, v.Imm, v.Args); c != nil {
		return c
	}
	if !s.thorough {
		return s.block.Append(v)
	}
	if s.depth < 8 { // rules call rules
		s.depth++
		w := s.algebra(v)
		if s.depth--; w != nil {
			return w
		}
	}
	if v.IsPure() {
		found := s.table.find(v)
		if old := *found; old != nil && old.Block.Dominates(s.block) {
			old.Flags &= v.Flags
			return old
		}
		*found = v
	}
	return s.block.Append(v)
}

// decided returns cond's value if a branch on the way here settled it, or else cond.
func (s *simplifier) decided(cond *ir.Value) *ir.Value {
	for b, steps := s.block, 0; b.Idom != nil && steps < 12; b, steps = b.Idom, steps+1 {
		if pred := b.Preds[0]; len(b.Preds) == 1 && len(pred.Succs) == 2 {
			if taken := pred.Succs[0] == b; implies(pred.Control, taken, cond, 3) {
				return s.truth(taken)
			}
		}
	}
	return cond
}

// implies reports whether known having the given value means that cond has it too.
func implies(known *ir.Value, value bool, cond *ir.Value, depth int) bool {
	if depth > 0 && (known.Op == ir.And && value || known.Op == ir.Or && !value) {
		if implies(known.Args[0], value, cond, depth-1) || implies(known.Args[1], value, cond, depth-1) {
			return true
		}
	}
	return known == cond
}

// simplifyPhis replaces each phi that has only one value to choose from, or repeats another.
func simplifyPhis(b *ir.Block) (changed bool) {
	if len(b.Phis) == 0 {
		return false
	}
	table := valueTable{slots: make([]*ir.Value, tableSize(len(b.Phis)))}
	for _, phi := range b.Phis {
		if phi.Gone() {
			continue
		}
		phi.Resolve()
		only := soleArgument(phi)
		if found := table.find(phi); only == nil && *found == nil {
			*found = phi
		} else if only == nil {
			only = *found
		}
		if only != nil {
			phi.ReplaceWith(only)
			changed = true
		}
	}
	return changed
}

func soleArgument(phi *ir.Value) (only *ir.Value) {
	for _, arg := range phi.Args {
		if arg != phi && arg != only {
			if only != nil {
				return nil
			}
			only = arg
		}
	}
	return only
}

// A valueTable is a hash table of instructions, by what they compute.
type valueTable struct {
	slots []*ir.Value
	finds int
}

func tableSize(count int) int {
	size := 16
	for size < 2*count+8 {
		size *= 2
	}
	return size
}

// find returns the slot that holds v's equal, or the empty one where v belongs.
func (t *valueTable) find(v *ir.Value) **ir.Value {
	if t.finds++; 2*t.finds > len(t.slots) {
		old := t.slots
		t.slots, t.finds = make([]*ir.Value, 2*len(old)), 1
		for _, w := range old {
			if w != nil {
				*t.find(w) = w
			}
		}
	}
	hash := uint32(v.Op) + 64*uint32(v.Imm)
	for _, arg := range v.Args {
		hash = (hash + uint32(arg.ID)) * 0x9E3779B1
	}
	for i := hash ^ hash>>15; ; i++ {
		slot := &t.slots[int(i)&(len(t.slots)-1)]
		if w := *slot; w == nil || w.Op == v.Op && w.Type == v.Type && w.Imm == v.Imm && w.Space == v.Space && slices.Equal(w.Args, v.Args) && w.Aux == v.Aux {
			return slot
		}
	}
}
