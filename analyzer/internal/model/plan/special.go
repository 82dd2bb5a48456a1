package plan

import (
	"path"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/schema"
)

// This file has the attributes of which a plan knows more than any schema says.

// echo is the output of terraform_data, which repeats its input once applied, and is never sensitive.
func (i *Instance) echo(attribute *schema.Attribute) *value.Value {
	input, change := i.Field("input"), i.Change()
	switch changed := max(change.Replaces, change.unsettles("output")); {
	case change.isNew() && input.Kind == value.Null, !change.isNew() && changed == value.No:
		return input.Revealed()
	case !change.isNew() && changed == value.Maybe, input.IsOurs() && input.MayBeNull():
		return i.doubtful("output", attribute)
	}
	return i.afterApply("output", &schema.Attribute{Type: input.Type()})
}

// localFile reads the one data source whose answer is in the repository.
func (i *Instance) localFile(name string) *value.Value {
	if i.Block.Config.Type != "local_file" || name != "content" || i.Block.Schema() == nil {
		return nil
	}
	filename, context := i.Part("filename").Value, i.Block.Module.Plan.Context
	if filename.Kind != value.String || path.IsAbs(filename.Text) || len(i.Block.Config.DependsOn) > 0 {
		return nil
	}
	content, err := context.Files.ReadFile(path.Join(context.WorkDir, filename.Text))
	if err != nil {
		return nil
	}
	return value.StringOf(string(content))
}

// certifiedDomains returns the set of all names in a certificate, or nil if it is not known.
func (i *Instance) certifiedDomains() *value.Value {
	name, others := i.Part("domain_name").Value, i.Part("subject_alternative_names").Value
	if name.Kind != value.String || !others.IsKnown() || i.Block.Schema() == nil {
		return nil
	}
	return value.Convert(value.TupleOf(append([]*value.Value{name}, others.Items...)), cty.Set(cty.String))
}

// validationOptions has one item for each domain. For DNS the provider fills in their names at plan time.
func (i *Instance) validationOptions(attribute *schema.Attribute) *value.Value {
	const name = "domain_validation_options"
	domains, method := i.certifiedDomains(), i.Part("validation_method").Value.Text
	switch domain := i.Part("domain_name").Value; {
	case domain.Is(value.AfterApply):
		return i.unknownFrom(domain, name, attribute)
	case method == "EMAIL" && i.Change().isNew():
		return i.afterApply(name, attribute)
	case method != "DNS", domains == nil:
		return nil
	}
	element := attribute.Type.ElementType()
	var options []*value.Value
	for _, domain := range domains.Items {
		option := map[string]*value.Value{}
		for name, ty := range element.AttributeTypes() {
			option[name] = i.computed("domain_validation_options["+domain.Describe()+"]."+name, &schema.Attribute{Type: ty, AfterApply: true})
		}
		option["domain_name"] = domain
		options = append(options, value.ObjectOf(option))
	}
	return value.SetOf(element, options)
}

// providerRegion reads the data source that only repeats the provider's region.
func (i *Instance) providerRegion(name string) *value.Value {
	if i.Block.Config.Type != "aws_region" || !slices.Contains([]string{"id", "name", "region"}, name) || len(i.Arguments().Keys) > 0 {
		return nil
	}
	if region := i.Block.providerSetting("region"); region.Kind == value.String && region.Text != "" {
		return value.StringOf(region.Text)
	}
	return nil
}
