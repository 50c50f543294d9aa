package view

import (
	"warpline/core/internal/record"
	"warpline/core/internal/replay"
)

// minimapBands is the height of the minimap.
const minimapBands = 24

type minimapView struct {
	Picture *picture `json:"picture"`
}

// minimap draws all of an SM's warps in one row, for the whole run. A full column has a warp in
// every slot that the SM ever uses.
func minimap(run *replay.Run, p smWindow, out *arrays) (*minimapView, error) {
	o, err := run.Overview(p.SM)
	if err != nil {
		return nil, err
	}
	w, rows := window{0, run.Cycle(), p.Columns}.within(run.Cycle()), warpRows(run, o)
	slots := int64(len(rows))
	if w.columnWidth() < o.Width && issuedIn(o, w) <= maxDetailed/10 {
		small := newPicture(w, w.columnWidth(), 1, minimapBands)
		if err := paintAllWarps(run, p.SM, small, slots); err != nil {
			return nil, err
		}
		return &minimapView{small.pack(out)}, nil
	}
	whole := newPicture(w, max(w.columnWidth(), o.Width), 1, minimapBands)
	whole.paintBuckets(0, o, run.Cycle(), slots, func(m *mixture, bucket int) {
		for _, row := range rows {
			m.addBucket(o.Slots[row.Slot], bucket)
		}
	})
	return &minimapView{whole.pack(out)}, nil
}

// paintAllWarps draws a short run more finely than its overview has it.
func paintAllWarps(run *replay.Run, sm int, p *picture, slots int64) error {
	columns := make([]mixture, p.Columns)
	count := func(span record.Span, from, to int64) {
		for start, end := max(span.Start, from), min(span.End, to); start < end; {
			next := min(end, start-start%p.Width+p.Width)
			columns[p.column(start)][span.State] += next - start
			start = next
		}
	}
	err := walk(run, sm, 0, run.Cycle(), 1, func(s stretch) bool {
		for warp := range int32(len(s.Warps)) {
			for span := range s.Spans(warp, s.from, s.to) {
				count(span, s.from, s.to)
			}
		}
		return true
	})
	for column := range columns {
		columns[column].paint(p.cells(0, column, column+1), slots*min(p.Width, run.Cycle()-int64(column)*p.Width))
	}
	return err
}
