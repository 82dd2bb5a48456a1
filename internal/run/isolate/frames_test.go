package isolate

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestOnlyWholeFramesArrive(t *testing.T) {
	var wire bytes.Buffer
	w, long := &frameWriter{out: &wire}, strings.Repeat("x", 100_000)
	err := errors.Join(w.write(callFrame, []byte("ca")), w.write(updateFrame, []byte(long)), w.write(callFrame, []byte("ll")), w.write(updateFrame, []byte("last")))
	if err != nil {
		t.Fatal(err)
	}
	for lost, want := range map[int][]string{0: {long, "last"}, 1: {long}, 6: {long}} {
		var calls strings.Builder
		var updates []string
		splitFrames(bytes.NewReader(wire.Bytes()[:wire.Len()-lost]), &calls, func(update []byte) { updates = append(updates, string(update)) })
		if calls.String() != "call" || !slices.Equal(updates, want) {
			t.Errorf("without the last %d bytes: calls %q, and %d updates", lost, &calls, len(updates))
		}
	}
}
