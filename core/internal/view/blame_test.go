package view

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"warpline/core/internal/record"
)

func TestAFullQueueIsBlamedOnWhatFillsIt(t *testing.T) {
	counters := []record.Counters{{Wavefronts: 31}, {Sectors: 4}, {}}
	counters[1].Stalls[record.LGThrottle] = 64 // a coalesced load behind a bank conflict
	counters[2].Stalls[record.MathPipeThrottle] = 5
	listing := make([]listed, 3)
	blameThrottles(listing, counters)
	assert.Equal(t, []listed{{Caused: 62}, {Caused: 2}, {Caused: 5}}, listing)
}
