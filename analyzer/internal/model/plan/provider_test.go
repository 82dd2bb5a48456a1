package plan

import (
	"testing"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/schema"
)

func aws(resourceType, name, body string) string {
	return `resource "aws_` + resourceType + `" "` + name + `" {;` + body + ";};"
}

func TestActionsOfAProvider(t *testing.T) {
	const (
		region = `provider "aws" { region = "eu-west-1" };`
		tagged = `provider "aws" {; default_tags { tags = { «|Team = "web"» } }; };`
		policy = `data "aws_iam_policy_document" "d" {; statement { resources = [aws_cloudwatch_log_group.a.arn] }; };`
	)
	vpc, subnet := aws("vpc", "a", `cidr_block = "10.«0|1».0.0/16"`), aws("subnet", "b", `vpc_id = aws_vpc.a.id`)
	testActions(t, []actionCase{
		{"a replacement spreads", vpc + subnet + aws("internet_gateway", "c", `vpc_id = aws_vpc.a.id`), "a replaced cidr_block, b replaced vpc_id, c updated"},
		{"another major version", `terraform {; required_providers { aws = { version = "~> 5.0" } }; };` + vpc + subnet, "a unsure, b unsure"},
		{"another provider of that name", `terraform {; required_providers { aws = { source = "acme/aws" } }; };` + vpc, "a unsure"},
		{"a required argument that base lacks", aws("subnet", "a", `«|vpc_id = "vpc-1"»`) + aws("dynamodb_table", "b", `local_secondary_index {; name = "i"; «|range_key = "k"»; }`),
			"a unsure, b unsure"},
		{"a default spelled out", aws("iam_role", "a", `«|path = "/"»`), ""},
		{"another value dropped", aws("iam_role", "a", `«path = "/ci/"|»`), "a replaced path"},
		{"a chosen value dropped", aws("subnet", "a", `«availability_zone = "eu-west-1a"|»`), ""},
		{"a chosen value set", aws("subnet", "a", `«|availability_zone = "eu-west-1a"»`), "a unsure"},
		{"a value that the API fixes", aws("efs_file_system", "a", `«|encrypted = true»`) + aws("efs_file_system", "b", `«|encrypted = false»`), "a replaced encrypted"},
		{"or that a template may give", aws("instance", "a", `launch_template { id = "lt-1" }; «|key_name = "k"»`), "a unsure"},
		{"or another resource", aws("s3_bucket", "a", `«|object_lock_enabled = true»`) + aws("s3_bucket_object_lock_configuration", "b", ``), "a unsure"},
		{"inside a chosen block", aws("dynamodb_table", "a", `«|point_in_time_recovery { enabled = true }»`), "a updated"},
		{"a name for a prefix", aws("iam_role", "a", `«name_prefix = "ci-"|name = "ci"»`) + aws("iam_role", "b", `«name = "ci"|name_prefix = "ci-"»`),
			"a replaced name, b replaced name_prefix"},
		{"a made-up name written down", aws("iam_role", "a", `«name_prefix = "ci-"|name = "ci-20240101120000000000000001"»`), "a unsure"},
		{"a value that becomes sensitive", aws("sns_topic", "a", `display_name = «"x"|sensitive("x")»`), "a updated"},
		{"a protocol by its number", aws("security_group_rule", "a", `protocol = "«tcp|6»"`), "a unsure"},
		{"ports that do not count", aws("security_group_rule", "a", `protocol = "-1"; to_port = «0|65535»`), "a unsure"},
		{"private DNS", aws("vpc_endpoint", "a", `vpc_endpoint_type = "Interface"; private_dns_enabled = «false|true»`), "a updated"},
		{"a certificate's names", aws("acm_certificate", "a", `domain_name = "x.org"; «|subject_alternative_names = ["x.org"]»`) +
			aws("acm_certificate", "b", `domain_name = "x.org"; «|subject_alternative_names = ["y.org"]»`), "b replaced subject_alternative_names"},
		{"a first role for nodes", aws("eks_cluster", "a", `compute_config { node_role_arn = «null|"x"» }`) + aws("eks_cluster", "b", `compute_config { node_role_arn = "«y|x»" }`),
			"a updated, b replaced compute_config[0].node_role_arn"},
		{"a resize", aws("instance", "a", `instance_type = "«t3.micro|m7i-flex.large»"`) + aws("instance", "b", `instance_type = "«t3|t4g».micro"`), "a updated, b unsure"},
		{"a flag that replaces", aws("instance", "a", `user_data = "«x|y»"; user_data_replace_on_change = true`), "a replaced user_data"},
		{"one unknown item", vpc + aws("instance", "b", `vpc_security_group_ids = [aws_vpc.a.default_security_group_id]`), "a replaced cidr_block, b updated"},
		{"a set in another order", aws("instance", "a", `vpc_security_group_ids = «["x", "y"]|["y", "x"]»`), ""},
		{"equal JSON", aws("iam_policy", "a", `policy = «"{\"Statement\": [{\"Action\": [\"x\"]}]}"|jsonencode({ Statement = [{ Action = "x" }] })»`), ""},
		{"triggers that replace nothing", aws("ecs_service", "a", `triggers = { n = «1|2» }`), "a unsure"},
		{"default tags", tagged + aws("vpc", "a", ``) + aws("vpc", "b", `tags = { Team = "ops" }`) + aws("vpc", "c", `lifecycle { ignore_changes = all }`) + aws("route", "d", ``), "a updated"},
		{"the provider's region", `provider "aws" { region = "eu-west-«1|2»" };` + aws("vpc", "a", ``), "a replaced region"},
		{"the region spelled out", region + aws("vpc", "a", `«|region = "eu-west-1"»`), ""},
		{"the region read back", region + `data "aws_region" "r" {};` + aws("subnet", "a", `availability_zone = "«eu-west-1|${data.aws_region.r.region}»a"`), ""},
		{"a deferred document", aws("cloudwatch_log_group", "a", `tags = { N = «1|2» }`) + policy + aws("iam_policy", "b", `policy = data.aws_iam_policy_document.d.json`), "a updated, b updated"},
	})
}

