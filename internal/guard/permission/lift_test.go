package permission

import "testing"

func TestLifted(t *testing.T) {
	for _, c := range []struct {
		exception, rule string
		lifts           bool
	}{
		{"Read(!.env)", "Read(./.env)", true},
		{"Read(!.ENV.prod)", "Read(.env*)", true},
		{"Read(!*.prod)", "Read(.env*)", true},
		{"Read(!config)", "Read(*.pem)", true},
		{"Read(!conf.d/)", "Read(*.pem)", true},
		{"Read(!sample.pem)", "Read(./.env)", false},
		{"Read(!*.key)", "Read(*.pem)", false},
		{"Edit(!.env)", "Read(./.env)", false},
		{"Read(!.env)", "Read(~/.env)", false},
		{"Read(.env)", "Read(./.env)", false},
	} {
		if got := Lifted(c.exception, []string{"Bash(ls)", c.rule}); (got == c.rule) != c.lifts {
			t.Errorf("Lifted(%s, %s) = %q", c.exception, c.rule, got)
		}
	}
}
