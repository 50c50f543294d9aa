package core

import "warpline/isa"

func parsePTX(file, _ string) (isa.Module, error) {
	return nil, isa.Errorf(file, 0, "this build cannot read PTX")
}
