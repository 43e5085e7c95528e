package e2e

import (
	"flag"
	"runtime"
	"strconv"
	"testing"

	_ "github.com/dotpack/dotpack/adapters/all"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestMain(m *testing.M) {
	// The tests spend part of their time waiting for the disk and for locks, so run two for each core.
	if err := flag.Set("test.parallel", strconv.Itoa(2*runtime.GOMAXPROCS(0))); err != nil {
		panic(err)
	}
	// To search further, pass -rapid.checks=500 -rapid.seed=0.
	testenv.SeedProperties("20")
	m.Run()
}
