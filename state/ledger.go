package state

import (
	"path"
	"strings"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/schema"
)

// Ledger is all that is recorded for one root, the personal records included.
type Ledger struct {
	Records []Record
	// Written holds the claims on ignored files as this checkout last made them. After a pull
	// those files are older than the ledger says, and still ours.
	Written Record
}

// Record is one file of the ledger: the claims of one resource, those on one overlay's plain files, or one pin.
// Branches that change different resources thus never change the same file.
type Record struct {
	Path   string // of the file
	Hash   string // exact hash of the file; empty if it has yet to be written
	Claims []Claim
	Pins   []Pin
	// Conflicted is set if a merge left its markers in the file. Both sides' claims and pins are then present.
	Conflicted bool
}

// The extensions of the ledger's files. They are unusual so that no ignore rule or filter of the user's matches them.
const (
	claimsExtension = ".claims"
	pinExtension    = ".pin"
)

// filesKind stands for a kind in the name of an overlay's record of plain files. No resource has it.
const filesKind = "files"

// Claims returns every recorded claim.
func (l *Ledger) Claims() []*Claim {
	count := 0
	for _, record := range l.Records {
		count += len(record.Claims)
	}
	claims := make([]*Claim, 0, count)
	for _, record := range l.Records {
		for i := range record.Claims {
			claims = append(claims, &record.Claims[i])
		}
	}
	return claims
}

// Pins returns every recorded pin. After a conflicted merge an overlay has two, ours first.
func (l *Ledger) Pins() []Pin {
	var pins []Pin
	for _, record := range l.Records {
		pins = append(pins, record.Pins...)
	}
	return pins
}

// RecordsDir returns the path of the folder that holds the shared or the personal records.
// It is flat, since git would take a folder that one branch empties for a renamed one.
func (r Root) RecordsDir(personal bool) string {
	if personal {
		return r.LocalDir() + "/ledger"
	}
	return r.LedgerDir() + "/ledger"
}

// ClaimsPath returns the path of the record of a resource. In the user scope that is always
// a local one, since claims describe one machine's home.
func (r Root) ClaimsPath(id schema.ID, personal bool) string {
	return r.RecordsDir(personal || r.User) + "/" + string(id.Kind()) + "." + fileName(id.Name()) + claimsExtension
}

// FilesPath returns the path of the record of an overlay's plain files. Version 1 has a record
// for each of them instead, at its [Root.ClaimsPath].
func (r Root) FilesPath(overlay string, personal bool) string {
	return r.ClaimsPath(schema.NewID(filesKind, overlay), personal)
}

// IsFilesRecord reports whether a record has the name of a [Root.FilesPath].
func IsFilesRecord(name string) bool { return strings.HasPrefix(path.Base(name), filesKind+".") }

// PinPath returns the path of the record of an overlay's pin.
func (r Root) PinPath(overlay string, personal bool) string {
	return r.RecordsDir(personal) + "/overlay." + fileName(overlay) + pinExtension
}

// WrittenPath returns the path of the record in [Ledger.Written].
func (r Root) WrittenPath() string { return r.LocalDir() + "/written" + claimsExtension }

// IsRecordName reports whether a file in the ledger's folder is a record, unlike a merge tool's x.claims.orig.
func IsRecordName(name string) bool {
	return strings.HasSuffix(name, claimsExtension) || strings.HasSuffix(name, pinExtension)
}

// fileName spells a name so that it is valid and distinct on every file system, whatever its case.
func fileName(name string) string {
	const longest = 80
	distinct := len(name) <= longest
	spelled := strings.Map(func(r rune) rune {
		switch {
		case r == '/':
			return '+'
		case 'a' <= r && r <= 'z', '0' <= r && r <= '9', r == '.', r == '-', r == '_':
			return r
		}
		distinct = false
		if 'A' <= r && r <= 'Z' {
			return r
		}
		return '_'
	}, name)
	if distinct {
		return spelled
	}
	return spelled[max(0, len(spelled)-longest):] + "=" + digest.Exact([]byte(name))[:8]
}
