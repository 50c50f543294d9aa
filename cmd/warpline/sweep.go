package main

import (
	"context"
	"encoding/csv"
	"fmt"
	"strconv"
	"strings"

	"warpline/core"
	"warpline/internal/plain"
)

type sweepCommand struct {
	Input  inputFlags `embed:""`
	Key    string     `arg:"" help:"What to vary: any key of --set, such as launch.warps, scheduler or l1.kib."`
	Values string     `arg:"" help:"Its values: a list (gto,lrr), a range (1..32), one with a step (0..64+8) or with a factor (1..32x2)."`

	values []string
}

func (s *sweepCommand) Validate() (err error) {
	if s.values, err = expand(s.Values); err != nil {
		return err
	}
	return s.Input.validate()
}

// expand returns the values in a list whose items may be ranges.
func expand(list string) ([]string, error) {
	var values []string
	for item := range strings.SplitSeq(list, ",") {
		item = strings.TrimSpace(item)
		if !strings.Contains(item, "..") {
			values = append(values, item)
			continue
		}
		first, last, next, ok := parseRange(item)
		if !ok {
			return nil, fmt.Errorf("%q is not a rising range, such as 1..32, 0..64+8 or 1..32x2", item)
		}
		for n := first; n <= last && len(values) <= core.MaxSweepValues; n = next(n) {
			values = append(values, strconv.FormatInt(n, 10))
		}
	}
	if len(values) > core.MaxSweepValues {
		return nil, fmt.Errorf("a sweep takes at most %d values", core.MaxSweepValues)
	}
	return values, nil
}

func parseRange(text string) (first, last int64, next func(int64) int64, ok bool) {
	ok = true
	number := func(digits string) int64 {
		n, err := strconv.ParseInt(digits, 10, 32)
		ok = ok && err == nil
		return n
	}
	from, rest, _ := strings.Cut(text, "..")
	first, next = number(from), func(n int64) int64 { return n + 1 }
	if to, by, found := strings.Cut(rest, "+"); found {
		step := number(by)
		rest, next = to, func(n int64) int64 { return n + step }
	} else if to, by, found := strings.Cut(rest, "x"); found {
		factor := number(by)
		rest, next, ok = to, func(n int64) int64 { return n * factor }, ok && first > 0
	}
	last = number(rest)
	return first, last, next, ok && first <= last && next(first) > first
}

func (s *sweepCommand) Run(ctx context.Context, c *console) error {
	ctx, bar := withProgressBar(ctx, c.err)
	defer bar.clear()
	sim, err := s.Input.load(ctx, core.Options{})
	if err != nil {
		return err
	}
	defer sim.Close()
	points, err := sim.Sweep(ctx, s.Key, s.values)
	if bar.clear(); err != nil {
		return err
	}
	header := strings.Fields("cycles warp_instructions thread_instructions warp_ipc thread_ipc occupancy leading_stall error")
	rows := [][]string{append([]string{plain.Cell(s.Key)}, header...)}
	for _, point := range points {
		rows = append(rows, append([]string{valueCell(point.Value)}, figures(point)...))
	}
	return csv.NewWriter(c.out).WriteAll(rows)
}

// valueCell leaves a negative number a number.
func valueCell(value string) string {
	if _, err := strconv.ParseFloat(value, 64); err == nil && !strings.ContainsAny(value, "iInNxX") {
		return value
	}
	return plain.Cell(value)
}

func figures(point core.SweepPoint) []string {
	r := point.Report
	if r == nil {
		return append(make([]string, 7), plain.Cell(point.Error.Error()))
	}
	var occupancy float64
	for _, k := range r.Kernels {
		occupancy += float64(k.Occupancy.Achieved * float64(k.Cycles) / float64(max(r.Cycles, 1)))
	}
	numbers := fmt.Sprintf("%d %d %d %.4f %.4f %.4f", r.Cycles, r.WarpInstructions, r.ThreadInstructions, r.WarpIPC, r.ThreadIPC, occupancy)
	return append(strings.Fields(numbers), leadingStall(r.Stalls), "")
}
