// Package csidh is CSIDH, the post-quantum key exchange that needs no interaction, on libcsidh.
//
// Every key may be used by many goroutines at once. A method that returns no error panics if its
// key is the zero value or has been wiped.
package csidh

// #include <csidh.h>
import "C"

import (
	"math"
	"strings"
	"unsafe"
)

// Family tells plain keys from hybrid ones. Keys of different families cannot meet.
type Family uint32

const (
	// Plain keys use CSIDH alone.
	Plain Family = C.CSIDH_PLAIN
	// Hybrid keys combine CSIDH with X25519, so that an attacker must break both.
	Hybrid Family = C.CSIDH_HYBRID
)

// SeedSize is the length of a seed in bytes.
const SeedSize = C.CSIDH_SEED_BYTES

// ParameterSets returns the names of the parameter sets that libcsidh was built with.
func ParameterSets() []string {
	names := make([]string, C.csidh_params_count())
	for i := range names {
		names[i] = string(text(func(out *C.char, capacity C.size_t, n *C.size_t, e *C.csidh_error) C.int32_t {
			return C.csidh_params_name(out, capacity, n, C.size_t(i), e)
		}))
	}
	return names
}

// DisableFMA keeps all later calls in this process on integer arithmetic.
//
// The fastest backend on x86-64 multiplies in floating point, for which no processor maker
// promises data-independent timing. Results are the same either way.
func DisableFMA() {
	C.csidh_disable_fma()
}

// call runs a function of the library, and turns its failure into an error.
func call(function func(*C.csidh_error) C.int32_t) error {
	var report C.csidh_error
	if function(&report) == C.CSIDH_OK {
		return nil
	}
	message := C.GoString(&report.message[0])
	if report.code == C.CSIDH_ERROR_UNKNOWN_SET {
		message += moreSets
	}
	return &Error{Code: int(report.code), Message: message}
}

// mustCall is call for a function that fails only for an empty or wiped key, or for lack of memory.
func mustCall(function func(*C.csidh_error) C.int32_t) {
	if err := call(function); err != nil {
		panic(err)
	}
}

// output returns what a function writes to its buffer.
func output(function func(*C.uint8_t, C.size_t, *C.size_t, *C.csidh_error) C.int32_t) []byte {
	buffer := make([]byte, C.CSIDH_MAX_OUTPUT_BYTES)
	defer clear(buffer)
	var n C.size_t
	mustCall(func(e *C.csidh_error) C.int32_t { return function(pointer(buffer), length(buffer), &n, e) })
	return append([]byte(nil), buffer[:n]...)
}

// text is output for a function that writes characters.
func text(function func(*C.char, C.size_t, *C.size_t, *C.csidh_error) C.int32_t) []byte {
	return output(func(out *C.uint8_t, capacity C.size_t, n *C.size_t, e *C.csidh_error) C.int32_t {
		return function((*C.char)(unsafe.Pointer(out)), capacity, n, e)
	})
}

func pointer(data []byte) *C.uint8_t {
	return (*C.uint8_t)(unsafe.SliceData(data))
}

func characters(data []byte) *C.char {
	return (*C.char)(unsafe.Pointer(pointer(data)))
}

func length(data []byte) C.size_t {
	return C.size_t(len(data))
}

// highctidhSize converts a size, so that one beyond 32 bits cannot wrap around to a valid one.
func highctidhSize(size int) C.uint32_t {
	return C.uint32_t(min(uint(size), math.MaxUint32))
}

// name makes a C string. A zero byte would cut it short, so it becomes one that no name has.
func name(s string) *C.char {
	return characters([]byte(strings.ReplaceAll(s, "\x00", "?") + "\x00"))
}

// nameOrDefault is name for a key space, where the empty string means the set's default.
func nameOrDefault(s string) *C.char {
	if s == "" {
		return nil
	}
	return name(s)
}

// result returns a new value, unless making it failed.
func result[T any](value *T, err error) (*T, error) {
	if err != nil {
		return nil, err
	}
	return value, nil
}
