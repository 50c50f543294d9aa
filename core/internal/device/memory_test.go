package device_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"warpline/core/internal/record"
	"warpline/isa"
)

// On the teaching GPU a load takes 8 cycles from shared memory, 12 from L1, 30 from L2 and 60 from
// DRAM, which moves four sectors a cycle.

func load(r isa.Register) step { return op(isa.Load, r) }
func use(r isa.Register) step  { return op(isa.IntAdd, 30, r) }

func TestBankConflicts(t *testing.T) {
	for stride, wavefronts := range map[int]int64{0: 1, 1: 1, 2: 2, 3: 1, 8: 8, 32: 32, 33: 1} {
		r := teach(t, newScript(1, 1, load(1).at(isa.Shared, 0, 4*stride), use(1), exit))
		assert.Equal(t, wavefronts, r.SharedLoadWavefronts, "stride %d", stride)
		assert.Equal(t, wavefronts-1, r.SharedLoadConflicts, "stride %d", stride)
		assert.Equal(t, 8+wavefronts-1, r.issues()[1], "stride %d", stride)
	}
}

func TestConflictHoldsUpOtherWarps(t *testing.T) {
	r := teach(t, newScript(1, 2, load(1).at(isa.Shared, 0, 128), use(1), exit))
	assert.Equal(t, []int64{0, 1, 8 + 31, 40, 32 + 8 + 31, 72}, r.issues())
}

func TestStridedLoad(t *testing.T) {
	for _, c := range []struct{ stride, sectors, latency int64 }{
		{1, 4, 60},
		{2, 8, 60 + 1 + 1},    // two lines: a cycle more in DRAM, and a second pass through L1's banks
		{8, 32, 60 + 7 + 7},   // eight lines
		{32, 32, 60 + 7 + 31}, // 32 lines, all in one bank of L1
	} {
		r := teach(t, newScript(1, 1, load(1).at(isa.Global, 1<<20, 4*int(c.stride)), use(1), exit), "l2.slices=64", "l2.sector_cycles=0.01")
		assert.Equal(t, c.sectors, r.GlobalLoadSectors, "stride %d", c.stride)
		assert.EqualValues(t, 4, r.Total().IdealSectors)
		assert.Equal(t, c.latency, r.issues()[1], "stride %d", c.stride)
		assert.Equal(t, c.latency-1, r.stalls(record.LongScoreboard))
	}
}

func TestLevels(t *testing.T) {
	first := load(1).at(isa.Global, 0, 4)
	again, past := op(isa.Load, 2, 1).at(isa.Global, 0, 4), op(isa.Load, 3, 2).at(isa.Global, 0, 4)
	past.BypassesL1 = true
	r := teach(t, newScript(1, 1, first, again, past, exit))
	for event, want := range []struct {
		level   record.Level
		latency int64
	}{{record.DRAM, 60}, {record.L1, 12}, {record.L2, 30}} {
		assert.Equal(t, want.level, r.timeline.Events[event].Level)
		assert.Equal(t, want.latency, r.latency(event))
		assert.Equal(t, record.Sector{Address: 96, Level: want.level}, r.timeline.Accesses(int32(event))[0].Sectors[3])
	}
}

func TestHitOnAMissInFlightWaitsForIt(t *testing.T) {
	r := teach(t, newScript(1, 1, load(1).at(isa.Global, 0, 4), load(2).at(isa.Global, 0, 4), use(2), exit))
	assert.Equal(t, []int64{0, 1, 60, 61}, r.issues())
	assert.EqualValues(t, 4, r.DRAMReads)
}

func TestLimitOnMissesInFlight(t *testing.T) {
	r := teach(t, newScript(1, 1, load(1).at(isa.Global, 0, 4), load(2).at(isa.Global, 128, 4), use(2), exit), "l1.misses=1")
	assert.EqualValues(t, 59+60, r.issues()[2], "the second miss is sent when the first is back")
}

func TestDRAMBandwidth(t *testing.T) {
	// At 8 bytes a cycle a line takes 16 cycles, so the fourth has moved by cycle 63.
	line := func(_, warp, lane int) uint64 { return uint64(128*warp + 4*lane) }
	r := teach(t, newScript(1, 4, load(1).where(isa.Global, line), use(1), exit), "dram.gb_per_second=8")
	assert.EqualValues(t, 63+60+2, r.End)
}

