package core

import (
	"context"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"warpline/core/internal/input"
	"warpline/core/internal/launch"
	"warpline/isa"
	"warpline/isa/hsail"
	"warpline/isa/sass"
)

// A kind is what a file holds. Those of programs are the names of their languages.
type kind string

const (
	launchKind  kind = "launch"
	traceKind   kind = "trace" // or a list or a folder of traces
	archiveKind kind = "archive"
	cudaKind    kind = "cuda"
	ptxKind     kind = "ptx"
	hsailKind   kind = "hsail"
	brigKind    kind = "brig"
)

// A target is the one file, of all that the user gave, that says what to run.
type target struct {
	fsys fs.FS
	name string
	kind kind
	// archive is the open file that fsys lies in, or nil.
	archive io.Closer
}

func (t target) close() {
	if t.archive != nil {
		_ = t.archive.Close() // it was only read
	}
}

// kindByName returns what a file's name says that it holds, or "".
func kindByName(name string) kind {
	name = strings.ToLower(path.Base(name))
	plain := strings.TrimSuffix(strings.TrimSuffix(name, ".gz"), ".xz")
	switch extension := path.Ext(plain); {
	case extension == ".zip", extension == ".tar", extension == ".tgz", extension == ".txz":
		return archiveKind
	case sass.Recognize(name, nil):
		return traceKind
	}
	return map[string]kind{
		".json": launchKind, ".cu": cudaKind, ".ptx": ptxKind, ".hsail": hsailKind, ".brig": brigKind,
	}[path.Ext(name)]
}

// kindOf tells what a file holds, by its name or else by how it starts.
func kindOf(fsys fs.FS, name string) (kind, error) {
	head, compressed, err := input.Head(fsys, name, 16<<10)
	named := kindByName(name)
	switch {
	case err != nil:
		return "", err
	case len(head) == 0 && !compressed:
		return "", isa.Errorf(name, 0, "the file is empty")
	case input.IsArchive(head):
		return archiveKind, nil
	case hsail.IsBRIG(head) && (named == "" || named == hsailKind):
		return brigKind, nil
	case named == archiveKind:
		return "", isa.Errorf(name, 0, "this is not a zip or a tar, or it is damaged")
	case named != "":
		return named, nil
	case compressed || sass.Recognize(name, head):
		return traceKind, nil
	}
	switch text := strings.TrimSpace(input.Decode(head)); {
	case strings.HasPrefix(text, "{"):
		return launchKind, nil
	case strings.Contains(text, ".entry") || strings.Contains(text, ".target sm_"):
		return ptxKind, nil
	case strings.Contains(text, "__global__"):
		return cudaKind, nil
	case strings.Contains(text, "kernel &") || strings.Contains(text, "module &"):
		return hsailKind, nil
	}
	return "", isa.Errorf(name, 0, "this is not a trace, a launch file or a program").
		Advise("give a .traceg, a kernels list, a .json launch file, a .cu, .ptx, .hsail or .brig, or a folder or archive of them")
}

// locate finds what to run in a file, a folder or an archive.
func locate(ctx context.Context, fsys fs.FS, name string, options Options) (target, error) {
	t, err := locateIn(fsys, name, options.GPU)
	if err != nil || t.kind != archiveKind {
		return t, err
	}
	tree, archive, err := input.Unpack(fsys, t.name, reading(ctx))
	if err != nil {
		return target{}, err
	}
	inner, err := locateIn(tree, ".", "")
	if inner.archive = archive; err == nil && inner.kind == archiveKind {
		err = isa.Errorf(inner.name, 0, "this archive lies inside another").Advise("unpack the outer one first")
	}
	if err != nil {
		inner.close()
		return target{}, placed(err, t.name, 0)
	}
	return inner, nil
}

func locateIn(fsys fs.FS, name, gpuFile string) (target, error) {
	info, err := fs.Stat(fsys, name)
	if err != nil {
		return target{}, input.Fault(name, err)
	}
	if info.IsDir() {
		if name, err = choose(fsys, name, gpuFile); err != nil {
			return target{}, err
		}
		if info, err := fs.Stat(fsys, name); err == nil && info.IsDir() {
			return target{fsys: fsys, name: name, kind: traceKind}, nil
		}
	}
	kind, err := kindOf(fsys, name)
	return target{fsys: fsys, name: name, kind: kind}, err
}

// choose returns the file to run in a folder, or the folder that holds traces. It looks one level
// deeper at a time, and stops at the first that has something to run.
func choose(fsys fs.FS, folder, gpuFile string) (string, error) {
	const deepest = 16
	shown := folder
	if folder == "." {
		shown = ""
	}
	level := []string{folder}
	for depth, seen := 0, 0; len(level) > 0 && depth < deepest && seen < input.MaxArchiveFiles; depth++ {
		files, folders, err := list(fsys, level)
		if err != nil {
			return "", err
		}
		files = slices.DeleteFunc(files, func(name string) bool { return name == gpuFile })
		found := candidates(files)
		if len(found) == 0 && len(files) == 1 && len(folders) == 0 {
			found = files // its contents may tell what its name does not
		}
		switch {
		case len(found) == 1:
			return found[0], nil
		case len(found) > 1:
			return "", isa.Errorf(shown, 0, "there are several things to run: %s", launch.List(found)).Advise("open one of them")
		}
		level, seen = folders, seen+len(files)+len(folders)
	}
	return "", isa.Errorf(shown, 0, "there is nothing here to run").
		Advise("give a launch file, a .cu, .ptx, .hsail or .brig program, a trace or a kernels list")
}

// list returns what lies in some folders, less what is hidden.
func list(fsys fs.FS, parents []string) (files, folders []string, err error) {
	for _, parent := range parents {
		entries, err := fs.ReadDir(fsys, parent)
		if err != nil {
			return nil, nil, input.Fault(parent, err)
		}
		for _, entry := range entries {
			switch name := path.Join(parent, entry.Name()); {
			case strings.HasPrefix(entry.Name(), "."):
			case entry.IsDir():
				folders = append(folders, name)
			default:
				files = append(files, name)
			}
		}
	}
	return files, folders, nil
}

// candidates returns the files of the best kind there is among some. For traces it returns their folders.
func candidates(files []string) []string {
	order := []kind{traceKind, launchKind, ptxKind, hsailKind, brigKind, cudaKind, archiveKind}
	rank := func(name string) int {
		switch lower, kind := strings.ToLower(name), kindByName(name); {
		case strings.HasSuffix(lower, "launch.json"):
			return 1
		case kind == "" || strings.HasSuffix(lower, "expect.json"):
			return 0
		default:
			return 2 + slices.Index(order, kind)
		}
	}
	var found []string
	best := 0
	for _, name := range files {
		r := rank(name)
		if r == 0 || best > 0 && r > best {
			continue
		}
		if r != best {
			best, found = r, nil
		}
		if kindByName(name) == traceKind {
			name = path.Dir(name)
		}
		found = append(found, name)
	}
	return slices.Compact(found)
}

// placed gives a file and a line to an error that has no file.
func placed(err error, file string, line int) error {
	e := *Explain(err)
	if e.File != "" || isCancelled(err) {
		return err
	}
	e.File, e.Line = file, line
	return &e
}
