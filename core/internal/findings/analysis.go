package findings

import (
	"cmp"
	"math"
	"slices"

	"warpline/core/internal/gpu"
	"warpline/core/internal/record"
	"warpline/isa"
)

// An analysis is a kernel's counters, with what every rule needs to know about them.
type analysis struct {
	config *gpu.Config
	kernel *record.Kernel
	sites  []*site

	cycles float64
	// The SMs that the grid has blocks for, and on each the most warps and the schedulers with one.
	sms, warps, schedulers float64
	// lanes is the threads of a warp, averaged over a block whose last warp may be short.
	lanes float64

	parts         []*Part
	busiest       *Part
	globalAtomics []charge
}

// A site is a static instruction that issued, with its counters.
type site struct {
	*isa.Instruction
	*record.Counters
}

func analyse(c *gpu.Config, k *record.Kernel) *analysis {
	launch := k.Launch
	a := &analysis{config: c, kernel: k, cycles: float64(k.End - k.Start)}
	blocks := float64(max(k.BlocksEnded, 1))
	a.sms = min(blocks, float64(c.SMs))
	a.warps = min(math.Ceil(blocks/a.sms), float64(k.Occupancy.Blocks)) * float64(launch.Warps())
	a.schedulers = min(a.warps, float64(c.Schedulers))
	a.lanes = float64(launch.Block.Count()) / float64(launch.Warps())
	for i := range k.Instructions {
		s := &site{launch.Instructions[i], &k.Instructions[i]}
		if s.Issued == 0 {
			continue
		}
		a.sites = append(a.sites, s)
		if s.Opcode == isa.Atomic && s.Sectors > 0 {
			a.globalAtomics = append(a.globalAtomics, charge{s, float64(s.Sectors + s.Collisions)})
		}
	}
	a.parts = a.measureParts()
	a.busiest = slices.MaxFunc(a.parts, func(p, q *Part) int { return cmp.Compare(p.Load, q.Load) })
	// All that DRAM moves passes through L2. When both are nearly as busy, the traffic is DRAM's.
	if dram := a.part(DRAMBandwidth); a.busiest.Kind == L2Bandwidth && dram.Load >= 0.75*a.busiest.Load {
		a.busiest = dram
	}
	return a
}

func (a *analysis) part(kind Kind) *Part {
	return a.parts[slices.IndexFunc(a.parts, func(p *Part) bool { return p.Kind == kind })]
}

// activeLanes returns the lanes that take part in an instruction, when any does.
func (s *site) activeLanes() float64 { return ratio(s.Lanes, s.Issued-s.Empty) }

// idleLanes returns the parts of an instruction's issues that divergence, and a block's short last
// warp, leave unused.
func (a *analysis) idleLanes(s *site) (divergent, absent float64) {
	size := float64(a.kernel.Launch.WarpSize)
	absent = 1 - a.lanes/size
	switch s.Opcode {
	case isa.Branch, isa.Exit, isa.Converge:
		if s.Guard != isa.NoRegister {
			return 0, absent // its mask is the lanes that leave, not the lanes that are there
		}
	case isa.Uniform:
		return 0, absent
	}
	return max(a.lanes-s.activeLanes(), 0) / size * ratio(s.Issued-s.Empty, s.Issued), absent
}

// chargeIdleLanes charges an instruction's idle lanes with their part of an amount, and returns the rest.
func (a *analysis) chargeIdleLanes(l *ledger, s *site, amount float64) float64 {
	divergent, absent := a.idleLanes(s)
	l.add(Divergence, s, amount*divergent)
	l.add(PartialWarps, nil, amount*absent)
	return amount * (1 - divergent - absent)
}

func (s *site) isLocal() bool { return 2*s.LocalSectors > s.Sectors }

// isScattered reports whether a global access is uncoalesced. One that merely straddles a sector's
// edge is not, nor one that is no larger than a line.
func (s *site) isScattered() bool {
	return !s.isLocal() && s.Opcode != isa.Atomic && 2*s.Sectors >= 3*s.IdealSectors && s.Sectors > 4*s.Requests
}

// beyondL1 returns the sectors that an access moves between its SM and L2.
func (s *site) beyondL1() int64 {
	if s.Opcode == isa.Store {
		return s.Sectors
	}
	return s.L2Hits + s.DRAMReads
}

// conflictKind says what the extra passes of a shared access are due to. An atomic's lanes take
// turns at one address, where a load's would share it.
func (s *site) conflictKind() Kind {
	if s.Opcode == isa.Atomic && s.Collisions >= s.Wavefronts-s.IdealWavefronts {
		return SharedAtomics
	}
	return BankConflicts
}

// contention says, from 0 to 1, how much of a global atomic's time is spent behind others.
func (a *analysis) contention() float64 {
	wait := ratio(a.kernel.AtomicWait, a.kernel.GlobalAtomicRequests)
	return ratio(wait, wait+float64(a.config.L2.Latency))
}

// whileActive returns a part's load over the time for which the SMs held blocks.
func (a *analysis) whileActive(p *Part) float64 {
	return min(p.Load/min(float64(a.kernel.SMCycles)/a.sms/a.cycles, 1), 1)
}
