package opt

import (
	"slices"

	"warpline/isa/cuda/internal/ir"
)

// hoistInvariants moves out of each loop what gives the same result on every trip.
// It reports whether f has loops.
func hoistInvariants(f *ir.Func) bool {
	loops := f.Loops()
	alias := newAliasAnalysis(f)
	for _, l := range loops {
		h := hoister{Loop: l, alias: alias, exits: exitingBlocks(l)}
		for _, b := range l.Blocks {
			for _, v := range b.Values {
				if v.Resolve(); v.Op >= ir.Load && !v.Gone() {
					h.memory = append(h.memory, v)
				}
			}
		}
		h.hoist()
		h.keepInRegisters()
	}
	f.Sweep()
	return len(loops) > 0
}

// mostAccesses bounds the loops whose accesses are compared in pairs.
const mostAccesses = 512

type hoister struct {
	*ir.Loop
	alias  *aliasAnalysis
	exits  []*ir.Block
	memory []*ir.Value // the loop's loads, stores, calls and assembly
}

func exitingBlocks(l *ir.Loop) (exits []*ir.Block) {
	for _, b := range l.Blocks {
		if slices.ContainsFunc(b.Succs, func(succ *ir.Block) bool { return !l.Contains(succ) }) {
			exits = append(exits, b)
		}
	}
	return exits
}

func invariant(l *ir.Loop, v *ir.Value) bool { return !l.Contains(v.Block) }

// alwaysRuns reports whether b runs on every trip, the first included.
func (h *hoister) alwaysRuns(b *ir.Block) bool {
	return b.Dominates(h.Latch) && !slices.ContainsFunc(h.exits, func(exit *ir.Block) bool { return !b.Dominates(exit) })
}

func (h *hoister) hoist() {
	for _, b := range h.Blocks {
		if b.Loop != h.Loop {
			continue
		}
		always := h.alwaysRuns(b)
		b.Values = slices.DeleteFunc(b.Values, func(v *ir.Value) bool {
			if v.Gone() || slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !invariant(h.Loop, arg) }) {
				return false
			}
			moves := v.IsPure() && (always || speculationCost(v) <= speculationBudget) && (v.Op != ir.Inline || v.Asm().Library)
			if v.Op == ir.Load && always && isPlain(v) && len(h.memory) <= mostAccesses {
				at := h.alias.locate(v)
				moves = neverChanges(v) || !slices.ContainsFunc(h.memory, func(w *ir.Value) bool { return h.alias.clobbers(w, at) })
			}
			if moves {
				h.Preheader.Append(v)
			}
			return moves
		})
	}
}

// keepInRegisters deals with "c[i] += ..." in a loop. The load is done once, before it. The store is
// done once, after it, if nothing in the loop could see the difference, which mostly takes __restrict__.
func (h *hoister) keepInRegisters() {
	if len(h.memory) > mostAccesses || len(h.exits) != 1 || h.exits[0] != h.Latch {
		return
	}
	for i, store := range h.memory {
		if store.Op != ir.Store || !isPlain(store) || store.Block.Loop != h.Loop || !h.alwaysRuns(store.Block) || !invariant(h.Loop, store.Args[0]) {
			continue
		}
		at := h.alias.locate(store)
		if slices.ContainsFunc(h.memory, func(w *ir.Value) bool { return w != store && h.alias.clobbers(w, at) }) {
			continue
		}
		seen := false
		for j, v := range h.memory {
			if j < i && v.Op == ir.Load && isPlain(v) && !v.Gone() && v.Type == store.Mem && h.alias.locate(v).same(at) {
				first := h.Preheader.Append(h.Header.Func.Module.Clone(v))
				first.Args[0] = store.Args[0]
				v.ReplaceWith(h.Header.NewPhi(v.Type, first, store.Args[1]))
			} else if v != store && h.alias.observes(v, at) {
				seen = true
			}
		}
		if exit := h.Latch.Succs[1-slices.Index(h.Latch.Succs, h.Header)]; !seen && h.Parent == nil {
			if len(exit.Preds) > 1 {
				exit = h.Latch.SplitEdge(exit)
			}
			prepend(exit, store.Pos, func(b *ir.Builder) { b.Block.Append(b.Clone(store)) })
			store.Remove()
		}
	}
}
