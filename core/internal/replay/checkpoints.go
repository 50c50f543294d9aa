package replay

import (
	"runtime/metrics"
	"slices"

	"warpline/core/internal/device"
)

// checkpoints are copies of the device, evenly spaced in instructions. When they outgrow their
// budget, every other one is dropped. Which are kept affects only how long a replay takes.
type checkpoints struct {
	kept    []checkpoint
	spacing int64
	// allocated is the heap's running total when the last was taken.
	allocated uint64
}

type checkpoint struct {
	device *device.Device
	bytes  uint64
}

func newCheckpoints() checkpoints {
	allocated, _ := heap()
	return checkpoints{spacing: firstSpacing, allocated: allocated}
}

// heap returns the bytes ever allocated, and those in use.
func heap() (allocated, used uint64) {
	samples := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}, {Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64(), samples[1].Value.Uint64()
}

// offer takes a checkpoint if one is due.
func (c *checkpoints) offer(d *device.Device) {
	due := c.spacing
	if n := len(c.kept); n > 0 {
		due += c.kept[n-1].device.Instructions()
	}
	if d.Instructions() < due {
		return
	}
	// A clone shares whatever neither side changes, so it costs about what the device copies before
	// the next one. The device allocates little else, which makes the heap's count a fair measure.
	clone := d.Clone()
	allocated, used := heap()
	c.kept = append(c.kept, checkpoint{clone, min(allocated-c.allocated, used)})
	c.allocated = allocated

	var bytes uint64
	for _, kept := range c.kept {
		bytes += kept.bytes
	}
	if len(c.kept) > maxCheckpoints || len(c.kept) > minCheckpoints && min(bytes, used) > checkpointBytes {
		c.thin()
	}
}

func (c *checkpoints) thin() {
	var kept []checkpoint
	for i := 1; i < len(c.kept); i += 2 {
		kept = append(kept, c.kept[i])
	}
	c.kept, c.spacing = kept, 2*c.spacing
}

// around returns the last saved device at or before a cycle, or nil, and the first after it.
func (r *Run) around(cycle int64) (before, after *device.Device) {
	after = r.head
	consider := func(d *device.Device) {
		switch {
		case d.Cycle() > cycle:
			if d.Cycle() < after.Cycle() {
				after = d
			}
		case before == nil || d.Cycle() > before.Cycle():
			before = d
		}
	}
	for _, c := range r.checkpoints.kept {
		consider(c.device)
	}
	for _, d := range r.near {
		consider(d)
	}
	return before, after
}

// restore returns a device that goes on from a saved one, or from the start if that is nil.
func (r *Run) restore(saved *device.Device) *device.Device {
	if saved == nil {
		return r.start()
	}
	return saved.Clone()
}

// replay runs a device up to a cycle that the head has passed, or until stop, if any, says so.
func (r *Run) replay(d *device.Device, until int64, stop func() bool) error {
	for d.Cycle() < until && !d.Done() && (stop == nil || !stop()) {
		if err := r.poll(d); err != nil {
			return err
		}
		if err := d.Run(until, slice); err != nil {
			if r.err != nil && d.Cycle() == r.head.Cycle() {
				return nil // the head's own fault, met again
			}
			return err
		}
	}
	return nil
}

// At returns the device as it was before a cycle ran. It is for reading only, and until the next
// call. A cycle that has not been simulated gives the head.
func (r *Run) At(cycle int64) (*device.Device, error) {
	if cycle = max(cycle, 0); cycle >= r.head.Cycle() {
		return r.head, nil
	}
	before, after := r.around(cycle)
	if r.cursor == nil || r.cursor.Cycle() > cycle || before != nil && before.Cycle() > r.cursor.Cycle() {
		r.cursor = r.restore(before)
	}
	// The next question is often about the cycle before. So leave a trail of checkpoints, each
	// four times nearer than the last, until what is left to replay is short.
	d := r.cursor
	r.cursor = nil // until it has arrived: a device that fails cannot go on
	perCycle := float64(after.Instructions()-d.Instructions()) / float64(after.Cycle()-d.Cycle())
	for left := cycle - d.Cycle(); left >= 4 && float64(left)*perCycle > shortReplay; left /= 4 {
		if err := r.replay(d, cycle-left/4, nil); err != nil {
			return nil, err
		}
		r.near = slices.DeleteFunc(r.near, func(n *device.Device) bool { return n.Cycle() >= d.Cycle() })
		if r.near = append(r.near, d.Clone()); len(r.near) > nearby {
			r.near = slices.Delete(r.near, 0, 1)
		}
	}
	if err := r.replay(d, cycle, nil); err != nil {
		return nil, err
	}
	r.cursor = d
	return d, nil
}
