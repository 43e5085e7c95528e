package report

import (
	"cmp"
	"fmt"
	"io"
	"sync"
	"time"
)

const (
	meterDelay    = time.Second
	meterInterval = 100 * time.Millisecond
)

// Meter shows on a terminal what is under way, once that has taken a second. A nil Meter shows nothing.
type Meter struct {
	mu      sync.Mutex
	out     io.Writer
	columns int
	what    string
	started time.Time
	timer   *time.Timer
	shown   bool
}

// NewMeter returns a meter that draws on out, which has so many columns, or 0 if that is not known.
func NewMeter(out io.Writer, columns int) *Meter {
	return &Meter{out: out, columns: cmp.Or(columns, pageWidth)}
}

// Set says what is under way.
func (m *Meter) Set(what string) {
	if m == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.what = what
	if m.timer == nil {
		m.started, m.timer = time.Now(), time.AfterFunc(meterDelay, m.draw)
	}
}

func (m *Meter) draw() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.timer == nil {
		return
	}
	// A line that the terminal folds could not be cleared again.
	elapsed := fmt.Sprintf(" (%.0fs)", time.Since(m.started).Seconds())
	fmt.Fprint(m.out, "\r\x1b[K", shortened(m.what, m.columns-len(elapsed)-1), elapsed)
	m.shown = true
	m.timer.Reset(meterInterval)
}

// Clear takes the meter off the screen until the next Set.
func (m *Meter) Clear() {
	if m == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.timer != nil {
		m.timer.Stop()
	}
	if m.shown {
		fmt.Fprint(m.out, "\r\x1b[K")
	}
	m.timer, m.shown = nil, false
}
