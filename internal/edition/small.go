//go:build small

package edition

// Small is true in the small build.
const Small = true
