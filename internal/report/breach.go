package report

import (
	"fmt"
	"slices"

	"github.com/dotpack/dotpack/internal/engine/pipeline"
)

// breaches prints each breach of a lock, and then of a policy.
func (p *Printer) breaches(o *pipeline.Outcome) {
	for _, breach := range p.displayed(slices.Concat(o.Breaches, o.PolicyBreaches)) {
		p.write(p.paint(red, "breach:") + " " + indented(breach) + "\n")
	}
}

// BreachTotal prints the lines that count the breaches, if there are any.
func (p *Printer) BreachTotal(o *pipeline.Outcome) {
	for _, line := range p.breachTotals(o) {
		p.total(red, line)
	}
}

func (p *Printer) breachTotals(o *pipeline.Outcome) []string {
	return countedBreaches(len(p.displayed(o.Breaches)), len(p.displayed(o.PolicyBreaches)))
}

// countedBreaches returns a sentence for the locks and one for the policies, each only if it is breached.
func countedBreaches(ofLocks, ofPolicies int) (sentences []string) {
	if ofLocks > 0 {
		sentences = append(sentences, "The locks are not respected: "+countBreaches(ofLocks)+".")
	}
	if ofPolicies > 0 {
		sentences = append(sentences, "The policy is not met: "+countBreaches(ofPolicies)+".")
	}
	return sentences
}

func countBreaches(n int) string {
	if n == 1 {
		return "1 breach"
	}
	return fmt.Sprintf("%d breaches", n)
}
