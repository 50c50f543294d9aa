package limits

import "runtime"

// A Stack keeps deep recursion from overflowing the JavaScript engine's call stack, which holds
// only a few thousand frames. Under wasm a goroutine that yields leaves that stack, and resumes with
// just its newest frame on it.
type Stack struct{ calls uint8 }

// Descend is called by each function that recurses as deep as its input is large.
func (s *Stack) Descend() {
	if s.calls++; s.calls%32 == 0 && runtime.GOARCH == "wasm" {
		runtime.Gosched()
	}
}
