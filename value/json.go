package value

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
)

// FromJSON reads one strict JSON value. Of two equal keys the last counts.
func FromJSON(data []byte) (Value, error) {
	// Unmarshal bounds the nesting, and gives errors with an offset.
	if err := json.Unmarshal(data, new(json.RawMessage)); err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decode(decoder)
}

func decode(decoder *json.Decoder) (Value, error) {
	token, err := decoder.Token()
	if err != nil {
		return nil, err
	}
	switch token := token.(type) {
	case bool:
		return Bool(token), nil
	case json.Number:
		return Number(token), nil
	case string:
		return String(token), nil
	case json.Delim:
		items := List{}
		for decoder.More() {
			item, err := decode(decoder)
			if err != nil {
				return nil, err
			}
			items = append(items, item)
		}
		if _, err := decoder.Token(); err != nil || token == '[' {
			return items, err
		}
		return pairUp(items), nil
	}
	return Null{}, nil
}

// pairUp turns alternating keys and values into a map.
func pairUp(items List) Map {
	fields, seen := make(Map, 0, len(items)/2), make(map[String]int, len(items)/2)
	for i := 0; i+1 < len(items); i += 2 {
		key, _ := items[i].(String)
		if at, repeated := seen[key]; repeated {
			fields[at].Value = items[i+1]
			continue
		}
		seen[key] = len(fields)
		fields = append(fields, Field{string(key), items[i+1]})
	}
	return fields
}

// JSON returns v as compact JSON. An absent value is null, and an opaque one is its text.
func JSON(v Value) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	writer := jsonWriter{&out, encoder}
	writer.value(v)
	return out.Bytes()
}

type jsonWriter struct {
	out     *bytes.Buffer
	encoder *json.Encoder
}

func (w jsonWriter) value(v Value) {
	switch v := v.(type) {
	case Bool:
		w.out.WriteString(strconv.FormatBool(bool(v)))
	case Number:
		w.out.WriteString(string(v))
	case String:
		w.text(string(v))
	case Opaque:
		w.text(v.Text)
	case List:
		w.sequence('[', ']', len(v), func(i int) { w.value(v[i]) })
	case Map:
		w.sequence('{', '}', len(v), func(i int) {
			w.text(v[i].Key)
			w.out.WriteByte(':')
			w.value(v[i].Value)
		})
	default:
		w.out.WriteString("null")
	}
}

func (w jsonWriter) sequence(opening, closing byte, count int, item func(int)) {
	w.out.WriteByte(opening)
	for i := range count {
		if i > 0 {
			w.out.WriteByte(',')
		}
		item(i)
	}
	w.out.WriteByte(closing)
}

func (w jsonWriter) text(text string) {
	_ = w.encoder.Encode(text)      // a string always encodes
	w.out.Truncate(w.out.Len() - 1) // the encoder's newline
}

// MarshalJSON writes the fields in order.
func (m Map) MarshalJSON() ([]byte, error) { return JSON(m), nil }

// UnmarshalJSON reads an object, keeping its order.
func (m *Map) UnmarshalJSON(data []byte) error {
	v, err := FromJSON(data)
	if err != nil {
		return err
	}
	fields, ok := v.(Map)
	if !ok {
		return fmt.Errorf("found %s where an object belongs", Describe(v))
	}
	*m = fields
	return nil
}
