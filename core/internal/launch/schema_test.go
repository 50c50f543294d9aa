package launch

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const root = "../../.."

var schema = sync.OnceValues(func() (*jsonschema.Schema, error) {
	return jsonschema.NewCompiler().Compile(root + "/public/schema/launch-1.json")
})

func validate(t *testing.T, text string) error {
	t.Helper()
	s, err := schema()
	require.NoError(t, err)
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	require.NoError(t, err)
	return s.Validate(document)
}

func TestSchemaAndParserTakeTheSameFiles(t *testing.T) {
	texts := []string{several}
	for keys := range buffers {
		texts = append(texts, withArguments("{"+keys+"}"))
	}
	for _, folder := range []string{"public", "core", "../shared/reference"} {
		_ = filepath.WalkDir(filepath.Join(root, folder), func(path string, _ fs.DirEntry, _ error) error { // the last may be absent
			if strings.HasSuffix(path, ".launch.json") {
				text, err := os.ReadFile(path)
				require.NoError(t, err)
				texts = append(texts, string(text))
			}
			return nil
		})
	}
	for _, text := range texts {
		_, err := Parse("a.json", text)
		assert.NoError(t, err, text)
		assert.NoError(t, validate(t, text), text)
	}
}

func TestSchemaAndParserRefuseTheSameFiles(t *testing.T) {
	for _, text := range []string{
		`{"program": "k", "grid": 1, "block": 1, "gird": 1}`,
		`{"program": "k", "block": 1}`,
		`{"program": "k", "grid": 1, "workItems": 1, "block": 1}`,
		`{"program": "k", "grid": 1, "launches": [{"grid": 1, "block": 1}]}`,
		`{"program": "k", "launches": [{"grid": 1, "block": 1, "program": "k"}]}`,
		`{"program": "k", "grid": 1, "block": 1, "globals": [{"type": "u8", "count": 1}]}`,
		withArguments(`{"type": "int", "value": 1}`),
		withArguments(`{"type": "u8", "value": 1, "count": 1}`),
		withArguments(`{"type": "u8", "count": 1, "fill": "iota", "seed": 1}`),
	} {
		_, err := Parse("a.json", text)
		assert.Error(t, err, text)
		assert.Error(t, validate(t, text), text)
	}
}
