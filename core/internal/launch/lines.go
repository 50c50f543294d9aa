package launch

import (
	"strconv"

	"warpline/isa"
)

// Lines checks that text is JSON with no key given twice, and returns the line of each value by its
// path, such as "/goals/2/figure". It lets other files report their faults as launch files do.
func Lines(file, text string) (map[string]int, error) {
	root, err := parseJSON(file, text)
	if err != nil {
		return nil, err
	}
	lines := map[string]int{}
	return lines, root.collect(file, "", lines)
}

func (v *value) collect(file, path string, lines map[string]int) error {
	if first, ok := lines[path]; ok {
		return isa.Errorf(file, v.line, "%.40q is given twice, here and on line %d", v.key, first)
	}
	lines[path] = v.line
	for i := range v.items {
		name := v.items[i].key
		if v.token == list {
			name = strconv.Itoa(i)
		}
		if err := v.items[i].collect(file, path+"/"+name, lines); err != nil {
			return err
		}
	}
	return nil
}
