package lower

import (
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"warpline/isa/cuda/internal/source"
	"warpline/isa/cuda/internal/syntax"
)

// What to say about names that nvcc knows and this compiler does not, by how they begin.
var foreignNames = []struct{ prefixes, feature, advice string }{
	{"std::cout std::cerr std::endl cout cerr endl", "streams in device code", "use printf"},
	{"tex1D tex2D tex3D surf1D surf2D surf3D cudaTextureObject_t cudaSurfaceObject_t texture", "textures and surfaces", source.UseNvcc},
	{"curand", "cuRAND", "write a small generator, such as x = x * 1664525 + 1013904223, or " + source.UseNvcc},
	{"thrust::", "Thrust", source.UseNvcc},
	{"cub::", "CUB", source.UseNvcc},
	{"cute:: cutlass::", "CUTLASS", source.UseNvcc},
	{"cuda::", "this part of libcu++", source.UseNvcc},
	{"std::", "this part of the C++ library", "use plain arrays and loops, or " + source.UseNvcc},
	{"malloc free", "the device heap", "use a local array or a buffer argument, or " + source.UseNvcc},
	{"__nv_fp8 __int128", "this type", source.UseNvcc},
	{"cudaMalloc cudaMemcpy cudaFree cudaDevice cudaStream rand srand", "calling the host's libraries from device code", "let the launch file make the buffers"},
}

// unknownName reports that name is not declared.
func (c *compiler) unknownName(s *scope, name *syntax.Name) {
	text := name.String()
	for _, foreign := range foreignNames {
		for prefix := range strings.FieldsSeq(foreign.prefixes) {
			if text == prefix || len(prefix) > 4 && strings.HasPrefix(text, prefix) {
				source.Fail(name.Pos, foreign.advice, "Warpline's compiler does not support %s (%s)", foreign.feature, text)
			}
		}
	}
	known := []string{"int", "float", "double", "unsigned", "return", "__shared__", "__global__", "__device__"}
	for ; s != nil && len(name.Parts) == 1; s = s.parent {
		known = append(known, slices.Sorted(maps.Keys(s.symbols))...)
	}
	advice := "declare it before it is used, or check its spelling"
	if strings.HasPrefix(text, "__") || len(name.Parts) > 1 {
		advice = "check its spelling; if it is part of CUDA, " + source.UseNvcc
	}
	source.Fail(name.Pos, didYouMean(text, known, advice), "%s is not declared", text)
}

// didYouMean suggests the known name nearest to text, if one is near.
func didYouMean(text string, known []string, otherwise string) string {
	least := min((len(text)+1)/3, 2) + 1
	for _, name := range known {
		if len(name) > 64 || len(name)-len(text) > 2 || len(text)-len(name) > 2 {
			continue
		}
		if distance := levenshtein.ComputeDistance(strings.ToLower(text), strings.ToLower(name)); distance < least {
			least, otherwise = distance, "did you mean "+name+"?"
		}
	}
	return otherwise
}
