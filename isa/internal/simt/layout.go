package simt

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// A layout says where a program's buffers and variables lie in device memory, and what they hold
// before the first launch.
type layout struct {
	regions    []*region // by rising address
	buffers    []*region // by place in Setup.Buffers
	variables  map[*Variable]*region
	heapRegion *region
	pages      []page
}

// A region is a buffer, a variable or the heap. No other global or constant address is valid.
type region struct {
	name, typ   string
	space       Space
	base, bytes uint64 // base is generic
	firstPage   int
	buffer      int // place in Setup.Buffers, or -1
}

const (
	// The first buffer lies where a driver might put it. A gap follows each, so that an overrun
	// hits no neighbour and can be blamed on the right buffer.
	firstAddress64, firstAddress32 = 0x7f00_0000_0000, 0x0100_0000
	gap64, gap32                   = 1<<20 + 0x1200, 1<<16 + 0x1200
	// Arguments and constant variables share the constant cache, so they get different addresses.
	argumentsInBank, constantsInBank = 0x210, 0x10000
)

func (p *program) placeMemory() error {
	p.variables = map[*Variable]*region{}
	p.buffers = make([]*region, len(p.setup.Buffers))
	contents := map[*region][]byte{}
	for i, b := range p.setup.Buffers {
		if !b.Variable {
			p.buffers[i] = p.addRegion(region{name: b.Name, typ: b.Type, space: Global, bytes: uint64(len(b.Data)), buffer: i})
			contents[p.buffers[i]] = b.Data
		}
	}
	if err := p.addVariables(); err != nil {
		return err
	}
	if p.module.HeapBytes > 0 {
		p.heapRegion = p.addRegion(region{name: "the heap", space: Global, bytes: uint64(p.module.HeapBytes), buffer: -1})
	}
	if err := p.assignAddresses(); err != nil {
		return err
	}
	for _, v := range p.module.Variables {
		contents[p.variables[v]] = p.firstValue(v)
	}
	zeros := make([]byte, pageBytes)
	for _, r := range p.regions {
		r.firstPage = len(p.pages)
		p.pages = appendPages(p.pages, contents[r], int(r.bytes), zeros)
	}
	return nil
}

// allowed returns a limit on memory, or the setup's own if that is lower.
func (p *program) allowed(bytes int) int {
	if p.setup.MemoryBytes > 0 {
		return min(bytes, p.setup.MemoryBytes)
	}
	return bytes
}

func (p *program) addRegion(r region) *region {
	p.regions = append(p.regions, &r)
	return &r
}

// addVariables gives each module variable a region, and matches the launch's "globals" to them.
func (p *program) addVariables() error {
	byName := map[string]*Variable{}
	total := map[Space]uint64{}
	for _, v := range p.module.Variables {
		p.variables[v] = p.addRegion(region{name: v.Name, typ: v.Type, space: v.Space, bytes: uint64(v.Bytes), buffer: -1})
		if name := strings.TrimPrefix(v.Name, "&"); byName[name] == nil {
			byName[name] = v
		}
		total[v.Space] += uint64(v.Bytes)
		if total[Global] > uint64(p.allowed(MaxVariableBytes)) || total[Constant] > MaxConstantBytes {
			return p.errorf(v.Line, "with `%s`, the variables pass the limit of %d MiB in global memory or %d MiB in constant memory",
				v.Name, p.allowed(MaxVariableBytes)>>20, MaxConstantBytes>>20).Advise("make it smaller")
		}
	}
	for i, b := range p.setup.Buffers {
		if !b.Variable {
			continue
		}
		v := byName[strings.TrimPrefix(b.Name, "&")]
		switch {
		case v == nil:
			return p.errorf(0, "the launch fills `%s`, but the program has no global or constant variable of that name", b.Name).
				Advise(`correct the name under "globals"`)
		case len(b.Data) > v.Bytes && !v.Unsized:
			return p.errorf(v.Line, "the launch gives `%s` %d bytes, but it has only %d", b.Name, len(b.Data), v.Bytes).
				Advise(`lower its count under "globals"`)
		}
		r := p.variables[v]
		r.buffer, r.typ, r.bytes = i, b.Type, max(r.bytes, uint64(len(b.Data)))
		p.buffers[i] = r
	}
	return nil
}

func (p *program) assignAddresses() error {
	bits := p.module.AddressBits
	align := map[*region]uint64{}
	for _, v := range p.module.Variables {
		align[p.variables[v]] = uint64(v.Align)
	}
	global, constant := uint64(firstAddress64), Window(Constant, bits)+constantsInBank
	if bits == 32 {
		global = firstAddress32
	}
	for _, r := range p.regions {
		switch {
		case r.space == Constant:
			r.base = alignUp(constant, max(align[r], 4))
			constant = r.base + r.bytes
		case bits == 32:
			r.base = alignUp(global, max(align[r], 512))
			global = r.base + r.bytes + gap32
		default:
			r.base = alignUp(global, max(align[r], 512))
			global = r.base + 2*r.bytes + gap64
		}
	}
	if global > Window(Shared, bits) || constant > Window(Param, bits) {
		return p.errorf(0, "the buffers do not fit in %d-bit addresses", bits).Advise("make them smaller")
	}
	slices.SortStableFunc(p.regions, func(a, b *region) int { return cmp.Compare(a.base, b.base) })
	return nil
}

// firstValue returns the start of a variable's contents: its initialiser under the launch's data.
func (p *program) firstValue(v *Variable) []byte {
	var given []byte
	if r := p.variables[v]; r.buffer >= 0 {
		given = p.setup.Buffers[r.buffer].Data
	}
	size := len(v.Data)
	for _, pointer := range v.Pointers {
		size = max(size, pointer.Offset+pointer.Bytes)
	}
	if len(given) >= size {
		return given
	}
	data := make([]byte, size)
	copy(data, v.Data)
	for _, pointer := range v.Pointers {
		value := p.entries[pointer.Target.Function]
		if r := p.variables[pointer.Target.Variable]; r != nil {
			value = r.base - Window(r.space, p.module.AddressBits) + pointer.Target.Value
		}
		putElement(data[pointer.Offset:], pointer.Bytes, value>>pointer.Shift)
	}
	copy(data, given)
	return data
}

// below returns the index of the last region that starts at or below an address, or -1.
func (l *layout) below(address uint64) int {
	low, high := 0, len(l.regions)
	for low < high {
		if middle := (low + high) / 2; l.regions[middle].base <= address {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low - 1
}

// regionAt returns the region that holds a generic address, or nil.
func (l *layout) regionAt(address uint64) *region {
	if i := l.below(address); i >= 0 && address-l.regions[i].base < l.regions[i].bytes {
		return l.regions[i]
	}
	return nil
}

// typeBytes returns the size of a launch file's type, or 0 if there is none.
func typeBytes(typ string) int {
	bits, _ := strconv.Atoi(strings.TrimLeft(typ, "bfsu"))
	return bits / 8
}