func TestL2StaysWarmBetweenKernels(t *testing.T) {
	s := newScript(1, 1, load(1).at(isa.Global, 0, 4), use(1), exit)
	s.kernels = append(s.kernels, s.kernels[0])
	r := teach(t, s)
	assert.EqualValues(t, 62, r.all[0].End)
	assert.EqualValues(t, 62, r.all[1].Start)
	assert.EqualValues(t, 62+32, r.all[1].End)
}

func TestCopyFromTheHostStaysInL2(t *testing.T) {
	s := newScript(1, 1, load(1).at(isa.Global, 4096, 4), use(1), exit)
	s.kernels[0].Copies = []isa.Range{{Address: 4096, Bytes: 128}, {Address: 1 << 40, Bytes: 0}}
	assert.EqualValues(t, 32, teach(t, s).End)
}

func TestAtomicsOnOneAddressSerialise(t *testing.T) {
	// An L2 slice takes 2 cycles a turn. 32 lanes on one word are 32 turns; on 32 words, 4 sectors.
	for stride, turns := range map[int]int64{0: 32, 4: 4} {
		r := teach(t, newScript(1, 1, op(isa.Atomic, 1).at(isa.Global, 0, stride), use(1), exit))
		assert.Equal(t, 2*turns+60, r.issues()[1], "stride %d", stride)
	}
	r := teach(t, newScript(1, 1, op(isa.Atomic, 1).at(isa.Shared, 0, 0), use(1), exit))
	assert.EqualValues(t, 32, r.SharedAtomicWavefronts)
	assert.EqualValues(t, 31, r.Total().Collisions)
}

func TestLocalMemoryInterleavesThreads(t *testing.T) {
	r := teach(t, newScript(1, 1, load(1).at(isa.Local, 16, 0), load(2).at(isa.Local, 64, 4), load(3).at(isa.Local, 1022, 0), exit))
	assert.EqualValues(t, 4, r.Instructions[0].Sectors, "one offset in every lane is one line")
	assert.EqualValues(t, 32, r.Instructions[1].Sectors)
	assert.EqualValues(t, 8, r.Instructions[2].Sectors, "an unaligned word lies in two")
}

func TestConstantLoadServesOneAddressAtATime(t *testing.T) {
	r := teach(t, newScript(1, 1, op(isa.LoadConstant, 1).at(isa.Constant, 0, 0), op(isa.LoadConstant, 2).at(isa.Constant, 0, 4), exit))
	assert.EqualValues(t, 4, r.latency(0))
	assert.EqualValues(t, 4+31, r.latency(1))
}

func TestFenceWaitsForStores(t *testing.T) {
	r := teach(t, newScript(1, 1, op(isa.Store, 0).at(isa.Global, 0, 4), op(isa.Fence, 0), exit))
	assert.Equal(t, []int64{0, 1, 30 + 1}, r.issues())
	assert.EqualValues(t, 29, r.stalls(record.Membar))
}

func TestAsyncCopyWaitsByGroup(t *testing.T) {
	commit, allButOne, all := op(isa.CommitAsync, 0), op(isa.WaitAsync, 0), op(isa.WaitAsync, 0)
	allButOne.Pending = 1
	r := teach(t, newScript(1, 1,
		op(isa.CopyAsync, 0).at(isa.Global, 0, 4), commit, op(isa.CopyAsync, 0).at(isa.Global, 128, 4), commit, allButOne, all, exit))
	assert.Equal(t, []int64{0, 1, 2, 3, 4, 60, 62}, r.issues())
}

func TestRunPastTheLastCycleIsRefused(t *testing.T) {
	scattered := func(block, warp, lane int) uint64 { return uint64(((block*32+warp)*32 + lane) << 20) }
	d := start(config(t, "teaching", "dram.latency=100000", "l1.misses=1"),
		newScript(48, 32, load(1).where(isa.Global, scattered), use(1), exit))
	assert.ErrorContains(t, d.Run(math.MaxInt64, math.MaxInt64), "the most that Warpline simulates")
}
