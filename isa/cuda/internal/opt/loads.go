package opt

import (
	"slices"

	"warpline/isa/cuda/internal/ir"
)

// How many accesses are remembered, and how many blocks are searched for stores before a join.
const (
	memoryWindow = 192
	joinSearch   = 32
)

// A remembered access is one whose bytes still hold what it loaded or stored.
type remembered struct {
	access *ir.Value
	at     location
	unread bool // a store, in this block, that nothing may have read yet
}

// reuseLoads replaces a load by the value that an earlier load or store had for the same bytes,
// and drops a store that is overwritten unread.
func reuseLoads(f *ir.Func) {
	f.Dominators()
	alias := newAliasAnalysis(f)
	atEnd := make([][]remembered, len(f.Blocks))
	for _, b := range f.Blocks {
		var memory []remembered
		if between, ok := blocksBetween(b); ok {
			memory = slices.Clone(atEnd[b.Idom.Index])
			for _, other := range between {
				for _, v := range other.Values {
					memory = forget(alias, memory, v)
				}
			}
		}
		for i := range memory {
			memory[i].unread = false
		}
		rewrite(b, func(build *ir.Builder, v *ir.Value) (known *ir.Value) {
			memory, known = track(alias, build, memory, v)
			return known
		})
		atEnd[b.Index] = memory
	}
	f.Sweep()
}

// blocksBetween returns the blocks that may run after b's dominator and before b.
func blocksBetween(b *ir.Block) (found []*ir.Block, ok bool) {
	for work := slices.Clone(b.Preds); len(work) > 0 && len(found) <= joinSearch; work = work[1:] {
		if next := work[0]; next != b.Idom && !slices.Contains(found, next) {
			found, work = append(found, next), append(work, next.Preds...)
		}
	}
	return found, b.Idom != nil && len(found) <= joinSearch
}

func forget(alias *aliasAnalysis, memory []remembered, v *ir.Value) []remembered {
	if !writes(v) || v.Gone() || len(memory) == 0 {
		return memory
	}
	if v.Op == ir.Store {
		at := alias.locate(v)
		return slices.DeleteFunc(memory, func(r remembered) bool { return at.mayOverlap(r.at) && !neverChanges(r.access) })
	}
	return slices.DeleteFunc(memory, func(r remembered) bool { return !neverChanges(r.access) && alias.clobbers(v, r.at) })
}

// track brings memory past v, and returns v's value if it is a load whose value is known.
func track(alias *aliasAnalysis, build *ir.Builder, memory []remembered, v *ir.Value) ([]remembered, *ir.Value) {
	if v.Op < ir.Load {
		return memory, nil
	}
	var at location
	if isPlain(v) {
		at = alias.locate(v)
		if i := slices.IndexFunc(memory, func(r remembered) bool { return r.at.same(at) }); i >= 0 {
			earlier := memory[i].access
			if v.Op == ir.Load && earlier.Op == ir.Store {
				return memory, retype(build, earlier.Args[1], v.Type)
			} else if v.Op == ir.Load {
				return memory, retype(build, earlier, v.Type)
			} else if memory[i].unread {
				earlier.Remove()
			}
		}
	}
	for i := range memory {
		if r := &memory[i]; r.unread && (v.Op != ir.Store || !isPlain(v)) && alias.observes(v, r.at) {
			r.unread = false
		}
	}
	if memory = forget(alias, memory, v); isPlain(v) {
		memory = append(memory[max(0, len(memory)-memoryWindow):], remembered{v, at, v.Op == ir.Store})
	}
	return memory, nil
}
