package trace

import (
	"bytes"
	"errors"
	"io"
	"io/fs"

	"warpline/isa"
)

// A position is the start of a line in the decompressed text.
type position struct {
	offset int64
	line   int // how many lines come before
}

// Lines splits a file into lines, without copying them.
type Lines struct {
	name     string
	in       *input
	maxBytes int64
	// progress, if not nil, is told how far the stored file has been read, and may cancel.
	progress func(stored int64) error

	buffer []byte
	rest   []byte // the part of buffer that has not been returned
	filled int64  // the offset in the text at which rest ends
	number int    // of the line last returned
	// ended is why no more can be read; err is that too, once every line before it was returned.
	ended, err error
	// unfinished is true if the line last returned had no line end.
	unfinished bool
}

// OpenLines opens a small text file, which may be compressed. It must be closed.
func OpenLines(fsys fs.FS, name string, maxBytes int64) (*Lines, error) {
	return openLines(fsys, name, maxBytes, firstReadBytes)
}

func openLines(fsys fs.FS, name string, maxBytes int64, readBytes int) (*Lines, error) {
	in, err := openInput(fsys, name, readBytes)
	if err != nil {
		return nil, ReadError(name, 0, err)
	}
	return &Lines{name: name, in: in, maxBytes: maxBytes}, nil
}

// Close closes the file.
func (l *Lines) Close() { l.in.close() }

// Number returns the number of the line last returned, from 1.
func (l *Lines) Number() int { return l.number }

// Err returns what stopped Next, or nil at the end of the file.
func (l *Lines) Err() error {
	if errors.Is(l.err, io.EOF) {
		return nil
	}
	return l.err
}

// Next returns the next line, which is valid until the next call. It may end in a carriage return.
func (l *Lines) Next() (line []byte, ok bool) {
	for {
		if end := bytes.IndexByte(l.rest, '\n'); end >= 0 {
			line, l.rest = l.rest[:end], l.rest[end+1:]
			l.number++
			return line, true
		}
		if l.ended != nil {
			return l.last()
		}
		l.fill()
	}
}

func (l *Lines) last() (line []byte, ok bool) {
	if l.err = l.ended; l.Err() != nil || len(l.rest) == 0 {
		return nil, false
	}
	line, l.rest, l.unfinished = l.rest, nil, true
	l.number++
	return line, true
}

// fill reads more text, after the start of a line that is left in rest.
func (l *Lines) fill() {
	if len(l.rest) >= maxLineBytes {
		l.ended = isa.Errorf(l.name, l.number+1, "the line is longer than the limit of %s", size(maxLineBytes)).
			Advise("check that this is a trace, and that its line ends were kept")
		return
	}
	if len(l.buffer) < maxLineBytes {
		l.buffer = make([]byte, min(max(4*len(l.buffer), firstReadBytes), maxLineBytes))
	}
	n, atStart := copy(l.buffer, l.rest), l.filled == 0
	var err error
	for n < len(l.buffer) && err == nil {
		var got int
		got, err = l.in.Read(l.buffer[n:])
		n, l.filled = n+got, l.filled+int64(got)
	}
	l.rest = l.buffer[:n]
	if atStart {
		err = l.checkEncoding(err)
	}
	l.finishFill(err)
}

// checkEncoding drops a byte order mark, and refuses text that cannot be split at line feeds.
func (l *Lines) checkEncoding(err error) error {
	l.rest = bytes.TrimPrefix(l.rest, []byte("\ufeff"))
	var problem string
	switch {
	case bytes.HasPrefix(l.rest, []byte("\xff\xfe")), bytes.HasPrefix(l.rest, []byte("\xfe\xff")):
		problem = "the text is encoded as UTF-16"
	case bytes.Count(l.rest, []byte("\r")) > 1 && !bytes.ContainsAny(l.rest, "\n\x00"):
		problem = "the lines end in carriage returns alone"
	default:
		return err
	}
	l.rest = nil
	return isa.Errorf(l.name, 1, "%s", problem).Advise("save the file as UTF-8 with LF or CRLF line ends")
}

func (l *Lines) finishFill(err error) {
	switch {
	case l.filled > l.maxBytes:
		l.rest, l.ended = nil, tooLong(l.name, l.number+1, l.maxBytes)
	case errors.Is(err, io.EOF):
		l.ended = io.EOF
	case err != nil:
		// Text that came out of a damaged stream is not to be trusted.
		l.rest, l.ended = nil, ReadError(l.name, l.number+1+bytes.Count(l.rest, []byte("\n")), err)
	}
	if l.progress != nil {
		if err := l.progress(l.in.stored.position); err != nil {
			l.rest, l.ended = nil, err
		}
	}
}

// position returns where the next line starts.
func (l *Lines) position() position { return position{l.filled - int64(len(l.rest)), l.number} }

// canReach reports whether seek can go to p: a stream cannot go back.
func (l *Lines) canReach(p position) bool {
	return l.in.direct != nil || p.offset >= l.position().offset
}

// seek makes the line at p the next one.
func (l *Lines) seek(p position) {
	l.number = p.line
	if l.in.direct != nil && (p.offset < l.position().offset || p.offset > l.filled) {
		l.in.jump(p.offset)
		l.rest, l.filled, l.ended, l.err, l.unfinished = nil, p.offset, nil, nil, false
	}
	for l.filled < p.offset && l.ended == nil {
		l.rest = nil
		l.fill()
	}
	l.rest = l.rest[len(l.rest)-int(min(max(l.filled-p.offset, 0), int64(len(l.rest)))):]
}

// errorf returns an error at the line last returned.
func (l *Lines) errorf(format string, args ...any) *isa.Error {
	return isa.Errorf(l.name, l.number, format, args...)
}

// checkFiller fails if the text since an offset, which had no instruction, is too long.
func (l *Lines) checkFiller(since int64) error {
	if l.position().offset-since > maxFillerBytes {
		return l.errorf("the text without an instruction is longer than the limit of %s", size(maxFillerBytes)).
			Advise("check that this is a trace")
	}
	return nil
}

func tooLong(name string, line int, limit int64) *isa.Error {
	return isa.Errorf(name, line, "the text is longer than the limit of %s", size(limit)).Advise("record a smaller run")
}
