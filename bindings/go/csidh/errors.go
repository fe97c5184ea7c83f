package csidh

// #include <csidh.h>
import "C"

// Error is the reason why an input was refused. It never holds a secret.
type Error struct {
	// Code is one of the numbers in csidh.h. It stays the same in every release.
	Code int
	// Message is for people, and its wording may change.
	Message string
}

func (e *Error) Error() string {
	return "csidh: " + e.Message
}

// Is lets errors.Is match an error with the value below that has its number.
func (e *Error) Is(target error) bool {
	other, ok := target.(*Error)
	return ok && other != nil && other.Code == e.Code
}

// There is one value for each error number. Test for them with errors.Is, because the error that a
// function returns has a more exact message.
var (
	ErrLength            = kind(C.CSIDH_ERROR_LENGTH, "an encoding has the wrong length")
	ErrNotReduced        = kind(C.CSIDH_ERROR_NOT_REDUCED, "a curve's coefficient is not below the prime")
	ErrSingular          = kind(C.CSIDH_ERROR_SINGULAR, "the curve is singular")
	ErrOrdinary          = kind(C.CSIDH_ERROR_ORDINARY, "the curve is not supersingular")
	ErrFloor             = kind(C.CSIDH_ERROR_FLOOR, "the curve lies on the floor, and the set uses the surface")
	ErrOtherOrbit        = kind(C.CSIDH_ERROR_OTHER_ORBIT, "the curve lies in the surface's other orbit")
	ErrSurface           = kind(C.CSIDH_ERROR_SURFACE, "the curve is not on the floor, which the set uses")
	ErrBaseCurve         = kind(C.CSIDH_ERROR_BASE_CURVE, "a public key would be the base curve, or a secret is all zero")
	ErrMontgomeryForm    = kind(C.CSIDH_ERROR_MONTGOMERY_FORM, "the bytes are a key in highctidh's encoding, and ours was expected")
	ErrNotMontgomeryForm = kind(C.CSIDH_ERROR_NOT_MONTGOMERY_FORM, "the bytes are a key in our encoding, and highctidh's was expected")
	ErrUnknownSet        = kind(C.CSIDH_ERROR_UNKNOWN_SET, "this build has no parameter set of that name")
	ErrUnknownKeySpace   = kind(C.CSIDH_ERROR_UNKNOWN_KEY_SPACE, "the set has no key space of that name")
	ErrWrongSet          = kind(C.CSIDH_ERROR_WRONG_SET, "two keys belong to different parameter sets")
	ErrToySet            = kind(C.CSIDH_ERROR_TOY_SET, "toy sets make no keys")
	ErrOutOfBounds       = kind(C.CSIDH_ERROR_OUT_OF_BOUNDS, "a secret lies outside its key space, or outside the bounds of its size of highctidh")
	ErrPEM               = kind(C.CSIDH_ERROR_PEM, "the text is not one well-formed PEM block")
	ErrPEMLabel          = kind(C.CSIDH_ERROR_PEM_LABEL, "the PEM block holds something else")
	ErrWrongKind         = kind(C.CSIDH_ERROR_WRONG_KIND, "a key file holds a public key in place of a secret key, or the reverse")
	ErrVersion           = kind(C.CSIDH_ERROR_VERSION, "a key file is in a later format")
	ErrChecksum          = kind(C.CSIDH_ERROR_CHECKSUM, "a key file is damaged")
	ErrStreamNotRandom   = kind(C.CSIDH_ERROR_STREAM_NOT_RANDOM, "a byte stream yields no key, so it cannot be random")
	ErrHybridKey         = kind(C.CSIDH_ERROR_HYBRID_KEY, "a plain key was expected, and this is a hybrid key")
	ErrPlainKey          = kind(C.CSIDH_ERROR_PLAIN_KEY, "a hybrid key was expected, and this is a plain key")
	ErrSmallOrder        = kind(C.CSIDH_ERROR_SMALL_ORDER, "the X25519 part of a hybrid public key has small order")
	ErrInconsistent      = kind(C.CSIDH_ERROR_INCONSISTENT, "a hybrid secret key holds an X25519 public key that is not its own")
	ErrNull              = kind(C.CSIDH_ERROR_NULL, "a pointer is null")
	ErrArgument          = kind(C.CSIDH_ERROR_ARGUMENT, "an argument has a value that the function does not take")
	ErrShortBuffer       = kind(C.CSIDH_ERROR_SHORT_BUFFER, "an output buffer is too short")
	ErrEmpty             = kind(C.CSIDH_ERROR_EMPTY, "an object was never filled, was wiped, or is of another type")
	ErrRandom            = kind(C.CSIDH_ERROR_RANDOM, "the source of random bytes failed")
	ErrPanic             = kind(C.CSIDH_ERROR_PANIC, "the library has a bug")
	ErrMemory            = kind(C.CSIDH_ERROR_MEMORY, "the system refused the memory for a stack")
)

func kind(code int, message string) error {
	return &Error{Code: code, Message: message}
}
