package lower

import (
	"math/bits"

	"warpline/isa/cuda/internal/ir"
	"warpline/isa/cuda/internal/source"
	"warpline/isa/cuda/internal/syntax"
	"warpline/isa/cuda/internal/types"
)

// The operation of each arithmetic operator: on signed integers, unsigned ones and floats.
var arithmetic = map[string][3]ir.Op{
	"+": {ir.Add, ir.Add, ir.FAdd}, "-": {ir.Sub, ir.Sub, ir.FSub}, "*": {ir.Mul, ir.Mul, ir.FMul},
	"/": {ir.SDiv, ir.UDiv, ir.FDiv}, "%": {ir.SRem, ir.URem},
	"&": {ir.And, ir.And}, "|": {ir.Or, ir.Or}, "^": {ir.Xor, ir.Xor}, "<<": {ir.Shl, ir.Shl}, ">>": {ir.AShr, ir.LShr},
}

var comparisons = map[string]ir.Cond{
	"==": ir.Equal, "!=": ir.NotEqual, "<": ir.Less, "<=": ir.Less | ir.Equal, ">": ir.Greater, ">=": ir.Greater | ir.Equal,
}

func (g *generator) unary(e *syntax.Expr) operand {
	if e.Text == "++" || e.Text == "--" {
		return g.increment(e)
	}
	x := g.exprFor(e.X, e.Text == "&")
	if g.b.Pos = e.Pos; e.Text == "&" {
		if x = g.typed(x); x.val != nil && x.val.Op == ir.FuncAddr {
			return x
		} else if !x.place && (x.val == nil || e.X.Kind != syntax.Ident) {
			source.Fail(e.Pos, "store it in a variable first", "& needs a variable, but this is only a value")
		}
		return g.result(types.PointerTo(x.typ), g.materialize(x).val)
	}
	if o, ok := g.overloadedOperator(e.Text, e.Pos, x); ok {
		return o
	}
	if e.Text == "!" {
		return g.result(boolType, g.b.Not(g.truth(x)))
	}
	switch x = g.scalar(x); {
	case e.Text == "*" && x.is(types.Pointer):
		return g.at(x.typ.Elem, x.val)
	case e.Text == "*" || !x.typ.IsArithmetic() || e.Text == "~" && x.typ.IsFloat():
		source.Fail(e.Pos, "", "%s cannot be put before %s", e.Text, x.typ)
	}
	switch x = g.convertScalar(x, x.typ.Promoted()); {
	case e.Text == "~":
		x.val = g.b.Not(x.val)
	case e.Text == "-" && x.typ.IsFloat():
		x.val = g.b.Op(ir.FNeg, x.val.Type, x.val)
	case e.Text == "-":
		return g.operate("-", g.integer(x.typ, 0), x, e.Pos)
	}
	return x
}

func (g *generator) binary(e *syntax.Expr) operand {
	switch e.Text {
	case ",":
		g.expr(e.X)
		return g.expr(e.Y)
	case "&&", "||":
		return g.logical(e)
	}
	x := g.typed(g.expr(e.X))
	if x.typ.Kind != types.Struct {
		x = g.value(x)
	}
	y := g.expr(e.Y)
	if o, ok := g.overloadedOperator(e.Text, e.Pos, x, y); ok {
		return o
	}
	return g.operate(e.Text, g.scalar(x), g.scalar(y), e.Pos)
}

// operate applies a built-in binary operator to two values.
func (g *generator) operate(op string, x, y operand, pos source.Pos) operand {
	g.b.Pos = pos
	if !x.typ.IsArithmetic() || !y.typ.IsArithmetic() {
		return g.pointerOperate(op, x, y, pos)
	}
	t, right := types.Common(x.typ, y.typ), types.Common(x.typ, y.typ)
	if (op == "<<" || op == ">>") && !t.IsFloat() {
		t, right = x.typ.Promoted(), intType
	}
	a, b := g.convertScalar(x, t).val, g.convertScalar(y, right).val
	if cond, ok := comparisons[op]; ok {
		return g.compare(cond, t, a, b)
	}
	ops := arithmetic[op]
	code := signedOr(t, ops[0], ops[1])
	if t.IsFloat() {
		if code = ops[2]; code == ir.Const {
			source.Fail(pos, "convert with (int), or for a remainder use fmodf", "%s works only on whole numbers, not on %s", op, t)
		}
	}
	v := g.b.Binary(code, a, b)
	if t.IsSigned() && !v.IsConst() && (code == ir.Add || code == ir.Sub || code == ir.Mul) {
		v.Flags |= ir.NoWrap
	}
	return g.result(t, v)
}

