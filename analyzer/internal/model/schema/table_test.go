package schema

import (
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"golang.org/x/text/encoding/unicode"
)

// attribute follows TYPE.BLOCK.NAME.
func attribute(t *testing.T, table *Table, mode Mode, path string) *Attribute {
	t.Helper()
	steps := strings.Split(path, ".")
	block := table.Lookup(mode, steps[0])
	for _, name := range steps[1 : len(steps)-1] {
		block = block.Blocks[name].Block
	}
	if block == nil || block.Attributes[steps[len(steps)-1]] == nil {
		t.Fatalf("there is no %s", path)
	}
	return block.Attributes[steps[len(steps)-1]]
}

func TestWhatIsKnownOnlyAfterApply(t *testing.T) {
	for want, paths := range map[bool]string{
		true: `aws_vpc.id aws_vpc.arn aws_s3_bucket.arn aws_instance.root_block_device.volume_id aws_eks_cluster.identity
			google_service_account.unique_id google_project.number azurerm_resource_group.id azuread_group.object_id
			azurerm_storage_account.identity.principal_id github_repository.node_id kubernetes_namespace_v1.metadata.uid
			random_id.hex null_resource.id local_file.content_md5 tls_private_key.public_key_pem terraform_data.output`,
		false: `aws_vpc.tags_all aws_vpc.region aws_vpc.cidr_block aws_vpc.instance_tenancy
			aws_acm_certificate.domain_validation_options google_storage_bucket.terraform_labels
			google_storage_bucket.effective_labels google_service_account.email google_service_account.member
			helm_release.status helm_release.manifest tls_self_signed_cert.ready_for_renewal terraform_data.input`,
	} {
		for path := range strings.FieldsSeq(paths) {
			if got := attribute(t, Builtin(), Managed, path).AfterApply; got != want {
				t.Errorf("%s: AfterApply is %t", path, got)
			}
		}
	}
}

func TestDeclarationsSurviveTheArchive(t *testing.T) {
	table := Builtin()
	for name, ok := range map[string]bool{
		"type":      attribute(t, table, Data, "aws_subnets.ids").Type.Equals(cty.List(cty.String)),
		"deferred":  attribute(t, table, Data, "terraform_remote_state.outputs").AfterApply,
		"sensitive": attribute(t, table, Ephemeral, "random_password.result").Sensitive,
		"optional":  attribute(t, table, Managed, "aws_vpc.cidr_block").Optional,
		"not null":  attribute(t, table, Managed, "terraform_data.id").NotNull && !attribute(t, table, Managed, "aws_vpc.id").NotNull,
		"nesting":   table.Lookup(Managed, "aws_instance").Blocks["ebs_block_device"].Nesting == Set,
		"mode":      table.Lookup(Managed, "aws_subnets") == nil,
		"prefix":    table.Lookup(Managed, "aws_vp") == nil,
	} {
		if !ok {
			t.Error(name, "is wrong")
		}
	}
}

func TestEveryEmbeddedTypeDecodes(t *testing.T) {
	providers := map[string]bool{}
	blocks, _ := builtin.all()
	for k, block := range blocks {
		if block == nil || !Builtin().Serves(k.resourceType, "") {
			t.Errorf("%s is not served", k.resourceType)
		}
		providers[strings.Split(k.resourceType, "_")[0]] = true
	}
	if len(providers) != len(embeddedProviders) {
		t.Errorf("the archive has %v", providers)
	}
}

func TestServes(t *testing.T) {
	for _, c := range []struct {
		resourceType, source string
		want                 bool
	}{
		{"aws_vpc", "aws", true},
		{"aws_vpc", "registry.opentofu.org/HashiCorp/aws", true},
		{"aws_vpc", "acme/aws", false},
		{"google_project", "hashicorp/google-beta", true},
		{"github_repository", "integrations/github", true},
		{"terraform_data", "terraform.io/builtin/terraform", true},
		{"helm_release", "hashicorp/aws", false},
		{"acme_thing", "", false},
	} {
		if got := Builtin().Serves(c.resourceType, c.source); got != c.want {
			t.Errorf("%s of %q: got %t", c.resourceType, c.source, got)
		}
	}
}

const moreProviders = `{"format_version": "1.0", "provider_schemas": {
  "registry.terraform.io/acme/acme": {"resource_schemas": {"acme_thing": {"block": {"attributes": {
    "id":       {"type": "string", "optional": true, "computed": true},
    "url":      {"type": "string", "computed": true},
    "name":     {"type": "string", "optional": true, "computed": true},
    "tags_all": {"type": ["map", "string"], "computed": true},
    "records":  {"nested_type": {"nesting_mode": "set", "attributes": {"a": {"type": "string"}}}, "computed": true},
    "broken":   null}}}}},
  "registry.terraform.io/acme/tls": {"data_source_schemas": {"tls_private_key": {"block": {}}}},
  "registry.terraform.io/hashicorp/helm": {"resource_schemas": {"helm_release": {"block": {"attributes": {
    "status": {"type": "string", "computed": true},
    "newer":  {"type": "string", "computed": true}}}}}},
  "registry.terraform.io/acme/empty": null}}`

func TestWith(t *testing.T) {
	asPowerShellSavesIt, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(moreProviders)
	for _, content := range []string{moreProviders, "\ufeff" + moreProviders, asPowerShellSavesIt} {
		table, err := Builtin().With([]byte(content))
		if err != nil {
			t.Fatal(err)
		}
		for path, want := range map[string]bool{
			"acme_thing.id": true, "acme_thing.url": true, "acme_thing.name": false, "acme_thing.tags_all": false,
			"acme_thing.records": false, "helm_release.status": false, "helm_release.newer": true, "aws_vpc.id": true,
		} {
			if got := attribute(t, table, Managed, path).AfterApply; got != want {
				t.Errorf("%s: AfterApply is %t", path, got)
			}
		}
		if table.Serves("tls_private_key", "") || !table.Serves("tls_private_key", "acme/tls") || table.Lookup(Managed, "tls_private_key") != nil {
			t.Error("another provider's type is taken for the built-in one")
		}
	}
	if Builtin().Lookup(Managed, "acme_thing") != nil {
		t.Error("With changed the built-in table")
	}
}

func TestWithRefusesOtherFiles(t *testing.T) {
	for _, content := range []string{"", "null", "[]", "{}", `{"format_version": "1.0"}`, `{"format_version": "2.0"}`} {
		if _, err := Builtin().With([]byte(content)); err == nil || !strings.Contains(err.Error(), "terraform providers schema -json") {
			t.Errorf("%q: got %v", content, err)
		}
	}
}

// BenchmarkFirstLookup sets what a run pays for one type against inflating them all.
func BenchmarkFirstLookups(b *testing.B) {
	types := strings.Fields("aws_vpc aws_subnet aws_instance aws_iam_role aws_s3_bucket aws_security_group aws_db_instance aws_lambda_function " +
		"google_project google_container_cluster google_storage_bucket azurerm_resource_group azurerm_kubernetes_cluster random_id")
	for b.Loop() {
		fresh := newArchive(builtinZip)
		for _, resourceType := range types {
			fresh.behaviour(resourceType)
		}
	}
}
