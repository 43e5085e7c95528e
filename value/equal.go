package value

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
)

// Equal reports whether a and b mean the same. The order of keys and the spelling of numbers do not count.
func Equal(a, b Value) bool {
	switch a := a.(type) {
	case nil, Null, Bool, String, Opaque:
		return a == b
	case List:
		other, ok := b.(List)
		return ok && slices.EqualFunc(a, other, Equal)
	case Map:
		other, ok := b.(Map)
		if !ok || len(a) != len(other) {
			return false
		}
		if !slices.EqualFunc(a, other, sameKey) {
			a, other = sorted(a), sorted(other)
		}
		return slices.EqualFunc(a, other, func(x, y Field) bool { return sameKey(x, y) && Equal(x.Value, y.Value) })
	}
	return bytes.Equal(Canonical(a), Canonical(b))
}

// Canonical returns bytes that are the same exactly for values that are [Equal].
// The ledger stores hashes of them, so the encoding never changes.
func Canonical(v Value) []byte {
	return appendCanonical(nil, v)
}

func appendCanonical(out []byte, v Value) []byte {
	switch v := v.(type) {
	case Null:
		return append(out, 'z')
	case Bool:
		return strconv.AppendBool(out, bool(v))
	case Number:
		return appendSized(out, '#', canonicalNumber(string(v)))
	case String:
		return appendSized(out, 's', string(v))
	case Opaque:
		return appendSized(appendSized(out, '?', v.What), '?', v.Text)
	case List:
		out = append(out, '[')
		for _, item := range v {
			out = appendCanonical(out, item)
		}
		return append(out, ']')
	case Map:
		out = append(out, '{')
		for _, field := range sorted(v) {
			out = appendCanonical(appendSized(out, 'k', field.Key), field.Value)
		}
		return append(out, '}')
	}
	return out
}

func appendSized(out []byte, tag byte, text string) []byte {
	out = strconv.AppendInt(append(out, tag), int64(len(text)), 10)
	return append(append(out, ':'), text...)
}

// canonicalNumber spells a number as significant digits and a power of ten, without arithmetic that could round.
func canonicalNumber(literal string) string {
	mantissa, power, _ := strings.Cut(strings.ToLower(literal), "e")
	exponent, err := strconv.ParseInt(power, 10, 32)
	if err != nil && power != "" {
		return literal
	}
	unsigned := strings.TrimPrefix(mantissa, "-")
	whole, fraction, _ := strings.Cut(unsigned, ".")
	padded := strings.TrimLeft(whole+fraction, "0")
	digits := strings.TrimRight(padded, "0")
	if digits == "" {
		return "0"
	}
	exponent += int64(len(padded) - len(digits) - len(fraction))
	return mantissa[:len(mantissa)-len(unsigned)] + digits + "e" + strconv.FormatInt(exponent, 10)
}

func sameKey(a, b Field) bool { return a.Key == b.Key }

func sorted(m Map) Map {
	return slices.SortedStableFunc(slices.Values(m), func(a, b Field) int { return strings.Compare(a.Key, b.Key) })
}
