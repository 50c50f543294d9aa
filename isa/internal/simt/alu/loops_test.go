package alu

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "write loops_unrolled.go")

func TestUnrolledLoopsAreThoseOfTheirSource(t *testing.T) {
	source, err := os.ReadFile("loops.go")
	require.NoError(t, err)
	text := string(source[strings.Index(string(source), "package alu"):])
	loop := regexp.MustCompile(`\tfor i := range d \{\n\t(.*\n)\t\}\n`)
	want := "// Code generated from loops.go. DO NOT EDIT.\n\n" + loop.ReplaceAllStringFunc(text, func(rolled string) string {
		var lanes strings.Builder
		for lane := range len(Row{}) {
			lanes.WriteString(strings.ReplaceAll(loop.FindStringSubmatch(rolled)[1], "[i]", fmt.Sprintf("[%d]", lane)))
		}
		return lanes.String()
	})
	if *update {
		require.NoError(t, os.WriteFile("loops_unrolled.go", []byte(want), 0o644))
	}
	got, err := os.ReadFile("loops_unrolled.go")
	require.NoError(t, err)
	require.True(t, want == string(got), "loops_unrolled.go is out of date: run this test with -update")
}
