package record

// An Overview sums the states of an SM's warp slots over equal stretches of time, for drawing a
// whole run at once. Its stretches double in length as the run grows, so its size is fixed.
type Overview struct {
	From  int64 // the first bucket's first cycle
	Width int64 // cycles in a bucket
	// Slots has, for each warp slot and bucket, the cycles spent in each state. Where a warp's wait
	// for the scheduler spans buckets, its throttled cycles are counted first.
	Slots [][][States]uint32

	ends []int64 // by slot: the cycle up to which it is counted
}

const (
	maxBuckets = 1024
	firstWidth = 16
)

func newOverview(from int64, slots int) Overview {
	return Overview{From: from, Width: firstWidth, Slots: make([][][States]uint32, slots), ends: make([]int64, slots)}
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

// halve merges neighbouring buckets.
func (o *Overview) halve() {
	o.Width *= 2
	for slot, buckets := range o.Slots {
		for i, bucket := range buckets {
			if i%2 == 0 {
				buckets[i/2] = bucket
				continue
			}
			for state, cycles := range bucket {
				buckets[i/2][state] += cycles
			}
		}
		o.Slots[slot] = buckets[:(len(buckets)+1)/2]
	}
}
