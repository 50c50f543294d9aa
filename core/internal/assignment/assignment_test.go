package assignment

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"warpline/core/internal/report"
)

const (
	goodFile = `{
"version": 1, "title": "T", "launch": "k.json", "gpu": "teaching",
"expect": {"out": {"file": "out.bin", "rtol": 0.01}},
"goals": [{"figure": "kernels.0.stalls.barrier", "atMost": 1000, "hint": "H"}]
}`
	kernel = "__global__ void k(float *out, int *count) {}\n"
)

func floats(values ...float32) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, values)
	return data
}

func read(text string) (*Assignment, error) {
	files := fstest.MapFS{
		"a.json": {Data: []byte(text)}, "k.cu": {Data: []byte(kernel)},
		"k.json": {Data: []byte(`{"program": "k.cu", "grid": 1, "block": 1,
			"args": [{"name": "out", "type": "f32", "count": 3}, {"name": "count", "type": "s32", "count": 1}]}`)},
		"out.bin": {Data: floats(100, float32(math.NaN()), 0)}, "zeros.bin": {Data: floats(0, 0, 0)}, "short.bin": {Data: floats(1)},
	}
	a, err := Read(files, "a.json")
	if err != nil {
		return nil, err
	}
	return a, a.ReadExpected(files)
}

func good(t *testing.T) *Assignment {
	t.Helper()
	a, err := read("\ufeff" + strings.ReplaceAll(goodFile, "\n", "\r\n"))
	require.NoError(t, err)
	return a
}

func TestFaultsInTheFileAreNamedWithTheirLine(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile("../../../public/schema/assignment-1.json")
	require.NoError(t, err)
	validate := func(text string) error {
		document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		require.NoError(t, err)
		return schema.Validate(document)
	}
	require.NoError(t, validate(goodFile))
	const ofForm, ofMeaning = true, false // the schema can see only the first kind
	for _, c := range []struct {
		old, fresh, want string
		kind             bool
	}{
		{`"version": 1,`, ``, `a.json:1: the assignment has no version`, ofForm},
		{`"version": 1,`, `"version": 2, "new": 1,`, `a.json:2: this assignment is of version 2`, ofForm},
		{`"title": "T",`, ``, `no "title"`, ofForm},
		{`"T"`, `7`, `a.json:2: "title" has a value of the wrong kind (number); write text in quotes`, ofForm},
		{`"T",`, `"T", "maxInstructions": 50000001,`, `from 1 to 50000000`, ofForm},
		{`"T",`, `"T", "program": "k.cu",`, `this is a launch file`, ofForm},
		{`"atMost"`, `"atmost"`, `a.json:4: a goal has no key "atmost"; did you mean "atMost"?`, ofForm},
		{`"atMost": 1000,`, ``, `a.json:4: the goal has no bound`, ofForm},
		{`"goals": [`, `"goals": [` + strings.Repeat(`{"figure": "races", "atMost": 0},`, MaxGoals), `more than 64 goals`, ofForm},
		{`"out": {"file": "out.bin", "rtol": 0.01}`, ``, `a.json:3: the assignment expects no buffer`, ofForm},
		{`out.bin`, `k.cu`, `must end in .bin`, ofForm},
		{`0.01`, `-1`, `below 0`, ofForm},
		{`"H"}`, `"H"},`, `remove the comma`, ofMeaning},
		{`"T",`, `"T", "goals": [],`, `a.json:4: "goals" is given twice, here and on line 2`, ofMeaning},
		{`"T"`, `"` + strings.Repeat("T", MaxFileBytes) + `"`, `larger than the limit`, ofMeaning},
		{`"atMost"`, `"atLeast": 1001, "atMost"`, `nothing can meet`, ofMeaning},
		{`kernels.0.stalls.barrier`, `sharedLoadConflict`, `did you mean "sharedLoadConflicts"?`, ofMeaning},
		{`kernels.0`, `kernels.1`, `a.json:4: the report has no figure`, ofMeaning},
		{`k.json`, `lost.json`, `a.json:2: there is no file lost.json`, ofMeaning},
		{`"out":`, `"outs":`, `a.json:3: the launch has no buffer "outs"; did you mean "out"?`, ofMeaning},
		{`"out":`, `"count":`, `must match exactly`, ofMeaning},
		{`"out":`, `"count": {"file": "out.bin"}, "out":`, `has another use`, ofMeaning},
		{`out.bin`, `lost.bin`, `"warpline expect"`, ofMeaning},
		{`out.bin`, `short.bin`, `short.bin has 4 bytes, and the buffer "out" has 12`, ofMeaning},
		{`out.bin`, `zeros.bin`, `a kernel that does nothing would pass`, ofMeaning},
	} {
		text := strings.Replace(goodFile, c.old, c.fresh, 1)
		_, err := read(text)
		assert.ErrorContains(t, err, c.want)
		if c.kind == ofForm {
			assert.Error(t, validate(text), c.want)
		}
	}
}

