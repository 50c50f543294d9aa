package view

import "warpline/core/internal/record"

// A picture is rows of colour codes against time. A column stands for Width cycles, and each row's
// column is cut into Bands, which the codes share in proportion to their cycles. So a picture of
// a whole run is as small as one of ten cycles, and still shows the mixture.
type picture struct {
	From    int64 `json:"from"`
	Width   int64 `json:"width"`
	Columns int   `json:"columns"`
	Rows    int   `json:"rows"`
	Bands   int   `json:"bands"`
	// Codes has a byte for each row, column and band, in that order. Band 0 is the lowest.
	Codes section `json:"codes"`

	codes []byte
}

// A warp's code is its record.State, or one of these.
const (
	partlyActive = record.States // it issues with some of its lanes
	codes        = record.States + 1
	blank        = 255
)

// stacking is the order of the codes in a column, from the bottom: issues first.
var stacking = func() (order [codes]uint8) {
	order[1] = partlyActive
	for state := 1; state < record.States; state++ {
		order[state+1] = uint8(state)
	}
	return order
}()

// A window is the stretch of time that a panel shows, and how many columns it has room for.
type window struct {
	From    int64 `json:"from"`
	To      int64 `json:"to"`
	Columns int   `json:"columns"`
}

// within returns the part of the window that lies in a run of some cycles.
func (w window) within(cycles int64) window {
	from := clamp(w.From, 0, cycles)
	return window{from, clamp(w.To, from, cycles), clamp(w.Columns, 1, maxColumns)}
}

// columnWidth returns the least power of two cycles to a column at which the window fits.
func (w window) columnWidth() int64 {
	width := int64(1)
	for width*int64(w.Columns) < w.To-w.From {
		width *= 2
	}
	return width
}

// newPicture returns a blank picture of a window. Its columns start at multiples of their width, so
// that panning never changes what a column holds.
func newPicture(w window, width int64, rows, bands int) *picture {
	p := &picture{From: w.From - w.From%width, Width: width, Rows: rows, Bands: bands}
	p.Columns = int((w.To - p.From + width - 1) / width)
	p.codes = make([]byte, rows*p.Columns*bands)
	fill(p.codes, blank)
	return p
}

// to returns the cycle after the picture's last.
func (p *picture) to() int64 { return p.From + int64(p.Columns)*p.Width }

// cells returns the bands of a row's columns from first up to last.
func (p *picture) cells(row, first, last int) []byte {
	return p.codes[(row*p.Columns+first)*p.Bands : (row*p.Columns+last)*p.Bands]
}

func (p *picture) column(cycle int64) int { return int((cycle - p.From) / p.Width) }

// pack moves the picture's codes to out.
func (p *picture) pack(out *arrays) *picture {
	p.Codes = out.add(p.codes)
	return p
}

// A mixture is the cycles spent in each code.
type mixture [codes]int64

// paint shares one column's bands among the codes of a mixture, out of total cycles. An issue gets
// a band however rare it is: where a warp makes progress is what the eye looks for.
func (m *mixture) paint(bands []byte, total int64) {
	var sum int64
	done, n := 0, int64(len(bands))
	for _, code := range stacking {
		if m[code] == 0 {
			continue
		}
		sum += m[code]
		top := int((2*sum*n + total) / (2 * total))
		if code == uint8(record.Selected) || code == partlyActive {
			top = max(top, 1)
		}
		for ; done < min(top, len(bands)); done++ {
			bands[done] = code
		}
	}
}

// A brush paints one row of a picture from stretches of time, which must come in order.
type brush struct {
	*picture
	row    int
	open   int // the column that is being mixed
	mixed  mixture
	loaded bool
}

// stroke paints the cycles from start up to end.
func (b *brush) stroke(code uint8, start, end int64) {
	start, end = max(start, b.From), min(end, b.to())
	for start < end {
		column := b.column(start)
		if column != b.open {
			b.lift()
			b.open = column
		}
		edge := b.From + int64(column)*b.Width
		if whole := (end - start) / b.Width; start == edge && whole > 0 {
			fill(b.cells(b.row, column, column+int(whole)), code)
			start += whole * b.Width
			continue
		}
		next := min(end, edge+b.Width)
		b.mixed[code] += next - start
		b.loaded, start = true, next
	}
}

// lift paints the column that is being mixed.
func (b *brush) lift() {
	if b.loaded {
		b.mixed.paint(b.cells(b.row, b.open, b.open+1), b.Width)
		b.mixed, b.loaded = mixture{}, false
	}
}

func (p *picture) brushes() []brush {
	brushes := make([]brush, p.Rows)
	for row := range brushes {
		brushes[row] = brush{picture: p, row: row}
	}
	return brushes
}

// paintBuckets paints a row from an overview's buckets, which are no wider than its columns. add
// adds a bucket to a mixture, and a full column holds scale times its cycles.
func (p *picture) paintBuckets(row int, o *record.Overview, cycles, scale int64, add func(*mixture, int)) {
	for column := range p.Columns {
		from := p.From + int64(column)*p.Width
		to := min(from+p.Width, cycles)
		var mixed mixture
		for cycle := from; cycle < to; cycle += o.Width {
			add(&mixed, int((cycle-o.From)/o.Width))
		}
		mixed.paint(p.cells(row, column, column+1), scale*(to-from))
	}
}

func fill(cells []byte, code byte) {
	if len(cells) == 0 {
		return
	}
	cells[0] = code
	for done := 1; done < len(cells); done *= 2 {
		copy(cells[done:], cells[:done])
	}
}

func clamp[T int | int32 | int64](value, least, most T) T { return max(least, min(value, most)) }
