package device_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"warpline/core/internal/gpu"
	"warpline/core/internal/record"
	"warpline/isa"
)

// The cycle counts in this package's tests are worked out on paper, from the teaching preset:
// arithmetic takes 4 cycles, the SFU 16 with an interval of 8, and a branch, barrier or exit 1.

func TestDependentChainTakesOneLatencyAStep(t *testing.T) {
	fma := op(isa.FloatFMA, 1, 1)
	r := teach(t, newScript(1, 1, fma, fma, fma, fma, exit))
	assert.Equal(t, []int64{0, 4, 8, 12, 13}, r.issues())
	assert.EqualValues(t, 14, r.End)
	assert.EqualValues(t, 3*3, r.stalls(record.Wait))
	assert.EqualValues(t, 3, r.Instructions[0].Caused)
	assert.EqualValues(t, 0, r.timeline.Cause(0, 2), "cycle 2 waits for the first multiply-add")
}

func TestFourWarpsHideALatencyOfFour(t *testing.T) {
	fma := op(isa.FloatFMA, 1, 1)
	r := teach(t, newScript(1, 4, fma, fma, fma, exit), "scheduler=lrr")
	assert.Equal(t, "0123012301230123", r.order())
}

func TestInitiationIntervalSpacesIndependentInstructions(t *testing.T) {
	r := teach(t, newScript(1, 1, op(isa.Sine, 1), op(isa.Sine, 2), op(isa.Sine, 3), op(isa.FloatAdd, 4, 3), exit))
	assert.Equal(t, []int64{0, 8, 16, 32, 33}, r.issues())
	assert.EqualValues(t, 2*7, r.stalls(record.MathPipeThrottle))
	assert.EqualValues(t, 15, r.stalls(record.ShortScoreboard))
	assert.EqualValues(t, 1, r.timeline.Cause(0, 12), "the second sine holds the unit")
}

func TestIntervalLongerThanLatency(t *testing.T) {
	fma := op(isa.FloatFMA, 1, 1)
	r := teach(t, newScript(1, 1, fma, fma, exit), "units.fp32.latency=2", "units.fp32.interval=5")
	assert.Equal(t, []int64{0, 5, 6}, r.issues())
	assert.EqualValues(t, 1, r.stalls(record.Wait))
	assert.EqualValues(t, 3, r.stalls(record.MathPipeThrottle))
}

func TestQueueLetsWarpsGoOnUntilItIsFull(t *testing.T) {
	// Four warps have a sine each, which start at 0, 8, 16 and 24. Two can wait in the queue, so the
	// fourth warp cannot issue until the second sine has left it.
	r := teach(t, newScript(1, 4, op(isa.Sine, 1), exit), "units.sfu.queue=2")
	assert.Equal(t, "001122..33", r.order())
	assert.EqualValues(t, 24, r.timeline.Events[6].Start)
	assert.EqualValues(t, 3, r.stalls(record.MIOThrottle))
}

func TestOpcodeOverridesItsUnit(t *testing.T) {
	r := teach(t, newScript(1, 1, op(isa.Rcp, 1), op(isa.Rcp, 2), op(isa.Rcp, 3, 2), exit), "opcodes.rcp.latency=5", "opcodes.rcp.interval=2")
	assert.Equal(t, []int64{0, 2, 7, 8}, r.issues())
}

func TestInstructionTakesWhicheverUnitIsFree(t *testing.T) {
	mul := func(r isa.Register) step { return op(isa.FloatMul, r) }
	r := teach(t, newScript(1, 1, mul(1), mul(2), mul(3), exit), "units.fp32.interval=4", "opcodes.float_mul.or=sfu")
	assert.Equal(t, []int64{0, 1, 4, 5}, r.issues())
	assert.Equal(t, gpu.SFU, r.timeline.Events[1].Unit)
}

func TestGuardAndJumpAddToABranch(t *testing.T) {
	branch := op(isa.Branch, 0)
	branch.Guard, branch.jumps = 1, true
	r := teach(t, newScript(1, 1, op(isa.IntCompare, 1), branch, exit),
		"pipeline.guard_latency=8", "pipeline.bypass_latency=1", "units.branch.latency=5", "pipeline.jump_latency=6")
	assert.Equal(t, []int64{0, 4 + 8 + 1, 13 + 5 + 6}, r.issues())
	assert.EqualValues(t, 6, r.stalls(record.BranchResolving))
}

func TestTensorInstructionHoldsItsUnitBySize(t *testing.T) {
	mma := func(r isa.Register) step {
		s := op(isa.Tensor, r, r)
		s.Products = 2048 // 4 cycles at 512 a cycle
		return s
	}
	r := teach(t, newScript(1, 1, mma(1), mma(2), mma(1), exit))
	assert.Equal(t, []int64{0, 4, 16 + 4, 21}, r.issues())
}

