//go:build js && wasm

package main

import (
	"errors"
	"io"
	"io/fs"
	"syscall/js"

	"warpline/core"
)

// A file lies outside the wasm's memory, and is copied in piece by piece.
type file struct {
	source js.Value
	size   int64
}

func filesOf(list js.Value) fs.FS {
	files := map[string]core.File{}
	for i := range list.Length() {
		source := list.Index(i)
		files[source.Get("path").String()] = file{source, int64(source.Get("size").Float())}
	}
	return core.Files(files)
}

func (f file) Size() int64 { return f.size }

func (f file) ReadAt(into []byte, offset int64) (int, error) {
	if offset >= f.size {
		return 0, io.EOF
	}
	bytes := f.source.Call("read", offset, min(int64(len(into)), f.size-offset))
	if bytes.IsNull() {
		return 0, errors.New("it has changed or gone since it was opened")
	}
	if n := js.CopyBytesToGo(into, bytes); n < len(into) {
		return n, io.EOF
	}
	return len(into), nil
}
