package githubapp

import (
	"context"
	"fmt"
	"net/http"
	"net/url"

	"github.com/google/go-github/v60/github"
)

// Repository has the fields of a repository that tfsteady uses. go-github's own
// type cannot decode one that has a multi-select custom property.
type Repository struct {
	ID            int64
	Name          string
	Owner         struct{ Login string }
	Private       *bool
	Visibility    string
	Archived      bool
	DefaultBranch string `json:"default_branch"`
	PushedAt      string `json:"pushed_at"`
}

// Pull has the fields of a pull request that tfsteady uses.
type Pull struct {
	Number         int
	State          string
	ReviewComments int `json:"review_comments"`
	Head, Base     Branch
}

// Branch is one end of a pull request. Repo is zero for a fork that was deleted.
type Branch struct {
	SHA, Ref string
	Repo     Repository
}

// OpenAt reports whether the pull request is open and ends in this commit.
func (p *Pull) OpenAt(commit string) bool { return p.State == "open" && p.Head.SHA == commit }

// Repository follows renames and transfers.
func (i *Installation) Repository(ctx context.Context, owner, name string) (Repository, error) {
	found, _, err := get[Repository](ctx, i, repositoryPath(owner, name))
	return found, err
}

// Pull returns a pull request as it is now.
func (i *Installation) Pull(ctx context.Context, owner, name string, number int) (*Pull, error) {
	found, _, err := get[Pull](ctx, i, fmt.Sprintf("%s/pulls/%d", repositoryPath(owner, name), number))
	if err != nil {
		return nil, err
	}
	return &found, nil
}

// OpenPulls lists a repository's open pull requests.
func (i *Installation) OpenPulls(ctx context.Context, owner, name string) ([]Pull, error) {
	return Pages(func(page github.ListOptions) ([]Pull, *github.Response, error) {
		return get[[]Pull](ctx, i, paged(repositoryPath(owner, name)+"/pulls", page))
	})
}

// Installed lists the repositories that the App is installed on.
func (i *Installation) Installed(ctx context.Context) ([]Repository, error) {
	return Pages(func(page github.ListOptions) ([]Repository, *github.Response, error) {
		list, response, err := get[struct{ Repositories []Repository }](ctx, i, paged("installation/repositories", page))
		return list.Repositories, response, err
	})
}

func repositoryPath(owner, name string) string {
	return "repos/" + url.PathEscape(owner) + "/" + url.PathEscape(name)
}

func paged(path string, page github.ListOptions) string {
	return fmt.Sprintf("%s?page=%d&per_page=%d", path, page.Page, page.PerPage)
}

func get[T any](ctx context.Context, i *Installation, path string) (answer T, response *github.Response, err error) {
	request, err := i.NewRequest(http.MethodGet, path, nil)
	if err == nil {
		response, err = i.Do(ctx, request, &answer)
	}
	return answer, response, err
}
