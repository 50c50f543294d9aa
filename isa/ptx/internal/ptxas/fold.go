package ptxas

import (
	"slices"
)

// foldUnread folds each node whose result no machine instruction reads, and each constant.
func (f *function) foldUnread() {
	foldable := func(n *node) bool { return n.pure() && !n.guarded() }
	writers := make([][]*node, len(f.Registers)+1)
	var roots []reg
	for _, o := range f.Results {
		roots = append(roots, o.Reg)
	}
	for _, b := range f.blocks {
		for _, i := range b.code {
			for _, r := range i.writes {
				writers[r] = appendOnce(writers[r], i.node)
			}
			if i.added || !foldable(i.node) {
				roots = append(roots, i.reads...)
			}
		}
	}
	read := f.reach(roots, func(r reg, visit func(reg)) {
		for _, n := range writers[r] {
			for _, i := range n.code {
				for _, source := range i.reads {
					visit(source)
				}
			}
		}
	})
	needed := func(i *instruction) bool {
		return slices.ContainsFunc(i.writes, func(r reg) bool { return read[r] && !f.constants[r] })
	}
	for _, b := range f.blocks {
		for _, n := range b.nodes {
			if foldable(n) && !slices.ContainsFunc(n.code, needed) {
				for _, i := range n.code {
					*i = instruction{node: n, performs: i.performs, folded: true}
				}
			}
		}
		b.code = slices.DeleteFunc(b.code, func(i *instruction) bool { return i.folded && !i.performs })
	}
}
