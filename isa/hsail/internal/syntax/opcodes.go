package syntax

import "strings"

// A form is what an opcode may be written with.
type form struct {
	// operands has a letter for each operand. Of the instruction's type, d is a destination and
	// t a source; s is a source of its source type; D, T and S are the same, or a vector of them.
	// u is a u32, c a b1, and n a dimension. a is an address, l a label and L a list of them.
	// f is a function, F a list of them, g a signature and p a list of arguments.
	// k is cmov's condition, and * the operands that an atomic's operation takes.
	operands       string
	types, sources typeSet
	modifiers      modifierSet
}

type modifierSet uint16

const (
	ftz modifierSet = 1 << iota
	rounding
	integerRounding
	packing
	saturation
	segment
	vector
	comparison
	atomicOperation
	ordering
	hints // align, const, equiv, width and nonull

	floating = ftz | rounding | packing
)

const (
	storable = ints | shortInts | floats | shortBits | words | bit128 | packeds | handles
	anyWord  = ints | words
)

var forms = func() map[string]form {
	table := map[string]form{}
	for names, f := range map[string]form{
		"add sub mul":            {"dtt", numbers, 0, floating | saturation},
		"div":                    {"dtt", ints | floats | packedFloats, 0, floating},
		"min max":                {"dtt", numbers, 0, ftz | packing},
		"abs neg":                {"dt", numbers, 0, ftz | packing},
		"mulhi":                  {"dtt", ints | packedInts, 0, packing},
		"rem carry borrow":       {"dtt", ints, 0, 0},
		"mad":                    {"dttt", ints | floats, 0, ftz | rounding},
		"mul24 mul24hi":          {"dtt", int32s, 0, 0},
		"mad24 mad24hi":          {"dttt", int32s, 0, 0},
		"shl shr":                {"dtu", ints | packedInts, 0, 0},
		"and or xor":             {"dtt", bit1 | anyWord, 0, 0},
		"not":                    {"dt", bit1 | anyWord, 0, 0},
		"popcount":               {"ds", int32s, anyWord, 0},
		"firstbit lastbit":       {"ds", int32s, anyWord, 0},
		"bitextract":             {"dtuu", ints, 0, 0},
		"bitinsert":              {"dttuu", ints, 0, 0},
		"bitmask":                {"duu", words, 0, 0},
		"bitrev":                 {"dt", words, 0, 0},
		"bitselect":              {"dttt", words, 0, 0},
		"bitalign bytealign":     {"dttu", bit32, 0, 0},
		"combine":                {"dS", bit64 | bit128, words, vector},
		"expand":                 {"Ds", words, bit64 | bit128, vector},
		"mov":                    {"dt", bit1 | anyWord | bit128 | floats | packeds | handles, 0, 0},
		"cmov":                   {"dktt", bit1 | words | numbers, 0, 0},
		"shuffle":                {"dttu", packeds, 0, 0},
		"unpacklo unpackhi":      {"dtt", packeds, 0, 0},
		"pack":                   {"dtsu", packeds, ints | floats, 0},
		"unpack":                 {"dsu", ints | floats, packeds, 0},
		"fma":                    {"dttt", floats, 0, ftz | rounding},
		"sqrt fract":             {"dt", floats | packedFloats, 0, floating},
		"ceil floor rint trunc":  {"dt", floats | packedFloats, 0, ftz | packing},
		"copysign":               {"dtt", floats | packedFloats, 0, ftz | packing},
		"class":                  {"dsu", bit1, floats, 0},
		"ncos nsin nexp2 nlog2":  {"dt", floats, 0, 0},
		"nrcp nrsqrt nsqrt":      {"dt", floats, 0, 0},
		"nfma":                   {"dttt", floats, 0, 0},
		"lerp":                   {"dttt", packedInts, 0, 0},
		"packcvt":                {"dssss", packedInts, floats, 0},
		"unpackcvt":              {"dsu", floats, packedInts, 0},
		"sad sadhi":              {"dsst", int32s | packedInts, int32s | packedInts, 0},
		"cmp":                    {"dss", bit1 | ints | floats | packedInts, bit1 | words | numbers, comparison | ftz | packing},
		"cvt":                    {"ds", bit1 | ints | shortInts | floats, bit1 | ints | shortInts | floats, ftz | rounding | integerRounding | saturation},
		"segmentp":               {"ds", bit1, ints, segment | hints},
		"ftos stof":              {"ds", ints, ints, segment | hints},
		"nullptr":                {"d", ints, 0, segment},
		"lda":                    {"da", ints, 0, segment},
		"ld":                     {"Da", storable, 0, segment | vector | hints},
		"st":                     {"Ta", storable, 0, segment | vector | hints},
		"atomic":                 {"da*", anyWord | handles, 0, atomicOperation | segment | ordering | hints},
		"atomicnoret":            {"a*", anyWord | handles, 0, atomicOperation | segment | ordering | hints},
		"memfence":               {"", 0, 0, ordering},
		"br":                     {"l", 0, 0, hints},
		"cbr":                    {"tl", bit1, 0, hints},
		"sbr":                    {"tL", ints, 0, hints},
		"call":                   {"fpp", 0, 0, hints},
		"scall":                  {"tppF", ints, 0, hints},
		"icall":                  {"tppg", ints, 0, hints},
		"barrier wavebarrier":    {"", 0, 0, hints},
		"ret nop":                {"", 0, 0, 0},
		"alloca":                 {"dt", int32s, 0, hints},
		"debugtrap":              {"t", int32s, 0, 0},
		"activelanecount":        {"ds", int32s, bit1, hints},
		"activelaneid":           {"d", int32s, 0, hints},
		"activelanemask":         {"Ds", bit64, bit1, vector | hints},
		"activelanepermute":      {"dtutc", bit1 | words | bit128, 0, hints},
		"workitemid workgroupid": {"dn", ints, 0, 0},
		"workitemabsid gridsize": {"dn", ints, 0, 0},

		"workgroupsize currentworkgroupsize gridgroups":              {"dn", ints, 0, 0},
		"workitemflatid workitemflatabsid currentworkitemflatid dim": {"d", ints, 0, 0},
		"clock cuid maxcuid laneid waveid maxwaveid packetid":        {"d", ints, 0, 0},
		"groupbaseptr kernargbaseptr":                                {"d", ints, 0, 0},

		"amd_gcn_min amd_gcn_max":                     {"dtt", ints | floats, 0, ftz},
		"amd_gcn_min3 amd_gcn_max3 amd_gcn_med3":      {"dttt", ints | floats, 0, ftz},
		"amd_gcn_divrelaxed amd_gcn_divrelaxednarrow": {"dtt", floats, 0, ftz},
		"amd_gcn_fldexp":                              {"dtu", floats, 0, ftz | rounding},
		"amd_gcn_bfm":                                 {"duu", bit32, 0, 0},
	} {
		for _, name := range strings.Fields(names) {
			table[name] = f
		}
	}
	return table
}()

