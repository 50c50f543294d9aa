package sm

import (
	"slices"

	"warpline/core/internal/gpu"
)

// A scheduler issues one instruction a cycle, from its own warps to its own units.
type scheduler struct {
	wake   int64       // no warp can issue before this cycle
	warps  []candidate // oldest first
	last   int         // the place in warps of the one that issued last
	greedy bool        // that warp is still there
	policy policy
	review int64 // the next cycle in which to look for a starved warp
	room   int   // in the two-level policy's active set

	units  [gpu.Units]unit
	queues [gpu.Units]queue
}

// A candidate is a warp as its scheduler sees it.
type candidate struct {
	// eligible is the first cycle in which the warp is ready and its unit is free.
	eligible int64
	// throttled counts the cycles, since the warp became ready, in which its unit was not.
	throttled int64
	// asleep is the end of its wait for memory or a barrier, if it has one.
	asleep       int64
	slot         int16
	block, index uint8 // as in the warp, so that an issue need not wait for the host to load that
	unit, or     gpu.Unit
	active       bool // it is in the two-level policy's active set
	confined     bool // its next instruction is
}

type policy uint8

const (
	greedyThenOldest policy = iota
	looseRoundRobin
	oldestFirst
	twoLevel
)

func newScheduler(c *gpu.Config) scheduler {
	names := []string{gpu.GreedyThenOldest, gpu.LooseRoundRobin, gpu.OldestFirst, gpu.TwoLevel}
	return scheduler{wake: Never, last: -1, policy: policy(slices.Index(names, c.Scheduler)), room: c.ActiveWarps}
}

// pick returns the place of the warp that is to issue in this cycle, or -1.
func (s *scheduler) pick(now int64) int {
	if now >= s.review {
		if place := s.starved(now); place >= 0 {
			return place
		}
	}
	switch s.policy {
	case greedyThenOldest:
		if s.greedy && s.warps[s.last].eligible <= now {
			return s.last
		}
		return s.firstFrom(0, now, false)
	case looseRoundRobin:
		return s.firstFrom(s.last+1, now, false)
	case twoLevel:
		s.refillActiveSet(now)
		return s.firstFrom(s.last+1, now, true)
	default:
		return s.firstFrom(0, now, false)
	}
}

// commit notes that the picked warp issues.
func (s *scheduler) commit(place int, now int64) {
	s.last, s.greedy = place, true
	if now >= s.review {
		s.review = now + reviewInterval
	}
}

// firstFrom returns the first eligible warp from a place on, going round.
func (s *scheduler) firstFrom(place int, now int64, onlyActive bool) int {
	for range s.warps {
		if place >= len(s.warps) {
			place = 0
		}
		if c := &s.warps[place]; c.eligible <= now && (c.active || !onlyActive) {
			return place
		}
		place++
	}
	return -1
}

// refillActiveSet swaps the warps that have begun a long wait for the oldest that have none.
func (s *scheduler) refillActiveSet(now int64) {
	room := s.room
	for i := range s.warps {
		c := &s.warps[i]
		if c.active = c.active && c.asleep <= now; c.active {
			room--
		}
	}
	for i := range s.warps {
		if c := &s.warps[i]; room > 0 && !c.active && c.asleep <= now {
			c.active = true
			room--
		}
	}
}

// Warps that spin on a lock could keep a younger warp that holds it from ever issuing. Hardware has
// them yield; here, a warp that has been ready for long goes first.
const (
	patience       = 4096
	reviewInterval = 128
)

// starved returns the eligible warp that has been passed over for longest, if that is too long.
func (s *scheduler) starved(now int64) int {
	worst, since := -1, now-patience
	for i := range s.warps {
		if c := &s.warps[i]; c.eligible <= now && c.eligible-c.throttled < since {
			worst, since = i, c.eligible-c.throttled
		}
	}
	return worst
}

// unitFree returns the first cycle in which a unit can take a warp's next instruction.
func (s *scheduler) unitFree(c *candidate) int64 {
	return min(s.units[c.unit].free, s.units[c.or].free)
}

// offer tells the scheduler when a warp will be ready, and for which units.
func (s *scheduler) offer(c *candidate, ready, asleep int64, timing *gpu.Timing) {
	c.unit, c.or, c.asleep = timing.Unit, timing.Or, asleep
	c.eligible = max(ready, s.unitFree(c))
	c.throttled = c.eligible - ready
	s.wake = min(s.wake, c.eligible)
}

// settle follows an issue to a unit: it holds back the warps that need that unit while it is busy,
// and finds the next cycle in which any warp can issue.
func (s *scheduler) settle(unit gpu.Unit, now int64) {
	wake, busy := int64(Never), s.units[unit].free > now+1
	for i := range s.warps {
		c := &s.warps[i]
		if busy && (c.unit == unit || c.or == unit) {
			from, until := max(c.eligible, now+1), s.unitFree(c)
			if until > from {
				c.throttled += until - from
				c.eligible = until
			}
		}
		wake = min(wake, c.eligible)
	}
	s.wake = max(wake, now+1)
}

// add gives the scheduler a new warp, its youngest.
func (s *scheduler) add(slot int, w *warp) {
	s.warps = append(s.warps, candidate{slot: int16(slot), block: w.block, index: w.index, eligible: Never})
}

// place returns where a warp is in s.warps.
func (s *scheduler) place(slot int) int {
	return slices.IndexFunc(s.warps, func(c candidate) bool { return int(c.slot) == slot })
}

// remove takes away a warp that has ended.
func (s *scheduler) remove(place int) {
	s.warps = slices.Delete(s.warps, place, place+1)
	s.greedy = s.greedy && place != s.last
	if place <= s.last {
		s.last--
	}
}
