package core

import (
	"context"

	"warpline/core/internal/view"
)

// Query answers a question from Warpline's own panels, as a value for JSON and some packed arrays.
// Unlike the rest of this package, its names and answers may change in any release.
func (s *Simulation) Query(ctx context.Context, name string, params []byte) (value any, binary []byte, err error) {
	defer rescue(&err)
	if err := s.needTiming(); err != nil {
		return nil, nil, err
	}
	s.enter(ctx)
	return view.Query(s.run, name, params)
}
