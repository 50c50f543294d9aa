package view

import (
	"warpline/core/internal/record"
	"warpline/core/internal/replay"
)

// An smWindow is a window on one SM.
type smWindow struct {
	SM int `json:"sm"`
	window
}

type warpsParams struct {
	smWindow
	// Bands is how finely a row shows the mixture of states in a column.
	Bands int `json:"bands"`
}

const maxWarpBands = 16

// warpsView has a row for each warp slot that the SM ever uses.
type warpsView struct {
	Picture *picture  `json:"picture"`
	Rows    []warpRow `json:"rows"`
	// Stays lists the warps in the window, and Events their instructions, if they are few enough.
	Stays        *table         `json:"stays"`
	Events       *table         `json:"events"`
	Instructions []*instruction `json:"instructions"`
}

type warpRow struct {
	Slot      int `json:"slot"`
	Scheduler int `json:"scheduler"`
	// Cycles is the slot's cycles in each state, over the whole run.
	Cycles [record.States]int64 `json:"cycles"`
}

func warps(run *replay.Run, p warpsParams, out *arrays) (*warpsView, error) {
	o, err := run.Overview(p.SM)
	if err != nil {
		return nil, err
	}
	w, bands := p.within(run.Cycle()), clamp(p.Bands, 1, maxWarpBands)
	v := &warpsView{
		Rows:   warpRows(run, o),
		Stays:  newTable("slot", "start", "end", "x", "y", "z", "index"),
		Events: newEventTable(),
	}
	known := newCatalogue(run)
	if summarised(o, w) {
		v.Picture = newPicture(w, max(w.columnWidth(), o.Width), len(v.Rows), bands)
		for row := range v.Rows {
			v.Picture.paintBuckets(row, o, run.Cycle(), 1, func(m *mixture, bucket int) {
				m.addBucket(o.Slots[v.Rows[row].Slot], bucket)
			})
		}
	} else {
		v.Picture = newPicture(w, w.columnWidth(), len(v.Rows), bands)
		if err := v.paintDetail(run, p.SM, known); err != nil {
			return nil, err
		}
	}
	v.Instructions = known.list
	v.Picture.pack(out)
	v.Stays.pack(out)
	v.Events.pack(out)
	return v, nil
}

func warpRows(run *replay.Run, o *record.Overview) []warpRow {
	rows := []warpRow{}
	for slot, buckets := range o.Slots {
		if len(buckets) == 0 {
			continue
		}
		row := warpRow{Slot: slot, Scheduler: schedulerOf(run, slot)}
		for i := range buckets {
			for state, cycles := range &buckets[i] {
				row.Cycles[state] += int64(cycles)
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// schedulerOf returns the scheduler that a warp slot belongs to.
func schedulerOf(run *replay.Run, slot int) int { return slot % run.Config.Schedulers }

func (m *mixture) addBucket(buckets [][record.States]uint32, bucket int) {
	if bucket < len(buckets) {
		for state, cycles := range &buckets[bucket] {
			m[state] += int64(cycles)
		}
	}
}

// paintDetail draws the window from the SM's timelines.
func (v *warpsView) paintDetail(run *replay.Run, sm int, known *catalogue) error {
	brushes := v.Picture.brushes()
	bySlot := make([]*brush, run.Config.WarpSlots)
	for row := range v.Rows {
		bySlot[v.Rows[row].Slot] = &brushes[row]
	}
	err := walk(run, sm, v.Picture.From, v.Picture.to(), 1, func(s stretch) bool {
		for i := range s.Warps {
			if warp := &s.Warps[i]; max(warp.Start, s.from) < min(warp.End, s.to) {
				paintWarp(bySlot[warp.Slot], s, int32(i), launchOf(run, warp.Kernel).WarpSize)
				v.addStay(warp)
			}
		}
		if first, last := s.events(); v.Events.rows()+int(last-first) <= maxMarks {
			for event := first; event < last; event++ {
				known.addEvent(v.Events, s.Timeline, event)
			}
		}
		return true
	})
	for row := range brushes {
		brushes[row].lift()
	}
	if v.Stays.rows() > maxMarks {
		v.Stays.cells = nil
	}
	return err
}

func paintWarp(b *brush, s stretch, warp int32, lanes int) {
	events, next := s.Warps[warp].Events, issuedBefore(s.Timeline, warp, s.from)
	for span := range s.Spans(warp, s.from, s.to) {
		code := uint8(span.State)
		if span.State == record.Selected && next < len(events) {
			if somePart(s.Events[events[next]].Mask, lanes) {
				code = partlyActive
			}
			next++
		}
		b.stroke(code, max(span.Start, s.from), min(span.End, s.to))
	}
}

func (v *warpsView) addStay(w *record.Warp) {
	if v.Stays.rows() <= maxMarks {
		v.Stays.add(int64(w.Slot), w.Start, w.End, int64(w.Block[0]), int64(w.Block[1]), int64(w.Block[2]), int64(w.Index))
	}
}
