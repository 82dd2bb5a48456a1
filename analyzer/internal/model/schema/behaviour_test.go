package schema

import (
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func TestEffectsOfEdits(t *testing.T) {
	text, unset, unknown := cty.StringVal, cty.NullVal(cty.String), cty.UnknownVal(cty.String)
	for _, c := range []struct {
		argument      string
		before, after cty.Value
		flag          string
		want          Effect
	}{
		{"aws_vpc.cidr_block", text("10.0.0.0/16"), text("10.1.0.0/16"), "", Replaces},
		{"aws_vpc.instance_tenancy", unset, text("default"), "", NoChange},
		{"aws_vpc.instance_tenancy", unset, text("dedicated"), "", Replaces},
		{"aws_vpc.instance_tenancy", text("dedicated"), unset, "", InPlace},
		{"aws_subnet.vpc_id", text("vpc-1"), unknown, "", Replaces},
		{"aws_internet_gateway.vpc_id", text("vpc-1"), unknown, "", InPlace},
		{"aws_subnet.availability_zone", text("eu-west-1a"), unset, "", NoChange},
		{"aws_subnet.availability_zone", unset, text("eu-west-1a"), "", Depends},
		{"aws_ssm_parameter.tier", text("Advanced"), text("Standard"), "", Replaces},
		{"aws_ssm_parameter.tier", text("Standard"), text("Advanced"), "", InPlace},
		{"aws_instance.user_data", text("a"), text("b"), "", InPlace},
		{"aws_instance.user_data", text("a"), text("b"), "user_data_replace_on_change", Replaces},
		{"aws_instance.root_block_device.encrypted", cty.False, cty.True, "", Replaces},
		{"aws_lb_target_group.port", cty.NumberIntVal(80), cty.NumberIntVal(81), "", Replaces},
		{"aws_dynamodb_table.hash_key", text("a"), text("b"), "", Replaces},
		{"aws_sns_topic.name", text("a"), text("b"), "", Replaces},
		{"aws_vpc_security_group_ingress_rule.cidr_ipv4", text("10.0.0.0/8"), text("10.0.0.0/9"), "", InPlace},
		{"aws_vpc_security_group_ingress_rule.cidr_ipv4", text("10.0.0.0/8"), unset, "", Replaces},
		{"aws_route53_zone.name", text("example.com"), text("example.com."), "", NoChange},
		{"azurerm_resource_group.location", text("westeurope"), text("West Europe"), "", NoChange},
		{"azurerm_storage_account.account_replication_type", text("LRS"), text("ZRS"), "", Replaces},
		{"azurerm_storage_account.account_replication_type", text("LRS"), text("GRS"), "", InPlace},
		{"google_compute_disk.size", cty.NumberIntVal(10), cty.NumberIntVal(20), "", InPlace},
		{"google_compute_disk.size", cty.NumberIntVal(20), cty.NumberIntVal(10), "", Replaces},
		{"google_compute_subnetwork.ip_cidr_range", text("10.0.0.0/24"), text("10.0.0.0/16"), "", Depends},
		{"google_compute_subnetwork.network", text("main"), text("projects/p/global/networks/main"), "", Depends},
		{"other_thing.name", text("a"), text("b"), "", NotLearnt},
	} {
		resourceType, path, _ := strings.Cut(c.argument, ".")
		sibling := func(name string) cty.Value { return cty.BoolVal(name == c.flag) }
		if got := BehaviourOf(resourceType, "").Effect(path, c.before, c.after, sibling); got != c.want {
			t.Errorf("%s from %#v to %#v: effect %d, want %d", c.argument, c.before, c.after, got, c.want)
		}
	}
}

func TestAnotherPublishersProviderHasNoBehaviour(t *testing.T) {
	if BehaviourOf("aws_vpc", "example.com/acme/aws") != nil {
		t.Error("it was taken for HashiCorp's")
	}
}
