package gpu

// A Unit is a class of execution unit. Each warp scheduler has one of each.
type Unit uint8

// The units.
const (
	Int Unit = iota
	Multiplier
	FP32
	FP16
	FP64
	SFU
	Tensor
	LoadStore
	Shuffle
	Branch
	Uniform

	// Units is the number of unit classes.
	Units = iota
)

var unitNames = [Units]string{
	"int", "multiplier", "fp32", "fp16", "fp64", "sfu", "tensor", "load_store", "shuffle", "branch", "uniform",
}

// String returns the unit's name in a GPU file.
func (u Unit) String() string { return unitNames[u] }
