package core

import (
	"context"
	"runtime"
	"slices"
	"sync"

	"warpline/isa"
)

// MaxSweepValues bounds a sweep.
const MaxSweepValues = 1024

// A SweepPoint is one run of a sweep. It has a Report, or the Error that says why not.
type SweepPoint struct {
	Value  string  `json:"value"`
	Report *Report `json:"report,omitempty"`
	Error  *Error  `json:"error,omitempty"`
}

// Sweep runs the simulation's input afresh for each value of one key of Options.Set, on every core.
// It neither changes the simulation nor minds its use meanwhile. If no value runs, it fails as the first did.
func (s *Simulation) Sweep(ctx context.Context, key string, values []string) ([]SweepPoint, error) {
	if len(values) == 0 || len(values) > MaxSweepValues {
		return nil, isa.Errorf("", 0, "a sweep takes 1 to %d values, not %d", MaxSweepValues, len(values))
	}
	var (
		points      = make([]SweepPoint, len(values))
		lock        sync.Mutex
		taken, done int
		workers     sync.WaitGroup
	)
	// Each run's own progress becomes the sweep's, told by one goroutine at a time.
	each := WithProgress(ctx, func(Progress) {
		lock.Lock()
		defer lock.Unlock()
		_ = tell(ctx, Progress{Phase: "sweeping", Done: int64(done), Total: int64(len(values))}) // the run sees a cancel itself
	})
	next := func(finished int) int {
		lock.Lock()
		defer lock.Unlock()
		taken, done = taken+1, done+finished
		return taken - 1
	}
	for range min(runtime.GOMAXPROCS(0), len(values)) {
		workers.Go(func() {
			for i := next(0); i < len(values) && ctx.Err() == nil; i = next(1) {
				report, err := s.variant(each, key+"="+values[i])
				if points[i] = (SweepPoint{Value: values[i], Report: report}); err != nil {
					points[i].Error = Explain(err)
				}
			}
		})
	}
	workers.Wait()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(points, func(p SweepPoint) bool { return p.Error == nil }) {
		return nil, points[0].Error
	}
	return points, nil
}

// variant runs the same input with one more setting.
func (s *Simulation) variant(ctx context.Context, setting string) (r *Report, err error) {
	defer rescue(&err)
	options := s.options
	options.Set, options.History, options.CheckShared = append(slices.Clip(options.Set), setting), false, new(false)
	other, err := load(ctx, s.fsys, s.target, options)
	if err != nil {
		return nil, err
	}
	defer other.closeProgram()
	return other.Run(ctx)
}
