// Package brig turns BRIG, the binary form of HSAIL 1.0, into HSAIL text. The text is then parsed
// like any other, so the two forms cannot differ in meaning.
package brig

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"strings"

	"warpline/isa"
)

const (
	magic       = "HSA BRIG"
	headerBytes = 104
)

// Is reports whether a file that starts with head is BRIG, or an ELF file, which may wrap it.
func Is(head []byte) bool {
	return bytes.HasPrefix(head, []byte(magic)) || bytes.HasPrefix(head, []byte(elf.ELFMAG))
}

// Disassemble returns the module in a BRIG file as text.
func Disassemble(file string, contents []byte) (text string, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *isa.Error:
			r.File = file
			err = r
		default:
			panic(r)
		}
	}()
	if len(contents) > MaxBytes {
		return "", isa.Errorf(file, 0, "the BRIG file is larger than %d MiB", MaxBytes>>20)
	}
	if bytes.HasPrefix(contents, []byte(elf.ELFMAG)) {
		contents = unwrap(contents)
	}
	d := open(contents)
	d.module()
	return d.text.String(), nil
}

// damaged ends the disassembly, which recovers the error.
func damaged(format string, args ...any) {
	panic(isa.Errorf("", 0, "the BRIG file is damaged: %s", fmt.Sprintf(format, args...)).
		Advise("copy or assemble it again"))
}

// unwrap returns the .brig section of an ELF file.
func unwrap(contents []byte) []byte {
	f, err := elf.NewFile(bytes.NewReader(contents))
	if err != nil {
		damaged("its ELF wrapper cannot be read (%v)", err)
	}
	s := f.Section(".brig")
	if s == nil {
		panic(isa.Errorf("", 0, "the ELF file has no .brig section").
			Advise("machine code cannot be run: give BRIG, HSAIL or PTX"))
	}
	return bytesOf(contents).part(s.Offset, s.FileSize, "the .brig section")
}

// bytesOf is a part of the file. Reading past its end ends the disassembly.
type bytesOf []byte

func (b bytesOf) part(at, size uint64, what string) bytesOf {
	if at > uint64(len(b)) || size > uint64(len(b))-at {
		damaged("%s (%d bytes at offset %d) is out of range", what, size, at)
	}
	return b[at : at+size]
}

func (b bytesOf) field(at, size uint64) []byte { return b.part(at, size, "a field of an entry") }

func (b bytesOf) u8(at uint64) int     { return int(b.field(at, 1)[0]) }
func (b bytesOf) u16(at uint64) int    { return int(binary.LittleEndian.Uint16(b.field(at, 2))) }
func (b bytesOf) u32(at uint64) uint64 { return uint64(binary.LittleEndian.Uint32(b.field(at, 4))) }
func (b bytesOf) u64(at uint64) uint64 { return binary.LittleEndian.Uint64(b.field(at, 8)) }

// kind returns the kind of an entry of the code or operand section.
func (b bytesOf) kind() int { return b.u16(2) }

// A section is one of the three that hold a module. Offsets into it count its header.
type section struct {
	name  string
	bytes bytesOf
	first uint64 // the offset of its first entry
}

// entry returns the entry at an offset of the code or operand section.
func (s section) entry(at uint64) bytesOf {
	if at < s.first || at%4 != 0 {
		damaged("no entry of %s can start at offset %d", s.name, at)
	}
	what := "an entry of " + s.name
	size := uint64(s.bytes.part(at, 4, what).u16(0))
	if size < 4 || size%4 != 0 {
		damaged("the entry at offset %d of %s has size %d", at, s.name, size)
	}
	return s.bytes.part(at, size, what)
}

// A disassembler holds a module's sections, and the text made of them so far.
type disassembler struct {
	data, code, operands section

	text  strings.Builder
	limit int // for the length of text

	scope
	indent string
	source uint64 // where the name of the file in the last loc directive lies
}

func open(contents bytesOf) *disassembler {
	if !bytes.HasPrefix(contents, []byte(magic)) {
		panic(isa.Errorf("", 0, "the file does not start with %q", magic).Advise("give BRIG 1.0"))
	}
	if len(contents) < headerBytes {
		damaged("it ends inside its header")
	}
	if major := contents.u32(8); major != 1 {
		panic(isa.Errorf("", 0, "the file is BRIG %d.%d", major, contents.u32(12)).Advise("give BRIG 1.0"))
	}
	if size := contents.u64(16); size > uint64(len(contents)) {
		damaged("it is cut short, to %d of its %d bytes", len(contents), size)
	}
	count := contents.u32(92)
	if count < 3 {
		damaged("it has %d sections, where 3 are needed", count)
	}
	index := contents.part(contents.u64(96), 8*count, "the section index")
	var sections [3]section
	for i, name := range []string{"hsa_data", "hsa_code", "hsa_operand"} {
		at, what := index.u64(8*uint64(i)), "section "+name
		header := contents.part(at, 16, what)
		s := section{name, contents.part(at, header.u64(0), what), header.u32(8)}
		if s.first < 16 || s.first > uint64(len(s.bytes)) {
			damaged("%s has a header of %d bytes", what, s.first)
		}
		sections[i] = s
	}
	return &disassembler{
		data: sections[0], code: sections[1], operands: sections[2],
		limit: min(textAllowance+maxGrowth*len(contents), maxText),
	}
}

// blob returns the bytes at an offset of the data section; offset 0 has none.
func (d *disassembler) blob(at uint64) bytesOf {
	if at == 0 {
		return nil
	}
	const what = "an entry of hsa_data"
	return d.data.bytes.part(at+4, d.data.bytes.part(at, 4, what).u32(0), what)
}

// offsets returns the list at an offset of the data section.
func (d *disassembler) offsets(at uint64) []uint64 {
	b := d.blob(at)
	list := make([]uint64, len(b)/4)
	for i := range list {
		list[i] = b.u32(4 * uint64(i))
	}
	return list
}

func (d *disassembler) print(parts ...string) {
	for _, s := range parts {
		d.text.WriteString(s)
	}
	if d.text.Len() > d.limit {
		damaged("its entries stand for too much text")
	}
}

func (d *disassembler) printf(format string, args ...any) { d.print(fmt.Sprintf(format, args...)) }
