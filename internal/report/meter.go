package report

import (
	"fmt"
	"io"
	"sync"
	"time"
)

const (
	meterDelay    = time.Second
	meterInterval = 100 * time.Millisecond
	meterWidth    = 70
)

// Meter shows on a terminal what is under way, once that has taken a second. A nil Meter shows nothing.
type Meter struct {
	mu      sync.Mutex
	out     io.Writer
	what    string
	started time.Time
	timer   *time.Timer
	shown   bool
}

// NewMeter returns a meter that draws on out.
func NewMeter(out io.Writer) *Meter { return &Meter{out: out} }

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
	what := []rune(oneLine(m.what))
	fmt.Fprintf(m.out, "\r\x1b[K%s (%.0fs)", string(what[:min(len(what), meterWidth)]), time.Since(m.started).Seconds())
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
