package setup

import (
	"net/http"
	"strings"
)

// App is a registered App, as GitHub describes it.
type App struct {
	Name string
	// Page is the App's own on GitHub. Its path differs between github.com and Enterprise Server.
	Page string
}

// InstallURL is where an owner chooses the App's repositories.
func (a App) InstallURL() string { return strings.TrimSuffix(a.Page, "/") + "/installations/new" }

// Status is what anyone may know of the service.
type Status struct {
	Registered bool
	// App is nil until GitHub has described it.
	App *App
	// Trouble is why the service is not ready, if it is not. Rejected is set where that is the App's key.
	Trouble  string
	Rejected bool
	// Heard is set once a signed delivery, such as the ping, has reached this process.
	Heard bool
	// Stored is set where the credentials are in the data folder.
	Stored bool
}

// ShowStatus writes the page that says what state the service is in, and what to do next.
func ShowStatus(w http.ResponseWriter, status Status) {
	render(w, http.StatusOK, "status", status)
}

// ToStatus leads from /setup to the status page, which is at the top.
func ToStatus(w http.ResponseWriter, _ *http.Request) { seeOther(w, "./") }
