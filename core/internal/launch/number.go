package launch

import (
	"encoding/json"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/x448/float16"
)

// An element is one of the format's types.
type element struct {
	name  string
	bytes int
}

func elementNames() []string {
	return strings.Fields("u8 s8 u16 s16 u32 s32 u64 s64 f16 bf16 f32 f64")
}

func (e element) signed() bool { return e.name[0] == 's' }
func (e element) float() bool  { return e.name[0] == 'f' || e.name[0] == 'b' }

// put stores an element's bits as element i of data.
func (e element) put(data []byte, i int, bits uint64) {
	for at := range data[i*e.bytes:][:e.bytes] {
		data[i*e.bytes+at] = byte(bits >> (8 * at))
	}
}

// round returns the bits of the nearest value of a floating-point type, by way of f32 for the short ones.
func (e element) round(x float64) uint64 {
	if x != x {
		x = math.Float64frombits(0x7ff8 << 48) // the same NaN on every host
	}
	single := math.Float32bits(float32(x))
	switch e.name {
	case "f64":
		return math.Float64bits(x)
	case "f32":
		return uint64(single)
	case "f16":
		return uint64(float16.Fromfloat32(float32(x)).Bits())
	}
	return uint64((single + 0x7fff + single>>16&1) >> 16)
}

// bounds returns the least and greatest values of an integer type.
func (e element) bounds() (least, most *big.Int) {
	bits := uint(8 * e.bytes)
	least = new(big.Int)
	if e.signed() {
		bits--
		least.Lsh(big.NewInt(-1), bits)
	}
	return least, new(big.Int).SetUint64(1<<bits - 1)
}

func (c *checker) element(of *value) element {
	fallback := element{"u8", 1}
	v := of.get("type")
	if v == nil {
		c.fail(of, `this has no "type"`).Advise("choose from %s", List(elementNames()))
		return fallback
	}
	name := c.text(v)
	for _, known := range elementNames() {
		if name == known {
			bits, _ := strconv.Atoi(strings.TrimLeft(name, "usbf")) // known names end in a number
			return element{name, bits / 8}
		}
	}
	advice := Hint(name, elementNames())
	if ours, ok := map[string]string{
		"float": "f32", "float32": "f32", "double": "f64", "float64": "f64", "half": "f16", "char": "s8",
		"int": "s32", "int32": "s32", "i32": "s32", "i64": "s64", "unsigned": "u32", "size_t": "u64",
	}[name]; ok {
		advice = "write " + strconv.Quote(ours)
	}
	c.fail(v, "there is no type %s", v).Advise("%s", advice)
	return fallback
}

// spelling returns a number as it was written, in quotes or not.
func spelling(v *value) string {
	const longest = 400 // more digits than any float64 needs
	text, _ := v.token.(string)
	if number, ok := v.token.(json.Number); ok {
		text = string(number)
	}
	if len(text) > longest {
		return ""
	}
	return text
}

func hexadecimal(v *value) (digits string, ok bool) {
	return strings.CutPrefix(strings.ToLower(spelling(v)), "0x")
}

// integer reads a whole number, which may be written as 1e6 or 64.0, or in quotes, also after 0x.
func integer(v *value) (*big.Int, bool) {
	if digits, ok := hexadecimal(v); ok {
		return new(big.Int).SetString(digits, 16)
	}
	if n, ok := new(big.Int).SetString(spelling(v), 10); ok {
		return n, true
	}
	x, err := strconv.ParseFloat(spelling(v), 64)
	if err != nil || x != math.Trunc(x) || math.Abs(x) > 1<<53 {
		return nil, false
	}
	return big.NewInt(int64(x)), true
}

// real reads a number, or "nan", "inf" or "-inf". It returns otherwise if v is left out.
func (c *checker) real(v *value, otherwise float64) float64 {
	if v == nil {
		return otherwise
	}
	x, err := strconv.ParseFloat(spelling(v), 64)
	if err != nil {
		c.fail(v, "%q must be a number, not %s", v.key, v)
	}
	return x
}

// integerOf reads a value of an integer type, in two's complement. It returns otherwise if v is left out.
func (c *checker) integerOf(e element, v *value, otherwise uint64) uint64 {
	if v == nil {
		return otherwise
	}
	n, ok := integer(v)
	if !ok {
		c.fail(v, "%q must be a whole number for type %s, not %s", v.key, e.name, v)
		return otherwise
	}
	least, most := e.bounds()
	if _, hex := hexadecimal(v); hex && n.BitLen() == 8*e.bytes && e.signed() {
		n.Add(n, least).Add(n, least) // hexadecimal gives the bits, the sign among them
	}
	if n.Cmp(least) < 0 || n.Cmp(most) > 0 {
		c.fail(v, "%s does not fit type %s, which holds %v to %v", v, e.name, least, most).Advise("choose a type that holds it")
		return otherwise
	}
	if n.IsInt64() {
		return uint64(n.Int64())
	}
	return n.Uint64()
}

// bits reads a value of any type.
func (c *checker) bits(e element, v *value) uint64 {
	if !e.float() {
		return c.integerOf(e, v, 0)
	}
	x := c.real(v, 0)
	if !math.IsInf(x, 0) && e.round(math.Abs(x)) == e.round(math.Inf(1)) {
		c.fail(v, "%s does not fit type %s", v, e.name).Advise(`choose a wider type, or write "inf"`)
	}
	return e.round(x)
}
