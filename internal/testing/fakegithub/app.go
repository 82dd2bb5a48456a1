package fakegithub

import (
	"bytes"
	"cmp"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// account is an organisation, with the App's installation on it.
type account struct {
	installation int64
	canPush      bool
	uninstalled  bool
	used         int
}

func (s *Server) accountOf(owner string) *account {
	if s.accounts[owner] == nil {
		s.accounts[owner] = &account{installation: s.newID()}
	}
	return s.accounts[owner]
}

func (r *Repo) isIn(a *account) bool { return r.account == a && !r.removed }

// token keeps the permissions that its installation had when it was made.
type token struct {
	account *account
	canPush bool
}

// GrantPush gives the App write access to contents, for all that the owner has.
func (r *Repo) GrantPush() {
	r.server.mu.Lock()
	defer r.server.mu.Unlock()
	r.account.canPush = true
}

// Uninstall removes the App from the repository's owner.
func (r *Repo) Uninstall() Event {
	r.server.mu.Lock()
	defer r.server.mu.Unlock()
	r.account.uninstalled = true
	return r.installationEvent("installation", "deleted")
}

// SetInstalled adds the repository to its owner's installation, or removes it.
func (r *Repo) SetInstalled(installed bool) Event {
	r.server.mu.Lock()
	defer r.server.mu.Unlock()
	if r.removed = !installed; installed {
		return r.installationEvent("installation_repositories", "added")
	}
	return r.installationEvent("installation_repositories", "removed")
}

func (r *Repo) installationEvent(name, action string) Event {
	body, _ := json.Marshal(object{"action": action, "installation": object{"id": r.account.installation, "account": object{"login": r.owner}}})
	return Event{Name: name, Action: action, GUID: rand.Text(), Body: body}
}

// Push commits exactly these files to a branch.
func (r *Repo) Push(branch string, files Files) Event {
	r.server.mu.Lock()
	defer r.server.mu.Unlock()
	return r.event("push", "", Pusher, object{"ref": "refs/heads/" + branch, "after": r.commitTo(branch, files)})
}

// Spend uses up some of the hour's calls of the owner's installation. A negative number gives them back.
func (r *Repo) Spend(calls int) {
	r.server.mu.Lock()
	defer r.server.mu.Unlock()
	r.account.used += calls
}

// Installation returns the id of the installation on the repository's owner.
func (r *Repo) Installation() int64 { return r.account.installation }

// Event is a webhook that has not been delivered yet.
type Event struct {
	Name, Action, GUID string
	Body               []byte
}

type delivery struct {
	Event
	id     int64
	status int
	at     time.Time
}

func (r *Repo) event(name, action, sender string, payload object) Event {
	payload["action"], payload["repository"] = action, r.shape()
	payload["installation"], payload["sender"] = object{"id": r.account.installation}, object{"login": sender}
	body, _ := json.Marshal(payload)
	return Event{Name: name, Action: action, GUID: rand.Text(), Body: body}
}

// Deliver sends an event to WebhookURL, and returns the status, or 0 for no answer.
func (s *Server) Deliver(e Event) int { return s.DeliverTo(s.WebhookURL, e) }

// DeliverTo is Deliver for one of several replicas.
func (s *Server) DeliverTo(webhookURL string, e Event) (status int) {
	mac := hmac.New(sha256.New, []byte(s.Secret))
	mac.Write(e.Body)
	if request, err := http.NewRequest(http.MethodPost, webhookURL, bytes.NewReader(e.Body)); err == nil {
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set("X-GitHub-Event", e.Name)
		request.Header.Set("X-GitHub-Delivery", e.GUID)
		request.Header.Set("X-Hub-Signature-256", fmt.Sprintf("sha256=%x", mac.Sum(nil)))
		request.Close = true
		if response, err := (&http.Client{Timeout: 10 * time.Second}).Do(request); err == nil {
			status = response.StatusCode
			response.Body.Close()
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.deliveries = append(s.deliveries, delivery{e, s.newID(), status, time.Now()})
	return status
}

func (s *Server) routeApp() {
	s.route("GET /app", func(call) any { return object{"id": AppID, "slug": "tfsteady-test"} })
	s.route("POST /app/installations/{id}/access_tokens", s.createToken)
	s.route("GET /installation/repositories", s.listInstalled)
	s.route("GET /app/hook/deliveries", s.listDeliveries)
	s.route("POST /app/hook/deliveries/{id}/attempts", func(c call) any {
		i := slices.IndexFunc(s.deliveries, func(d delivery) bool { return d.id == c.number("id") })
		if i < 0 {
			return notFound
		}
		go s.Deliver(s.deliveries[i].Event)
		c.w.WriteHeader(http.StatusAccepted)
		return object{}
	})
}

func (s *Server) listInstalled(c call) any {
	var installed []*Repo
	for name, r := range s.repos {
		if r.isIn(c.token.account) && strings.EqualFold(name, r.owner+"/"+r.name) {
			installed = append(installed, r)
		}
	}
	slices.SortFunc(installed, func(a, b *Repo) int { return cmp.Compare(a.id, b.id) })
	shapes := []object{}
	for _, r := range page(c, installed) {
		shapes = append(shapes, r.shape())
	}
	return object{"total_count": len(installed), "repositories": shapes}
}

func (s *Server) createToken(c call) any {
	for _, a := range s.accounts {
		if a.installation != c.number("id") || a.uninstalled {
			continue
		}
		value, contents := "ghs_"+rand.Text(), "read"
		if s.tokens[value] = (token{a, a.canPush}); a.canPush {
			contents = "write"
		}
		return object{"token": value, "expires_at": time.Now().Add(time.Hour), "permissions": object{"contents": contents}}
	}
	return notFound
}

// listDeliveries is paged by cursor, newest first.
func (s *Server) listDeliveries(c call) any {
	const size = 100
	below, _ := strconv.ParseInt(c.FormValue("cursor"), 10, 64)
	list := []object{}
	for _, d := range slices.Backward(s.deliveries) {
		if below != 0 && d.id >= below {
			continue
		}
		if len(list) == size {
			c.w.Header().Set("Link", fmt.Sprintf(`<%s%s?cursor=%d>; rel="next"`, s.URL, c.URL.Path, d.id+1))
			break
		}
		list = append(list, object{"id": d.id, "guid": d.GUID, "event": d.Name, "action": d.Action, "status_code": d.status, "delivered_at": d.at})
	}
	return list
}
