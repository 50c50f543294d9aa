package lower

import (
	"slices"

	"warpline/isa/cuda/internal/ir"
	"warpline/isa/cuda/internal/limits"
	"warpline/isa/cuda/internal/source"
	"warpline/isa/cuda/internal/syntax"
	"warpline/isa/cuda/internal/types"
)

func (g *generator) statement(s *syntax.Stmt) {
	if s == nil {
		return
	}
	if g.b.Pos = s.Pos; s.Pos.InUserCode() {
		g.where = s.Pos
	}
	switch s.Kind {
	case syntax.ExprStmt:
		if o := g.expr(s.Expr); o.overloads != nil {
			source.Fail(s.Pos, "add ( ) after it", "%s is named but not called", o.overloads.name)
		}
	case syntax.DeclStmt:
		for _, d := range s.Decls {
			g.declaration(d)
		}
	case syntax.Case:
		g.caseLabel(s)
	case syntax.Label, syntax.Goto:
		g.labelOrGoto(s)
	case syntax.Break:
		if g.breaks == nil {
			source.Fail(s.Pos, "to leave the function, use return", "break must be inside a loop or a switch")
		}
		g.leave(g.breaks)
	case syntax.Continue:
		if g.loops == nil {
			source.Fail(s.Pos, "to leave the function, use return", "continue must be inside a loop")
		}
		g.leave(g.loops)
	case syntax.Return:
		g.returnStatement(s)
	case syntax.AsmStmt:
		g.asm(s)
	default:
		g.within(g.scope.child(), func() { g.compound(s) })
	}
}

// compound does the statements that open a scope.
func (g *generator) compound(s *syntax.Stmt) {
	g.module.Descend()
	g.statement(s.Init)
	switch s.Kind {
	case syntax.Block:
		for _, inner := range s.List {
			g.statement(inner)
		}
	case syntax.If:
		g.ifStatement(s)
	case syntax.For, syntax.DoWhile:
		g.loop(s, func(yes, no *ir.Block) { g.branch(s.Expr, yes, no) }, func() { g.statement(s.Body) }, func() {
			if s.Step != nil {
				g.expr(s.Step)
			}
		})
	case syntax.RangeFor:
		g.rangeFor(s)
	case syntax.Switch:
		g.switchStatement(s)
	}
}

func (g *generator) jump(target *ir.Block) {
	g.b.Block.Pos = g.b.Pos
	g.b.Block.Jump(target)
}

// continueIn ends the current block with a jump to next, and goes on there.
func (g *generator) continueIn(next *ir.Block) {
	g.jump(next)
	g.b.Block = next
}

// leave jumps away. Any code that follows goes in a block that nothing reaches.
func (g *generator) leave(target *ir.Block) {
	g.jump(target)
	g.b.Block = g.f.NewBlock()
}

func (g *generator) branchOn(cond *ir.Value, yes, no *ir.Block) {
	switch {
	case cond.Is(1):
		g.jump(yes)
	case cond.Is(0):
		g.jump(no)
	default:
		g.b.Block.Pos = g.b.Pos
		g.b.Block.Branch(cond, yes, no)
	}
}

// branch goes to yes or no by condition e, evaluating no more of it than it must. A nil e is true.
func (g *generator) branch(e *syntax.Expr, yes, no *ir.Block) {
	if e == nil {
		g.jump(yes)
		return
	}
	if e.Kind != syntax.Binary || e.Text != "&&" && e.Text != "||" {
		g.branchOn(g.truth(g.expr(e)), yes, no)
		return
	}
	right := g.f.NewBlock()
	g.module.Descend()
	if e.Text == "&&" {
		g.branch(e.X, right, no)
	} else {
		g.branch(e.X, yes, right)
	}
	g.b.Block = right
	g.branch(e.Y, yes, no)
}

func (g *generator) ifStatement(s *syntax.Stmt) {
	if s.Constexpr {
		if g.constantInt(g.scope, s.Expr) != 0 {
			g.statement(s.Body)
		} else {
			g.statement(s.Else)
		}
		return
	}
	yes, after := g.f.NewBlock(), g.f.NewBlock()
	no := after
	if s.Else != nil {
		no = g.f.NewBlock()
	}
	g.branch(s.Expr, yes, no)
	g.b.Block = yes
	g.statement(s.Body)
	if s.Else != nil {
		g.jump(after)
		g.b.Block = no
		g.statement(s.Else)
	}
	g.continueIn(after)
}

// loop makes a rotated loop: the test comes once before it and again at its bottom, so that
// each trip takes one branch and not two.
func (g *generator) loop(s *syntax.Stmt, test func(yes, no *ir.Block), body, step func()) {
	entry, header, next, after := g.f.NewBlock(), g.f.NewBlock(), g.f.NewBlock(), g.f.NewBlock()
	if s.Count != nil {
		header.Unroll = int(min(max(g.constantInt(g.scope, s.Count), 1), limits.Unrolled))
	} else if s.Unroll {
		header.Unroll = ir.UnrollFully
	}
	if s.Kind == syntax.DoWhile {
		g.jump(entry)
	} else {
		test(entry, after)
	}
	g.b.Block = entry
	g.continueIn(header)
	breaks, loops := g.breaks, g.loops
	g.breaks, g.loops = after, next
	body()
	g.breaks, g.loops = breaks, loops
	g.continueIn(next)
	g.b.Pos = s.Pos
	step()
	test(header, after)
	g.b.Block = after
}

