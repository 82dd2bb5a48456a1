package rules

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/internal/english"
)

var _ = define(Rule{ID: finding.ForcedReplacement, Level: finding.Warning, Run: func(p *Pass) []*Result {
	told := map[[3]string]bool{}
	for _, earlier := range p.Earlier() {
		for _, name := range earlier.Instances {
			for _, environment := range earlier.Environments {
				key := [3]string{name, environment.Name, environment.Workspace}
				told[key] = told[key] || !earlier.Hidden
			}
		}
	}
	judge := func(scenario *rootplan.Scenario) []*Result { return p.replacementsOfData(scenario, told) }
	results := p.inEachScenario(judge)
	results = append(results, p.inEachSelection(results, judge)...)
	return append(results, p.unlistedReplacements(results)...)
}})

const ifMeant = " If the replacement is meant, save the data first, and accept it with a tfsteady:ignore comment."

// unlistedReplacements is about blocks whose keys come from outside the repository, and whose every instance is replaced.
func (p *Pass) unlistedReplacements(listed []*Result) []*Result {
	if !p.judgesPossible() {
		return nil
	}
	isTold := map[*config.Block]bool{}
	for _, earlier := range p.Earlier() {
		if earlier.Block != nil && !earlier.Hidden && earlier.Level != finding.Notice {
			isTold[earlier.Block.Config] = true
		}
	}
	for _, result := range listed {
		isTold[result.Block.Config] = true
	}
	var results gathered
	for _, scenario := range p.Scenarios() {
		scenario.WalkReached(func(block *plan.Block) {
			sample := block.Expansion().Sample
			if sample == nil || block.Config.Kind != config.Managed || isTold[block.Config] || !p.holdsData(sample) {
				return
			}
			if loss := p.Change(scenario).LossOf(block); loss != nil && len(loss.ForcedBy) > 0 {
				message := "This change replaces any instances that " + block.Path().String() + " has, by the edit to " + english.List(loss.ForcedBy) + ". "
				result := p.blockResult(finding.Warning, block, message+p.whyUndecided(loss.Old))
				result.Remedy = "To keep them and their data, undo the edit." + ifMeant
				p.addEdits(result, scenario.Environment, plan.Vertex{Block: block})
				results.add(result, scenario)
			}
		})
	}
	return results
}

// replacementsOfData leaves out what another finding has told, by instance, environment and workspace.
func (p *Pass) replacementsOfData(scenario *rootplan.Scenario, told map[[3]string]bool) (results []*Result) {
	var blocks [][]*plan.Instance
	for _, instance := range p.Changed(scenario) {
		if instance.Change().Action != plan.Replaced || !p.holdsData(instance) || IsPerpetual(instance) ||
			told[[3]string{instance.Prior().Was.String(), scenario.Environment.Name, scenario.Workspace}] {
			continue
		}
		if last := len(blocks) - 1; last >= 0 && blocks[last][0].Block == instance.Block {
			blocks[last] = append(blocks[last], instance)
		} else {
			blocks = append(blocks, []*plan.Instance{instance})
		}
	}
	for _, instances := range blocks {
		first, n := instances[0], len(instances)
		message := "This change replaces " + andOthers(first.Address(), n) + ", because " + p.WhyReplaced(first) + "."
		if !isKeptOnDestroy(first) {
			message += english.ByNumber(n, " Terraform will destroy it with its data, and create a new one.", " Terraform will destroy them with their data, and create new ones.")
		}
		result := p.replacementResult(scenario, finding.Warning, first, message)
		for _, instance := range instances {
			result.Instances = append(result.Instances, instance.Prior().Was.String())
		}
		result.Remedy = waysToKeep(first) + ifMeant
		results = append(results, result)
	}
	return results
}

//go:embed data_types.txt
var dataTypesFile string

var dataTypes = sync.OnceValue(func() map[string]bool {
	types := map[string]bool{}
	for line := range strings.Lines(dataTypesFile) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			types[line] = true
		}
	}
	return types
})

func (p *Pass) holdsData(instance *plan.Instance) bool {
	resourceType := instance.Block.Config.Type
	switch resourceType {
	case "google_bigquery_table":
		if instance.Part("view").Value.Kind != value.Null {
			return false
		}
	case "google_compute_disk":
		if slices.Equal(instance.Change().ForcedBy(), []string{"image"}) {
			return false // that is how a boot disk is upgraded
		}
	}
	return dataTypes()[resourceType] || slices.ContainsFunc(p.DataTypes, func(pattern string) bool {
		start, isOpen := strings.CutSuffix(pattern, "*")
		return pattern == resourceType || isOpen && strings.HasPrefix(resourceType, start)
	})
}

// isKeptOnDestroy reports whether the code may tell the provider to leave the old object where it is.
func isKeptOnDestroy(instance *plan.Instance) bool {
	return slices.ContainsFunc([]string{"skip_destroy", "deletion_policy", "archive_on_destroy"}, func(name string) bool {
		given := instance.Part(name).Value
		return given.Kind != value.Null && given.AsText() != "false" && given.Text != "DELETE"
	})
}
