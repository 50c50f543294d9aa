package core

import (
	"warpline/isa"
	"warpline/isa/ptx"
)

func parsePTX(file, text string) (isa.Module, error) { return ptx.Parse(file, text) }
