package plugin

import (
	"strconv"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/guard/line"
	"github.com/dotpack/dotpack/value"
)

const bridgeKey = "bridge"

// Handler returns the fields of a bridged hook, less its event and matcher. Where dotpack is absent, the plugin
// runs unbridged, or nothing if that is empty.
func Handler(spec line.Spec, unbridged string) value.Map {
	handler := value.Map{{Key: bridgeKey, Value: value.Strings(spec.Words()...)}}
	if spec.Required {
		handler = handler.With("required", value.Bool(true))
	}
	if unbridged != "" {
		handler = append(handler, pick.TextField("command", unbridged))
	}
	if _, err := strconv.ParseFloat(spec.Timeout, 64); err == nil {
		handler = handler.With("timeout", value.Number(spec.Timeout))
	}
	return handler
}

func isBridged(hook value.Value) bool {
	fields, _ := hook.(value.Map)
	return fields.Get(bridgeKey) != nil
}
