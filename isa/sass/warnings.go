package sass

import (
	"slices"
	"strings"

	"warpline/isa"
	"warpline/isa/sass/internal/trace"
)

// warnings is what an execution has assumed or found odd so far. Its slices are only ever
// replaced, so a copy goes on independently.
type warnings struct {
	list []*isa.Error
	// doubts are the opcodes whose timing is assumed, by kind, and doubtFiles where each kind was first met.
	doubts     [3][]string
	doubtFiles [3]string
	// These are true once the warning has been given, since it would be much the same every time.
	unfinished, unevenBarriers bool
}

// add adds a warning, unless one with the same cause is there.
func (w *warnings) add(warning *isa.Error) {
	if len(w.list) < maxWarnings && !slices.ContainsFunc(w.list, func(e *isa.Error) bool { return e.Cause == warning.Cause }) {
		w.list = append(slices.Clip(w.list), warning)
	}
}

var doubtCauses = [3]string{
	trace.Unknown: "unknown opcodes are timed as integer additions, or as loads and stores if they have addresses: ",
	trace.Foreign: "opcodes that this binary version is not known to have are timed as in other versions: ",
	trace.Untimed: "these opcodes issue, but the transfers and waits that they start are not timed: ",
}

func (w *warnings) all() []*isa.Error {
	list := slices.Clone(w.list)
	for kind, names := range w.doubts {
		if len(names) > 0 {
			list = append(list, &isa.Error{File: w.doubtFiles[kind], Cause: doubtCauses[kind] + strings.Join(names, ", ")})
		}
	}
	return list
}

// checkGrid is called after a kernel's last block.
func (w *warnings) checkGrid(t *trace.Trace, blocks int) {
	if all := t.Kernel.Grid.Count(); int64(blocks) < all {
		w.add(isa.Errorf(t.Name, 0, "the trace has instructions for only %d of the grid's %d blocks, and only those are run", blocks, all).
			Advise("if it is not meant to be an excerpt, check that the file is whole"))
	}
}

// checkBlock is called as block n of a trace starts.
func (w *warnings) checkBlock(t *trace.Trace, n int, b *trace.Block) {
	for _, d := range t.Doubts(n) {
		if names := w.doubts[d.Kind]; len(names) < maxWarnings && !slices.Contains(names, d.Opcode) {
			if len(names) == 0 {
				w.doubtFiles[d.Kind] = t.Name
			}
			w.doubts[d.Kind] = append(slices.Clip(names), d.Opcode)
		}
	}
	if cut := unfinishedWarps(b); cut != 0 && !w.unfinished {
		w.unfinished = true
		w.add(isa.Errorf(t.Name, b.Line, "the trace stops before the EXIT of %s in block %v, so the run is cut short", nameWarps(cut), b.Place).
			Advise("if it is not meant to be an excerpt, the file is truncated"))
	}
	if short, others := warpsShortOfBarriers(b); short != 0 && !w.unevenBarriers {
		w.unevenBarriers = true
		w.add(isa.Errorf(t.Name, b.Line, "in block %v, a BAR seems to be missing from %s, which leaves %s waiting at a barrier that only an exit completes",
			b.Place, nameWarps(short), nameWarps(others)).Advise("check that no line was removed from the trace"))
	}
}

func unfinishedWarps(b *trace.Block) (cut uint64) {
	for i := range b.Warps {
		if last := b.Warps[i].Last; last != nil && last.Opcode != isa.Exit {
			cut |= 1 << i
		}
	}
	return cut
}

// warpsShortOfBarriers returns the warps that lack a barrier which the others have. A warp that
// leaves early rightly has fewer. It is suspect only if its pcs have a gap, or if it runs as many
// other instructions as a warp with more barriers, to the same end.
func warpsShortOfBarriers(b *trace.Block) (short, others uint64) {
	most := &b.Warps[0]
	for i := range b.Warps {
		if b.Warps[i].Barriers > most.Barriers {
			most = &b.Warps[i]
		}
	}
	for i := range b.Warps {
		w := &b.Warps[i]
		switch {
		case w.Barriers == most.Barriers:
			others |= 1 << i
		case w.Gap, w.Last == most.Last && w.Instructions-w.Barriers >= most.Instructions-most.Barriers:
			short |= 1 << i
		}
	}
	return short, others
}
