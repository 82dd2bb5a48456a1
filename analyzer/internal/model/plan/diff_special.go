package plan

import (
	"regexp"
	"slices"
	"strings"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/schema"
)

// This file has the edits whose effect turns on the cloud's API or on another argument, which the learnt table cannot say.

// instanceFamily takes the letters after an EC2 type's generation. A first "g" stands for Arm.
var instanceFamily = regexp.MustCompile(`^(?:[cgimprtxz]|im|is|inf|trn|hpc)\d+([a-z]*)(?:-flex)?\.`)

// special returns the effect of such an edit, or NotLearnt for any other, and what it makes unknown.
func (c *comparison) special(path string, before, after *value.Value) (effect schema.Effect, unsettles []string) {
	switch c.now.Block.Config.Type + "." + path {
	case "aws_instance.instance_type":
		was, is := instanceFamily.FindStringSubmatch(before.Text), instanceFamily.FindStringSubmatch(after.Text)
		if was != nil && is != nil && strings.HasPrefix(was[1], "g") == strings.HasPrefix(is[1], "g") {
			return schema.InPlace, []string{"public_dns", "public_ip"}
		}
	case "aws_vpc_endpoint.private_dns_enabled":
		if kind := c.now.Part("vpc_endpoint_type").Value; kind.Text == "Interface" && before.Kind != value.Null && after.Kind != value.Null {
			return schema.InPlace, nil
		} else if kind.Kind == value.Unknown {
			return schema.Depends, nil
		}
	case "aws_security_group_rule.from_port", "aws_security_group_rule.to_port", "aws_network_acl_rule.from_port", "aws_network_acl_rule.to_port":
		if protocol := c.now.Part("protocol").Value; protocol.Kind == value.Unknown || slices.Contains([]string{"-1", "all"}, strings.ToLower(protocol.AsText())) {
			return schema.Depends, nil
		}
	case "aws_eks_cluster.compute_config.node_role_arn":
		if after.Kind == value.Null { // the table was learnt with no node pools
			return schema.Depends, nil
		}
	case "aws_acm_certificate.subject_alternative_names":
		// The provider adds the certificate's own name.
		if old := c.old.Instance; old != nil && after.Kind != value.Null && old.certifiedDomains() != nil && c.now.certifiedDomains() != nil {
			if c.isSame(old.certifiedDomains(), c.now.certifiedDomains()) {
				return schema.NoChange, nil
			}
			return schema.Replaces, nil
		}
		return schema.Depends, nil
	}
	return schema.NotLearnt, nil
}