func TestBuffersAreHeldToTheirTolerance(t *testing.T) {
	nan, b := float32(math.NaN()), good(t).Buffers[0]
	assert.True(t, b.judge(floats(100.9, -nan, float32(math.Copysign(0, -1)))).Passed)
	assert.False(t, b.judge(floats(nan, nan, 0)).Passed)
	assert.False(t, b.judge(floats(float32(math.Inf(1)), nan, 0)).Passed)
	assert.Equal(t, "wrong in 2 of 3 values; the first is out[0], which is 101.5 and should be 100", b.judge(floats(101.5, 1, 0)).Detail)
}

func TestElementsAreWrittenByTheirType(t *testing.T) {
	for e, want := range map[element]string{"s16": "-16384", "u16": "49152", "f16": "-2", "bf16": "-2"} {
		assert.Equal(t, want, e.format([]byte{0, 0xc0}))
	}
}

func TestAGoalCountsOnlyWithRightResults(t *testing.T) {
	a := good(t)
	judge := func(waited int64, out []byte) Check {
		k := report.Kernel{Totals: report.Totals{Stalls: map[string]int64{"barrier": waited}}}
		verdict := a.Judge(&report.Report{Kernels: []report.Kernel{k}}, [][]byte{out})
		assert.Equal(t, verdict.Checks[1].Passed, verdict.Passed)
		return verdict.Checks[1]
	}
	assert.True(t, judge(1000, a.Buffers[0].want).Passed)
	missed := judge(1001, a.Buffers[0].want)
	assert.Equal(t, []any{false, "measured 1,001; the goal is at most 1,000", "H"}, []any{missed.Passed, missed.Detail, missed.Hint})
	wrong := judge(0, floats(1, 2, 3))
	assert.Equal(t, []bool{false, true}, []bool{wrong.Passed, wrong.Withheld})
}

func linkTo(name, program string) string {
	text, _ := json.Marshal(map[string]any{"version": 1, "run": map[string]any{
		"program": name, "gpu": "h100", "files": map[string]string{name: program, "k.json": "{}"},
	}})
	var packed bytes.Buffer
	packer, _ := flate.NewWriter(&packed, flate.BestSpeed)
	_, _ = packer.Write(text)
	_ = packer.Close()
	return "v1." + base64.RawURLEncoding.EncodeToString(packed.Bytes())
}

func TestTheProgramIsFoundInEveryKindOfSubmission(t *testing.T) {
	a, link := good(t), linkTo("mine.cu", kernel)
	url := "https://example.org/warpline/#" + link
	utf16 := []byte{0xff, 0xfe}
	for _, c := range []byte(url) {
		utf16 = append(utf16, c, 0)
	}
	for name, text := range map[string]string{
		"plain.cu":     kernel,
		"WINDOWS.CU":   "\ufeff" + strings.ReplaceAll(kernel, "\n", "\r\n"),
		"pasted.txt":   kernel,
		"link.txt":     "Here is my work (see https://example.org/#v1.2): " + url + ". Thanks!",
		"notepad.txt":  string(utf16),
		"shortcut.url": "[InternetShortcut]\r\nURL=" + url + "\r\n",
		"forward.html": `<meta http-equiv="Refresh" content="0; url=` + url + `"><a href="` + url + `">`,
		"saved.html":   `<main><warpline-sim page link="` + link + `" site="https://example.org/">`,
	} {
		program, err := a.Program(fstest.MapFS{name: {Data: []byte(text)}}, name)
		assert.NoError(t, err, name)
		assert.Equal(t, kernel, program, name)
	}
}

func TestASubmissionWithNoProgramGetsItsCause(t *testing.T) {
	a, link := good(t), "#"+linkTo("mine.cu", kernel)
	for _, c := range [][3]string{
		{"a.cu", " \n", "empty"},
		{"a.docx", "PK\x03\x04\x00\x00", "not plain text"},
		{"a.ptx", ".entry k", "the program is in PTX, and the assignment is in CUDA"},
		{"a.txt", "Sorry, I was ill.", "no kernel and no link"},
		{"a.html", "<p>__global__ void k() {}</p>", "holds no program"},
		{"a.txt", link[:len(link)-20], "cut short"},
		{"a.txt", link + " #" + linkTo("other.cu", kernel), "more than one link"},
		{"a.txt", strings.Replace(link, "v1", "v2", 1), "later release"},
		{"a.txt", "#" + linkTo("kernel.traceg", "x"), "holds no program"},
		{"a.txt", "#" + linkTo("mine.cu", strings.Repeat(" ", MaxLinkBytes)), "more than 16 MiB"},
		{"a.html", strings.Repeat(" ", MaxSubmissionBytes+1), "limit of 64 MiB"},
	} {
		_, err := a.Program(fstest.MapFS{c[0]: {Data: []byte(c[1])}}, c[0])
		assert.ErrorContains(t, err, c[2])
	}
}
