package hsail_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"warpline/isa"
	"warpline/isa/hsail"
)

func addSeeds(f *testing.F, extension string) {
	for _, name := range []string{
		"calls", "compiler_style", "cross_lane", "histogram", "immediates", "magic_memory", "moves",
		"multimedia", "private_frames", "segments", "small_model", "switch", "switch_call",
	} {
		contents, err := os.ReadFile(filepath.Join("testdata/cases", name, name+extension))
		require.NoError(f, err)
		f.Add(contents)
	}
}

// exercise runs a module's last kernel for a while. Anything may go wrong, if it is an isa.Error.
func exercise(t *testing.T, m isa.Module, err error) {
	if err == nil && len(m.Entries()) > 0 {
		entry, s := m.Entries()[len(m.Entries())-1], setup(64)
		s.Buffers[0].Data = make([]byte, 1<<14)
		launch := &s.Launches[0]
		launch.Kernel, launch.Arguments, launch.SharedBytes = entry.Name, nil, 256
		for _, p := range entry.Parameters {
			a := isa.Argument{Buffer: 1}
			if p.Pointee == "" && p.Bytes != 8 {
				a = isa.Argument{Type: p.Type, Bytes: make([]byte, min(p.Bytes, 8))}
			}
			launch.Arguments = append(launch.Arguments, a)
		}
		_, err = execute(m, s)
	}
	if err != nil && !errors.Is(err, errEndless) {
		require.IsType(t, &isa.Error{}, err)
	}
}

// Random edits mostly break a BRIG file's framing. These reach the fields behind it.
func TestEveryByteDamaged(t *testing.T) {
	for _, name := range []string{"switch_call", "small_model"} {
		contents, err := os.ReadFile(filepath.Join("testdata/cases", name, name+".brig"))
		require.NoError(t, err)
		for i, original := range contents {
			contents[i] += [...]byte{1, 4, 0xff}[i%3]
			m, err := hsail.Decode("a.brig", contents)
			exercise(t, m, err)
			contents[i] = original
		}
	}
}

func BenchmarkDecode(b *testing.B) {
	contents, err := os.ReadFile("testdata/cases/load_store/load_store.brig")
	require.NoError(b, err)
	b.SetBytes(int64(len(contents)))
	for b.Loop() {
		_, err := hsail.Decode("a.brig", contents)
		require.NoError(b, err)
	}
}

func FuzzDecode(f *testing.F) {
	addSeeds(f, ".brig")
	f.Fuzz(func(t *testing.T, contents []byte) {
		m, err := hsail.Decode("a.brig", contents)
		exercise(t, m, err)
	})
}

func FuzzParse(f *testing.F) {
	addSeeds(f, ".hsail")
	f.Add([]byte(magic("", "0", "$s1", "1")))
	f.Add([]byte(kernel(functions, "alloca_u32 $s2, 8; mov_u64 $d0, 1;"+calling("icall_u64 $d0 (%r) (%x) &unary;"))))
	f.Fuzz(func(t *testing.T, text []byte) {
		m, err := hsail.Parse("a.hsail", string(text))
		exercise(t, m, err)
	})
}
