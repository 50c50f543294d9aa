package sm

import (
	"math/bits"

	"warpline/core/internal/record"
	"warpline/isa"
)

// arrive times a warp's arrival at a barrier, which the SM's barrier unit takes one at a time, and
// lets go the warps of its block that the arrival releases. Which those are is the program's to
// say. event is the arrival's number in the timeline.
func (s *SM) arrive(x *Context, arrival *warp, released uint64, now int64, event int32) {
	counted := max(now, s.barrierFree)
	s.barrierFree = counted + int64(x.Config.Pipeline.BarrierInterval)
	opens := counted + int64(x.timings[isa.Barrier].Latency)

	for ; released != 0; released &= released - 1 {
		slot := int(arrival.block)*s.perBlock + bits.TrailingZeros64(released)
		w := &s.warps[slot]
		if w.status != atBarrier {
			continue
		}
		x.Kernel.Instructions[w.previous].Caused += w.waitUntil(opens, record.Barrier, event)
		scheduler := s.schedulerOf(slot)
		s.advance(x, scheduler, scheduler.place(slot), slot)
	}
}
