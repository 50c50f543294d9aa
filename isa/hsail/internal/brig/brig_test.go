package brig

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"warpline/isa"
	"warpline/isa/hsail/internal/syntax"
)

var le = binary.LittleEndian

func sample(t testing.TB, name string) []byte {
	contents, err := os.ReadFile(filepath.Join("../../testdata/cases", name, name+".brig"))
	require.NoError(t, err)
	return contents
}

// meaning removes what two spellings of one program may differ in.
func meaning(m *syntax.Module) *syntax.Module {
	m.Text = ""
	variables := m.Variables
	for _, f := range m.Functions {
		f.Line, f.EndLine = 0, 0
		variables = slices.Concat(variables, f.Outputs, f.Inputs, f.Variables)
		for i := range f.Controls {
			f.Controls[i].Line = 0
		}
		for _, in := range f.Body {
			in.Line, in.Text = 0, ""
			if in.Rounding == "zeroi" {
				in.Rounding = ""
			}
		}
	}
	for _, v := range variables {
		v.Line = 0
	}
	return m
}

// The BRIG files are HSAILasm's, so this holds the disassembler and the parser against it.
func TestBRIGAndTextGiveTheSameProgram(t *testing.T) {
	files, _ := filepath.Glob("../../testdata/cases/*/*.brig")
	require.NotEmpty(t, files)
	more, _ := filepath.Glob("../../../../../shared/reference/hsail/*/*.brig")
	for _, file := range append(files, more...) {
		contents, err := os.ReadFile(file)
		require.NoError(t, err)
		disassembly, err := Disassemble(file, contents)
		require.NoError(t, err)
		decoded, err := syntax.Parse("", disassembly)
		require.NoError(t, err, file)
		for _, f := range decoded.Functions {
			for _, in := range f.Body {
				require.Nil(t, in.Fault, file)
			}
		}
		text, err := os.ReadFile(strings.TrimSuffix(file, ".brig") + ".hsail")
		require.NoError(t, err)
		parsed, err := syntax.Parse("", string(text))
		require.NoError(t, err, file)
		assert.True(t, assert.ObjectsAreEqual(meaning(parsed), meaning(decoded)), file)
	}
}

func TestDisassemblyReadsAsItWasWritten(t *testing.T) {
	for name, lines := range map[string][]string{
		"compiler_style": {
			"module &compiler_style_module:1:0:$full:$large:$default;", `extension "amd:gcn";`,
			"decl prog function &abort()();", `pragma "vendor", "any text", 42;`, `loc 3 5 "double.cl";`,
			"requiredworkgroupsize 64, 1, 1;", "ld_kernarg_align(8)_width(all)_u64 $d1, [%in];",
			"ld_global_align(4)_const_equiv(2)_u32 $s0, [$d1];", "ret;",
		},
		"switch":      {"sbr_u32 $s3 [@add, @triple, @flip, @add, @join];", "br @join;", "cbr_b1 $c0, @round;"},
		"switch_call": {"scall_u32 $s1 (%r0) (%a0) [&twice, &invert];"},
		"calls":       {"call &scale (%r0) (%a0, %a1);", "ld_arg_u32 $s1, [%v][4];"},
		"segments":    {"readonly_u16 &primes[8] = u16[](2, 3, 5, 7, 11, 13, 17, 19);", "global_s32 &bias = -100;", "barrier;"},
		"immediates":  {"mul_f32 $s0, $s1, -0.1f;", "add_pp_s16x4 $d0, $d1, s16x4(-1, 2, -300, 4);"},
		"histogram":   {"memfence_scar_wg;", "atomicnoret_add_group_rlx_wg_u32 [%local][$s5], 1;"},
	} {
		text, err := Disassemble(name, sample(t, name))
		require.NoError(t, err)
		for _, line := range lines {
			assert.Contains(t, text, line+"\n")
		}
	}
}

// inELF wraps a module as HSAILasm -bif64 does.
func inELF(t testing.TB, sectionName string, module []byte) []byte {
	names := "\x00.shstrtab\x00" + sectionName + "\x00"
	const headers = 4 * 64
	var file bytes.Buffer
	for _, part := range []any{
		elf.Header64{
			Ident: [16]byte{0x7f, 'E', 'L', 'F', 2, 1, 1}, Version: 1,
			Shoff: 64, Ehsize: 64, Shentsize: 64, Shnum: 3, Shstrndx: 1,
		},
		elf.Section64{},
		elf.Section64{Name: 1, Type: uint32(elf.SHT_STRTAB), Off: headers, Size: uint64(len(names))},
		elf.Section64{Name: 11, Type: uint32(elf.SHT_PROGBITS), Off: headers + uint64(len(names)), Size: uint64(len(module))},
		[]byte(names), module,
	} {
		require.NoError(t, binary.Write(&file, le, part))
	}
	return file.Bytes()
}

func TestELFWrapper(t *testing.T) {
	module := sample(t, "switch")
	want, err := Disassemble("a", module)
	require.NoError(t, err)
	wrapped := inELF(t, ".brig", module)
	assert.True(t, Is(module[:8]) && Is(wrapped[:8]) && !Is([]byte("module &a")))
	got, err := Disassemble("a", wrapped)
	require.NoError(t, err)
	assert.Equal(t, want, got)

	_, err = Disassemble("a", inELF(t, ".text", module))
	assert.ErrorContains(t, err, "no .brig section")
	_, err = Disassemble("a", wrapped[:len(wrapped)-1])
	assert.ErrorContains(t, err, "damaged")
}

