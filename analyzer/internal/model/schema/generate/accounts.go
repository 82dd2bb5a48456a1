package main

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
)

const someUUID = "11111111-2222-4333-8444-555555555555"

const azureLogin = `
  tenant_id    = "` + someUUID + `"
  client_id    = "` + someUUID + `"
  use_cli      = false
  use_msi      = true
  msi_endpoint = "${var.cloud}/token"`

// providerSettings let each provider plan with no account. var.cloud is the address of noCloud.
var providerSettings = map[string]string{
	"aws": `
  region                      = "us-east-1"
  access_key                  = "example"
  secret_key                  = "example"
  max_retries                 = 1
  skip_credentials_validation = true
  skip_metadata_api_check     = "true"
  skip_requesting_account_id  = true`,
	"azuread": azureLogin,
	"azurerm": azureLogin + `
  subscription_id                 = "` + someUUID + `"
  resource_provider_registrations = "none"
  features {}`,
	"github": `base_url = "${var.cloud}/"`,
	"google": `
  project      = "example"
  region       = "us-central1"
  zone         = "us-central1-a"
  access_token = "example"`,
	"helm":       `kubernetes = { host = var.cloud }`,
	"kubernetes": `host = var.cloud`,
	"local":      "",
	"null":       "",
	"random":     "",
	"terraform":  "",
	"tls":        "",
}

// noCloud hands out a made-up Azure token, and an empty DynamoDB table without which no edit of one is planned.
// It refuses all else. It is also the providers' proxy, so that none of their requests leaves the machine.
func noCloud(w http.ResponseWriter, r *http.Request) {
	if strings.HasSuffix(r.Header.Get("X-Amz-Target"), ".DescribeTable") {
		_, _ = io.WriteString(w, `{"Table":{"TableStatus":"ACTIVE"}}`) // the provider reports a broken answer
		return
	}
	if r.URL.Path != "/token" {
		w.WriteHeader(http.StatusForbidden)
		return
	}
	encode := base64.RawURLEncoding.EncodeToString
	claims := fmt.Appendf(nil, `{"oid":%[1]q,"tid":%[1]q,"appid":%[1]q}`, someUUID)
	_ = json.NewEncoder(w).Encode(map[string]string{ // the provider reports a broken answer
		"access_token": encode([]byte("{}")) + "." + encode(claims) + ".",
		"token_type":   "Bearer",
		"expires_in":   "86400",
	})
}
