// Package edition tells the two builds of the WebAssembly apart. The whole one does everything. The
// small one, built with the tag "small", runs only CUDA and PTX, and is what the page fetches first.
// When it is asked for more, the JavaScript API fetches the whole one and asks again.
//
// A part that the small build lacks starts with
//
//	if edition.Small {
//		panic(edition.ErrSmall)
//	}
//
// so that the linker leaves out what follows. Package core turns the panic into that error.
package edition

import "warpline/isa"

// ErrSmall says that only the whole build can do what was asked. ui/api/connection.ts knows its Kind.
var ErrSmall = &isa.Error{Kind: "small-build", Cause: "this build of Warpline runs only CUDA and PTX"}
