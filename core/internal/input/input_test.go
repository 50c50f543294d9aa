package input

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func holding(name string, data []byte) *Tree {
	tree := &Tree{}
	tree.Add(name, bytes.NewReader(data), int64(len(data)))
	return tree
}

func gzipped(data []byte) []byte {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = w.Write(data)
	_ = w.Close()
	return b.Bytes()
}

func zipOf(files map[string]string, method uint16) []byte {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		f, _ := w.CreateHeader(&zip.FileHeader{Name: name, Method: method})
		_, _ = io.WriteString(f, files[name])
	}
	_ = w.Close()
	return b.Bytes()
}

func tarOf(files map[string]string) []byte {
	var b bytes.Buffer
	w := tar.NewWriter(&b)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		_ = w.WriteHeader(&tar.Header{Name: name, Size: int64(len(files[name]))})
		_, _ = io.WriteString(w, files[name])
	}
	_ = w.Close()
	return b.Bytes()
}

func unpack(archive []byte) (*Tree, error) {
	tree, _, err := Unpack(holding("a", archive), "a", func(int64, int64) error { return nil })
	return tree, err
}

func TestArchivesGiveTheirFiles(t *testing.T) {
	files := map[string]string{"./run/a.txt": "one", `run\sub\b.txt`: "two", "../../up.txt": "three", "run/._a.txt": "from macOS"}
	for form, archive := range map[string][]byte{
		"stored": zipOf(files, zip.Store), "deflated": zipOf(files, zip.Deflate), "tar": tarOf(files), "tar.gz": gzipped(tarOf(files)),
	} {
		head, _, err := Head(holding("a", archive), "a", tarHeaderBytes)
		require.NoError(t, err)
		assert.True(t, IsArchive(head), form)
		tree, err := unpack(archive)
		require.NoError(t, err, form)
		got := map[string]string{}
		require.NoError(t, fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				got[name], err = Text(tree, name)
			}
			return err
		}))
		assert.Equal(t, map[string]string{"run/a.txt": "one", "run/sub/b.txt": "two", "up.txt": "three"}, got, form)
	}
}

func TestDamagedArchivesAreExplained(t *testing.T) {
	files := map[string]string{"a": strings.Repeat("some text ", 1000)}
	for _, archive := range [][]byte{zipOf(files, zip.Store), tarOf(files), gzipped(tarOf(files))} {
		_, err := unpack(archive[:len(archive)*2/3])
		assert.ErrorContains(t, err, "cut short")
	}
}

func TestBombsAreRefused(t *testing.T) {
	var header bytes.Buffer
	require.NoError(t, tar.NewWriter(&header).WriteHeader(&tar.Header{Name: "huge", Size: MaxUnpackedBytes + 1}))
	_, err := unpack(gzipped(header.Bytes()))
	assert.ErrorContains(t, err, "more than the limit of 1 GiB")

	files := map[string]string{}
	for i := range MaxArchiveFiles + 1 {
		files[fmt.Sprint(i)] = ""
	}
	_, err = unpack(zipOf(files, zip.Store))
	assert.ErrorContains(t, err, "more than 100000 files")

	_, err = Bytes(holding("a.gz", gzipped(make([]byte, 2<<20))), "a.gz", 1<<20)
	assert.ErrorContains(t, err, "larger than the limit of 1 MiB")

	tree := &Tree{}
	tree.Add("a.ptx", strings.NewReader(""), MaxTextBytes+1)
	_, err = Text(tree, "a.ptx")
	assert.ErrorContains(t, err, "larger than the limit of 32 MiB")
}

func TestUnpackingCanBeCancelled(t *testing.T) {
	archive := holding("a", gzipped(tarOf(map[string]string{"a": "text"})))
	_, _, err := Unpack(archive, "a", func(int64, int64) error { return context.Canceled })
	assert.ErrorIs(t, err, context.Canceled)
}

func TestTextIsReadAsEditorsSaveIt(t *testing.T) {
	for _, saved := range []string{
		"é\nb\n", "\ufeffé\r\nb\r\n", "é\rb\r", "é\nb\n\x00",
		"\xff\xfe\xe9\x00\r\x00\n\x00b\x00\n\x00", "\xfe\xff\x00\xe9\x00\n\x00b\x00\n",
	} {
		text, err := Text(fstest.MapFS{"a": {Data: []byte(saved)}}, "a")
		require.NoError(t, err)
		assert.Equal(t, "é\nb\n", text, "%q", saved)
	}
	_, err := Text(holding("a", []byte("one\n\x00\x01")), "a")
	assert.ErrorContains(t, err, "a:2: this is not a text file")
}
