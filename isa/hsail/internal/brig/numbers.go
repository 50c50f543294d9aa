package brig

import (
	"strconv"
	"strings"
)

// The kinds of directive.
const (
	argBlockEnd = 0x1000 + iota
	argBlockStart
	comment
	control
	extension
	fbarrier
	function
	indirectFunction
	kernel
	label
	loc
	module
	pragma
	signature
	variable
)

// The formats of instruction.
const (
	formatAddress = 0x2000 + iota
	formatAtomic
	formatBasic
	formatBranch
	formatCompare
	formatConvert
	formatImage
	formatLane
	formatMemory
	formatFence
	formatModified
	formatQueryImage
	formatQuerySampler
	formatQueue
	formatSegment
	formatSegmentConvert
	formatSignal
	formatSourceType
)

// The kinds of operand.
const (
	address = 0x3000 + iota
	align
	codeList
	codeReference
	constant
	_
	imageConstant
	constantList
	samplerConstant
	vector
	register
	stringOperand
	waveSize
)

// An enum spells the values of a field, from 0. A dash is a value that text leaves out.
type enum struct {
	what  string
	words []string
}

func enumOf(what, words string) enum { return enum{what, strings.Fields(words)} }

func (e enum) word(n int) string {
	if n >= len(e.words) {
		damaged("%d is no %s", n, e.what)
	}
	return strings.TrimPrefix(e.words[n], "-")
}

var (
	elements = enumOf("type", `- u8 u16 u32 u64 s8 s16 s32 s64 f16 f32 f64 b1 b8 b16 b32 b64 b128
		samp roimg woimg rwimg sig32 sig64`)
	segments    = enumOf("segment", "- - global readonly kernarg group private spill arg")
	registers   = enumOf("kind of register", "$c $s $d $q")
	comparisons = enumOf("comparison", `eq ne lt le gt ge equ neu ltu leu gtu geu num nan
		seq sne slt sle sgt sge sgeu sequ sneu sltu sleu snum snan sgtu`)
	atomics = enumOf("atomic operation", `add and cas exch ld max min or st sub wrapdec wrapinc xor
		wait_eq wait_ne wait_lt wait_gte waittimeout_eq waittimeout_ne waittimeout_lt waittimeout_gte`)
	roundings = enumOf("rounding", `- - near zero up down neari zeroi upi downi
		neari_sat zeroi_sat upi_sat downi_sat sneari szeroi supi sdowni
		sneari_sat szeroi_sat supi_sat sdowni_sat`)
	packings       = enumOf("packing", "- pp ps sp ss s p pp_sat ps_sat sp_sat ss_sat s_sat p_sat")
	orders         = enumOf("memory order", "- rlx scacq screl scar")
	scopes         = enumOf("memory scope", "- wi wave wg agent system")
	profiles       = enumOf("profile", "$base $full")
	models         = enumOf("machine model", "$small $large")
	moduleRounding = enumOf("default rounding", "$default $default $near $zero")
	geometries     = enumOf("image geometry", "1d 2d 3d 1da 2da 1db 2ddepth 2dadepth")
	imageQueries   = enumOf("image query", "width height depth array channelorder channeltype")
	samplerQueries = enumOf("sampler query", "addressing coord filter")
	controls       = enumOf("control directive", `- enablebreakexceptions enabledetectexceptions
		maxdynamicgroupsize maxflatgridsize maxflatworkgroupsize requireddim requiredgridsize
		requiredworkgroupsize requirenopartialworkgroups`)

	opcodes = enumOf("opcode", `nop abs add borrow carry ceil copysign div floor fma
		fract mad max min mul mulhi neg rem rint sqrt
		sub trunc mad24 mad24hi mul24 mul24hi shl shr and not
		or popcount xor bitextract bitinsert bitmask bitrev bitselect firstbit lastbit
		combine expand lda mov shuffle unpackhi unpacklo pack unpack cmov
		class ncos nexp2 nfma nlog2 nrcp nrsqrt nsin nsqrt bitalign
		bytealign packcvt unpackcvt lerp sad sadhi segmentp ftos stof cmp
		cvt ld st atomic atomicnoret signal signalnoret memfence rdimage ldimage
		stimage imagefence queryimage querysampler cbr br sbr barrier wavebarrier arrivefbar
		initfbar joinfbar leavefbar releasefbar waitfbar ldf
		activelanecount activelaneid activelanemask activelanepermute
		call scall icall ret alloca currentworkgroupsize currentworkitemflatid dim gridgroups gridsize
		packetcompletionsig packetid workgroupid workgroupsize workitemabsid workitemflatabsid
		workitemflatid workitemid cleardetectexcept getdetectexcept
		setdetectexcept addqueuewriteindex casqueuewriteindex ldqueuereadindex ldqueuewriteindex
		stqueuereadindex stqueuewriteindex clock cuid debugtrap
		groupbaseptr kernargbaseptr laneid maxcuid maxwaveid nullptr waveid`)
	gcnOpcodes = enumOf("opcode", `madu mads max3 min3 med3 fldexp frexp_exp frexp_mant trig_preop bfm
		ld st atomic atomicnoret sleep priority region_alloc msad qsad mqsad mqsad4 sadw sadd
		atomic_consume atomic_append b4xchg b32xchg max min divrelaxed divrelaxednarrow`)
)

// Vendors number their opcodes and segments from these.
const (
	firstVendorOpcode  = 0x8000
	firstVendorSegment = 0x80
)

func opcodeName(n int) string {
	switch vendor := n - firstVendorOpcode; {
	case vendor < 0:
		return opcodes.word(n)
	case vendor < len(gcnOpcodes.words):
		return "amd_gcn_" + gcnOpcodes.word(vendor)
	}
	return "vendor_" + strconv.Itoa(n)
}

func segmentName(n int) string {
	if n == firstVendorSegment {
		return "region"
	}
	return segments.word(n)
}

// A typeCode is an element type, how many bits it is packed into, and whether it is an array.
type typeCode int

func (t typeCode) array() bool     { return t&0x80 != 0 }
func (t typeCode) element() string { return elements.word(int(t & 0x1f)) }

// elementBytes is the size of an element; a handle of an image, sampler or signal has 8 bytes.
func (t typeCode) elementBytes() int {
	name := t.element()
	if name == "" {
		damaged("a value has no type")
	}
	bits, err := strconv.Atoi(name[1:])
	if err != nil {
		return 8
	}
	return (bits + 7) / 8
}

// bytes is the size of one value, packed or not.
func (t typeCode) bytes() int {
	if packed := t >> 5 & 3; packed != 0 {
		return max(2<<packed, t.elementBytes())
	}
	return t.elementBytes()
}

func (t typeCode) packed() bool { return t&0x60 != 0 }

func (t typeCode) String() string {
	if t > 0xff {
		damaged("%d is no type", int(t))
	}
	if t.packed() {
		return t.element() + "x" + strconv.Itoa(t.bytes()/t.elementBytes())
	}
	return t.element()
}

// powerOfTwo decodes an alignment or a width, where k stands for 2^(k-1).
func powerOfTwo(k, most int, what string) string {
	if k < 1 || k > most {
		damaged("%d is no %s", k, what)
	}
	return strconv.FormatUint(1<<(k-1), 10)
}

func alignment(k int) string { return "align(" + powerOfTwo(k, 9, "alignment") + ")" }
