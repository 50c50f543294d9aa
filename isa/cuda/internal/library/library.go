// Package library holds the compiler's own versions of CUDA's headers, written in CUDA C++.
//
// A header is parsed the first time that a program seems to need it, and its functions are
// compiled only if they are called.
package library

import (
	"embed"
	"slices"
	"strings"
	"sync"

	"warpline/isa/cuda/internal/preprocess"
	"warpline/isa/cuda/internal/source"
	"warpline/isa/cuda/internal/syntax"
)

//go:embed *.h
var files embed.FS

type header struct {
	patterns []string // for the names that it declares: "a*" begins with a, "*a" ends with it, "*a*" holds it
	needs    []*header
	parsed   func() *syntax.File
}

// newHeader returns the header whose text is that of a file, after some macro definitions.
func newHeader(name, defines, patterns string, needs ...*header) *header {
	h := &header{patterns: strings.Fields(patterns), needs: needs}
	h.parsed = sync.OnceValue(func() *syntax.File {
		text, err := files.ReadFile(name)
		if err != nil {
			panic(err) // it is embedded
		}
		var known []*syntax.File
		for _, need := range needs {
			known = append(known, need.parsed())
		}
		return syntax.Parse(preprocess.Run(&source.File{Name: name, Library: true}, defines+string(text), nil).Tokens, known)
	})
	return h
}

const (
	asHalf   = "#define HALF __half\n#define SHORT_NAME half\n#define NAME half\n#define PTX \".f16\"\n"
	asBfloat = "#define HALF __nv_bfloat16\n#define SHORT_NAME nv_bfloat16\n#define NAME bfloat16\n#define PTX \".bf16\"\n#define BFLOAT\n"

	vectorNames = `char1 char2 char3 char4 uchar* short1 short2 short3 short4 ushort* int1 int2 int3 int4 uint1 uint2 uint4
		long1 long2 long3 long4 longlong* ulong* float1 float2 float3 float4 double1 double2 double3 double4 make_*`
	mathNames = `exp* log* pow* sin* cos* tan* asin* acos* atan* erf* cbrt* rcbrt* hypot* rhypot* fmod* remainder* modf* frexp* ldexp*
		scalbn* norm3d* normcdf* rnorm* lgamma* tgamma* nextafter* fdim fdimf`
)

var (
	core       = newHeader("core.h", "", "*")
	vectors    = newHeader("vectors.h", "", vectorNames, core)
	intrinsics = newHeader("intrinsics.h", "", "__*", core)
	rounding   = newHeader("rounding.h", "", "*_rn *_rz *_ru *_rd", core)
	warps      = newHeader("warps.h", "", "__shfl* __ballot* __all* __any* __uni* __match* __reduce*", core, intrinsics)
	atomics    = newHeader("atomics.h", "", "atomic*", core)
	maths      = newHeader("math.h", "", mathNames, core, intrinsics)
	halves     = newHeader("half.h", asHalf, "half half2 __half* *2half* make_half2 *_as_half", core, vectors, intrinsics)
	bfloats    = newHeader("half.h", asBfloat, "*bfloat16*", core, vectors, intrinsics)
	std        = newHeader("std.h", "", "std", core)
	wmma       = newHeader("wmma.h", "", "nvcuda", core, vectors, intrinsics, halves)
	groups     = newHeader("groups.h", "", "cooperative_groups __pipeline*", core, intrinsics, warps)
	complexes  = newHeader("complex.h", "", "cuComplex cuFloatComplex cuDoubleComplex make_cu*", core, vectors)

	headers = []*header{core, vectors, intrinsics, rounding, warps, atomics, maths, halves, bfloats, std, wmma, groups, complexes}
)

// For returns the headers that a program of these tokens may need.
func For(texts ...[]preprocess.Token) (parsed []*syntax.File) {
	words := map[string]bool{"": true}
	for _, tokens := range texts {
		for i := range tokens {
			if text := tokens[i].Text; tokens[i].Kind == preprocess.Ident && !strings.HasSuffix(text, "__") && text != "__syncthreads" {
				words[text] = true
			}
		}
	}
	var needed []*header
	for _, h := range headers {
		if h.declaresAny(words) {
			needed = append(append(needed, h), h.needs...)
		}
	}
	for _, h := range headers {
		if slices.Contains(needed, h) {
			parsed = append(parsed, h.parsed())
		}
	}
	return parsed
}

func (h *header) declaresAny(words map[string]bool) bool {
	for _, pattern := range h.patterns {
		rest, anyStart := strings.CutPrefix(pattern, "*")
		text, anyEnd := strings.CutSuffix(rest, "*")
		if words[text] {
			return true
		}
		for word := range words {
			if anyEnd && strings.HasPrefix(word, text) || anyStart && strings.HasSuffix(word, text) || anyStart && anyEnd && strings.Contains(word, text) {
				return true
			}
		}
	}
	return false
}
