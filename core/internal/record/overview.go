package record

import "warpline/core/internal/gpu"

// An Overview sums the states of an SM's warp slots over equal stretches of time, for drawing a
// whole run at once. Its stretches double in length as the run grows, so its size is fixed.
type Overview struct {
	From  int64 // the first bucket's first cycle
	Width int64 // cycles in a bucket
	// Slots has, for each warp slot and bucket, the cycles spent in each state. Where a warp's wait
	// for the scheduler spans buckets, its throttled cycles are counted first.
	Slots [][][States]uint32
	// Units has, for each scheduler and bucket, the cycles for which each unit was taken.
	Units [][][gpu.Units]uint32

	ends []int64 // by slot: the cycle up to which it is counted
}

const (
	maxBuckets = 1024
	firstWidth = 16
)

func newOverview(from int64, slots, schedulers int) Overview {
	return Overview{
		From: from, Width: firstWidth, Slots: make([][][States]uint32, slots),
		Units: make([][][gpu.Units]uint32, schedulers), ends: make([]int64, slots),
	}
}

func (o *Overview) arrive(slot int, cycle int64) { o.ends[slot] = cycle }

func (o *Overview) add(slot int, wait Waited, throttled int64) {
	if wait.Contends {
		o.extend(slot, min(o.ends[slot]+throttled, wait.End), wait.State)
		wait.State = NotSelected
	}
	o.extend(slot, wait.End, wait.State)
}

// extend counts a slot's cycles up to end as being in one state.
func (o *Overview) extend(slot int, end int64, state State) {
	for end-o.From > maxBuckets*o.Width {
		o.halve()
	}
	for start := o.ends[slot]; start < end; start = o.ends[slot] {
		bucket := (start - o.From) / o.Width
		for int64(len(o.Slots[slot])) <= bucket {
			o.Slots[slot] = append(o.Slots[slot], [States]uint32{})
		}
		o.ends[slot] = min(end, o.From+(bucket+1)*o.Width)
		o.Slots[slot][bucket][state] += uint32(o.ends[slot] - start)
	}
}

// take counts the cycles for which an event holds its unit.
func (o *Overview) take(slot int, event *Event) {
	end := event.Start + int64(event.Interval)
	for end-o.From > maxBuckets*o.Width {
		o.halve()
	}
	buckets := &o.Units[slot%len(o.Units)]
	for start := event.Start; start < end; {
		bucket := (start - o.From) / o.Width
		for int64(len(*buckets)) <= bucket {
			*buckets = append(*buckets, [gpu.Units]uint32{})
		}
		next := min(end, o.From+(bucket+1)*o.Width)
		(*buckets)[bucket][event.Unit] += uint32(next - start)
		start = next
	}
}

// halve merges neighbouring buckets.
func (o *Overview) halve() {
	o.Width *= 2
	mergePairs(o.Slots)
	mergePairs(o.Units)
}

func mergePairs[Bucket [States]uint32 | [gpu.Units]uint32](rows [][]Bucket) {
	for row, buckets := range rows {
		for i, bucket := range buckets {
			if i%2 == 0 {
				buckets[i/2] = bucket
				continue
			}
			for kind := range len(bucket) {
				buckets[i/2][kind] += bucket[kind]
			}
		}
		rows[row] = buckets[:(len(buckets)+1)/2]
	}
}
