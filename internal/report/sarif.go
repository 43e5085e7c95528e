package report

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/text"
)

// maxResults is what GitHub's code scanning shows of one run.
const maxResults = 5000

// object is a part of a SARIF log, whose many one-field levels would each need a type.
type object = map[string]any

// SARIF prints findings as a SARIF 2.1.0 log. An error is a notification of a run that did not succeed.
func (p *Printer) SARIF(found Findings, version string) error {
	results, rules, notifications := []object{}, []object{}, []object{}
	var ids []string
	repeats := map[string]int{}
	for _, f := range found.all {
		if len(results) == maxResults {
			message := object{"text": "Further results are not shown."}
			notifications = append(notifications, object{"level": "note", "message": message})
			break
		}
		entry := sarifEntry(f.located().inExistingFile())
		if f.rule == ruleError {
			notifications = append(notifications, entry)
			continue
		}
		id := strings.ReplaceAll(f.rule, " ", "-")
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
			rules = append(rules, object{
				"id":                   id,
				"shortDescription":     object{"text": "dotpack: " + f.rule},
				"defaultConfiguration": object{"level": f.level()},
			})
		}
		entry["ruleId"], entry["ruleIndex"] = id, slices.Index(ids, id)
		// GitHub reads only the second key. It has no line in it, so an alert outlives edits above it.
		fingerprint := digest.Exact([]byte(f.File + "\x00" + f.Message))
		repeats[fingerprint]++
		entry["partialFingerprints"] = object{
			"dotpack/v1":              fingerprint,
			"primaryLocationLineHash": fmt.Sprintf("%s:%d", fingerprint, repeats[fingerprint]),
		}
		results = append(results, entry)
	}
	return p.JSON(object{
		"$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool": object{"driver": object{"name": "dotpack", "version": version, "rules": rules}},
			"invocations": []object{{
				"executionSuccessful":        !found.hasFailed,
				"toolExecutionNotifications": notifications,
			}},
			"results": results,
		}},
	})
}

func sarifEntry(f finding) object {
	// In a message, braces are placeholders and brackets start links.
	literal := strings.NewReplacer("{", "{{", "}", "}}", "[", `\[`, "]", `\]`)
	f.Message = clipped(f.Message)
	entry := object{"level": f.level(), "message": object{"text": literal.Replace(text.Printable(f.text()))}}
	if f.File == "" {
		return entry
	}
	entry["locations"] = []object{{"physicalLocation": object{
		"artifactLocation": object{"uri": (&url.URL{Path: f.File}).String(), "uriBaseId": "%SRCROOT%"},
		// GitHub asks for a line, even of a finding about a whole file.
		"region": object{"startLine": max(f.Line, 1)},
	}}}
	return entry
}