func TestAttributesOfANewInstance(t *testing.T) {
	const known, afterApply, doubtful = "known", "after apply", "doubtful"
	code := `provider "aws" {; region = "eu-west-1"; default_tags { tags = { Team = "web" } }; }; resource "other_thing" "a" { name = "x" };` +
		aws("s3_bucket", "a", ``) + aws("acm_certificate", "c", `domain_name = "example.com"; validation_method = "EMAIL"`) +
		aws("vpc", "a", `cidr_block = "10.0.0.0/16"`) + aws("subnet", "a", `vpc_id = aws_vpc.a.id; tags = { Vpc = aws_vpc.a.id }`) +
		aws("acm_certificate", "a", `domain_name = "example.com"; validation_method = "DNS"`) +
		aws("acm_certificate", "b", `domain_name = "${aws_vpc.a.id}.example.com"; validation_method = "DNS"`)
	for expr, want := range map[string]string{
		`aws_vpc.a.cidr_block`:                                    known,
		`aws_vpc.a.arn`:                                           afterApply,
		`aws_subnet.a.availability_zone`:                          afterApply,
		`aws_vpc.a.tags_all`:                                      known,
		`keys(aws_subnet.a.tags_all)`:                             afterApply,
		`keys(aws_subnet.a.tags)`:                                 afterApply,
		`aws_vpc.a.instance_tenancy`:                              known,
		`aws_vpc.a.region`:                                        known,
		`length(aws_s3_bucket.a.versioning)`:                      afterApply,
		`aws_acm_certificate.a.subject_alternative_names`:         known,
		`length(aws_acm_certificate.c.domain_validation_options)`: afterApply,
		`other_thing.a.id`:                                        afterApply,
		`other_thing.a.name`:                                      known,
		`other_thing.a.size`:                                      doubtful,
		`[for o in aws_acm_certificate.a.domain_validation_options : o.domain_name]`: known,
		`[for o in aws_acm_certificate.b.domain_validation_options : o.domain_name]`: afterApply,
	} {
		p := programOf(t, code+`locals { read = `+expr+` }`).Fresh(defaults)
		got := known
		if worst := p.Top.Block(p.Root.Module.ByAddress["local.read"]).Value().Worst(); worst != nil {
			got = map[value.Why]string{value.AfterApply: afterApply, value.Doubtful: doubtful}[worst.Unknown.Why]
		}
		if got != want {
			t.Errorf("%s is %q, want %q", expr, got, want)
		}
	}
}

func TestUnsetValuesNameWhatProvidersHave(t *testing.T) {
	for resourceType, listed := range unsetValuesByType() {
		declared := schema.Builtin().Lookup(schema.Managed, resourceType)
		for _, name := range listed.unless {
			if declared.Attributes[name] == nil && declared.Blocks[name] == nil && schema.Builtin().Lookup(schema.Managed, name) == nil {
				t.Errorf("%s: %s is neither an argument nor a type", resourceType, name)
			}
		}
		for path := range listed.byPath {
			if schema.BehaviourOf(resourceType, "").Argument(path) == nil {
				t.Errorf("%s.%s was not learnt", resourceType, path)
			}
		}
	}
}
