package adapters

import (
	"slices"

	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// draft is a resource in one host's form.
type draft struct {
	*target
	place     Place  // the folder or shared file, or the exact place of an imported resource
	realPlace string // that folder or shared file, with links resolved
	imported  bool

	storedAs schema.Kind   // what the host takes it for, such as a skill for a command
	folder   string        // of files
	files    []schema.File // relative to folder
	wants    []state.Want  // all that is not among files
	// skillFields is the frontmatter of a draft that is stored as a skill.
	skillFields value.Map
	// page is the one of files that has pageFields, and runs are the commands that it makes a host run.
	page       string
	pageFields value.Map
	runs       []string
	// pointsAtStore is set on a rule file that only sends the model to the rule's copy in the store.
	pointsAtStore bool

	losses  []loss
	widens  []loss // losses that let an agent do more than was meant
	refusal loss   // why it cannot be installed at all
	// linkRefusal, if set, is why no host gets the resource when a link gives two hosts' forms one path.
	linkRefusal string

	hasScript bool // a server's second argument is a script, whose references are for the shell

	skip        skip // of a hook
	callsBridge bool
	mayFailOpen bool // it is a guard that no bridge field covers
}

// loss is a [Loss] without its resource and host.
type loss struct {
	code LossCode
	what string
}

func lostField(key string) loss { return loss{LossField, "field " + key} }

func (d *draft) lose(code LossCode, what string) {
	if l := (loss{code, what}); !slices.Contains(d.losses, l) {
		d.losses = append(d.losses, l)
	}
}

func (d *draft) widen(l loss) {
	if !slices.Contains(d.widens, l) {
		d.widens = append(d.widens, l)
	}
}

func (d *draft) loseField(key string) { d.lose(LossField, lostField(key).what) }

func (d *draft) loseGuard(what string) { d.lose(LossGuard, what) }

func (d *draft) loseName() { d.lose(LossName, "its name, which is taken or refused") }

func (d *draft) refuse(code LossCode, what string) { d.refusal = loss{code, what} }

func (d *draft) isRefused() bool { return d.refusal != loss{} }
