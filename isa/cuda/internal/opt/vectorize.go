package opt

import (
	"slices"

	"warpline/isa/cuda/internal/ir"
)

// A group is accesses to neighbouring parts of one aligned chunk.
type group struct {
	chunk       location
	first, last *ir.Value
	lanes       [4]*ir.Value
	count       int
}

// mostGroups bounds the groups that are open at once.
const mostGroups = 64

// vectorize joins loads, or stores, of neighbouring fields into one ld.v4 or st.v2. Like nvcc it
// does so only where the types promise the alignment: for a float4, but not for four floats.
func vectorize(f *ir.Func) {
	alias := newAliasAnalysis(f)
	for _, b := range f.Blocks {
		for _, width := range []int64{16, 8} {
			if groups := findGroups(alias, b, width); len(groups) > 0 {
				rewrite(b, func(build *ir.Builder, v *ir.Value) *ir.Value {
					if g := groups[v]; g != nil {
						g.join(build, v, alias.locate(v).offset-g.chunk.offset)
					}
					return nil
				})
			}
		}
	}
	f.Sweep()
}

// findGroups returns the groups worth joining, by the access where each will stand: the first load
// or the last store.
func findGroups(alias *aliasAnalysis, b *ir.Block, width int64) map[*ir.Value]*group {
	var open, all []*group
	for _, v := range b.Values {
		if v.Op < ir.Load || v.Gone() {
			continue
		}
		var own *group
		size := v.Mem.Size()
		if v.Op <= ir.Store && v.Flags&ir.Volatile == 0 && v.Lanes == 1 && int64(v.Align) >= width && size < width && 4*size >= width && v.Space != ir.Parameter {
			chunk, within := alias.locate(v), int64(v.Phase)%width
			chunk.offset, chunk.size = chunk.offset-within, width
			for _, g := range open {
				if g.chunk.same(chunk) && g.first.Op == v.Op && g.first.Mem == v.Mem && g.first.Aux == v.Aux && g.lanes[within/size] == nil {
					own = g
				}
			}
			if own == nil {
				own = &group{chunk: chunk, first: v}
				open, all = append(open[max(0, len(open)-mostGroups):], own), append(all, own)
			}
			own.lanes[within/size], own.last = v, v
			own.count++
		}
		open = slices.DeleteFunc(open, func(g *group) bool { return g != own && g.interruptedBy(alias, v) })
	}
	groups := map[*ir.Value]*group{}
	for _, g := range all {
		if lanes := int(width / g.first.Mem.Size()); g.first.Op == ir.Load && g.count >= max(2, lanes-1) {
			groups[g.first] = g
		} else if g.count == lanes {
			groups[g.last] = g
		}
	}
	return groups
}

func (g *group) interruptedBy(alias *aliasAnalysis, v *ir.Value) bool {
	if g.first.Op == ir.Load {
		return !neverChanges(g.first) && alias.clobbers(v, g.chunk) || v.Op != ir.Store && v.HasEffect()
	}
	return alias.clobbers(v, g.chunk) || alias.observes(v, g.chunk)
}

// join makes the one access, in place of member v, which lies within bytes into the chunk.
func (g *group) join(b *ir.Builder, v *ir.Value, within int64) {
	lanes := g.lanes[:g.chunk.size/v.Mem.Size()]
	wide := b.Clone(v)
	wide.Lanes, wide.Imm = uint8(len(lanes)), v.Imm-within
	b.Block.Append(wide)
	if v.Op == ir.Store {
		wide.Args = wide.Args[:1]
		for _, member := range lanes {
			wide.Args = append(wide.Args, member.Args[1])
			member.Remove()
		}
		return
	}
	wide.Type = ir.Tuple
	for i, member := range lanes {
		if member != nil {
			member.ReplaceWith(b.Extract(wide, member.Type, i))
		}
	}
}
