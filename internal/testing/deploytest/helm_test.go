package deploytest

import (
	"strings"
	"testing"
)

const (
	chart     = "deploy/helm/tfsteady"
	pod       = "Deployment.spec.template.spec."
	container = pod + "containers.tfsteady."
)

// render lints the chart with these values, and returns its objects by kind.
func render(t *testing.T, values string) map[string]any {
	t.Helper()
	set := "--set=image=tfsteady:test," + values
	run(t, top, "helm", "lint", "--strict", chart, set)
	objects := map[string]any{}
	for text := range strings.SplitSeq(run(t, top, "helm", "template", "ci", chart, set), "\n---\n") {
		object := parse(t, text)
		objects[at(object, "kind").(string)] = object
	}
	return objects
}

func TestChartRunsOneConfinedProcessOnAVolume(t *testing.T) {
	expect(t, render(t, ""), map[string]string{
		"Deployment.spec.strategy.type":                        "Recreate",
		"PersistentVolumeClaim.metadata.name":                  "ci-tfsteady",
		"Ingress":                                              absent,
		pod + "volumes.data.persistentVolumeClaim.claimName":   "ci-tfsteady",
		pod + "securityContext.runAsNonRoot":                   "true",
		pod + "automountServiceAccountToken":                   "false",
		container + "securityContext.readOnlyRootFilesystem":   "true",
		container + "securityContext.allowPrivilegeEscalation": "false",
		container + "securityContext.capabilities.drop":        "[ALL]",
		container + "resources.limits.memory":                  "5Gi",
		container + "livenessProbe.httpGet.path":               "/healthz",
		container + "readinessProbe.httpGet.path":              "/readyz",
		container + "env.TFSTEADY_APP_ID":                      absent,
	})
}

func TestChartRunsReplicasOnPostgreSQL(t *testing.T) {
	expect(t, render(t, "replicas=3,credentialsSecret=app,databaseSecret=db"), map[string]string{
		"Deployment.spec.replicas":                "3",
		"Deployment.spec.strategy.type":           "RollingUpdate",
		"PodDisruptionBudget.spec.maxUnavailable": "1",
		"PersistentVolumeClaim":                   absent,
		"Secret":                                  absent,
		pod + "volumes.app.secret.secretName":     "app",
		container + "volumeMounts.app.mountPath":  "/etc/tfsteady/app",

		container + "env.TFSTEADY_PRIVATE_KEY_FILE.value":                "/etc/tfsteady/app/private-key",
		container + "env.TFSTEADY_DATABASE_URL.valueFrom.secretKeyRef":   "map[key:url name:db]",
		container + "env.TFSTEADY_WEBHOOK_SECRET.valueFrom.secretKeyRef": "map[key:webhook-secret name:app]",
	})
}

func TestChartPublishesOnlyTheWebhook(t *testing.T) {
	expect(t, render(t, "ingress.host=ci.example.com,ingress.tlsSecret=tls"), map[string]string{
		"Ingress.spec.tls.0.hosts":                               "[ci.example.com]",
		"Ingress.spec.rules.0.http.paths.0.path":                 "/webhook",
		"Ingress.spec.rules.0.http.paths.0.pathType":             "Exact",
		"Ingress.spec.rules.0.http.paths.0.backend.service.name": "ci-tfsteady",
		"Ingress.spec.rules.0.http.paths.1":                      absent,
		"Service.metadata.name":                                  "ci-tfsteady",
	})
}

func TestChartPassesSettingsOn(t *testing.T) {
	values := "githubApiUrl=https://git.example.com/api/v3/,allowedOwners={a,b},caConfigMap=ca,extraEnv[0].name=X,extraEnv[0].value=y"
	expect(t, render(t, values), map[string]string{
		container + "env.TFSTEADY_GITHUB_API_URL.value": "https://git.example.com/api/v3/",
		container + "env.TFSTEADY_ALLOWED_OWNERS.value": "a,b",
		container + "env.X.value":                       "y",
		pod + "volumes.ca.configMap.name":               "ca",
	})
}

func TestChartRefusesValuesThatCannotWork(t *testing.T) {
	for values, want := range map[string]string{
		"replicas=1":                               "set image",
		"image=x,replicas=2,databaseSecret=db":     "needs both",
		"image=x,replicas=2,credentialsSecret=app": "needs both",
		"image=x,replicaCount=2":                   "replicaCount",
	} {
		if _, stderr, status := attempt(t, top, "helm", "template", chart, "--set="+values); status == 0 || !strings.Contains(stderr, want) {
			t.Errorf("%s: status %d, %s", values, status, stderr)
		}
	}
}
