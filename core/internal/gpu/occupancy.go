package gpu

import "warpline/isa"

// Occupancy says how many blocks of a kernel fit on one SM at once, and what limits them.
type Occupancy struct {
	Blocks int `json:"blocks"` // the least of the four limits below
	Warps  int `json:"warps"`  // in those blocks
	// LimitedBy is "warps", "registers", "shared memory" or "blocks".
	LimitedBy string `json:"limitedBy"`

	ByWarps     int `json:"byWarps"`
	ByRegisters int `json:"byRegisters"`
	ByShared    int `json:"byShared"`
	ByBlocks    int `json:"byBlocks"`
}

// Occupancy returns a kernel's occupancy, or an error if not even one block fits.
func (c *Config) Occupancy(k *isa.Kernel) (Occupancy, error) {
	refuse := func(format string, args ...any) *isa.Error { return isa.Errorf(k.File, 0, format, args...) }
	if threads := k.Block.Count(); threads < 1 || threads > int64(c.BlockThreads) {
		return Occupancy{}, refuse("a block of %v has %d threads, and %s allows 1 to %d", k.Block, threads, c.Name, c.BlockThreads).
			Advise("use smaller blocks and more of them")
	}
	warps := k.Warps()
	perThread := min(max(k.Registers, 1), c.RegistersPerThread) // an assembler spills the rest
	warpsByRegisters := c.Registers / c.Schedulers / roundUp(perThread*k.WarpSize, c.RegisterGranule) * c.Schedulers
	o := Occupancy{ByWarps: c.WarpSlots / warps, ByRegisters: warpsByRegisters / warps, ByShared: c.BlockSlots, ByBlocks: c.BlockSlots}
	if bytes := c.sharedPerBlock(k); bytes > 0 {
		o.ByShared = c.Shared.KiB << 10 / bytes
	}
	switch o.Blocks = min(o.ByWarps, o.ByRegisters, o.ByShared, o.ByBlocks); o.Blocks {
	case o.ByWarps:
		o.LimitedBy = "warps"
	case o.ByBlocks:
		o.LimitedBy = "blocks"
	case o.ByRegisters:
		o.LimitedBy = "registers"
	default:
		o.LimitedBy = "shared memory"
	}
	o.Warps = o.Blocks * warps
	switch {
	case o.ByWarps == 0:
		return o, refuse("a block has %d warps, and an SM of %s has room for %d", warps, c.Name, c.WarpSlots).
			Advise("use smaller blocks, or raise warp_slots")
	case o.ByRegisters == 0:
		return o, refuse("a block of %d threads with %d registers each does not fit the %d registers of an SM of %s",
			k.Block.Count(), perThread, c.Registers, c.Name).Advise("use smaller blocks, fewer registers or another GPU")
	case o.ByShared == 0:
		return o, refuse("a block needs %d bytes of shared memory, and an SM of %s has %d", c.sharedPerBlock(k), c.Name, c.Shared.KiB<<10).
			Advise("use less shared memory or another GPU, or raise shared.kib")
	}
	return o, nil
}

// L1Bytes returns what is left of an SM's data cache while it holds some blocks of a kernel.
func (c *Config) L1Bytes(k *isa.Kernel, blocks int) int {
	if !c.L1.Unified {
		return c.L1.KiB << 10
	}
	return max(c.L1.KiB<<10-blocks*c.sharedPerBlock(k), 0)
}

func (c *Config) sharedPerBlock(k *isa.Kernel) int {
	return roundUp(k.SharedBytes+c.Shared.ReservedBytes, c.Shared.Granule)
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }
