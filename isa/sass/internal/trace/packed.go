package trace

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zstd"

	"warpline/isa"
)

// A packedSource reads Accel-Sim 2.0's .tracez. Its integers are little-endian:
//
//	the header's text, and a zero byte
//	u32 size of the dictionary; u32 lines in a chunk; the zstd dictionary
//	for each warp: u32 lines; u32 chunks; for each chunk, a u32 size and a zstd frame of grouped lines
//	the index: u32 blocks; for each, eleven u32 (x, y, z, seven for its cluster, warps); and for each
//	    of its warps u32 lines, u32 chunks, the u64 offset of its record, and a u32 for each chunk
//	u64 offset of the index
type packedSource struct {
	trace   *Trace
	in      *input
	file    window
	decoder *zstd.Decoder
	parser  parser
	blocks  []packedBlock
	text    []byte // of one chunk
	// decoded is the size of the text of the blocks that have been read for the first time.
	decoded int64
	first   bool // the current block is one of those
	// unreported is how much text has been decoded since progress was reported.
	unreported int
}

type packedBlock struct {
	place isa.Dim
	warps []packedWarp
}

type packedWarp struct {
	lines, chunks uint32
	offset        int64
}

// A window reads a file at any offset, in large pieces. After a failure, err is set and all
// reads give zeros.
type window struct {
	file        io.ReaderAt
	size, start int64
	data        []byte
	at          int64
	err         error
}

// read returns the next n bytes, which are valid until the next call.
func (w *window) read(n int64) []byte {
	if w.err == nil && (w.at < 0 || n > w.size-w.at) {
		w.err = io.ErrUnexpectedEOF
	}
	if w.err == nil && (w.at < w.start || w.at+n > w.start+int64(len(w.data))) {
		want := min(max(n, fullReadBytes), w.size-w.at)
		if int64(cap(w.data)) < want {
			w.data = make([]byte, want)
		}
		w.start, w.data = w.at, w.data[:want]
		if got, err := w.file.ReadAt(w.data, w.at); got < len(w.data) {
			w.err = err
		}
	}
	if w.err != nil {
		return make([]byte, 8)
	}
	w.at += n
	return w.data[w.at-n-w.start:][:n]
}

func (w *window) u32() uint32 { return binary.LittleEndian.Uint32(w.read(4)) }
func (w *window) u64() int64  { return int64(binary.LittleEndian.Uint64(w.read(8))) }

func (t *Trace) openPackedHeader() error {
	in, err := openInput(t.store.FS, t.Name, firstReadBytes)
	if err != nil {
		return ReadError(t.Name, 0, err)
	}
	defer in.close()
	text, readErr := bufio.NewReader(io.LimitReader(in, maxLineBytes)).ReadBytes(0)
	if readErr != nil && !errors.Is(readErr, io.EOF) {
		return ReadError(t.Name, 0, readErr)
	}
	lines := &Lines{name: t.Name, rest: bytes.TrimSuffix(text, []byte{0}), ended: io.EOF}
	if _, _, err := t.readHeader(lines); err != nil {
		return err
	}
	if readErr != nil {
		return t.damaged("no zero byte ends its header")
	}
	t.open, t.marks = openPacked, []mark{{position: position{offset: int64(len(text))}}}
	return nil
}

func (t *Trace) damaged(format string, args ...any) error {
	return isa.Errorf(t.Name, 0, "the .tracez file is damaged or truncated: %s", fmt.Sprintf(format, args...)).
		Advise("copy or download it again, or open the trace as .traceg text")
}

func openPacked(t *Trace) (source, error) {
	in, err := openInput(t.store.FS, t.Name, fullReadBytes)
	if err != nil {
		return nil, ReadError(t.Name, 0, err)
	}
	p := &packedSource{trace: t, in: in, file: window{file: in.direct, size: t.storedBytes}, parser: parser{trace: t, columns: -1}}
	if in.direct == nil {
		err = p.readWhole()
	}
	if err == nil {
		err = p.readDictionary()
	}
	if err == nil {
		err = p.readIndex()
	}
	if err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

func (p *packedSource) close() {
	if p.decoder != nil {
		p.decoder.Close()
	}
	p.in.close()
}

// readWhole is for a file that can only be streamed, since the index is at its end.
func (p *packedSource) readWhole() error {
	t := p.trace
	var whole bytes.Buffer
	for {
		_, err := io.CopyN(&whole, p.in, fullReadBytes)
		switch {
		case int64(whole.Len()) > t.store.Limits.Packed:
			return isa.Errorf(t.Name, 0, "a .tracez file inside a compressed one is larger than the limit of %s", size(t.store.Limits.Packed)).
				Advise("unpack it first")
		case errors.Is(err, io.EOF):
			p.file = window{file: bytes.NewReader(whole.Bytes()), size: int64(whole.Len())}
			return nil
		case err != nil:
			return ReadError(t.Name, 0, err)
		}
		if err := t.progress(p.in.stored.position); err != nil {
			return err
		}
	}
}

func (p *packedSource) readDictionary() (err error) {
	p.file.at = p.trace.marks[0].offset
	length, _ := p.file.u32(), p.file.u32()
	if length > maxChunkBytes {
		return p.trace.damaged("its dictionary is larger than the limit of %s", size(maxChunkBytes))
	}
	dictionary := bytes.Clone(p.file.read(int64(length)))
	if p.file.err != nil {
		return p.trace.damaged("its dictionary stops short")
	}
	options := []zstd.DOption{zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxChunkBytes)}
	if bytes.HasPrefix(dictionary, []byte("\x37\xa4\x30\xec")) {
		options = append(options, zstd.WithDecoderDicts(dictionary))
	} else if length > 0 {
		options = append(options, zstd.WithDecoderDictRaw(0, dictionary)) // zstd takes any text as a dictionary
	}
	if p.decoder, err = zstd.NewReader(nil, options...); err != nil {
		return p.trace.damaged("its dictionary cannot be read (%v)", err)
	}
	return nil
}

