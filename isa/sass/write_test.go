package sass

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"
)

// This file writes traces, in each form, as Accel-Sim's tracer and its grouping program do.

// A recording is a kernel's instruction lines, by block and warp.
type recording struct {
	binary   int
	tracer   string
	lineInfo bool
	blocks   [][][]string
}

const (
	sharedBase = 0x7f0002000000
	localBase  = 0x7f0001000000
)

// oneBlock returns a recording of one block by tracer version 5. Each warp's lines are separated
// by semicolons and are given consecutive pcs, unless a line starts with "pc:". Its mask is full,
// unless it goes on with "@mask".
func oneBlock(binary int, warps ...string) recording {
	block := make([][]string, len(warps))
	for i, warp := range warps {
		block[i] = numbered(warp)
	}
	return recording{binary: binary, tracer: "5", blocks: [][][]string{block}}
}

func numbered(warp string) (lines []string) {
	pc := 0
	for line := range strings.SplitSeq(warp, ";") {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		if at, rest, ok := strings.Cut(line, ": "); ok {
			_, _ = fmt.Sscanf(at, "%x", &pc)
			line = rest
		}
		mask := uint32(1<<32 - 1)
		if line[0] == '@' {
			_, _ = fmt.Sscanf(line, "@%x", &mask)
			_, line, _ = strings.Cut(line, " ")
		}
		lines = append(lines, fmt.Sprintf("%04x %08x %s", pc, mask, line))
		pc += 16
	}
	return lines
}

func (r recording) header() string {
	text := fmt.Sprintf("-kernel name = test\n-kernel id = 1\n-grid dim = (%d,1,1)\n-block dim = (%d,1,1)\n-shmem = 256\n-nregs = 16\n"+
		"-binary version = %d\n-cuda stream id = -5\n-shmem base_addr = 0x%016x\n-local mem base_addr = 0x%016x\n-accelsim tracer version = %s\n",
		len(r.blocks), 32*len(r.blocks[0]), r.binary, sharedBase, localBase, r.tracer)
	if r.lineInfo {
		text += "-enable lineinfo = 1\n"
	}
	return text + "\n#traces format = PC mask …\n\n"
}

func (r recording) grouped() string {
	var b strings.Builder
	b.WriteString(r.header())
	for x, block := range r.blocks {
		fmt.Fprintf(&b, "#BEGIN_TB\n\nthread block = %d,0,0\n", x)
		if r.tracer == "6" {
			b.WriteString("cluster id = 0,0,0\ncluster cta = 0,0,0\ncluster rank = 0\n")
		}
		for w, lines := range block {
			fmt.Fprintf(&b, "\nwarp = %d\ninsts = %d\n", w, len(lines))
			for _, line := range lines {
				if r.tracer == "1.2" {
					fmt.Fprintf(&b, "%d 0 0 %d ", x, w)
				}
				b.WriteString(line + " \n")
			}
		}
		b.WriteString("\n#END_TB\n\n")
	}
	return b.String()
}

// raw interleaves the warps, last block first, with more columns after the first four.
func (r recording) raw(columns string) string {
	var b strings.Builder
	b.WriteString(r.header())
	for i, more := 0, true; more; i++ {
		more = false
		for x, block := range slices.Backward(r.blocks) {
			for w, lines := range slices.Backward(block) {
				if i < len(lines) {
					fmt.Fprintf(&b, "%d 0 0 %d %s%s \n", x, w, columns, lines[i])
					more = true
				}
			}
		}
	}
	return b.String()
}

// packed returns the .tracez form.
func (r recording) packed(dictionary []byte, chunkLines int) string {
	u32 := func(b []byte, values ...int) []byte {
		for _, v := range values {
			b = binary.LittleEndian.AppendUint32(b, uint32(v))
		}
		return b
	}
	options := []zstd.EOption{zstd.WithEncoderConcurrency(1)}
	if bytes.HasPrefix(dictionary, []byte("\x37\xa4\x30\xec")) {
		options = append(options, zstd.WithEncoderDict(dictionary))
	} else if dictionary != nil {
		options = append(options, zstd.WithEncoderDictRaw(0, dictionary))
	}
	encoder, err := zstd.NewWriter(nil, options...)
	if err != nil {
		panic(err)
	}
	file := append(u32([]byte(r.header()+"\x00"), len(dictionary), chunkLines), dictionary...)
	index := u32(nil, len(r.blocks))
	for x, block := range r.blocks {
		index = u32(index, x, 0, 0, 0, 0, 0, 0, 0, 0, 0, len(block))
		for _, lines := range block {
			chunks := slices.Collect(slices.Chunk(lines, chunkLines))
			index = binary.LittleEndian.AppendUint64(u32(index, len(lines), len(chunks)), uint64(len(file)))
			file = u32(file, len(lines), len(chunks))
			for _, chunk := range chunks {
				frame := encoder.EncodeAll([]byte(strings.Join(chunk, "\n")), nil)
				file, index = append(u32(file, len(frame)), frame...), u32(index, len(chunk))
			}
		}
	}
	return string(binary.LittleEndian.AppendUint64(slices.Concat(file, index), uint64(len(file))))
}

func gzipped(text string) string {
	var b bytes.Buffer
	w, _ := gzip.NewWriterLevel(&b, gzip.BestSpeed)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return b.String()
}

// copyKernel is a kernel of two warps a block, which loads, waits at a barrier, and stores, in a loop.
func copyKernel(blocks, trips int) recording {
	r := recording{binary: 80, tracer: "5"}
	for x := range blocks {
		var block [][]string
		for w := range 2 {
			warp := "1 R0 S2R 0 0 0; 1 R2 IMAD.WIDE 2 R0 R2 0 4;"
			for trip := range trips {
				address, taken := 0x7f0000000000+128*((2*x+w)*trips+trip), "ffffffff"
				if trip == trips-1 {
					taken = "0"
				}
				warp += fmt.Sprintf("20: 1 R4 LDG.E 1 R2 4 1 0x%x 4 0; 0 BAR.SYNC 0 0 0; 1 R5 FFMA 3 R4 R4 R5 0 0;"+
					"@8005 0 STG.E 2 R2 R5 4 2 0x%x 8 -%d 0; 0 ISETP.LT.AND 1 R0 0 9; @%s 0 BRA 0 0 32;", address, address, x+1, taken)
			}
			block = append(block, numbered(warp+"0 EXIT 0 0 0"))
		}
		r.blocks = append(r.blocks, block)
	}
	return r
}

// streamFS hides ReadAt, as a deflated member of a zip file has none, and counts the files open.
type streamFS struct {
	fs.FS
	opened, closed int
}

type streamFile struct {
	fs.File
	fsys *streamFS
}

func (s *streamFS) Open(name string) (fs.File, error) {
	f, err := s.FS.Open(name)
	if err != nil {
		return nil, err
	}
	s.opened++
	return streamFile{f, s}, nil
}

func (f streamFile) Close() error {
	f.fsys.closed++
	return f.File.Close()
}