func TestSchedulers(t *testing.T) {
	// Three warps: an addition, one that needs it 4 cycles later, and three free ones, then exit.
	add := func(r isa.Register, reads ...isa.Register) step { return op(isa.IntAdd, r, reads...) }
	s := newScript(1, 3, add(1), add(2), add(3), add(4, 3), add(5), exit)
	// Each warp can issue three, then waits 3 cycles, then can issue three.
	for policy, want := range map[string]string{
		// Stays on a warp until it stalls. At 6, warp 0 is ready again and is the oldest.
		"gto": "000111000111222...222",
		"lrr": "012012012.012012012",
	} {
		assert.Equal(t, want, teach(t, s, "scheduler="+policy).order(), policy)
	}

	// Warp 0 waits 3 cycles after its first. Oldest-first goes back to it at once; greedy does not.
	s = newScript(1, 2, add(1), add(2, 1), add(3), add(4), add(5), add(6), exit)
	s.steps[0].only = func(warp int) bool { return warp == 0 }
	assert.Equal(t, "0111000000111", teach(t, s, "scheduler=oldest").order())
	assert.Equal(t, "0111111000000", teach(t, s, "scheduler=gto").order())
}

func TestTwoLevelSchedulerKeepsToItsActiveSet(t *testing.T) {
	// Warps 0 and 1 take turns until they wait for memory. Only then do 2 and 3 get in.
	load := op(isa.Load, 3).at(isa.Global, 0, 0)
	r := teach(t, newScript(1, 4, op(isa.IntAdd, 1), op(isa.IntAdd, 2, 1), load, op(isa.IntAdd, 4, 3), exit),
		"scheduler=two_level", "active_warps=2")
	assert.Equal(t, "01..010123..2323", r.order()[:16])
}

func TestSpinningWarpsDoNotStarveTheRest(t *testing.T) {
	steps := slices.Repeat([]step{op(isa.IntAdd, 0)}, 6000)
	r := teach(t, newScript(1, 2, append(steps, exit)...), "scheduler=oldest")
	assert.Less(t, r.timeline.Events[r.timeline.Warps[1].Events[0]].Issue, int64(4500))
}

func TestBarrierWaitsForTheLastWarp(t *testing.T) {
	slow := op(isa.Sine, 1)
	slow.only = func(warp int) bool { return warp == 1 }
	r := teach(t, newScript(1, 2, slow, op(isa.IntAdd, 2, 1), op(isa.Barrier, 0), exit))
	// Warp 0 arrives at 1. Warp 1's sine issues at 2, its addition at 18, and it arrives at 19.
	assert.Equal(t, "001...............1110", r.order())
	assert.EqualValues(t, 18, r.stalls(record.Barrier))
	late := r.timeline.Events[r.timeline.Cause(0, 10)]
	assert.EqualValues(t, []int64{1, 19}, []int64{int64(late.Warp), late.Issue})
}

func TestOccupancyLimits(t *testing.T) {
	// Each block is one dependent pair, 6 cycles alone. Blocks that fit together start together.
	for _, c := range []struct {
		limit             string
		warps, regs, smem int
		settings          []string
		blocks            int
	}{
		{"warps", 4, 16, 0, []string{"warp_slots=9"}, 2},
		{"blocks", 1, 16, 0, []string{"block_slots=3"}, 3},
		{"registers", 2, 40, 0, []string{"registers=8192"}, 3}, // 8192 / (40*32) = 6 warps
		{"shared memory", 1, 16, 40 << 10, nil, 2},             // 96 / 40
	} {
		s := newScript(7, c.warps, op(isa.IntAdd, 1), op(isa.IntAdd, 1, 1), exit)
		s.kernels[0].Registers, s.kernels[0].SharedBytes = c.regs, c.smem
		r := teach(t, s, c.settings...)
		assert.Equal(t, c.blocks, r.Occupancy.Blocks, c.limit)
		assert.Equal(t, c.limit, r.Occupancy.LimitedBy)

		require.Len(t, r.Blocks, 7)
		firstEnd := r.Blocks[0].End
		slices.SortFunc(r.Blocks, func(a, b record.Block) int { return a.Index[0] - b.Index[0] })
		assert.Zero(t, r.Blocks[c.blocks-1].Start, c.limit)
		assert.Equal(t, firstEnd, r.Blocks[c.blocks].Start, "%s: the next block takes the first free slot", c.limit)
	}
}

func TestBlocksGoRoundTheSMsInWaves(t *testing.T) {
	r := teach(t, newScript(5, 1, op(isa.IntAdd, 1), op(isa.IntAdd, 1, 1), exit), "sms=2", "block_slots=1")
	assert.EqualValues(t, 3*6, r.End)
	assert.EqualValues(t, 5*6, r.SMCycles)
}

func TestLaunchAndColdCaches(t *testing.T) {
	parameter := op(isa.IntAdd, 1)
	parameter.ReadsConstant = true
	r := teach(t, newScript(1, 1, parameter, exit), "fetch.kib=4", "fetch.miss_latency=100", "fetch.preloaded_bytes=128",
		"constant.kib=1", "constant.miss_latency=30", "dispatch.kernel_drain=7")
	assert.Equal(t, []int64{130, 131}, r.issues())
	assert.EqualValues(t, 132+7, r.End)
	assert.EqualValues(t, 100, r.stalls(record.NoInstruction))
	assert.EqualValues(t, 30, r.stalls(record.IMCMiss))

	r = teach(t, newScript(5, 1, exit), "sms=8", "dispatch.block_interval=2.5")
	assert.EqualValues(t, 4*2.5+1, r.End)
}