func (p *packedSource) readIndex() error {
	t, f := p.trace, &p.file
	records := f.at
	f.at = f.size - 8
	index := f.u64()
	if index < records || index > f.size-12 || f.size-index > t.store.Limits.Packed {
		return t.damaged("its last bytes do not point to an index")
	}
	f.at = index
	count := int64(f.u32())
	if count > t.Kernel.Grid.Count() {
		return t.damaged("its index has more blocks than the grid of %v", t.Kernel.Grid)
	}
	for ; count > 0 && f.err == nil; count-- {
		b := packedBlock{place: isa.Dim{int(f.u32()), int(f.u32()), int(f.u32())}}
		f.read(7 * 4)
		warps := int64(f.u32())
		if err := errors.Join(t.checkPlace(b.place, 0), t.checkWarp(max(warps-1, 0), 0)); err != nil {
			return t.damaged("block %v of its index, with %d warps, does not fit the header", b.place, warps)
		}
		for range warps {
			w := packedWarp{lines: f.u32(), chunks: f.u32(), offset: f.u64()}
			f.at += 4 * int64(w.chunks)
			b.warps = append(b.warps, w)
		}
		p.blocks = append(p.blocks, b)
	}
	if f.err != nil {
		return t.damaged("its index stops short")
	}
	return nil
}

func (p *packedSource) block(n int) (*Block, error) {
	if n >= len(p.blocks) {
		return nil, p.trace.progress(p.trace.storedBytes)
	}
	b := &Block{Place: p.blocks[n].place, Warps: make([]Warp, p.trace.Kernel.Warps())}
	room := p.trace.store.Limits.Held
	p.first = n == p.trace.listed
	for i, record := range p.blocks[n].warps {
		var w writer
		if err := p.readWarp(record, &w, room, fmt.Sprintf("warp %d of block %v", i, b.Place)); err != nil {
			return nil, err
		}
		b.Warps[i], room = w.Warp, room-int64(len(w.code))
	}
	return b, nil
}

func (p *packedSource) readWarp(record packedWarp, w *writer, room int64, name string) error {
	t, f := p.trace, &p.file
	if record.lines == 0 {
		return nil
	}
	f.at = record.offset
	if f.u32() != record.lines || f.u32() != record.chunks {
		return t.damaged("the record of %s does not match the index", name)
	}
	var lines int64
	for range record.chunks {
		if err := p.readChunk(name); err != nil {
			return err
		}
		before := lines
		text := Lines{rest: p.text, ended: io.EOF}
		for line, ok := text.Next(); ok; line, ok = text.Next() {
			n, err := p.readLines(&text, line, w)
			if err != nil {
				return isa.Errorf(t.Name, 0, "instruction %d of %s cannot be read: %v", lines+1, name, err).Advise("record the trace again")
			}
			lines += n
		}
		if int64(len(w.code)) > room {
			return t.blockTooLarge(0)
		}
		if lines == before {
			return t.damaged("a chunk of %s is empty", name)
		}
	}
	if lines != int64(record.lines) {
		return t.damaged("%s has %d instructions, but the index says %d", name, lines, record.lines)
	}
	return nil
}

// readLines reads a line of a chunk and the repeats that follow it, and counts the instructions.
func (p *packedSource) readLines(text *Lines, line []byte, w *writer) (int64, error) {
	if skipSpaces(line, 0) == len(line) {
		return 0, nil
	}
	if p.parser.columns < 0 {
		if err := p.parser.measure(line, 0); err != nil {
			return 0, err
		}
	}
	return p.parser.grouped(text, line, w, maxChunkBytes)
}

// readChunk decompresses the next chunk into p.text.
func (p *packedSource) readChunk(name string) (err error) {
	t, f := p.trace, &p.file
	length := f.u32()
	if length > maxChunkBytes {
		return t.damaged("a chunk of %s is larger than the limit of %s", name, size(maxChunkBytes))
	}
	frame := f.read(int64(length))
	if err = f.err; err == nil {
		p.text, err = p.decoder.DecodeAll(frame, p.text[:0])
	}
	if err != nil {
		return t.damaged("a chunk of %s cannot be decompressed (%v)", name, err)
	}
	if p.first {
		p.decoded += int64(len(p.text))
	}
	if p.decoded > t.store.Limits.Text {
		return tooLong(t.Name, 0, t.store.Limits.Text)
	}
	if p.unreported += len(p.text); p.unreported < fullReadBytes {
		return nil
	}
	p.unreported = 0
	return t.progress(f.at)
}
