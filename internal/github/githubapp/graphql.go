package githubapp

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// GraphQL runs a query or mutation and decodes its data into result, a pointer or nil.
func (i *Installation) GraphQL(ctx context.Context, query string, variables map[string]any, result any) error {
	endpoint := "graphql"
	if strings.HasSuffix(i.BaseURL.Path, "/api/v3/") {
		endpoint = "../graphql" // Enterprise Server keeps it beside the REST root
	}
	request, err := i.NewRequest(http.MethodPost, endpoint, map[string]any{"query": query, "variables": variables})
	if err != nil {
		return err
	}
	answer := struct {
		Data   any
		Errors []struct{ Type, Message string }
	}{Data: result}
	response, err := i.Do(ctx, request, &answer)
	switch {
	case err != nil || len(answer.Errors) == 0:
		return err
	case strings.HasPrefix(answer.Errors[0].Type, "RATE_LIMIT"):
		seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
		return postponed(time.Now().Add(max(time.Duration(seconds)*time.Second, 5*time.Minute)))
	}
	return fmt.Errorf("GraphQL: %s", answer.Errors[0].Message)
}
