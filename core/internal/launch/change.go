package launch

import (
	"encoding/json"
	"strconv"
	"strings"
)

// A Change sets one figure of every launch in a file, as "--set launch.block=128" and a sweep do.
type Change struct {
	// Key is "grid", "block", "workItems", "warps", "sharedBytes", "registers" or "args.NAME".
	Key string
	// Value is a number; a size may be several, as in "16x16".
	Value string
	// WarpSize turns "warps" into threads.
	WarpSize int
}

// apply edits the parsed text, so that the new figure is checked as any other and "threads" follows it.
func (p *parser) apply(change Change, launches []*value) {
	given := value{key: "launch." + change.Key, token: change.Value}
	if name, ok := strings.CutPrefix(change.Key, "args."); ok {
		p.setArgument(name, given, launches)
		return
	}
	key := change.Key
	switch key {
	case "warps":
		threads := p.whole(&given, 1, MaxBlockThreads) * int64(change.WarpSize)
		key, given.token = "block", json.Number(strconv.FormatInt(threads, 10))
	case "grid", "block", "workItems":
		given.token = list
		for number := range strings.SplitSeq(change.Value, "x") {
			given.items = append(given.items, value{key: given.key, token: json.Number(number)})
		}
	case "sharedBytes", "registers":
	default:
		p.fail(&given, "there is no launch figure %q", given.key).advise("%s", Hint(given.key, []string{
			"launch.grid", "launch.block", "launch.warps", "launch.workItems", "launch.sharedBytes",
			"launch.registers", "launch.args.NAME",
		}))
		return
	}
	for _, launch := range launches {
		launch.set(key, given)
	}
}

// setArgument changes the value of the scalars of a name.
func (p *parser) setArgument(name string, given value, launches []*value) {
	var scalars []string
	found := false
	for _, launch := range launches {
		arguments := p.list(launch.get("args"))
		for i := range arguments {
			if argument := &arguments[i]; argument.get("value") != nil && argument.get("name") != nil {
				scalars = append(scalars, p.text(argument.get("name")))
				if argument.get("name").is(name) {
					argument.set("value", given)
					found = true
				}
			}
		}
	}
	if !found {
		e := p.fail(&given, "the launch has no scalar argument %q", name)
		if len(scalars) > 0 {
			e.advise("%s", Hint(name, scalars))
		}
	}
}

func (v *value) set(key string, to value) {
	to.key = key
	if old := v.get(key); old != nil {
		*old = to
		return
	}
	v.items = append(v.items, to)
}
