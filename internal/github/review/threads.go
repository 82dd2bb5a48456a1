package review

import (
	"cmp"
	"context"
	"strings"
)

// thread is a review thread that the App started.
type thread struct {
	id        string
	commentID int64
	marker    marker
	text      string
	// at is where the thread stands now, unless it is outdated.
	at       span
	outdated bool

	resolved   bool
	resolver   string
	canResolve bool
}

func (t thread) resolvedByPerson() bool {
	byApp := strings.HasSuffix(t.resolver, "[bot]") || t.resolver == "" && t.marker.resolved
	return t.resolved && !byApp
}

// Only GraphQL tells whether a thread is resolved.
const threadsQuery = `query($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) {
      reviewThreads(first: 100, after: $after) {
        pageInfo { hasNextPage endCursor }
        nodes {
          id path line startLine isOutdated isResolved resolvedBy { login }
          comments(first: 1) { nodes { fullDatabaseId body viewerDidAuthor } }
        }
      }
    }
  }
}`

type threadsPage struct {
	Repository struct {
		PullRequest struct {
			ReviewThreads struct {
				PageInfo struct {
					HasNextPage bool
					EndCursor   string
				}
				Nodes []threadNode
			}
		}
	}
}

type threadNode struct {
	ID, Path               string
	Line, StartLine        int
	IsOutdated, IsResolved bool
	ResolvedBy             struct{ Login string }
	Comments               struct {
		Nodes []struct {
			FullDatabaseID  int64 `json:"fullDatabaseId,string"`
			Body            string
			ViewerDidAuthor bool
		}
	}
}

// threads returns the App's own threads, oldest first.
func (p Pull) threads(ctx context.Context) ([]thread, error) {
	canResolve, err := p.Client.CanPush(ctx)
	if err != nil {
		return nil, err
	}
	var own []thread
	variables := map[string]any{"owner": p.Owner, "name": p.Name, "number": p.Number}
	for {
		var page threadsPage
		if err := p.Client.GraphQL(ctx, threadsQuery, variables, &page); err != nil {
			return nil, err
		}
		list := page.Repository.PullRequest.ReviewThreads
		for _, node := range list.Nodes {
			if t, ok := node.own(); ok {
				t.canResolve = canResolve
				own = append(own, t)
			}
		}
		if !list.PageInfo.HasNextPage {
			return own, nil
		}
		variables["after"] = list.PageInfo.EndCursor
	}
}

// own goes by the author, since anybody can copy a marker.
func (n threadNode) own() (thread, bool) {
	if len(n.Comments.Nodes) == 0 || !n.Comments.Nodes[0].ViewerDidAuthor {
		return thread{}, false
	}
	first := n.Comments.Nodes[0]
	m, text, ok := cutMarker(first.Body)
	return thread{
		id: n.ID, commentID: first.FullDatabaseID, marker: m, text: text,
		at: span{n.Path, cmp.Or(n.StartLine, n.Line), n.Line}, outdated: n.IsOutdated || n.Line == 0,
		resolved: n.IsResolved, resolver: n.ResolvedBy.Login,
	}, ok
}

func (p Pull) setResolved(ctx context.Context, t thread, resolved bool) error {
	mutation := "unresolveReviewThread"
	if resolved {
		mutation = "resolveReviewThread"
	}
	query := "mutation($id: ID!) { " + mutation + "(input: {threadId: $id}) { thread { id } } }"
	return p.Client.GraphQL(ctx, query, map[string]any{"id": t.id}, nil)
}
