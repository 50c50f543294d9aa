package tensor

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"warpline/isa/internal/simt/alu"
)

// registers spreads a matrix over a fragment's registers.
func registers(f Fragment, at func(row, column int) float64) []*alu.Row {
	rows := make([]*alu.Row, f.Registers)
	for i := range rows {
		rows[i] = &alu.Row{}
	}
	for lane := range 32 {
		for i := range f.PerLane {
			v := at(f.At(lane, i))
			x := uint64(int64(v))
			if f.element.float != alu.NoType {
				x = alu.FromFloat64(f.element.float, alu.Mode{}, v)
			}
			row, shift := f.holder(rows, i)
			row[lane] |= x & (1<<f.Bits - 1) << shift
		}
	}
	return rows
}

func mnemonics() (list []string) {
	for _, f := range families {
		suffix := ""
		if f.factors == "b1" {
			suffix = ".and.popc"
		}
		for factor := range strings.FieldsSeq(f.factors) {
			for sum := range strings.FieldsSeq(f.sums) {
				types := ".row.col." + sum + "." + factor + "." + factor + "." + sum + suffix
				for shape := range strings.FieldsSeq(f.mma) {
					list = append(list, "mma.sync.aligned."+shape+types)
				}
				for shape := range strings.FieldsSeq(f.wmma) {
					list = append(list, "wmma.mma.sync.aligned."+shape+types)
				}
			}
		}
	}
	return list
}

// Small whole numbers multiply exactly in every type, so three loops give the answer.
func TestEveryShapeMultiplies(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, mnemonic := range mnemonics() {
		p, err := Decode(mnemonic)
		require.NoError(t, err)
		var a, b, c [256][256]uint8
		for _, m := range []*[256][256]uint8{&a, &b, &c} {
			for i := range 32 {
				for j := range 256 {
					m[i][j], m[j][i] = uint8(r.IntN(1<<min(2, p.A.Bits))), uint8(r.IntN(1<<min(2, p.A.Bits)))
				}
			}
		}
		of := func(m *[256][256]uint8) func(int, int) float64 {
			return func(row, column int) float64 { return float64(m[row][column]) }
		}
		want := registers(p.D, func(row, column int) float64 {
			sum := float64(c[row][column])
			for k := range p.Shape.K {
				sum += float64(a[row][k]) * float64(b[k][row/p.Shape.M*p.Shape.N+column])
			}
			return sum
		})
		d := registers(p.C, of(&c))
		p.Run(d, registers(p.A, of(&a)), registers(p.B, of(&b)), d)
		require.Equal(t, want, d, mnemonic)
	}
}

func TestSumsAreCutOffNotRounded(t *testing.T) {
	p, err := Decode("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32")
	require.NoError(t, err)
	all := func(f Fragment, v float64) []*alu.Row { return registers(f, func(_, _ int) float64 { return v }) }
	for _, c := range []struct{ product, want float64 }{
		{0x1p-25, 1 + 0x1p-21}, // a chain of f32 additions would lose them all
		{0x1.8p-26, 1},         // an exact sum would keep these
		{-0x1.8p-25, 1 - 0x1p-21},
	} {
		d := all(p.D, 0)
		p.Run(d, all(p.A, 0x1p-13), all(p.B, c.product*0x1p13), all(p.C, 1))
		assert.Equal(t, all(p.D, c.want), d, "sixteen products of %x", c.product)
	}
	assert.EqualValues(t, 2048, p.Products)
}

func TestNonsenseIsRefused(t *testing.T) {
	for mnemonic, want := range map[string]string{
		"mma.sync.aligned.m16n8k4.row.col.f32.f16.f16.f32":           "has a shape that .f16 lacks",
		"mma.sync.aligned.m16n8k8.row.col.f16.bf16.bf16.f16":         "types that do not go together",
		"mma.sync.aligned.m16n8k8.col.col.f32.f16.f16.f32":           "needs the layouts .row.col",
		"mma.sp.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32":       ".sp, which is not supported",
		"mma.sync.aligned.m16n8k8.row.col.satfinite.f32.f16.f16.f32": "cannot have .satfinite",
		"wmma.mma.sync.aligned.row.m16n16k16.f32.f32":                "needs a shape, the layouts",
	} {
		_, err := Decode(mnemonic)
		assert.ErrorContains(t, err, want)
	}
	_, err := WMMA("c", "m16n16k16", "bf16")
	assert.ErrorContains(t, err, "no fragment")
}

func BenchmarkWMMA(b *testing.B) {
	p, err := Decode("wmma.mma.sync.aligned.row.col.m16n16k16.f32.f32")
	require.NoError(b, err)
	r := rand.New(rand.NewPCG(1, 2))
	random := func(_, _ int) float64 { return r.Float64() - 0.5 }
	d, x, y, z := registers(p.D, random), registers(p.A, random), registers(p.B, random), registers(p.C, random)
	for b.Loop() {
		p.Run(d, x, y, z)
	}
}
