package opt

import (
	"strings"

	"warpline/isa/cuda/internal/ir"
	"warpline/isa/cuda/internal/source"
)

// An origin is where a pointer came from.
type origin struct {
	root  *ir.Value // the variable, parameter or loaded pointer; nil if there may be several
	space ir.Space
}

type origins struct {
	f     *ir.Func
	known map[*ir.Value]origin
}

func newOrigins(f *ir.Func) *origins { return &origins{f, map[*ir.Value]origin{}} }

// of follows a pointer back through arithmetic and choices.
func (all *origins) of(pointer *ir.Value) origin {
	for pointer.Op == ir.PtrAdd {
		pointer = pointer.Args[0].Current()
	}
	o, ok := all.known[pointer]
	if ok {
		return o
	}
	first := true
	walkSources(pointer, map[*ir.Value]bool{}, func(root *ir.Value) {
		if from := (origin{root, all.spaceOf(root)}); first {
			o, first = from, false
		} else if o.root = nil; from.space != o.space {
			o.space = ir.Generic
		}
	})
	all.known[pointer] = o
	return o
}

func walkSources(v *ir.Value, seen map[*ir.Value]bool, visit func(root *ir.Value)) {
	if v = v.Current(); v.Op == ir.Symbol {
		v = v.Var().Addr
	}
	if seen[v] || v.Is(0) { // a null pointer may as well be in any space
		return
	}
	seen[v] = true
	from := v.Args
	switch v.Op {
	case ir.Phi:
	case ir.Select:
		from = from[1:]
	case ir.PtrAdd, ir.ToSpace:
		from = from[:1]
	default:
		visit(v)
		return
	}
	v.Block.Func.Module.Descend()
	for _, arg := range from {
		walkSources(arg, seen, visit)
	}
}

func (all *origins) spaceOf(root *ir.Value) ir.Space {
	switch {
	case root.Op == ir.Addr:
		return root.Var().Space
	case root.Op == ir.ToGeneric:
		return root.Space
	case root.Op == ir.Param && all.f.Kernel, root.Op == ir.Load && root.Space == ir.Parameter:
		return ir.Global // the host can name no other memory
	}
	return ir.Generic
}

// copyParameters gives a kernel its own copy of each struct parameter that it does more than read.
func copyParameters(f *ir.Func) (changed bool) {
	for _, param := range f.Params {
		if param.Op != ir.Addr || onlyRead(f, param) {
			continue
		}
		own := *param.Var()
		own.Space, changed = ir.Local, true
		local := f.Module.NewVar(own).Addr
		f.Each(func(v *ir.Value) {
			for i, arg := range v.Args {
				if arg == param {
					v.Args[i] = local
				}
			}
		})
		prepend(f.Blocks[0], own.Pos, func(b *ir.Builder) {
			word := ir.IntOfSize(min(own.Align, 8))
			for at := int64(0); at < own.Size; at += word.Size() {
				b.Store(b.With(ir.PtrAdd, local, at), b.Load(word, b.With(ir.PtrAdd, param, at)))
			}
		})
	}
	return changed
}

func onlyRead(f *ir.Func, param *ir.Value) bool {
	derived, ok := map[*ir.Value]bool{param: true}, true
	for range 2 { // a phi may come before its argument
		f.Each(func(v *ir.Value) {
			for i, arg := range v.Args {
				if derived[arg] && v.Op == ir.PtrAdd && i == 0 {
					derived[v] = true
				} else if derived[arg] && v.Op != ir.Load {
					ok = false
				}
			}
		})
	}
	return ok
}

// resolveSpaces finds the state space of each access, and recomputes its address within that space:
// ld.shared with a 32-bit address, and not a generic ld. Where it cannot tell, the access stays generic.
func resolveSpaces(f *ir.Func, optimize bool) {
	f.Order()
	all := newOrigins(f)
	var accesses []*ir.Value
	f.Each(func(v *ir.Value) {
		if v.HasAddress() {
			v.Space, accesses = accessSpace(v, all.of(v.Args[0]).space), append(accesses, v)
		}
		if v.HasAddress() || v.Op == ir.ToSpace {
			raiseAlignment(v, all.of(v.Args[0]).root)
		}
	})
	if optimize {
		markReadOnly(f, all)
	}
	r := relocator{f: f, twins: map[inSpace]*ir.Value{}, after: map[*ir.Value][]*ir.Value{}}
	for _, v := range accesses {
		if v.Space != ir.Generic {
			v.Args[0] = r.within(v.Args[0], v.Space)
		}
	}
	f.Each(func(v *ir.Value) {
		if v.Op == ir.ToSpace && all.of(v.Args[0]).space == v.Space {
			v.ReplaceWith(r.within(v.Args[0], v.Space))
		}
	})
	r.insert()
	f.EachOperand(func(v *ir.Value) {
		if v.Op == ir.Addr {
			r.generic(v)
		}
	})
	r.useGenerics()
}

// raiseAlignment aligns a variable for the widest way that it is used, as nvcc does. Programs rely
// on it when they read a float array as float4s, or hand it to the tensor cores.
func raiseAlignment(use, root *ir.Value) {
	if root == nil || root.Op != ir.Addr || root.Var().Space == ir.Parameter {
		return
	}
	align := int64(use.Align)
	if use.Op == ir.ToSpace {
		align = 16
	} else if use.Op == ir.Inline && strings.HasPrefix(use.Asm().Pieces[0].Text, "wmma") {
		align = 32
	}
	root.Var().Align = max(root.Var().Align, align)
}

