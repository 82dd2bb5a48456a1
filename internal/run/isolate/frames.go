package isolate

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"sync"
)

// The child's output is frames: a kind, a length and so many bytes. Updates need no answer, so they
// travel beside the calls. The child goes on at once, and the pipe keeps them should it die.
const (
	callFrame byte = iota
	updateFrame

	headerBytes = 5
)

// frameWriter is safe for concurrent use. As an [io.Writer] it takes the bytes of calls.
type frameWriter struct {
	io.Closer
	mutex sync.Mutex
	out   io.Writer
}

func (w *frameWriter) write(kind byte, content []byte) error {
	frame := binary.BigEndian.AppendUint32(append(make([]byte, 0, headerBytes+len(content)), kind), uint32(len(content)))
	w.mutex.Lock()
	defer w.mutex.Unlock()
	_, err := w.out.Write(append(frame, content...))
	return err
}

func (w *frameWriter) Write(p []byte) (int, error) { return len(p), w.write(callFrame, p) }

// splitFrames hands on the bytes of calls, and each whole update, in order, until the input ends.
func splitFrames(input io.Reader, calls io.Writer, update func([]byte)) {
	frames := bufio.NewReaderSize(input, 64<<10)
	var header [headerBytes]byte
	var content bytes.Buffer
	for {
		if _, err := io.ReadFull(frames, header[:]); err != nil {
			return
		}
		content.Reset()
		if _, err := io.CopyN(&content, frames, int64(binary.BigEndian.Uint32(header[1:]))); err != nil {
			return
		}
		if header[0] == updateFrame {
			update(content.Bytes())
		} else {
			_, _ = calls.Write(content.Bytes()) // a server that has ended has closed the child's input, which ends the child
		}
	}
}
