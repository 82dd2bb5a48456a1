package oracle

import (
	"context"
	"errors"
)

// ErrNotRecorded means that a recording holds no answer to a question.
var ErrNotRecorded = errors.New("no recorded answer")

// Recording holds what one engine answered, to be asked again without it.
type Recording struct {
	Engine  string            `json:"engine"`
	Version string            `json:"version"`
	Answers map[string]Answer `json:"answers"`

	live *Engine
}

// Record returns a recording that passes new questions on to the engine.
func (e *Engine) Record() *Recording {
	return &Recording{Engine: e.Name, Version: e.Version, Answers: map[string]Answer{}, live: e}
}

// Ask returns the recorded answer. It is not safe for concurrent use.
func (r *Recording) Ask(ctx context.Context, q Question) (Answer, error) {
	key, err := q.key()
	if err != nil {
		return Answer{}, err
	}
	key = string(q.Command) + " " + key
	if answer, ok := r.Answers[key]; ok {
		return answer, nil
	}
	if r.live == nil {
		return Answer{}, ErrNotRecorded
	}
	answer, err := r.live.Ask(ctx, q)
	if err != nil {
		return Answer{}, err
	}
	answer.State = nil
	r.Answers[key] = answer
	return answer, nil
}
