package cueval

import (
	"slices"
	"strconv"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	cueerrors "cuelang.org/go/cue/errors"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/value"
)

// member is a field or an item of a CUE value.
type member struct {
	cue.Value
	key      string
	isHelper bool // hidden, or a definition
}

// fieldsOf returns all but the optional fields of v, even if some are errors.
func fieldsOf(v cue.Value) []member {
	var all []member
	fields, err := v.Fields(cue.All())
	for err == nil && fields.Next() {
		switch selector := fields.Selector(); {
		case selector.ConstraintType() == cue.OptionalConstraint:
		case selector.LabelType() == cue.StringLabel:
			all = append(all, member{fields.Value(), selector.Unquoted(), false})
		default:
			all = append(all, member{fields.Value(), selector.String(), selector.LabelType() != cue.IndexLabel})
		}
	}
	return all
}

// comparison finds the breaches: it walks the policy, unified with the state, beside the state alone.
type comparison struct {
	*State
	policy   *ast.File
	data     value.Map
	records  map[string]value.Value
	breaches []diag.Problem
}

// visit finds the breaches in v, whose counterpart in the state is actual, or nil for a helper.
func (c *comparison) visit(v cue.Value, actual value.Value, path []string) {
	if _, isMap := actual.(value.Map); isMap && len(path) > 0 && c.visitChoices(v, actual, path) {
		return
	}
	before, inState := len(c.breaches), membersOf(actual)
	// If the whole is valid its leaves need no check, and they are most of a state.
	isValid := len(path) > 0 && v.Validate(cue.Concrete(true)) == nil
	for _, field := range fieldsOf(v) {
		inner := append(slices.Clip(path), field.key)
		switch counterpart := inState[field.key]; {
		case isValid && isLeaf(counterpart):
		case counterpart != nil:
			c.visit(field.Value, counterpart, inner)
		case field.isHelper, len(path) == 0, field.Validate() != nil: // the last, such as an error that a condition adds
			c.visitHelper(field.Value, inner)
		default:
			c.reportMissing(field.Value, inner, inState)
		}
	}
	if len(c.breaches) == before {
		if err := v.Validate(cue.Concrete(len(path) > 0 && len(inState) == 0)); err != nil {
			c.reportRefused(v, actual, path, cueerrors.Errors(err))
		} else if err := v.Err(); err != nil {
			c.reportRefused(v, actual, path, cueerrors.Errors(err))
		}
	}
}

// visitChoices reports whether v is a choice of structs. The state need fit only one of them.
func (c *comparison) visitChoices(v cue.Value, actual value.Value, path []string) bool {
	op, choices := v.Eval().Expr()
	if op != cue.OrOp {
		choices = nil
		if !slices.ContainsFunc(cueerrors.Errors(v.Err()), func(e cueerrors.Error) bool {
			return len(e.Path()) == len(path) && isEmptyChoice(e)
		}) {
			return false
		}
	}
	for _, choice := range choices {
		trial := &comparison{State: c.State, policy: c.policy}
		trial.visit(choice, actual, path)
		if len(trial.breaches) == 0 {
			return true
		}
	}
	at := c.locate(v, path, cueerrors.Errors(v.Err()))
	c.add(at, path, c.describePath(path)+" fits none of the policy's choices", c.breachFix())
	return true
}

// visitHelper reports a helper's errors. A definition may lack values, and any helper may be a constraint.
func (c *comparison) visitHelper(v cue.Value, path []string) {
	err := v.Validate()
	if err == nil && !strings.Contains(path[len(path)-1], "#") {
		c.visitUndefined(v, path)
	}
	byPath := map[string][]cueerrors.Error{}
	for _, e := range cueerrors.Errors(err) {
		name := pathOf(keysOf(e))
		byPath[name] = append(byPath[name], e)
	}
	for _, errs := range byPath {
		// An error from elsewhere only repeats another field's breach.
		if keys := keysOf(errs[0]); len(keys) >= len(path) && slices.Equal(keys[:len(path)], path) {
			c.reportRefused(v, nil, keys, errs)
		}
	}
}

// visitUndefined reports each part of a helper that reads what the state lacks. To CUE that is only incomplete.
func (c *comparison) visitUndefined(v cue.Value, path []string) {
	if errs := cueerrors.Errors(v.Err()); slices.ContainsFunc(errs, isUndefined) {
		c.reportRefused(v, nil, path, errs)
		return
	}
	for _, field := range fieldsOf(v) {
		if !strings.Contains(field.key, "#") && len(path) < limit.Depth {
			c.visitUndefined(field.Value, append(slices.Clip(path), field.key))
		}
	}
}

// isLeaf reports whether v is a part of the state in which a policy can ask for no field.
func isLeaf(v value.Value) bool {
	switch v := v.(type) {
	case nil, value.Map:
		return false
	case value.List:
		return !slices.ContainsFunc(v, func(item value.Value) bool { return !isLeaf(item) })
	}
	return true
}

func membersOf(v value.Value) map[string]value.Value {
	members := map[string]value.Value{}
	switch v := v.(type) {
	case value.Map:
		for _, field := range v {
			members[field.Key] = field.Value
		}
	case value.List:
		for i, item := range v {
			members[strconv.Itoa(i)] = item
		}
	}
	return members
}

func (c *comparison) add(at Pos, path []string, message, fix string) {
	id := c.concerns(path)
	message += c.namesAt(path)
	c.breaches = append(c.breaches, diag.Problem{
		Position: diag.Position{Line: at.Line, Column: at.Column}, Message: message, Mend: fix, Resource: id,
	})
}
