package library

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"warpline/isa/cuda/internal/source"
	"warpline/isa/cuda/internal/syntax"
)

// A declaration that cannot be parsed is skipped in silence, so a slip in a header would go unseen.
func TestEveryHeaderParses(t *testing.T) {
	var check func(decls []*syntax.Decl)
	check = func(decls []*syntax.Decl) {
		for _, d := range decls {
			err := d.Err
			if d.Body != nil {
				err = source.Catch(func() { d.Body.Parse() })
			}
			if err != nil {
				assert.Fail(t, err.Cause, "%s:%d", err.Pos.File.Name, err.Pos.Line)
			}
			check(d.Members)
		}
	}
	for _, h := range headers {
		assert.NotEmpty(t, h.parsed().Decls)
		check(h.parsed().Decls)
	}
}
