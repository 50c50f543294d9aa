package view

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"warpline/core/internal/record"
)

func TestWarpsCycleByCycle(t *testing.T) {
	run := twoWarps.run(t)
	v, data := put[warpsView](t, run, "warps", wholeRun(run, 100))
	assert.Equal(t, "I...I...IIbbbbbbbb-I", v.Picture.line(data, 0, 0, stateLetters))
	assert.Equal(t, "-I...I...uuuuuuuIII", v.Picture.line(data, 1, 7, stateLetters))
	assert.Equal(t, [][]int64{{0, 0, 20, 0}, {1, 0, 19, 1}}, v.Stays.read(data, "slot", "start", "end", "index"))

	var issued []string
	for _, row := range v.Events.read(data, "slot", "instruction") {
		if row[0] == 1 {
			issued = append(issued, v.Instructions[row[1]].Mnemonic)
		}
	}
	assert.Equal(t, []string{"mov.u32", "add.u32", "ex2.approx.f32", "bar.sync", "ret"}, issued)
}

func TestAColumnSharesItsBandsAmongItsCycles(t *testing.T) {
	run := twoWarps.run(t)
	v, data := put[warpsView](t, run, "warps", args{"from": 9, "to": 20, "columns": 2, "bands": 8})
	require.Equal(t, []int64{8, 8}, []int64{v.Picture.From, v.Picture.Width})
	var column string
	for band := range 8 {
		column += v.Picture.line(data, 0, band, stateLetters)[:1]
	}
	assert.Equal(t, "IIbbbbbb", column) // cycles 8 to 15 of warp 0
}

func TestARareIssueStillShows(t *testing.T) {
	bands := []byte{blank, blank, blank, blank}
	(&mixture{record.Selected: 1, record.LongScoreboard: 767}).paint(bands, 1024)
	assert.Equal(t, []byte{byte(record.Selected), byte(record.LongScoreboard), byte(record.LongScoreboard), blank}, bands)
}

func TestDivergentIssuesHaveTheirOwnCodeAndMask(t *testing.T) {
	run := looping(1, 32, "3").run(t)
	v, data := put[warpsView](t, run, "warps", wholeRun(run, maxColumns))
	line := v.Picture.line(data, 0, 0, stateLetters)
	for _, row := range v.Events.read(data, "instruction", "issue", "maskLow") {
		if in := v.Instructions[row[0]]; in.Line == 12 {
			assert.EqualValues(t, 0xaaaaaaaa, row[2])
			assert.Equal(t, byte('i'), line[row[1]])
		}
	}
	assert.Equal(t, 3*3, strings.Count(line, "i")) // the branch, the add and the store, in each round
}

// The timing model counts stalls apart from its timeline, so the two check each other.
func TestPicturesAddUpToTheCounters(t *testing.T) {
	b := looping(12, 96, "4")
	b.preset, b.set = "v100", []string{"sms=2", "block_slots=4"}
	run := b.run(t)
	var drawn, summed [record.States]int64
	for sm := range 2 {
		for from := int64(0); from < run.Cycle(); from += 1000 {
			v, data := put[warpsView](t, run, "warps", args{"sm": sm, "from": from, "to": from + 1000, "columns": 1000, "bands": 1})
			for _, code := range data[v.Picture.Codes.Offset:][:v.Picture.Codes.Bytes] {
				if code == partlyActive {
					drawn[record.Selected]++
				} else if code != blank {
					drawn[code]++
				}
			}
		}
		v, _ := put[warpsView](t, run, "warps", args{"sm": sm})
		for _, row := range v.Rows {
			for state, cycles := range row.Cycles {
				summed[state] += cycles
			}
		}
	}
	total := run.Kernels()[0].Total()
	assert.Equal(t, total.Stalls, drawn)
	assert.Equal(t, total.Stalls, summed)
}

func TestMinimapStacksTheWarps(t *testing.T) {
	run := twoWarps.run(t)
	v, data := put[minimapView](t, run, "minimap", args{"columns": 100})
	assert.Equal(t, "II..II..IIuuuuuuIIII", v.Picture.line(data, 0, 0, stateLetters))
	assert.Equal(t, "-........ubbbbbbbb-", v.Picture.line(data, 0, minimapBands-1, stateLetters))
}

// A run that outgrows one timeline is drawn from the overview when far, and from replays when near.
func TestALongRun(t *testing.T) {
	b := looping(4, 256, "1800")
	b.set = []string{"scheduler=lrr"} // so that every warp lasts to the end
	run := b.run(t)
	first, err := run.Timeline(0, 0)
	require.NoError(t, err)
	require.True(t, first.Full)

	t.Run("the whole is small", func(t *testing.T) {
		v, data := put[warpsView](t, run, "warps", wholeRun(run, 1000))
		assert.LessOrEqual(t, len(data), 32*1000*8)
		assert.Greater(t, v.Picture.Columns, 500)
		assert.Empty(t, v.Events.read(data))
	})
	t.Run("no seam shows between timelines", func(t *testing.T) {
		v, data := put[warpsView](t, run, "warps", args{"from": first.To - 200, "to": first.To + 200, "columns": 400, "bands": 1})
		issues := 0
		for row := range v.Rows {
			line := v.Picture.line(data, row, 0, stateLetters)
			assert.Len(t, strings.ReplaceAll(line, " ", ""), 400)
			issues += strings.Count(strings.ToUpper(line), "I")
		}
		assert.Len(t, v.Events.read(data), issues)
	})
	t.Run("rows and steps cross it", func(t *testing.T) {
		v, data := put[pipelineView](t, run, "pipeline", args{"slot": 3, "cycle": first.To, "before": 20, "after": 20})
		rows := v.Events.read(data, "issue")
		require.Len(t, rows, 40)
		for i := range rows[1:] {
			next, _ := put[selection](t, run, "step", args{"slot": 3, "cycle": rows[i][0], "direction": 1})
			back, _ := put[selection](t, run, "step", args{"slot": 3, "cycle": next.Cycle, "direction": -1})
			assert.Equal(t, []int64{rows[i+1][0], rows[i][0]}, []int64{next.Cycle, back.Cycle})
		}
	})
	t.Run("units are as busy as the counters say", func(t *testing.T) {
		v, data := put[unitsView](t, run, "units", wholeRun(run, 1000))
		assert.False(t, v.Listed)
		for i, row := range v.Rows {
			taken := 0
			for band := range unitBands {
				taken += strings.Count(v.Picture.line(data, i, band, "#-"), "#")
			}
			want := float64(run.Kernels()[0].Busy[row.Unit]) / float64(run.Cycle())
			assert.InDelta(t, want, float64(taken)/float64(unitBands*v.Picture.Columns), 1.0/unitBands, row.Unit)
		}
	})
}
