package assignment

import (
	"compress/flate"
	"encoding/base64"
	"encoding/json"
	"io"
	"io/fs"
	"path"
	"strings"

	"warpline/core/internal/input"
	"warpline/isa"
)

const whatToSubmit = "hand in the program's source, a saved page, or a share link in a text file"

// Program returns the program in a submission: a source file, a saved page, or any text with a share
// link in it. Whatever else a page or a link holds, such as a launch or a GPU, is dropped.
func (a *Assignment) Program(fsys fs.FS, name string) (string, error) {
	data, err := input.Bytes(fsys, name, MaxSubmissionBytes)
	if err != nil {
		return "", err
	}
	text, written := input.Decode(data), language(name)
	if strings.Contains(text, "\x00") || strings.HasPrefix(text, "%PDF") || strings.HasPrefix(text, `{\rtf`) {
		return "", refusal("this is not plain text").Advise(whatToSubmit)
	}
	if written == "" {
		if text, written, err = programIn(name, text); err != nil {
			return "", err
		}
	}
	switch wanted := language(a.Starter); {
	case strings.TrimSpace(text) == "":
		return "", refusal("the program is empty")
	case len(text) > MaxProgramBytes:
		return "", refusal("the program is larger than the limit of %d KiB", MaxProgramBytes>>10)
	case written != wanted:
		return "", refusal("the program is in %s, and the assignment is in %s", written, wanted)
	}
	return text, nil
}

func refusal(format string, args ...any) *isa.Error { return isa.Errorf("", 0, format, args...) }

// programIn finds the program, and its language, in a file whose name does not say that it is one.
func programIn(name, text string) (program, written string, err error) {
	links := linksIn(text)
	isPage := strings.HasPrefix(strings.ToLower(path.Ext(name)), ".htm")
	switch {
	case len(links) > 1:
		return "", "", refusal("the file holds more than one link").Advise("hand in only the one to be graded")
	case len(links) == 1:
		return programOfLink(links[0])
	case isPage:
		return "", "", refusal("this page holds no program").Advise("save it with Warpline's Export menu, not the browser's")
	// Course platforms often take only .txt.
	case strings.Contains(text, "__global__"):
		return text, "CUDA", nil
	case strings.Contains(text, ".entry"):
		return text, "PTX", nil
	case strings.Contains(text, "kernel &"):
		return text, "HSAIL", nil
	}
	return "", "", refusal("the file holds no kernel and no link").Advise(whatToSubmit)
}

// linksIn returns the first two different links in a text, each as "v1.DATA". One follows the # of an
// address, or is the link attribute of a saved page.
func linksIn(text string) []string {
	const shortest = 16 // so that an address that ends in #v1.2 is not taken for one
	var links []string
	for _, mark := range []string{` link="v`, "#v"} {
		for _, rest, found := strings.Cut(text, mark); found && len(links) < 2; _, rest, found = strings.Cut(rest, mark) {
			afterVersion := strings.TrimLeft(rest, "0123456789")
			data, dotted := strings.CutPrefix(afterVersion, ".")
			afterData := strings.TrimLeftFunc(data, inBase64URL)
			if !dotted || afterVersion == rest || len(data)-len(afterData) < shortest {
				continue
			}
			if link := "v" + rest[:len(rest)-len(afterData)]; len(links) == 0 || links[0] != link {
				links = append(links, link)
			}
		}
	}
	return links
}

func inBase64URL(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '-' || r == '_'
}

// programOfLink unpacks a link, as docs/embedding.md specifies it.
func programOfLink(link string) (program, written string, err error) {
	data, ok := strings.CutPrefix(link, "v1.")
	if !ok {
		return "", "", refusal("the link was made by a later release of Warpline").Advise("grade with that release")
	}
	unpacker := flate.NewReader(base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(data)))
	text, err := io.ReadAll(io.LimitReader(unpacker, MaxLinkBytes+1))
	if len(text) > MaxLinkBytes {
		return "", "", refusal("the link holds more than %s", input.Size(MaxLinkBytes))
	}
	var content struct {
		Run struct {
			Program string
			Files   map[string]string
		}
	}
	if err != nil || json.Unmarshal(text, &content) != nil {
		return "", "", refusal("the link is damaged, or was cut short").Advise("hand in the whole of it on one line, or the source")
	}
	program, ok = content.Run.Files[content.Run.Program]
	if written = language(content.Run.Program); !ok || written == "" {
		return "", "", refusal("the link holds no program")
	}
	return input.Decode([]byte(program)), written, nil
}