// refused gives, for each opcode that needs an HSA runtime or a texture unit, the feature's name.
var refused = func() map[string]string {
	table := map[string]string{}
	for feature, names := range map[string]string{
		"images":    "rdimage ldimage stimage imagefence queryimage querysampler",
		"signals":   "signal signalnoret packetcompletionsig",
		"fbarriers": "initfbar joinfbar waitfbar arrivefbar leavefbar releasefbar ldf",
		"queues": `addqueuewriteindex casqueuewriteindex ldqueuereadindex ldqueuewriteindex
			stqueuereadindex stqueuewriteindex`,
		"exception flags": "cleardetectexcept getdetectexcept setdetectexcept",
	} {
		for _, name := range strings.Fields(names) {
			table[name] = feature
		}
	}
	return table
}()

// modifierKinds says which modifier each word of a mnemonic is.
var modifierKinds = func() map[string]modifierSet {
	table := map[string]modifierSet{}
	for kind, names := range map[modifierSet]string{
		ftz:             "ftz",
		rounding:        "near zero up down",
		integerRounding: "neari zeroi upi downi sneari szeroi supi sdowni",
		packing:         "pp ps sp ss p s",
		saturation:      "sat",
		segment:         "global readonly kernarg group private spill arg region",
		vector:          "v2 v3 v4",
		comparison: `eq ne lt le gt ge equ neu ltu leu gtu geu num nan
			seq sne slt sle sgt sge sequ sneu sltu sleu sgtu sgeu snum snan`,
		atomicOperation: "add and cas exch ld max min or st sub wrapdec wrapinc xor",
		ordering:        "rlx scacq screl scar wi wave wg agent system",
		hints:           "align const equiv width nonull",
	} {
		for _, name := range strings.Fields(names) {
			table[name] = kind
		}
	}
	return table
}()
