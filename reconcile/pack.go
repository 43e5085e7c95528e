package reconcile

import (
	"bytes"
	"io"
	"sync"
	"sync/atomic"

	"github.com/dotpack/dotpack/internal/run/history"
)

// pack gathers saved files in one, which costs far less than a file or a link for each,
// and cannot be changed through a file that someone still holds open.
type pack struct {
	to   io.WriterAt
	size atomic.Int64
}

func (p *pack) reserve(size int64) *history.Span {
	return &history.Span{Offset: p.size.Add(size) - size, Size: size}
}

func (p *pack) add(data []byte) (*history.Span, error) {
	span := p.reserve(int64(len(data)))
	_, err := p.to.WriteAt(data, span.Offset)
	return span, err
}

// memory holds the pack of a run that has no journal.
type memory struct {
	mutex sync.Mutex
	data  []byte
}

func (m *memory) WriteAt(data []byte, offset int64) (int, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.data = append(m.data, make([]byte, max(0, int(offset)+len(data)-len(m.data)))...)
	return copy(m.data[offset:], data), nil
}

func (m *memory) ReadAt(data []byte, offset int64) (int, error) {
	return bytes.NewReader(m.data).ReadAt(data, offset)
}
