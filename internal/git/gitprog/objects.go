package gitprog

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"sync"
)

// ErrNoObject means that a repository lacks an object.
var ErrNoObject = errors.New("the repository lacks that object")

// Object is a commit, tag, tree or blob while it is being read.
type Object struct {
	ID, Kind string
	Size     int64
	Body     io.Reader
}

// Objects reads through one `git cat-file --batch`, started on first use. It is safe for concurrent use.
type Objects struct {
	// Command builds a git command for the repository.
	Command func(args ...string) *exec.Cmd

	mutex    sync.Mutex
	cmd      *exec.Cmd
	requests io.WriteCloser
	pipe     io.Closer
	replies  *bufio.Reader
	stderr   bytes.Buffer
}

// Read passes the named object to use. The name must hold no newline.
func (o *Objects) Read(name string, use func(Object) error) error {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	object, err := o.request(name)
	if err != nil {
		return err
	}
	body := &io.LimitedReader{R: o.replies, N: object.Size}
	object.Body = body
	if err := use(object); err != nil {
		o.stop()
		return err
	}
	if _, err := o.replies.Discard(int(body.N) + 1); err != nil {
		return o.fail(err)
	}
	return nil
}

// Close ends the process.
func (o *Objects) Close() {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.stop()
}

func (o *Objects) request(name string) (Object, error) {
	if err := o.start(); err != nil {
		return Object{}, err
	}
	if _, err := io.WriteString(o.requests, name+"\n"); err != nil {
		return Object{}, o.fail(err)
	}
	header, err := o.replies.ReadString('\n')
	if err != nil {
		return Object{}, o.fail(err)
	}
	var object Object
	if _, err := fmt.Sscan(header, &object.ID, &object.Kind, &object.Size); err != nil {
		return Object{}, ErrNoObject // "missing" or "ambiguous"
	}
	return object, nil
}

func (o *Objects) start() error {
	if o.cmd != nil {
		return nil
	}
	cmd := o.Command("cat-file", "--batch")
	o.stderr.Reset()
	cmd.Stderr = &o.stderr
	requests, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	pipe, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err == nil {
		o.cmd, o.requests, o.pipe, o.replies = cmd, requests, pipe, bufio.NewReaderSize(pipe, 64<<10)
	}
	return err
}

func (o *Objects) stop() {
	if o.cmd != nil {
		o.requests.Close()
		o.pipe.Close()
		_ = o.cmd.Wait() // git fails if its reply was cut short, which is expected here
		o.cmd = nil
	}
}

func (o *Objects) fail(err error) error {
	o.stop()
	return newFailure(-1, o.stderr.String(), err)
}
