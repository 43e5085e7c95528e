package command

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/dotpack/dotpack/internal/base/limit"
)

// Readers are the programs that [OnlyReads] accepts.
const Readers = "cat head tail nl wc ls pwd cd echo printf true test grep egrep rg find sed sort uniq cut tr stat " +
	"basename dirname realpath diff"

// OnlyReads reports whether a command line surely changes nothing: it is lists and pipes of [Readers] and
// `git ls-files`, with no option that writes or runs a program, and no output to a file. Unlike [Parse], which finds
// what it knows to be there, this refuses all that it does not know.
func OnlyReads(text string) bool { return onlyReads(text, 0) }

func onlyReads(text string, layers int) bool {
	return eachCall(text, layers, func(w *walker, call *syntax.CallExpr, c context) bool {
		return len(call.Assigns) == 0 && w.callOnlyReads(call.Args, layers, c)
	})
}

// OnlyRuns is [OnlyReads] for other programs: accepts is asked about each simple command, as it is written.
func OnlyRuns(text string, accepts func(command string) bool) bool {
	return eachCall(text, 0, func(_ *walker, call *syntax.CallExpr, c context) bool { return accepts(c.text(call)) })
}

// eachCall reports whether text is only lists and pipes of calls that pass, with no output to a file.
func eachCall(text string, layers int, passes func(*walker, *syntax.CallExpr, context) bool) bool {
	if len(text) > limit.CommandBytes || layers > limit.CommandLayers {
		return false
	}
	file, err := parse(text)
	if err != nil {
		return false
	}
	w, c := newWalker(Folders{}), context{source: text}
	ok := true
	syntax.Walk(file, func(node syntax.Node) bool {
		switch n := node.(type) {
		case nil, *syntax.File, *syntax.Stmt, *syntax.BinaryCmd, *syntax.Subshell, *syntax.Block,
			*syntax.Assign, *syntax.Word, *syntax.Lit, *syntax.DblQuoted:
		case *syntax.CmdSubst: // between backquotes, a command is not as it is written
			ok = ok && !n.Backquotes
		case *syntax.SglQuoted:
			ok = ok && !n.Dollar
		case *syntax.ParamExp: // other forms can assign, or run the text of a variable
			ok = ok && n.Param != nil && strings.Trim(c.text(n), "${}") == n.Param.Value
		case *syntax.Redirect:
			ok = ok && writesNoFile(n)
		case *syntax.CallExpr:
			ok = ok && len(n.Args) > 0 && passes(w, n, c)
		default:
			ok = false
		}
		return ok && w.spend(0)
	})
	return ok && !w.Cut
}

func writesNoFile(r *syntax.Redirect) bool {
	if r.N != nil && !among(r.N.Value, "0 1 2") { // {NAME}> assigns
		return false
	}
	switch r.Op {
	case syntax.RdrIn, syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
		return true
	case syntax.DplOut, syntax.DplIn:
		return among(r.Word.Lit(), "0 1 2 - /dev/null")
	default:
		return r.Word.Lit() == "/dev/null"
	}
}

func (w *walker) callOnlyReads(list []*syntax.Word, layers int, c context) bool {
	program := list[0].Lit()
	hasRiskyOptions := among(program, "printf test rg find sed sort uniq git sh bash")
	if !hasRiskyOptions {
		return among(program, Readers)
	}
	if slices.ContainsFunc(list, func(n *syntax.Word) bool { return hasExpansion(n.Parts) }) {
		return false
	}
	args, _ := w.words(list[1:], c)
	// A glob or a range in braces could give an option, or a second file to uniq.
	if slices.ContainsFunc(args, func(arg word) bool {
		at := indexBare(arg.pattern, "*?[{")
		return at == 0 || at > 0 && (arg.pattern[0] == '-' || among(program, "uniq sh bash"))
	}) {
		return false
	}
	hasOption := func(prefixes ...string) bool {
		return slices.ContainsFunc(args, func(arg word) bool {
			return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(arg.pattern, p) })
		})
	}
	switch program {
	case "printf": // -v and %n assign, and zsh evaluates the argument of %d
		return len(args) > 0 && !hasOption("-v") && args[0].pattern != "--" && !isGlob(args[0].pattern) &&
			strings.Count(args[0].pattern, "%") == strings.Count(args[0].pattern, "%s")
	case "test": // -v evaluates an index
		return !hasOption("-v")
	case "rg":
		return !mixed(args, "-e -g -t -T").has("-z") && !hasOption("--pre=", "--hostname-bin", "--search-zip") &&
			!slices.Contains(texts(args), "--pre")
	case "find":
		return !hasOption("-exec", "-ok", "-delete", "-fprint", "-fls", "-rm")
	case "sed":
		return onlyPrints(mixed(args, ""))
	case "sort": // a long option may be shortened
		return !slices.ContainsFunc(texts(args), func(arg string) bool {
			isShort := strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--")
			return isShort && strings.Contains(arg, "o")
		}) && !hasOption("--o", "--co")
	case "uniq":
		return len(args) == 0 || len(leading(args, "").operands) <= 1 && !slices.Contains(texts(args), "-")
	case "git":
		return len(args) > 0 && args[0].pattern == "ls-files"
	default:
		return len(args) == 2 && among(args[0].pattern, "-c -lc") && onlyReads(args[1].text(), layers+1)
	}
}

// onlyPrints accepts the arguments of sed -n 10,20p.
func onlyPrints(a arguments) bool {
	if len(a.options) != 1 || !a.has("-n") || len(a.operands) == 0 || isGlob(a.operands[0].pattern) {
		return false
	}
	return strings.Trim(a.operands[0].text(), "0123456789,$+;p ") == ""
}
