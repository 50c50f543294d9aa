package hsail_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"warpline/isa"
)

const magicCall = "call &__gem5_hsail_op (%r)"

// magic returns a kernel whose odd lanes make a magic call. An input is a constant, a $s or a $d.
func magic(prepare string, inputs ...string) string {
	var formals, names []string
	var block string
	for i, input := range inputs {
		t := "u32"
		if strings.HasPrefix(input, "$d") {
			t = "u64"
		}
		name := fmt.Sprint("%a", i)
		formals, names = append(formals, "arg_"+t+" "+name), append(names, name)
		block += fmt.Sprintf("arg_%s %s; st_arg_%[1]s %[3]s, [%[2]s];\n", t, name, input)
	}
	return kernel("decl prog function &__gem5_hsail_op(arg_u32 %r)("+strings.Join(formals, ", ")+");", prepare+`
		and_b32 $s9, $s1, 1;
		cmp_eq_b1_u32 $c0, $s9, 0;
		cbr_b1 $c0, @even;
		{ arg_u32 %r;`+block+magicCall+" ("+strings.Join(names, ", ")+`); ld_arg_u32 $s0, [%r]; }
	@even:`)
}

func TestMagicResults(t *testing.T) {
	for number, want := range map[int]func(lane uint32) uint32{
		6:  func(lane uint32) uint32 { return (lane / 2) * (lane / 2) }, // the odd numbers below it
		7:  func(uint32) uint32 { return 20 * 20 },
		8:  func(uint32) uint32 { return 0xaaaaaaaa },
		9:  func(uint32) uint32 { return 0xaa },
		10: func(uint32) uint32 { return 0 },
		11: func(uint32) uint32 { return 0 },
		16: func(uint32) uint32 { return 0 },
		17: func(lane uint32) uint32 { return lane / 39 },
		18: func(uint32) uint32 { return 39 },
	} {
		constant := magic("", fmt.Sprint(number), "$s1")
		computed := magic(fmt.Sprintf("add_u32 $s2, $s0, %d;", number), "$s2", "$s1")
		for _, text := range []string{constant, computed} {
			o := run(t, text, 40)
			assert.Equal(t, each(40, func(lane uint32) uint32 { return lane % 2 * want(lane) }), o.words, number)
			assert.Empty(t, o.Stdout())
		}
	}
}

func TestMagicPrints(t *testing.T) {
	const (
		prepare = "neg_s32 $s2, $s1; cvt_s64_s32 $d2, $s2; cvt_f32_u32 $s3, $s1;"
		x8, x16 = " xxxxxxxx", " xxxxxxxxxxxxxxxx"
	)
	table := func(first string, idle string, perLine int) string {
		line := "DB000:" + strings.Repeat(idle, perLine) + "\n"
		return "DB000:" + first + strings.Repeat(idle, perLine-4) + "\n" + strings.Repeat(line, 64/perLine-1) + "\n"
	}
	for inputs, want := range map[string]string{
		"0 $s2 0":    table(x8+" -0000001"+x8+" -0000003", x8, 8),
		"0 $s2 1":    table(x8+" ffffffff"+x8+" fffffffd", x8, 8),
		"1 $d2 0":    table(x16+" -000000000000001"+x16+" -000000000000003", x16, 4),
		"2 $s2 0":    "CU0, WF[0][0], lane 1: -1\nCU0, WF[0][0], lane 3: -3\n",
		"3 $d2 1":    "CU0, WF[0][0], lane 1: 0xffffffffffffffff\nCU0, WF[0][0], lane 3: 0xfffffffffffffffd\n",
		"4 $s3":      table(x8+" 1.000000"+x8+" 3.000000", x8, 8),
		"19 $s1 0 0": table(x8+" 00000001"+x8+" 00000003", x8, 8),
		"19 $s1 0 1": "",
		"20 $d2 1 0": table(x16+" ffffffffffffffff"+x16+" fffffffffffffffd", x16, 4),
		"20 $d2 1 7": "",
	} {
		assert.Equal(t, want, run(t, magic(prepare, strings.Fields(inputs)...), 4).Stdout(), inputs)
	}
	second := run(t, magic("", "19", "$s1", "1", "1"), 128).Stdout()
	assert.True(t, strings.HasPrefix(second, "DB001: xxxxxxxx 00000041 "), second)
	assert.NotContains(t, second, "DB000")
}

func TestBreaks(t *testing.T) {
	o := run(t, magic("", "5"), 8)
	assert.Equal(t, 1, o.breaks)
	assert.Equal(t, "Breakpoint in kernel 0: CU0, WF[0][0], mask 0x00000000000000aa\n", o.Stdout())

	o = run(t, kernel("", "debugtrap_u32 7;"), 8)
	assert.Equal(t, 1, o.breaks)
	assert.Equal(t, "debugtrap 7 in wavefront 0, lane 0\n", o.Stdout())
}

func TestMagicMemory(t *testing.T) {
	const address = `global_u32 %word = 100; lda_global_u64 $d0, [%word]; expand_v2_b32_b64 ($s2, $s3), $d0;`
	readBack := func(text string) string {
		return strings.Replace(text, "@even:", "@even: ld_global_u32 $s0, [%word]; sub_u32 $s0, $s0, $s4;", 1)
	}
	load := run(t, magic(address, "15", "$s3", "$s2"), 4)
	assert.Equal(t, []uint32{0, 100, 0, 100}, load.words)
	requests := load.requests[magicCall+" (%a0, %a1, %a2)"]
	require.Len(t, requests, 1)
	assert.Equal(t, []any{isa.Global, uint64(0b1010)}, []any{requests[0].Space, requests[0].Mask})

	add := run(t, readBack(magic(address+"mov_u32 $s4, 0;", "13", "$s3", "$s2", "$s1")), 4)
	assert.Equal(t, []uint32{104, 104, 104, 104}, add.words)

	// Call 14 adds x, the high word of the address, once for each of the two lanes.
	addHigh := run(t, readBack(magic(address+"mul_u32 $s4, $s3, 2;", "14", "$s3", "$s2")), 4)
	assert.Equal(t, []uint32{100, 100, 100, 100}, addHigh.words)
}

func TestMagicFailures(t *testing.T) {
	for inputs, want := range map[string]string{
		"12 77":  "assertion #77 failed in lane 1",
		"21":     "magic call 21, which does not exist",
		"$s1 0":  "asks for magic call 3, while lane 1 asks for 1",
		"6":      "gives magic call 6 only 1 of its 2 inputs",
		"":       "a magic call with no inputs",
		"15 0 0": "address",
	} {
		assert.ErrorContains(t, failure(t, magic("", strings.Fields(inputs)...)), want)
	}
}
