package opt

import (
	"slices"

	"warpline/isa/cuda/internal/ir"
)

// A computed address is one that an earlier access used.
type computed struct {
	address *ir.Value
	at      location
}

// How far back a related address is looked for, and how far an access's own offset reaches.
const (
	addressWindow = 16
	largestOffset = 1 << 23
)

// shareAddresses computes each address from an earlier one where it can. A constant apart, as in
// a[i] and a[i + 1], it becomes [register+offset]; one term apart, as the rows of a matrix are, one addition.
func shareAddresses(f *ir.Func) {
	f.Dominators()
	alias := newAliasAnalysis(f)
	byShape, byBase := map[*shape][]computed{}, map[*ir.Value][]computed{}
	rewriteAll(f, func(b *ir.Builder, v *ir.Value) *ir.Value {
		if !v.HasAddress() {
			return nil
		}
		at := alias.locate(v)
		usable := func(c computed) bool {
			distance := at.offset - c.at.offset
			return (c.address.Block == nil || c.address.Block.Dominates(b.Block)) && -largestOffset < distance && distance < largestOffset
		}
		if len(at.shape.terms) == 0 && usable(computed{address: at.shape.base}) {
			v.Args[0] = b.With(ir.PtrAdd, at.shape.base, at.offset)
			return nil
		}
		for _, c := range slices.Backward(recent(byShape[at.shape])) {
			if usable(c) {
				v.Args[0] = b.With(ir.PtrAdd, c.address, at.offset-c.at.offset)
				return nil
			}
		}
		for _, c := range slices.Backward(recent(byBase[at.shape.base])) {
			if t, ok := oneTermApart(c.at.shape, at.shape); ok && usable(c) {
				step := b.With(ir.Mul, b.Resize(t.x, c.address.Type, t.widen == ir.SExt), t.scale)
				v.Args[0] = b.With(ir.PtrAdd, b.Binary(ir.PtrAdd, c.address, step), at.offset-c.at.offset)
				break
			}
		}
		address, offset := peel(v.Args[0])
		at.offset -= offset
		byShape[at.shape] = append(byShape[at.shape], computed{address, at})
		byBase[at.shape.base] = append(byBase[at.shape.base], computed{address, at})
		return nil
	})
}

func recent(list []computed) []computed { return list[max(0, len(list)-addressWindow):] }

// oneTermApart returns the one simple term that must be added to from to make to, if there is one.
func oneTermApart(from, to *shape) (term, bool) {
	difference := slices.Clone(to.terms)
	for _, t := range from.terms {
		t.scale = -t.scale
		difference = append(difference, t)
	}
	if difference = combine(difference); len(difference) != 1 || difference[0].y != nil || len(to.terms) < 2 {
		return term{}, false
	}
	t := difference[0] // it must not make the address depend on more than it did
	return t, t.x.Block == nil || slices.ContainsFunc(to.terms, func(own term) bool { return own.x == t.x || own.y == t.x })
}
