package queue

import (
	"context"
	"sync"
	"time"

	"github.com/riverqueue/river"

	"tfsteady/internal/github/job"
)

const insertTimeout = 8 * time.Second

// inbox gathers the jobs that come while one transaction is under way into the
// next, so that a burst of deliveries shares its waits for the disk.
type inbox struct {
	inserting sync.Mutex

	mu   sync.Mutex
	next *batch
}

type batch struct {
	// deliveries keeps out a second copy: PostgreSQL refuses a unique key twice in one statement.
	deliveries map[string]bool
	params     []river.InsertManyParams
	done       chan struct{}
	err        error
}

// Enqueue returns once the job is stored. A delivery that is queued or done
// already is not stored again. A background job is, once it is done.
func (q *Queue) Enqueue(ctx context.Context, j job.Job) error {
	b := q.gather(j)
	select {
	case <-b.done:
		return b.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (q *Queue) gather(j job.Job) *batch {
	q.inbox.mu.Lock()
	defer q.inbox.mu.Unlock()
	if q.inbox.next == nil {
		q.inbox.next = &batch{deliveries: map[string]bool{}, done: make(chan struct{})}
		go q.insertNext()
	}
	b := q.inbox.next
	if !b.deliveries[j.Delivery] {
		b.deliveries[j.Delivery] = true
		b.params = append(b.params, q.insertion(j))
	}
	return b
}

func (q *Queue) insertion(j job.Job) river.InsertManyParams {
	options := &river.InsertOpts{UniqueOpts: river.UniqueOpts{ByArgs: true}}
	if j.InBackground() {
		options.Queue, options.UniqueOpts.ByState = backgroundQueue, unfinished
		return river.InsertManyParams{Args: indexing{j}, InsertOpts: options}
	}
	options.Priority = q.shares.priority(j.Installation, time.Now())
	return river.InsertManyParams{Args: delivery{j}, InsertOpts: options}
}

func (q *Queue) insertNext() {
	q.inbox.inserting.Lock()
	defer q.inbox.inserting.Unlock()
	q.inbox.mu.Lock()
	b := q.inbox.next
	q.inbox.next = nil
	q.inbox.mu.Unlock()

	ctx, cancel := context.WithTimeout(context.Background(), insertTimeout)
	defer cancel()
	_, b.err = q.client.InsertMany(ctx, b.params)
	close(b.done)
}