// find returns the first entry of a kind, which shares its bytes with the file, and its offset.
func find(s section, kind int) (bytesOf, uint32) {
	at := s.first
	for s.entry(at).kind() != kind {
		at += uint64(len(s.entry(at)))
	}
	return s.entry(at), uint32(at)
}

func TestDamage(t *testing.T) {
	code := func(b []byte, kind int) []byte { e, _ := find(open(b).code, kind); return e }
	for want, damage := range map[string]func(b []byte){
		"does not start with":     func(b []byte) { b[0] = 'h' },
		"is BRIG 2.0":             func(b []byte) { b[8] = 2 },
		"it has 2 sections":       func(b []byte) { b[92] = 2 },
		"the section index":       func(b []byte) { le.PutUint32(b[92:], 1<<32-1) },
		"section hsa_data":        func(b []byte) { le.PutUint64(b[le.Uint64(b[96:]):], 1<<63) },
		"has size 0":              func(b []byte) { le.PutUint16(code(b, formatBasic), 0) },
		"999 is no opcode":        func(b []byte) { le.PutUint16(code(b, formatBasic)[4:], 999) },
		"an entry of hsa_data":    func(b []byte) { le.PutUint32(code(b, formatBasic)[8:], 1<<31) },
		"where it says 65535":     func(b []byte) { le.PutUint16(code(b, kernel)[10:], 65535) },
		"the body of &calls ends": func(b []byte) { le.PutUint32(code(b, kernel)[20:], 4) },
		"contains itself": func(b []byte) {
			d := open(b)
			e, at := find(d.operands, vector)
			le.PutUint32(d.blob(e.u32(4)), at)
		},
	} {
		contents := sample(t, "calls")
		damage(contents)
		_, err := Disassemble("a.brig", contents)
		assert.ErrorContains(t, err, want)
		assert.ErrorContains(t, err, "a.brig: ")
	}
}

func TestEveryPrefixIsRefused(t *testing.T) {
	contents := sample(t, "switch")
	for n := len(magic); n < len(contents); n++ {
		_, err := Disassemble("a", contents[:n])
		require.ErrorContains(t, err, "damaged")
	}
}

func TestLimits(t *testing.T) {
	_, err := Disassemble("a", make([]byte, MaxBytes+1))
	assert.ErrorContains(t, err, "larger than 32 MiB")

	// Every instruction becomes an extension whose name is the whole of the data section.
	contents := sample(t, "load_store")
	d := open(contents)
	le.PutUint32(d.data.bytes[d.data.first:], uint32(len(d.data.bytes))-uint32(d.data.first)-4)
	for at := d.code.first; at < uint64(len(d.code.bytes)); at += uint64(len(d.code.entry(at))) {
		if e := d.code.entry(at); e.kind() >= formatAddress || e.kind() == module {
			le.PutUint16(e[2:], extension)
			le.PutUint32(e[4:], uint32(d.data.first))
		}
	}
	_, err = Disassemble("a", contents)
	assert.ErrorContains(t, err, "too much text")

	contents = sample(t, "load_store")
	d = open(contents)
	header, _ := find(d.code, module)
	le.PutUint32(d.data.bytes[header.u32(4):], maxName+1)
	_, err = Disassemble("a", contents)
	assert.ErrorContains(t, err, "a name has 4097 bytes")
}

func TestNamesThatTextCannotSpell(t *testing.T) {
	contents := sample(t, "switch")
	contents = bytes.Replace(contents, []byte("@flip"), []byte("@join"), 1)
	contents = bytes.Replace(contents, []byte("%out"), []byte("%o-t"), 1)
	text, err := Disassemble("a", contents)
	require.NoError(t, err)
	m, err := syntax.Parse("a", text)
	require.NoError(t, err)
	var targets []int
	for _, label := range m.Functions[0].Body[10].Operands[1].List {
		targets = append(targets, label.Target)
	}
	assert.Equal(t, []int{11, 13, 14, 11, 15}, targets)
}

func TestEveryOpcodeIsKnownToTheParser(t *testing.T) {
	numbers := []int{0xffff}
	for n := range opcodes.words {
		numbers = append(numbers, n)
	}
	for n := range gcnOpcodes.words {
		numbers = append(numbers, firstVendorOpcode+n)
	}
	require.Equal(t, "waveid", opcodeName(136))
	for _, n := range numbers {
		_, err := syntax.Parse("a", "module &m:1:0:$full:$large:$near; kernel &k() { "+opcodeName(n)+" 0; };")
		assert.NoError(t, err)
	}
}

func FuzzDisassemble(f *testing.F) {
	for _, name := range []string{"compiler_style", "switch_call", "segments", "switch"} {
		f.Add(sample(f, name))
	}
	f.Add(inELF(f, ".brig", sample(f, "switch")))
	f.Fuzz(func(t *testing.T, contents []byte) {
		if _, err := Disassemble("a", contents); err != nil {
			require.IsType(t, &isa.Error{}, err)
		}
	})
}
