package main

import (
	"fmt"

	"github.com/dotpack/dotpack/internal/testkit/workload"
)

const (
	met         = "met"
	notMet      = "**not met**"
	notMeasured = "not measured"
)

type goal struct{ subject, aim, measured, result string }

// goals judges each speed goal that has a figure of dotpack's to judge.
func goals(results figures) []goal {
	j := judge{results: results}
	j.nearFloor(noneStaged, workload.L, 1.5)
	j.nearFloor(oneStaged, workload.L, 1.5)
	j.nearFloor(oneChange, workload.L, 3)
	j.nearFloor(oneRule, workload.L, 3)
	j.nearFloor(freshCheck, workload.L, 1.2)
	j.nearFloor(firstApply, workload.L, 2)
	j.nearFloor(check, workload.L, 3)
	j.nearFloor(idleApply, workload.L, 3)
	for _, task := range []task{noneStaged, oneStaged, oneChange, oneRule} {
		j.smallerThan(task, workload.L, 64)
	}
	for _, task := range []task{freshCheck, firstApply, check, idleApply} {
		j.smallerThan(task, workload.L, 100)
	}
	for _, task := range largeTasks {
		j.smallerThan(task, noSize, 200)
	}
	for _, task := range sizedTasks {
		j.scales(task, 11)
	}
	for _, task := range startTasks {
		j.nearFloor(task, noSize, 1.1)
	}

	for _, size := range []workload.Size{workload.S, workload.M, workload.L} {
		for _, task := range []task{check, idleApply} {
			j.faster(task, key{rulesync, check, size}, 50)
			j.faster(task, key{chezmoi, check, size}, 1)
		}
	}
	j.faster(oneChange, key{rulesync, oneChange, workload.L}, 30)
	for _, size := range []workload.Size{workload.M, workload.L} {
		for _, peer := range []string{rulesync, ruler, chezmoi} {
			j.faster(firstApply, key{peer, firstApply, size}, 1)
		}
	}
	return j.goals
}

type judge struct {
	results figures
	goals   []goal
}

// add records a goal, if dotpack ran that case. Unless known, there is nothing to compare it with.
func (j *judge) add(task task, size workload.Size, aim, measured string, known, holds bool) {
	if _, ran := j.results[key{dotpack, task, size}]; !ran {
		return
	}
	g := goal{subject: task.title, aim: aim, measured: measured, result: met}
	if size != noSize {
		g.subject += ", at " + size.String()
	}
	switch {
	case !known:
		g.measured, g.result = "", notMeasured
	case !holds:
		g.result = notMet
	}
	j.goals = append(j.goals, g)
}

func (j *judge) faster(task task, peer key, times float64) {
	theirs, known := j.results[peer]
	ratio := theirs.time.Seconds() / j.results[key{dotpack, task, peer.size}].time.Seconds()
	aim := fmt.Sprintf("faster than %s (%s)", peer.who, peer.task.title)
	if times > 1 {
		aim = fmt.Sprintf("%g times %s", times, aim)
	}
	j.add(task, peer.size, aim, fmt.Sprintf("%.2f times as fast", ratio), known, ratio > times)
}

func (j *judge) nearFloor(task task, size workload.Size, times float64) {
	least, known := j.results[key{floor, task, size}]
	ratio := j.results[key{dotpack, task, size}].time.Seconds() / least.time.Seconds()
	aim := fmt.Sprintf("within %g times %s", times, task.floor)
	j.add(task, size, aim, fmt.Sprintf("%.2f times", ratio), known, ratio <= times)
}

func (j *judge) smallerThan(task task, size workload.Size, limit float64) {
	memory := j.results[key{dotpack, task, size}].memory
	aim, measured := fmt.Sprintf("under %g MiB", limit), fmt.Sprintf("%.1f MiB", memory)
	j.add(task, size, aim, measured, memory > 0, memory < limit)
}

func (j *judge) scales(task task, times float64) {
	small, large := j.results[key{dotpack, task, workload.L}], j.results[key{dotpack, task, workload.XL}]
	inTime, inMemory := large.time.Seconds()/small.time.Seconds(), large.memory/small.memory
	j.add(task, workload.XL, fmt.Sprintf("at most %g times the time and memory of L", times),
		fmt.Sprintf("%.2f and %.2f times", inTime, inMemory), small.memory > 0, inTime <= times && inMemory <= times)
}
