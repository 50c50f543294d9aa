package fragment

import (
	"testing"

	"github.com/stretchr/testify/require"

	"warpline/isa"
)

// requireCovers checks that the lanes hold every element of m exactly once.
func requireCovers(t *testing.T, m isa.Matrix) {
	t.Helper()
	held := map[[2]int]bool{}
	for lane := range lanes {
		for i := range m.PerLane {
			row, column := m.At(lane, i)
			require.True(t, row < m.Rows && column < m.Columns, "%s: (%d,%d) is outside", m.Name, row, column)
			require.False(t, held[[2]int{row, column}], "%s: (%d,%d) is held twice", m.Name, row, column)
			held[[2]int{row, column}] = true
		}
	}
	require.Len(t, held, m.Rows*m.Columns)
}

func TestEveryElementIsHeldOnce(t *testing.T) {
	mma := map[int][]Shape{
		1: {{8, 8, 128}, {16, 8, 256}}, 4: {{8, 8, 32}, {16, 8, 64}}, 8: {{8, 8, 16}, {16, 8, 16}, {16, 8, 32}},
		16: {{16, 8, 8}, {16, 8, 16}}, 32: {{16, 8, 4}, {16, 8, 8}}, 64: {{8, 8, 4}, {16, 8, 16}},
	}
	three := []Shape{{16, 16, 16}, {32, 8, 16}, {8, 32, 16}}
	wmma := map[int][]Shape{4: {{8, 8, 32}}, 8: three, 16: three, 32: {{16, 16, 8}}, 64: {{8, 8, 4}}}
	for _, name := range []string{"A", "B", "C", "D"} {
		for bits := 1; bits <= 64; bits *= 2 {
			for _, shape := range mma[bits] {
				requireCovers(t, MMA(name, shape, bits))
			}
			for _, shape := range wmma[bits] {
				requireCovers(t, WMMA(name, shape, bits))
			}
		}
		requireCovers(t, QuadPair(name, 16, false))
		requireCovers(t, QuadPair(name, 32, true))
	}
	requireCovers(t, Tiles("D", 4, false))
	requireCovers(t, Tiles("D", 2, true))
}

func TestLaneFive(t *testing.T) {
	held := func(m isa.Matrix, n int) (places [][2]int) {
		for i := range n {
			row, column := m.At(5, i)
			places = append(places, [2]int{row, column})
		}
		return places
	}
	a := [][2]int{{1, 2}, {1, 3}, {9, 2}, {9, 3}, {1, 10}, {1, 11}, {9, 10}, {9, 11}}
	require.Equal(t, a, held(MMA("A", Shape{16, 8, 16}, 16), 8))
	require.Equal(t, append(a, a...), held(WMMA("A", Shape{16, 16, 16}, 16), 16))
	require.Equal(t, [][2]int{{2, 1}, {3, 1}, {10, 1}, {11, 1}}, held(MMA("B", Shape{16, 8, 16}, 16), 4))
	require.Equal(t, [][2]int{{2, 1}, {3, 1}, {10, 1}, {11, 1}}, held(Tiles("D", 2, true), 4))
}
