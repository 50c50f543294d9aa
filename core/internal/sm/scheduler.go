package sm

import (
	"math"
	"slices"

	"warpline/core/internal/gpu"
)

// A scheduler issues one instruction a cycle, from its own warps to its own units.
type scheduler struct {
	next   turn        // the first cycle in which a warp can issue, and the oldest that can then
	warps  []candidate // oldest first
	review int64       // the next cycle in which to look for a starved warp
	last   int         // the place in warps of the one that issued last
	greedy bool        // that warp is still there
	policy policy
	room   uint8 // in the two-level policy's active set

	queued []uint32 // when the instructions in the units' queues leave them
	units  [gpu.Units]unit
}

// A turn is a cycle and then a place in a scheduler's warps, in one number, so that the least turn
// is that of the oldest among the warps that can issue first.
type turn int64

func turnAt(cycle int64, place int) turn { return turn(cycle<<8 | int64(place)) }

func (t turn) cycle() int64 { return int64(t >> 8) }
func (t turn) place() int   { return int(uint8(t)) }

// A candidate is a warp as its scheduler sees it.
type candidate struct {
	// eligible is the first cycle in which the warp is ready and its unit is free.
	eligible uint32
	// throttled counts the cycles, since the warp became ready, in which its unit was not.
	throttled uint32
	needs     unitSet // unit and or
	unit, or  gpu.Unit

	slot         uint8
	block, index uint8 // as in the warp, so that an issue need not wait for the host to load that
	confined     bool  // its next instruction is
}

// unready is when a warp at a barrier is eligible.
const unready = math.MaxUint32

type policy uint8

const (
	greedyThenOldest policy = iota
	looseRoundRobin
	oldestFirst
	twoLevel
)

func newScheduler(c *gpu.Config) scheduler {
	names := []string{gpu.GreedyThenOldest, gpu.LooseRoundRobin, gpu.OldestFirst, gpu.TwoLevel}
	s := scheduler{next: turnAt(unready, 0), last: -1, policy: policy(slices.Index(names, c.Scheduler)), room: uint8(c.ActiveWarps)}
	s.units, s.queued = newUnits(c)
	return s
}

// pick returns the place of the warp that is to issue in the cycle of its next turn, or -1.
func (s *scheduler) pick(now int64, warps []warp) int {
	if now >= s.review {
		if place := s.starved(now); place >= 0 {
			return place
		}
	}
	switch s.policy {
	case greedyThenOldest:
		if s.greedy && int64(s.warps[s.last].eligible) <= now {
			return s.last
		}
		return s.next.place()
	case looseRoundRobin:
		return s.nextInRound(now, nil)
	case twoLevel:
		s.refillActiveSet(now, warps)
		return s.nextInRound(now, warps)
	default:
		return s.next.place()
	}
}

// commit notes that the picked warp issues.
func (s *scheduler) commit(place int, now int64) {
	s.last, s.greedy = place, true
	if now >= s.review {
		s.review = now + reviewInterval
	}
}

// nextInRound returns the first eligible warp after the one that issued last, going round. If it
// is given the SM's warps, it keeps to the active set.
func (s *scheduler) nextInRound(now int64, warps []warp) int {
	place := s.last
	for range s.warps {
		if place++; place >= len(s.warps) {
			place = 0
		}
		if c := &s.warps[place]; int64(c.eligible) <= now && (warps == nil || warps[c.slot].active) {
			return place
		}
	}
	return -1
}

// refillActiveSet swaps the warps that have begun a long wait for the oldest that have none.
func (s *scheduler) refillActiveSet(now int64, warps []warp) {
	room := s.room
	for i := range s.warps {
		w := &warps[s.warps[i].slot]
		if w.active = w.active && int64(w.asleep) <= now; w.active {
			room--
		}
	}
	for i := range s.warps {
		if w := &warps[s.warps[i].slot]; room > 0 && !w.active && int64(w.asleep) <= now {
			w.active = true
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
		if c := &s.warps[i]; int64(c.eligible) <= now && int64(c.eligible-c.throttled) < since {
			worst, since = i, int64(c.eligible-c.throttled)
		}
	}
	return worst
}

// unitFree returns the first cycle in which a unit can take a warp's next instruction.
func (s *scheduler) unitFree(c *candidate) int64 {
	return int64(min(s.units[c.unit].free, s.units[c.or].free))
}

// offer tells the scheduler when a warp will be ready, and for which instruction.
func (s *scheduler) offer(place int, ready int64, next *decoded) {
	c := &s.warps[place]
	c.unit, c.or, c.needs, c.confined = next.unit, next.or, next.needs, next.Confined
	eligible := max(ready, s.unitFree(c))
	c.eligible, c.throttled = uint32(eligible), uint32(eligible-ready)
	s.next = min(s.next, turnAt(eligible, place))
}

// throttle holds back the warps that need a unit, which is busy from a cycle on.
func (s *scheduler) throttle(unit gpu.Unit, cycle int64) {
	warps, busy := s.warps, unitSet(1)<<(unit&15)
	for i := range warps {
		if c := &warps[i]; c.needs&busy != 0 {
			if from, until := max(int64(c.eligible), cycle), s.unitFree(c); until > from {
				c.eligible, c.throttled = uint32(until), c.throttled+uint32(until-from)
			}
		}
	}
}

// findTurn works out the next turn, from a cycle on.
func (s *scheduler) findTurn(cycle int64) {
	warps, next := s.warps, turnAt(unready, 0)
	for i := range warps {
		eligible := int64(warps[i].eligible)
		if eligible <= cycle {
			s.next = turnAt(cycle, i)
			return
		}
		next = min(next, turnAt(eligible, i))
	}
	s.next = next
}

// add gives the scheduler a new warp, its youngest.
func (s *scheduler) add(slot int, w *warp) {
	s.warps = append(s.warps, candidate{slot: uint8(slot), block: w.block, index: w.index, eligible: unready})
}

// place returns where a warp is in s.warps.
func (s *scheduler) place(slot int) int {
	place := 0
	for int(s.warps[place].slot) != slot {
		place++
	}
	return place
}

// remove takes away a warp that has ended.
func (s *scheduler) remove(place int) {
	s.warps = s.warps[:place+copy(s.warps[place:], s.warps[place+1:])]
	s.greedy = s.greedy && place != s.last
	if place <= s.last {
		s.last--
	}
	if place < s.next.place() {
		s.next--
	}
}
