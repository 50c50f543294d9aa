// Package hsail runs HSAIL 1.0 programs, given as text or as BRIG, on 64-lane wavefronts.
package hsail

import (
	"bytes"

	"warpline/isa"
)

// IsBRIG reports whether a file that starts with head, of which 20 bytes are enough, is BRIG.
func IsBRIG(head []byte) bool {
	return bytes.HasPrefix(head, []byte("HSA BRIG")) || bytes.HasPrefix(head, []byte("\x7fELF"))
}

// Decode reads a BRIG module. Its kernels' Text is what Disassemble returns.
func Decode(file string, _ []byte) (isa.Module, error) {
	return nil, isa.Errorf(file, 0, "BRIG cannot be read yet")
}

// Disassemble returns a BRIG module as HSAIL text, which Parse reads as the same program.
func Disassemble(file string, _ []byte) (string, error) {
	return "", isa.Errorf(file, 0, "BRIG cannot be read yet")
}

// Parse reads HSAIL text.
func Parse(file, _ string) (isa.Module, error) {
	return nil, isa.Errorf(file, 0, "HSAIL cannot be read yet")
}
