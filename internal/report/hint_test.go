package report

import "testing"

func TestHintsReachTheUserScope(t *testing.T) {
	for advice, want := range map[string]string{
		"run `dotpack apply`": "run `dotpack apply --scope user`",
		"`dotpack forget a/b`, or `dotpack apply --force`": "`dotpack forget --scope user a/b`, " +
			"or `dotpack apply --scope user --force`",
		"run `dotpack init --scope user`":                "run `dotpack init --scope user`",
		"see `dotpack agent show x` and `dotpack hosts`": "see `dotpack agent show x` and `dotpack hosts`",
		"dotpack manages it; `dotpack is never closed":   "dotpack manages it; `dotpack is never closed",
	} {
		user, project := &Printer{UserScope: true}, &Printer{}
		if got := user.hint(user.hint(advice)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		if got := project.hint(advice); got != advice {
			t.Errorf("in a project, %q became %q", advice, got)
		}
	}
}
