package fakegithub

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/google/go-github/v60/github"
)

// Bot is the App's login.
const Bot = "tfsteady-test[bot]"

// Comment is the first comment of a review thread.
type Comment struct {
	Path, Body, Author string
	// First and Last are its lines in the newest commit, unless it is outdated.
	First, Last int
	Outdated    bool
	ResolvedBy  string

	id     int64
	commit string
}

// Suggestion returns the text of the comment's suggestion block.
func (c Comment) Suggestion() (text string, ok bool) {
	fence := ""
	for line := range strings.Lines(c.Body) {
		switch trimmed := strings.TrimSpace(line); {
		case fence == "" && strings.HasPrefix(trimmed, "```") && strings.TrimLeft(trimmed, "`") == "suggestion":
			fence = strings.TrimSuffix(trimmed, "suggestion")
		case fence != "" && trimmed == fence:
			return text, true
		case fence != "":
			text += line
		}
	}
	return "", false
}

// Comments returns the threads, oldest first, where they stand now.
func (p *Pull) Comments() []Comment {
	defer p.lock()()
	return p.threads()
}

func (p *Pull) threads() []Comment {
	var threads []Comment
	for _, c := range p.comments {
		now := *c
		by, intact := follow(p.repo.filesAt(c.commit)[c.Path], p.repo.filesAt(p.head())[c.Path], c.First, c.Last)
		now.First, now.Last, now.Outdated = c.First+by, c.Last+by, !intact
		threads = append(threads, now)
	}
	return threads
}

// Resolve resolves a thread, by its index in Comments, as a person.
func (p *Pull) Resolve(index int) {
	defer p.lock()()
	p.comments[index].ResolvedBy = Pusher
}

// Say starts a thread as a person.
func (p *Pull) Say(path string, line int, body string) {
	defer p.lock()()
	p.comments = append(p.comments, &Comment{Path: path, Body: body, Author: Pusher, First: line, Last: line, id: p.repo.server.newID(), commit: p.head()})
}

func (s *Server) routePulls() {
	onPull := func(pattern string, handle func(call, *Pull) any) {
		s.route(pattern, func(c call) any {
			if n := c.number("number"); n >= 1 && int(n) <= len(c.repo.pulls) {
				return handle(c, c.repo.pulls[n-1])
			}
			return notFound
		})
	}
	onPull("GET "+repoPath+"/pulls/{number}", func(_ call, p *Pull) any { return p.shape() })
	onPull("GET "+repoPath+"/pulls/{number}/files", func(c call, p *Pull) any { return page(c, p.changes(p.head())) })
	onPull("POST "+repoPath+"/pulls/{number}/reviews", s.createReview)
	s.route("GET "+repoPath+"/pulls", func(c call) any {
		open := []object{}
		for _, p := range c.repo.pulls {
			if !p.closed {
				open = append(open, p.shape())
			}
		}
		return page(c, open)
	})
	s.route("PATCH "+repoPath+"/pulls/comments/{id}", func(c call) any {
		body, ok := decode[github.PullRequestComment](c)
		comment := s.comment(c.number("id"))
		switch {
		case !ok:
			return unreadable
		case comment == nil || comment.Author != Bot:
			return s.invalid(c, "not a comment of the App's")
		}
		comment.Body = body.GetBody()
		return object{}
	})
	s.route("POST /graphql", s.graphQL)
}

func (s *Server) comment(id int64) *Comment {
	for _, repo := range s.repos {
		for _, p := range repo.pulls {
			if i := slices.IndexFunc(p.comments, func(c *Comment) bool { return c.id == id }); i >= 0 {
				return p.comments[i]
			}
		}
	}
	return nil
}

// createReview takes all comments or none.
func (s *Server) createReview(c call, p *Pull) any {
	body, ok := decode[github.PullRequestReviewRequest](c)
	if !ok {
		return unreadable
	}
	if body.GetEvent() != "COMMENT" || body.GetBody() == "" || body.GetCommitID() == "" {
		return s.invalid(c, "a review needs an event, a body and a commit")
	}
	var comments []*Comment
	for _, draft := range body.Comments {
		first, last := cmp.Or(draft.GetStartLine(), draft.GetLine()), draft.GetLine()
		if _, shown := between(p.rows(body.GetCommitID(), draft.GetPath()), first, last); !shown || draft.GetStartLine() == last {
			return s.invalid(c, "%s:%d-%d must be part of the diff", draft.GetPath(), first, last)
		}
		comments = append(comments, &Comment{
			Path: draft.GetPath(), Body: draft.GetBody(), Author: Bot, First: first, Last: last, id: s.newID(), commit: body.GetCommitID(),
		})
	}
	p.reviews++
	p.comments = append(p.comments, comments...)
	return object{"id": s.newID()}
}

// graphQL knows the operations by name, and always answers with the same fields.
func (s *Server) graphQL(c call) any {
	body, ok := decode[struct {
		Query     string
		Variables struct {
			Owner, Name, After, ID string
			Number                 int
		}
	}](c)
	switch v := body.Variables; {
	case !ok:
		return unreadable
	case strings.Contains(body.Query, "reviewThreads"):
		after, _ := strconv.Atoi(v.After)
		threads := s.repos[strings.ToLower(v.Owner+"/"+v.Name)].pulls[v.Number-1].threadPage(after)
		return object{"data": object{"repository": object{"pullRequest": object{"reviewThreads": threads}}}}
	case !c.token.canPush:
		return s.invalid(c, "resolving a thread needs write access to contents")
	}
	id, _ := strconv.ParseInt(strings.TrimPrefix(body.Variables.ID, "PRRT_"), 10, 64)
	comment := s.comment(id)
	if comment.ResolvedBy = Bot; strings.Contains(body.Query, "unresolveReviewThread") {
		comment.ResolvedBy = ""
	}
	return object{"data": object{}}
}

func (p *Pull) threadPage(after int) object {
	all, nodes := p.threads(), []object{}
	end := min(after+100, len(all))
	for _, c := range all[after:end] {
		first := object{"fullDatabaseId": fmt.Sprint(c.id), "body": c.Body, "viewerDidAuthor": c.Author == Bot}
		node := object{
			"id": fmt.Sprint("PRRT_", c.id), "path": c.Path, "line": nil, "startLine": nil, "isOutdated": c.Outdated,
			"isResolved": c.ResolvedBy != "", "resolvedBy": nil, "comments": object{"nodes": []object{first}},
		}
		if !c.Outdated {
			node["line"], node["startLine"] = c.Last, c.First
		}
		if c.ResolvedBy != "" {
			node["resolvedBy"] = object{"login": c.ResolvedBy}
		}
		nodes = append(nodes, node)
	}
	return object{"nodes": nodes, "pageInfo": object{"hasNextPage": end < len(all), "endCursor": fmt.Sprint(end)}}
}
