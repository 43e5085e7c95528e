package report

import (
	"slices"

	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
)

// breaches prints each breach of a lock, and then of a policy.
func (p *Printer) breaches(o *pipeline.Outcome) {
	for _, breach := range p.displayed(slices.Concat(o.Breaches, o.PolicyBreaches)) {
		p.write(p.paint(red, "breach:") + " " + indented(breach, p.WidthOut) + "\n")
	}
}

// BreachTotal prints the lines that count the breaches, if there are any.
func (p *Printer) BreachTotal(o *pipeline.Outcome) {
	for _, line := range p.breachTotals(o) {
		p.coloredLine(red, line)
	}
}

func (p *Printer) breachTotals(o *pipeline.Outcome) []string {
	return countedBreaches(len(p.displayed(o.Breaches)), len(p.displayed(o.PolicyBreaches)))
}

// countedBreaches returns a sentence for the locks and one for the policies, each only if it is breached.
func countedBreaches(ofLocks, ofPolicies int) (sentences []string) {
	if ofLocks > 0 {
		sentences = append(sentences, "The locks are not respected: "+text.Count(ofLocks, "breach")+".")
	}
	if ofPolicies > 0 {
		sentences = append(sentences, "The policy is not met: "+text.Count(ofPolicies, "breach")+".")
	}
	return sentences
}
