package simt

import "slices"

// A graph is a function's control flow. It finds where lanes that part at a branch come together
// again: at the branch's immediate post-dominator, the first block that every way on must pass.
type graph struct {
	steps   []Step
	blocks  []basicBlock
	blockOf []int32 // by step
}

type basicBlock struct {
	first, last int // steps
	next, prior []int32
	leaves      bool // its last step returns or exits, perhaps under a guard
}

const nowhere = -1

func newGraph(steps []Step) *graph {
	g := &graph{steps: steps, blockOf: make([]int32, len(steps))}
	starts := make([]bool, len(steps)+1)
	starts[0] = true
	for i := range steps {
		if o := steps[i].last(); o != nil && (o.Kind == Branch || o.Kind == Return || o.Kind == Exit) {
			starts[i+1] = true
			for _, target := range o.Targets {
				starts[target] = true
			}
		}
	}
	for i := range steps {
		if starts[i] {
			g.blocks = append(g.blocks, basicBlock{first: i})
		}
		g.blockOf[i] = int32(len(g.blocks) - 1)
		g.blocks[len(g.blocks)-1].last = i
	}
	for i := range g.blocks {
		g.connect(int32(i))
	}
	return g
}

func (g *graph) connect(i int32) {
	b := &g.blocks[i]
	step, falls := &g.steps[b.last], true
	if o := step.last(); o != nil && (o.Kind == Branch || o.Kind == Return || o.Kind == Exit) {
		falls, b.leaves = step.Guard != NoReg, o.Kind != Branch
		for _, target := range o.Targets {
			b.next = append(b.next, g.blockOf[target])
		}
	}
	if falls && int(i)+1 < len(g.blocks) {
		b.next = append(b.next, i+1)
	}
	slices.Sort(b.next)
	b.next = slices.Compact(b.next)
	for _, next := range b.next {
		g.blocks[next].prior = append(g.blocks[next].prior, i)
	}
}

// A rejoin names the steps at which the sides of a branch can meet, or nowhere.
type rejoin struct {
	// strict is the post-dominator.
	strict int32
	// early is the post-dominator if lanes that only leave the function are not waited for. Without
	// it, one early return would keep a warp apart to its end, which no GPU's compiler allows.
	early int32
}

// rejoins returns the rejoin of each block.
func (g *graph) rejoins() []rejoin {
	strict, early := g.postDominators(false), g.postDominators(true)
	firstStep := func(block int32) int32 {
		if int(block) == len(g.blocks) {
			return nowhere
		}
		return int32(g.blocks[block].first)
	}
	result := make([]rejoin, len(g.blocks))
	for i, b := range g.blocks {
		r := rejoin{firstStep(strict[i]), firstStep(early[i])}
		switch {
		case r.strict != nowhere && !g.blocks[strict[i]].loneReturn():
			r.early = r.strict
		case r.strict == nowhere || !slices.ContainsFunc(b.next, g.onlyLeaves):
			r.strict = r.early
		}
		result[i] = r
	}
	return result
}

// onlyLeaves reports whether a block is a lone return, or one branch's own way to a return.
func (g *graph) onlyLeaves(i int32) bool {
	b := &g.blocks[i]
	return b.loneReturn() || len(b.prior) == 1 && (len(b.next) == 0 || len(b.next) == 1 && g.blocks[b.next[0]].loneReturn())
}

func (b *basicBlock) loneReturn() bool { return len(b.next) == 0 && b.first == b.last }

// exitEdges returns each block's successors, with len(g.blocks) for the function's end. If
// skipReturns, a block that can either leave or go on only goes on.
func (g *graph) exitEdges(skipReturns bool) [][]int32 {
	end := int32(len(g.blocks))
	edges := make([][]int32, end)
	for i, b := range g.blocks {
		edges[i] = slices.Clone(b.next)
		if len(b.next) == 0 || b.leaves && !skipReturns {
			edges[i] = append(edges[i], end)
		}
		if skipReturns && slices.ContainsFunc(b.next, func(n int32) bool { return !g.onlyLeaves(n) }) {
			edges[i] = slices.DeleteFunc(edges[i], g.onlyLeaves)
		}
	}
	return edges
}

// postDominators returns each block's immediate post-dominator, by the iteration of Cooper, Harvey
// and Kennedy on the reversed graph.
func (g *graph) postDominators(skipReturns bool) []int32 {
	edges := g.exitEdges(skipReturns)
	end := int32(len(g.blocks))
	g.giveWaysOut(edges)
	order := newBackwardSearch(edges).from(end)
	rank, dominator := make([]int, end+1), make([]int32, end+1)
	for i, block := range order {
		rank[block], dominator[block] = i, nowhere
	}
	dominator[end] = end
	common := func(a, b int32) int32 {
		for a != b {
			if rank[a] < rank[b] {
				a = dominator[a]
			} else {
				b = dominator[b]
			}
		}
		return a
	}
	for changed := true; changed; {
		changed = false
		for _, block := range slices.Backward(order[:end]) {
			best := int32(nowhere)
			for _, next := range edges[block] {
				switch {
				case dominator[next] == nowhere:
				case best == nowhere:
					best = next
				default:
					best = common(best, next)
				}
			}
			changed = changed || best != dominator[block]
			dominator[block] = best
		}
	}
	return dominator
}

// giveWaysOut adds edges until every block can reach the end. A loop gets back the last way out
// that exitEdges took from it; an endless one gets a made-up way.
func (g *graph) giveWaysOut(edges [][]int32) {
	end := int32(len(g.blocks))
	search := newBackwardSearch(edges)
	search.from(end)
	for _, endless := range []bool{false, true} {
		for block := end - 1; block >= 0; block-- {
			switch b := &g.blocks[block]; {
			case search.seen[block]:
				continue
			case len(edges[block]) < len(b.next):
				edges[block] = slices.Clone(b.next)
			case b.leaves || endless:
				edges[block] = append(edges[block], end)
			default:
				continue
			}
			search.from(block)
		}
	}
}

// A backwardSearch goes depth first against the edges.
type backwardSearch struct {
	prior [][]int32 // the edges that it has yet to follow
	seen  []bool
}

func newBackwardSearch(edges [][]int32) *backwardSearch {
	s := &backwardSearch{make([][]int32, len(edges)+1), make([]bool, len(edges)+1)}
	for block, next := range edges {
		for _, n := range next {
			s.prior[n] = append(s.prior[n], int32(block))
		}
	}
	return s
}

// from returns, in postorder, the blocks not seen before that lead to one.
func (s *backwardSearch) from(start int32) (order []int32) {
	s.seen[start] = true
	for stack := []int32{start}; len(stack) > 0; {
		top := stack[len(stack)-1]
		if len(s.prior[top]) == 0 {
			order, stack = append(order, top), stack[:len(stack)-1]
			continue
		}
		block := s.prior[top][0]
		if s.prior[top] = s.prior[top][1:]; !s.seen[block] {
			s.seen[block], stack = true, append(stack, block)
		}
	}
	return order
}

// leadsTo reports whether control can get from one step to another.
func (g *graph) leadsTo(from, to int) bool {
	start, goal := g.blockOf[from], g.blockOf[to]
	if start == goal && from < to {
		return true
	}
	seen := make([]bool, len(g.blocks))
	for work := []int32{start}; len(work) > 0; work = work[1:] {
		for _, next := range g.blocks[work[0]].next {
			if !seen[next] {
				seen[next], work = true, append(work, next)
			}
		}
	}
	return seen[goal]
}
