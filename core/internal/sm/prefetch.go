package sm

// This file models nothing and changes no result. By the time an SM of a large GPU has its turn,
// its state has left the host's caches. Reading much of it in one go lets the host's misses
// overlap, where issuing would meet them one by one. The sums only keep the reads from being dropped.

// prefetch reads the state of the schedulers, and of the warps that issue next.
func (s *SM) prefetch(x *Context, now int64) {
	const soon, candidatesInLine = 16, 4
	var sum uint32
	for i := range s.schedulers {
		scheduler := &s.schedulers[i]
		sum += scheduler.units[len(scheduler.units)-1].free + scheduler.queued[0]
		for place := 0; place < len(scheduler.warps); place += candidatesInLine {
			sum += scheduler.warps[place].eligible
		}
	}
	for i := range s.schedulers {
		if scheduler := &s.schedulers[i]; scheduler.next.cycle() < now+soon {
			c := &scheduler.warps[scheduler.next.place()]
			sum += s.prefetchWarp(int(c.slot))
			x.Execution.Peek(s.programSlot(int(c.block)), int(c.index))
		}
	}
	x.prefetched = sum
}

func (s *SM) prefetchWarp(slot int) uint32 {
	board := s.scoreboards.of(slot)
	return s.warps[slot].line + board[0].ready + board[len(board)/2].ready + board[len(board)-1].ready
}
