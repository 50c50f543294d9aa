package trace

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"

	"github.com/mikelolasagasti/xz"

	"warpline/isa"
)

// Reads start small, since most are of a header alone, and grow, since each may be costly.
const (
	firstReadBytes = 16 << 10
	fullReadBytes  = 1 << 20
)

var (
	xzMagic   = []byte("\xfd7zXZ\x00")
	gzipMagic = []byte("\x1f\x8b")
)

// An input is the bytes of a file, decompressed if need be.
type input struct {
	io.Reader
	file fs.File
	// direct is the file, if it is not compressed and can be read at any offset.
	direct io.ReaderAt
	// stored is the file as it lies in fsys.
	stored storedReader
}

// A storedReader counts the bytes that it reads.
type storedReader struct {
	io.Reader
	position int64
}

func (r *storedReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.position += int64(n)
	return n, err
}

// openInput opens a file, which is read in pieces of readBytes if it is compressed.
func openInput(fsys fs.FS, name string, readBytes int) (*input, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	in := &input{file: file, stored: storedReader{Reader: file}}
	buffered := bufio.NewReaderSize(&in.stored, firstReadBytes)
	magic, err := buffered.Peek(len(xzMagic))
	switch {
	case err != nil && !errors.Is(err, io.EOF):
	case bytes.HasPrefix(magic, xzMagic):
		in.Reader, err = xz.NewReader(bufio.NewReaderSize(buffered, readBytes), 0)
	case bytes.HasPrefix(magic, gzipMagic):
		in.Reader, err = gzip.NewReader(bufio.NewReaderSize(buffered, readBytes))
	default:
		in.Reader, err = buffered, nil
		in.direct, _ = file.(io.ReaderAt)
	}
	if err != nil {
		in.close()
		return nil, err
	}
	return in, nil
}

// jump goes to an offset of an input that is direct.
func (in *input) jump(offset int64) {
	in.stored = storedReader{io.NewSectionReader(in.direct, offset, 1<<62), offset}
	in.Reader = &in.stored
}

func (in *input) close() { _ = in.file.Close() } // nothing was written, so nothing can be lost

// ReadError explains a failure to open, read or decompress a file.
func ReadError(name string, line int, err error) *isa.Error {
	var known *isa.Error
	var path *fs.PathError
	switch {
	case errors.As(err, &known):
		return known
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrInvalid):
		return isa.Errorf(name, line, "there is no such file").Advise("check the name")
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF), errors.Is(err, xz.ErrBuf):
		return truncated(name, line, "its data stops short")
	case errors.Is(err, xz.ErrMemlimit):
		return isa.Errorf(name, line, "the xz dictionary is larger than the limit of 64 MiB").
			Advise("compress the trace again with one of xz's presets, -0 to -9")
	case errors.As(err, &path):
		return isa.Errorf(name, line, "the file cannot be read: %v", path.Err).Advise("check that it is a file you may read")
	}
	return isa.Errorf(name, line, "the file is damaged: %v", err).Advise("copy or download it again")
}

func truncated(name string, line int, detail string) *isa.Error {
	return isa.Errorf(name, line, "the file is truncated: %s", detail).
		Advise("copy or download it again, or check that the disk did not fill while it was recorded")
}