func (g *generator) compare(cond ir.Cond, t *types.Type, a, b *ir.Value) operand {
	switch {
	case t.IsFloat() && cond == ir.NotEqual:
		cond |= ir.Unordered
	case !t.IsFloat() && !t.IsSigned() && cond != ir.Equal && cond != ir.NotEqual:
		cond |= ir.Unsigned
	}
	return g.result(boolType, g.b.Compare(cond, a, b))
}

func (g *generator) pointerOperate(op string, x, y operand, pos source.Pos) operand {
	cond, compares := comparisons[op]
	isPointer := func(o operand) bool { return o.is(types.Pointer) || isNull(o) }
	switch {
	case (op == "+" || op == "-") && x.is(types.Pointer) && y.typ.IsInteger():
		return g.advance(x, y, op == "-")
	case op == "+" && y.is(types.Pointer) && x.typ.IsInteger():
		return g.advance(y, x, false)
	case op == "-" && x.is(types.Pointer) && y.is(types.Pointer):
		bytes, size := g.b.Binary(ir.Sub, x.val, y.val), max(g.sizeOf(x.typ.Elem, pos), 1)
		if size&(size-1) == 0 {
			return g.result(longType, g.b.With(ir.AShr, bytes, int64(bits.TrailingZeros64(uint64(size)))))
		}
		return g.result(longType, g.b.With(ir.SDiv, bytes, size))
	case compares && isPointer(x) && isPointer(y):
		return g.compare(cond, sizeType, g.b.Resize(x.val, ir.I64, false), g.b.Resize(y.val, ir.I64, false))
	}
	advice := ""
	if x.is(types.Struct) || y.is(types.Struct) {
		advice = "work on the fields one by one, or define operator" + op
	} else if x.is(types.Pointer) || y.is(types.Pointer) {
		advice = "pick an element with [ ]"
	}
	source.Fail(pos, advice, "%s cannot be used on %s and %s", op, x.typ, y.typ)
	return operand{}
}

// advance moves a pointer by count elements.
func (g *generator) advance(pointer, count operand, back bool) operand {
	size := int64(1)
	if pointer.typ.Elem.Kind != types.Void {
		size = g.sizeOf(pointer.typ.Elem, pointer.pos)
	}
	if back {
		size = -size
	}
	bytes := g.b.With(ir.Mul, g.convertScalar(count, longType).val, size)
	return g.result(pointer.typ, g.b.Binary(ir.PtrAdd, pointer.val, bytes))
}

func (g *generator) checkAssignable(o operand) {
	switch {
	case o.typ != nil && o.typ.Const:
		source.Fail(o.pos, "remove the const from its declaration, or write somewhere else", "this is const, so it cannot be changed")
	case o.is(types.Array):
		source.Fail(o.pos, "copy its elements in a loop", "a whole array cannot be assigned")
	case !o.place || o.temporary && !o.is(types.Struct):
		source.Fail(o.pos, "to compare, write ==", "this is not a variable, so it cannot be changed")
	}
	root := o.val
	for root.Op == ir.PtrAdd {
		root = root.Args[0]
	}
	if v := root.Var(); v != nil && v.Space == ir.Constant {
		source.Fail(o.pos, "fill it from the launch file's globals, or make it __device__", "%s is __constant__, so a kernel cannot change it", v.Name)
	}
}

func (g *generator) assign(e *syntax.Expr) operand {
	y := g.expr(e.Y)
	if y.typ != nil && y.typ.IsScalar() { // C++17 evaluates the right side first
		y = g.value(y)
	}
	x := g.exprFor(e.X, true)
	if o, ok := g.overloadedOperator(e.Text, e.Pos, x, y); ok {
		return o
	}
	g.checkAssignable(x)
	if e.Text != "=" {
		y = g.operate(e.Text[:len(e.Text)-1], g.value(x), g.scalar(y), e.Pos)
		if x.is(types.Enum) {
			y = g.convertScalar(y, x.typ)
		}
	}
	y = g.convert(y, x.typ)
	if g.b.Pos = e.Pos; x.is(types.Struct) {
		g.copy(x, y)
		return x
	}
	g.store(x, y.val)
	if x.typ.Volatile { // it must not be read again
		return y
	}
	return x
}