func (g *generator) rangeFor(s *syntax.Stmt) {
	over := g.expr(s.Expr)
	if over.list != nil && len(over.list.items) > 0 {
		over = g.construct(g.arrayOf(g.typed(over.list.items[0]).typ.Decayed(), types.Unsized, s.Pos), over)
	}
	var begin, end operand
	if over.is(types.Array) {
		begin = g.value(over)
		end = g.advance(begin, g.integer(longType, over.typ.Len), false)
	} else if over.is(types.Struct) {
		begin, end = g.callMethod(over, "begin"), g.callMethod(over, "end")
	}
	if !begin.is(types.Pointer) || !end.is(types.Pointer) {
		source.Fail(s.Expr.Pos, "loop over an index instead", "a range-for needs an array, but this is %s", over.describe())
	}
	count, index := g.operate("-", end, begin, s.Pos), g.temporary(longType)
	if over.is(types.Array) {
		count = g.integer(longType, over.typ.Len)
	}
	g.store(index, g.b.Const(ir.I64, 0))
	g.loop(s, func(yes, no *ir.Block) { g.branchOn(g.b.Compare(ir.Less, g.load(index), count.val), yes, no) }, func() {
		d, item := s.Decls[0], g.at(begin.typ.Elem, g.advance(begin, g.value(index), false).val)
		g.localVariable(d, g.deduceAuto(g.scope, d.Type, item), &item)
		g.statement(s.Body)
	}, func() { g.store(index, g.b.With(ir.Add, g.load(index), 1)) })
}

func (g *generator) callMethod(object operand, name string) operand {
	methods := g.find(g.records[object.typ.Named].scope, name)
	if len(methods) == 0 || methods[0].kind != functionSymbol {
		source.Fail(object.pos, "", "%s has no method %s", object.typ, name)
	}
	return g.value(g.callOperand(operand{overloads: &overloads{name: name, symbols: methods, object: &object}}, nil, object.pos))
}

// A switch becomes a chain of comparisons, which grows as its cases are met.
type switchState struct {
	value     operand
	chain     *ir.Block
	otherwise *ir.Block
	seen      map[*ir.Value]bool
}

func (g *generator) switchStatement(s *syntax.Stmt) {
	value := g.scalar(g.expr(s.Expr))
	if !value.typ.IsInteger() {
		source.Fail(s.Expr.Pos, "use if and else", "switch needs a whole number, but this is %s", value.typ)
	}
	outer, breaks := g.cases, g.breaks
	state := &switchState{value: g.convertScalar(value, value.typ.Promoted()), chain: g.b.Block, seen: map[*ir.Value]bool{}}
	g.cases, g.breaks, g.b.Block = state, g.f.NewBlock(), g.f.NewBlock()
	g.statement(s.Body)
	if state.otherwise == nil {
		state.otherwise = g.breaks
	}
	state.chain.Jump(state.otherwise)
	g.continueIn(g.breaks)
	g.cases, g.breaks = outer, breaks
}

func (g *generator) caseLabel(s *syntax.Stmt) {
	state := g.cases
	if state == nil {
		source.Fail(s.Pos, "", "a case must be inside a switch")
	}
	here := g.f.NewBlock()
	g.jump(here)
	var key *ir.Value
	if s.Expr == nil {
		state.otherwise = here
	} else {
		key = g.b.Const(state.value.val.Type, g.constantInt(g.scope, s.Expr))
		g.b.Block, state.chain = state.chain, g.f.NewBlock()
		g.branchOn(g.b.Compare(ir.Equal, state.value.val, key), here, state.chain)
	}
	if state.seen[key] {
		source.Fail(s.Pos, "", "the switch already has this case")
	}
	state.seen[key], g.b.Block = true, here
}

type label struct {
	first   *syntax.Stmt
	block   *ir.Block
	defined bool
}

func (g *generator) labelOrGoto(s *syntax.Stmt) {
	i := slices.IndexFunc(g.labels, func(l *label) bool { return l.first.Label == s.Label })
	if i < 0 {
		i, g.labels = len(g.labels), append(g.labels, &label{first: s, block: g.f.NewBlock()})
	}
	l := g.labels[i]
	if s.Kind == syntax.Goto {
		g.leave(l.block)
		return
	}
	if l.defined {
		source.Fail(s.Pos, "", "the label %s appears twice", s.Label)
	}
	l.defined = true
	g.continueIn(l.block)
}

func (g *generator) checkLabels() {
	for _, l := range g.labels {
		if !l.defined {
			source.Fail(l.first.Pos, "", "there is no label %s in this function", l.first.Label)
		}
	}
}
