package resolve

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// outline returns a [Part.Outline]. Of a rendered file it takes the lines that are not the resource's own text, since
// other resources may have a say in those. Whatever else a plan derives from the text has to be added here.
func (f *footprint) outline() string {
	o := make(fields, 0, 2<<10).with(f.Hosts...).with(string(f.Bridge), string(value.JSON(f.Fields)))
	for _, host := range f.Hosts {
		o = o.with(strconv.Itoa(f.tokens[host]))
	}
	for _, loss := range f.losses {
		o = o.with(fmt.Sprint(loss))
	}
	for _, file := range f.Files {
		o = o.with(file.Path)
	}
	for i := range f.record.Claims {
		o = o.withClaim(&f.record.Claims[i])
	}
	bodyLines := sync.OnceValue(func() []string { return slices.Sorted(strings.SplitSeq(f.Body, "\n")) })
	for _, want := range f.wants {
		o = o.withClaim(&want.Claim).with(want.Runs...).with(strconv.FormatBool(want.File.Executable))
		if isCopy := want.File.Source != "" && want.File.Hash != ""; isCopy {
			continue
		}
		for line := range strings.SplitSeq(string(want.File.Data), "\n") {
			if _, isText := slices.BinarySearch(bodyLines(), line); !isText {
				o = o.with(line)
			}
		}
	}
	return digest.Exact(o)
}

// fields is texts in a form that tells any two sequences of them apart.
type fields []byte

func (o fields) with(texts ...string) fields {
	o = binary.AppendUvarint(o, uint64(len(texts)))
	for _, text := range texts {
		o = append(binary.AppendUvarint(o, uint64(len(text))), text...)
	}
	return o
}

// withClaim adds the fields that other resources have a say in. The planner compares the rest.
func (o fields) withClaim(c *state.Claim) fields {
	return o.with(c.Path, string(c.Origin), strconv.Itoa(c.Made), c.Overlay, c.Via).with(c.Hosts...)
}
