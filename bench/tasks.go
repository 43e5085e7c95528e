package main

import "slices"

// task is one row of the figures.
type task struct {
	// name is its case, for -cases. Tasks that are measured together share one.
	name, title string
	// floor says what it is measured in turns with.
	floor string
}

// The cases that have no size.
const (
	largeFileCase = "large-file"
	startUpCase   = "start-up"
	inputsCase    = "inputs"
	bridgeCase    = "bridge"
)

var (
	firstApply = task{"first-apply", "first apply", "`cp -r`"}
	check      = task{"check", "check", "`git status`"}
	idleApply  = task{"idle-apply", "apply, nothing to do", "`git status`"}
	noneStaged = task{"none-staged", "check --staged, nothing staged", "`git status`"}
	oneStaged  = task{"one-staged", "check --staged, one resource", "`git status`"}
	freshCheck = task{"fresh-clone", "check, fresh clone", "`sha256sum`"}
	oneChange  = task{"one-change", "apply, one changed file", "a warm `check`"}
	oneRule    = task{"one-rule", "apply, one changed rule", "a warm `check`"}
	sizedTasks = []task{firstApply, check, idleApply, noneStaged, oneStaged, freshCheck, oneChange, oneRule}

	largePlan    = task{name: largeFileCase, title: "plan, one server in a 20 MB file"}
	largeApply   = task{name: largeFileCase, title: "apply, one server in a 20 MB file"}
	largeCheck   = task{name: largeFileCase, title: "check, one server in a 20 MB file"}
	largeRevert  = task{name: largeFileCase, title: "revert, one server in a 20 MB file"}
	largeDestroy = task{name: largeFileCase, title: "destroy, one server in a 20 MB file"}
	largeTasks   = []task{largePlan, largeApply, largeCheck, largeRevert, largeDestroy}

	startVersion = task{startUpCase, "start-up, version", "the baseline"}
	startCheck   = task{startUpCase, "start-up, warm check at S", "the baseline"}
	startTasks   = []task{startVersion, startCheck}
)

func caseNames() []string {
	var names []string
	for _, t := range slices.Concat(sizedTasks, largeTasks, startTasks) {
		names = append(names, t.name)
	}
	return append(slices.Compact(names), inputsCase, bridgeCase)
}
