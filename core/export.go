package core

import (
	"bufio"
	"context"
	"io"

	"warpline/core/internal/export"
)

// ExportOptions chooses the part of a run to export. The zero value is all of it, and SM 0.
type ExportOptions struct {
	// SM is the one whose timeline is written, counted from 0.
	SM int `json:"sm"`
	// Kernel, if not 0, is the only one, counted from 1.
	Kernel int `json:"kernel"`
	// From is a timeline's first cycle and To, if not 0, the one after its last.
	From int64 `json:"from"`
	To   int64 `json:"to"`
}

// Export writes the run so far as "svg", "csv", "kanata" or "perfetto". The last two hold one
// timeline's worth of instructions; if that is less than was asked for, a warning says where they end.
func (s *Simulation) Export(ctx context.Context, w io.Writer, format string, options ExportOptions) (warning *Error, err error) {
	defer rescue(&err)
	if err := s.needTiming(); err != nil {
		return nil, err
	}
	s.enter(ctx)
	buffered := bufio.NewWriter(w)
	if warning, err = export.Write(buffered, s.run, format, export.Part(options)); err != nil {
		return nil, err
	}
	return warning, buffered.Flush()
}
