package view

import (
	"warpline/core/internal/names"
	"warpline/core/internal/record"
	"warpline/core/internal/replay"
	"warpline/isa"
)

// runOutline is what every timeline needs to know of a run before it asks for a window.
type runOutline struct {
	Cycles     int64           `json:"cycles"`
	GPU        string          `json:"gpu"`
	SMs        int             `json:"sms"`
	Schedulers int             `json:"schedulers"`
	WarpSlots  int             `json:"warpSlots"`
	ISA        isa.ISA         `json:"isa"`
	Lanes      int             `json:"lanes"`
	Kernels    []kernelOutline `json:"kernels"`
}

type kernelOutline struct {
	Number int    `json:"number"`
	Name   string `json:"name"`
	Start  int64  `json:"start"`
	End    int64  `json:"end"`
	Warps  int    `json:"warps"` // of a block
	Slots  int    `json:"slots"` // that it fills on an SM
}

func outline(run *replay.Run, _ struct{}) (*runOutline, error) {
	c := run.Config
	o := &runOutline{
		Cycles: run.Cycle(), GPU: c.Name, SMs: c.SMs, Schedulers: c.Schedulers, WarpSlots: c.WarpSlots,
		Lanes: c.WarpSize, Kernels: []kernelOutline{},
	}
	for _, k := range run.Kernels() {
		o.ISA, o.Lanes = k.Launch.ISA, k.Launch.WarpSize
		o.Kernels = append(o.Kernels, kernelOutline{
			k.Number, names.Display(k.Launch.Name), k.Start, endOf(run, k), k.Launch.Warps(), slotsFilled(run, k),
		})
	}
	return o, nil
}

// slotsFilled returns the most warp slots of an SM that a kernel's blocks take at once.
func slotsFilled(run *replay.Run, k *record.Kernel) int {
	sms := int64(run.Config.SMs)
	perSM := (k.Launch.Grid.Count() + sms - 1) / sms
	slots := int(min(perSM, int64(k.Occupancy.Blocks)))
	for _, block := range k.Blocks {
		slots = max(slots, int(block.Slot)+1)
	}
	return slots * k.Launch.Warps()
}
