package simt

// Generic addresses. Each space but Global appears in a window near the top of the address range,
// and every other address is global.

// windowLayout returns where the first window starts, and the log of a window's size.
func windowLayout(addressBits int) (start uint64, shift uint) {
	if addressBits == 32 {
		return 0xf000_0000, 24
	}
	return 0x7ff0_0000_0000, 32
}

// Window returns the generic address of offset 0 in a space.
func Window(space Space, addressBits int) uint64 {
	if space <= Global {
		return 0
	}
	start, shift := windowLayout(addressBits)
	return start + uint64(space-Shared)<<shift
}

// SpaceOf returns the space that a generic address points into.
func SpaceOf(address uint64, addressBits int) Space {
	if addressBits == 32 {
		address = uint64(uint32(address))
	}
	start, shift := windowLayout(addressBits)
	if i := (address - start) >> shift; i <= uint64(Param-Shared) {
		return Shared + Space(i)
	}
	return Global
}
