package claims

import (
	"strings"

	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// Address identifies a file, an entry in it, or an element of a list. It is comparable, for use as a map key.
type Address struct{ path, key, hash string }

// At returns the address of a file (a nil key), of an entry or a list (an empty hash), or of an element.
func At(path string, key value.Path, hash string) Address {
	var id strings.Builder
	for _, segment := range key {
		id.WriteByte(0)
		id.WriteString(segment)
	}
	return Address{path, id.String(), hash}
}

// AddressOf returns the address of what a recorded claim owns. A section has the address of its file.
func AddressOf(claim *state.Claim) Address {
	if claim.Form == state.FormElement {
		return At(claim.Path, claim.Key, claim.Hash)
	}
	return At(claim.Path, claim.Key, "")
}

// Owners finds the claim on a file, an entry or an element.
type Owners map[Address]*state.Claim

// IndexOwners indexes recorded claims, by the paths that resolve gives for theirs unless it is nil.
// Of several claims on one address the first wins, but any resource beats the managed block's own text.
func IndexOwners(recorded []*state.Claim, resolve func(path string) string) Owners {
	owners := make(Owners, len(recorded))
	for _, claim := range recorded {
		address := AddressOf(claim)
		if resolve != nil {
			address.path = resolve(claim.Path)
		}
		owners.add(address, claim)
	}
	return owners
}

// IndexDesired indexes desired claims, which have no hash yet.
func IndexDesired(wants []state.Want) Owners {
	owners := make(Owners, len(wants))
	for i := range wants {
		address := AddressOf(&wants[i].Claim)
		if wants[i].Form == state.FormElement {
			address.hash = Hash(&wants[i])
		}
		owners.add(address, &wants[i].Claim)
	}
	return owners
}

func (o Owners) add(address Address, claim *state.Claim) {
	if other := o[address]; other == nil || other.Resource.Kind() == schema.KindBlock {
		o[address] = claim
	}
}

// Resource returns the resource that owns an address, or "".
func (o Owners) Resource(address Address) schema.ID {
	if claim := o[address]; claim != nil {
		return claim.Resource
	}
	return ""
}
