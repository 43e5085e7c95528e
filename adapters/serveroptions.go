package adapters

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// timeoutKey is one spelling of a timeout.
type timeoutKey struct {
	name string
	unit float64 // in milliseconds
}

// plainTimeout is in milliseconds on most hosts and in seconds on some.
const plainTimeout = "timeout"

// secondsBelow returns the number below which a source's plain timeout is in seconds. Its other keys may tell which
// program it was written for.
func secondsBelow(source value.Map) float64 {
	has := func(keys ...string) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return source.Get(key) != nil })
	}
	switch tools := pick.Map(source.Get("tools")); {
	case has("connect_timeout") || tools.Get("include") != nil || tools.Get("exclude") != nil: // Hermes
		return math.Inf(1)
	case has("autoApprove", "alwaysAllow"): // Cline and Roo Code, where an hour is the most
		return 3601
	case has("includeTools", "excludeTools", "trust", "discoveryTimeoutMs"): // Gemini CLI and Qwen Code
		return 0
	}
	return 1000
}

// timeoutKeys has the spellings of the timeout of a call, and of that of the start.
var timeoutKeys = [][]timeoutKey{
	{{plainTimeout, 1}, {"tool_timeout_sec", 1000}},
	{{"startup_timeout_sec", 1000}, {"startup_timeout_ms", 1}, {"connect_timeout", 1000}, {"discoveryTimeoutMs", 1}},
}

// milliseconds returns the timeout that a source has under the key, or zero.
func (k timeoutKey) milliseconds(source value.Map) float64 {
	written, _ := source.Get(k.name).(value.Number)
	n, err := strconv.ParseFloat(string(written), 64)
	if k.name == plainTimeout && n < secondsBelow(source) {
		n *= 1000
	}
	if n *= k.unit; err != nil || n < 1 || n > math.MaxInt32 {
		return 0
	}
	return math.Round(n)
}

// withTimeouts gives fields the source's timeouts, in the host's keys and units. An imported entry gains none.
func (d *draft) withTimeouts(fields, source value.Map) value.Map {
	for _, keys := range timeoutKeys {
		var own timeoutKey
		var length float64
		for _, key := range keys {
			length = cmp.Or(length, key.milliseconds(source))
			if key.name == plainTimeout && d.Servers.Milliseconds || key.name != plainTimeout && d.Servers.lists(key.name) {
				own = key
			}
		}
		isHeld := own.name != "" && length > 0 && !d.imported
		if isHeld && (fields.Get(own.name) == nil || own.name == plainTimeout) {
			n := cmp.Or(own.milliseconds(source), length) / own.unit
			fields = fields.With(own.name, value.Number(strconv.FormatFloat(n, 'f', -1, 64)))
		}
		for _, key := range keys {
			// It goes now, since the host may have a key of that name with another unit.
			if fields.Get(key.name) != nil && !d.Canonical && !d.Servers.lists(key.name) {
				fields = fields.Without(key.name)
				if !isHeld {
					d.loseField(key.name)
				}
			}
		}
	}
	return fields
}

// oauthKeys are the fields of an entry that hold its OAuth client, or parts of it.
var oauthKeys = []string{"oauth", "auth", "oauthClientId", "oauthScopes", "scopes"}

// oauthName returns the canonical name for some host's name of a part of an OAuth client.
func oauthName(key string) string {
	switch key {
	case "client_id", "CLIENT_ID", "oauthClientId":
		return "clientId"
	case "client_secret", "CLIENT_SECRET":
		return "clientSecret"
	case "scope", "oauthScopes":
		return "scopes"
	case "callback_port", "redirect_port", "redirectPort":
		return "callbackPort"
	case "callback_url", "redirect_uri":
		return "redirectUri"
	}
	return key
}

// takeOAuth moves a remote server's OAuth client out of its further fields, and returns it by canonical names.
// A field that the host takes as it is stays.
func (d *draft) takeOAuth(server *schema.Server) (client value.Map) {
	if server.URL == "" || d.Servers.OAuth == nil || d.imported {
		return nil
	}
	for _, key := range oauthKeys {
		field := value.Field{Key: key, Value: server.Extra.Get(key)}
		parts, isMap := field.Value.(value.Map)
		if field.Value == nil || d.Servers.accepts(field) || !isMap && (key == "oauth" || key == "auth") {
			continue
		}
		if !isMap {
			parts = value.Map{field}
		}
		for _, part := range parts {
			client = client.With(oauthName(part.Key), part.Value)
		}
		if !d.Canonical {
			server.Extra = server.Extra.Without(key)
		}
	}
	if client != nil && client.Get("enabled") == nil { // some hosts use a client only with that
		client = client.With("enabled", value.Bool(true))
	}
	return client
}

// withOAuth adds an OAuth client to an entry, in the host's keys.
func (d *draft) withOAuth(entry, client value.Map) value.Map {
	for _, part := range client {
		at := slices.IndexFunc(d.Servers.OAuth, func(f Field) bool { return f.Name == part.Key })
		var native value.Value
		if at >= 0 {
			native = d.oauthValue(d.Servers.OAuth[at], part.Value)
		}
		if native == nil {
			if !d.Canonical && part.Value != value.Bool(true) {
				d.loseField("oauth." + part.Key)
			}
			continue
		}
		key := cmp.Or(d.Servers.OAuth[at].Native, part.Key)
		if outer, inner, isNested := strings.Cut(key, "."); isNested {
			key, native = outer, pick.Map(entry.Get(outer)).With(inner, native)
		}
		entry = entry.With(key, native)
	}
	return entry
}

// oauthValue returns the host's spelling of a part of a client, or nil if it has none.
func (d *draft) oauthValue(field Field, v value.Value) value.Value {
	scopes := strings.Join(pick.Texts(v), " ")
	if field.Name == "scopes" && field.Type == List {
		v = value.Strings(strings.Fields(scopes)...)
	} else if field.Name == "scopes" {
		v = value.String(scopes)
	}
	native, fits := field.translate(v)
	if !fits || d.Servers.Reference[0] == "" && shell.Standard().In(string(value.JSON(v))) {
		return nil
	}
	if text, isText := native.(value.String); isText {
		return value.String(d.withReferences(string(text), "oauth"))
	}
	d.checkActive(string(value.JSON(native)))
	return native
}