func accessSpace(v *ir.Value, space ir.Space) ir.Space {
	switch {
	case space == ir.Constant && v.Op != ir.Load:
		source.Fail(v.Pos, "make it __device__", "this writes to __constant__ memory, which a kernel can only read")
	case space == ir.Local && v.Op == ir.Inline:
		source.Fail(v.Pos, "use a buffer or a __shared__ variable", "this works only on global or shared memory, not on a thread's own variable")
	case space == ir.Generic && v.Aux == ".nc":
		return ir.Global
	case space != ir.Global && space != ir.Generic && v.Op != ir.Inline:
		v.Aux = nil // cache operators are for global memory
	}
	return space
}

// markReadOnly sends loads through the read-only cache where nvcc can: by __restrict__ parameters
// that the kernel never writes through.
func markReadOnly(f *ir.Func, all *origins) {
	written := map[*ir.Value]bool{}
	f.Each(func(v *ir.Value) {
		for _, arg := range v.Args {
			if v.HasEffect() && arg.Type == ir.I64 {
				walkSources(arg, map[*ir.Value]bool{}, func(root *ir.Value) { written[root] = true })
			}
		}
	})
	f.Each(func(v *ir.Value) {
		if v.Op == ir.Load && v.Space == ir.Global && v.Aux == nil && v.Flags&ir.Volatile == 0 {
			if root := all.of(v.Args[0]).root; root != nil && root.Flags&ir.Restrict != 0 && !written[root] {
				v.Aux = ".nc"
			}
		}
	})
}

type inSpace struct {
	pointer *ir.Value
	space   ir.Space
}

// A relocator makes twins of generic pointers. Each goes right after its original.
type relocator struct {
	f     *ir.Func
	twins map[inSpace]*ir.Value
	after map[*ir.Value][]*ir.Value // under nil, at the start of the function
}

func (r *relocator) emit(after *ir.Value, op ir.Op, t ir.Type, args ...*ir.Value) *ir.Value {
	v := r.f.Module.NewValue(op, t, after.Pos, args...)
	if after.Block == nil {
		after, v.Pos = nil, r.f.Pos
	}
	r.after[after] = append(r.after[after], v)
	return v
}

func (r *relocator) within(pointer *ir.Value, space ir.Space) *ir.Value {
	r.f.Module.Descend()
	key := inSpace{pointer, space}
	if twin := r.twins[key]; twin != nil {
		return twin
	}
	t := ir.I64
	if space == ir.Shared {
		t = ir.I32
	}
	var twin *ir.Value
	switch pointer.Op {
	case ir.Const:
		twin = r.f.Module.Const(t, pointer.Imm)
	case ir.Addr:
		twin = r.emit(pointer, ir.Symbol, t)
		twin.Aux = pointer.Aux
	case ir.ToGeneric:
		twin = pointer.Args[0]
	case ir.PtrAdd:
		twin = r.emit(pointer, ir.PtrAdd, t, r.within(pointer.Args[0], space), r.narrow(pointer, pointer.Args[1], t, 4))
	case ir.Select:
		twin = r.emit(pointer, ir.Select, t, pointer.Args[0], r.within(pointer.Args[1], space), r.within(pointer.Args[2], space))
	case ir.Phi:
		twin = pointer.Block.NewPhi(t)
		r.twins[key] = twin
		for _, arg := range pointer.Args {
			twin.Args = append(twin.Args, r.within(arg, space))
		}
	default:
		twin = r.emit(pointer, ir.ToSpace, t, pointer)
		twin.Space = space
	}
	r.twins[key] = twin
	return twin
}

// narrow computes an offset in type t.
func (r *relocator) narrow(at, offset *ir.Value, t ir.Type, depth int) *ir.Value {
	switch op := offset.Op; {
	case offset.Type == t:
		return offset
	case op == ir.Const:
		return r.f.Module.Const(t, offset.Imm)
	case (op == ir.SExt || op == ir.ZExt) && offset.Args[0].Type == t:
		return offset.Args[0]
	case (op == ir.Mul || op == ir.Add || op == ir.Sub) && depth > 0:
		return r.emit(at, op, t, r.narrow(at, offset.Args[0], t, depth-1), r.narrow(at, offset.Args[1], t, depth-1))
	}
	return r.emit(at, ir.Trunc, t, offset)
}

// generic makes the generic address of a variable from the one in its own space.
func (r *relocator) generic(addr *ir.Value) {
	if key := (inSpace{addr, ir.Generic}); r.twins[key] == nil {
		space := addr.Var().Space
		delete(r.twins, inSpace{addr, space})
		r.twins[key] = r.emit(addr, ir.ToGeneric, ir.I64, r.within(addr, space))
		r.twins[key].Space = space
	}
}

func (r *relocator) useGenerics() {
	swap := func(v **ir.Value) {
		if *v != nil && (*v).Op == ir.Addr {
			*v = r.twins[inSpace{*v, ir.Generic}]
		}
	}
	for _, b := range r.f.Blocks {
		b.Each(func(v *ir.Value) {
			for i := range v.Args {
				swap(&v.Args[i])
			}
		})
		swap(&b.Control)
	}
	r.insert()
	removeDeadCode(r.f)
}

// insert puts the twins made so far in their blocks.
func (r *relocator) insert() {
	for i, b := range r.f.Blocks {
		old := b.Values
		b.Values = make([]*ir.Value, 0, len(old))
		follow := func(v *ir.Value) {
			for _, twin := range r.after[v] {
				b.Append(twin)
			}
		}
		if i == 0 {
			follow(nil)
		}
		for _, v := range old {
			if b.Append(v); v.Type == ir.I64 {
				follow(v)
			}
		}
	}
	clear(r.after)
	r.f.Sweep()
}