// increment does ++ and --, before or after.
func (g *generator) increment(e *syntax.Expr) operand {
	args := []operand{g.exprFor(e.X, true), g.integer(intType, 0)}
	if e.Kind == syntax.Unary {
		args = args[:1]
	}
	if o, ok := g.overloadedOperator(e.Text, e.Pos, args...); ok {
		return o
	}
	x := args[0]
	g.checkAssignable(x)
	old := g.value(x)
	changed := g.convertScalar(g.operate(e.Text[:1], old, g.integer(intType, 1), e.Pos), x.typ)
	g.store(x, changed.val)
	if e.Kind == syntax.Postfix {
		return old
	}
	return changed
}

// logical returns the value of && or ||.
func (g *generator) logical(e *syntax.Expr) operand {
	settled := g.integer(boolType, 0) // the left side's value that decides the result
	if e.Text == "||" {
		settled = g.integer(boolType, 1)
	}
	left := g.truth(g.expr(e.X))
	if left == settled.val {
		return settled
	} else if left.IsConst() {
		return g.result(boolType, g.truth(g.expr(e.Y)))
	}
	right, after := g.f.NewBlock(), g.f.NewBlock()
	if e.Text == "||" {
		g.branchOn(left, after, right)
	} else {
		g.branchOn(left, right, after)
	}
	g.b.Block = right
	v := g.truth(g.expr(e.Y))
	g.continueIn(after)
	return g.result(boolType, after.NewPhi(ir.Pred, settled.val, v))
}

// conditional does ?:. The two sides are made first, and converted once their common type is known.
func (g *generator) conditional(e *syntax.Expr, wantPlace bool) operand {
	ends := [2]*ir.Block{g.f.NewBlock(), g.f.NewBlock()}
	g.branch(e.X, ends[0], ends[1])
	taken := [2]bool{len(ends[0].Preds) > 0, len(ends[1].Preds) > 0}
	var sides [2]operand
	for i, side := range []*syntax.Expr{e.Y, e.Z} {
		g.b.Block = ends[i]
		sides[i] = g.typed(g.exprFor(side, wantPlace))
		ends[i] = g.b.Block
	}
	x, y := sides[0], sides[1]
	keepsPlace := wantPlace && x.place && y.place && types.Similar(x.typ, y.typ) && (x.typ.Kind != types.Struct || !x.temporary && !y.temporary)
	t := x.typ.Qualified(y.typ.Const, y.typ.Volatile)
	var result operand
	if !keepsPlace {
		if t = g.commonType(x, y, e.Pos); t.Kind == types.Struct {
			result = g.temporary(t)
		}
	}
	after := g.f.NewBlock()
	for i := range sides {
		if g.b.Block = ends[i]; result.place {
			g.initialize(result, sides[i])
		} else if !keepsPlace && t.Kind != types.Void {
			sides[i] = g.convert(sides[i], t)
		}
		g.continueIn(after)
	}
	if result.place || t.Kind == types.Void {
		result.typ = t
		return result
	}
	v := sides[0].val
	if !taken[0] {
		v = sides[1].val
	}
	if !v.IsConst() || taken[0] && taken[1] {
		v = after.NewPhi(v.Type, sides[0].val, sides[1].val)
	}
	if keepsPlace {
		return g.at(t, v)
	}
	return g.result(t, v)
}

func (g *generator) commonType(x, y operand, pos source.Pos) *types.Type {
	a, b := x.typ.Decayed(), y.typ.Decayed()
	switch {
	case types.Same(a, b):
		return a
	case a.IsArithmetic() && b.IsArithmetic():
		return types.Common(a, b)
	case b.Kind != types.Bool && g.cost(x, b, true) < impossible && (a.Kind == types.Struct || g.cost(y, a, true) >= impossible):
		return b
	case g.cost(y, a, true) < impossible:
		return a
	}
	source.Fail(pos, "give both the same type", "the two sides of ?: are %s and %s", a, b)
	return nil
}
