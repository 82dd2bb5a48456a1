package config

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/base/budget"
)

// assemble joins a folder's files. It never changes their blocks, which other
// modules share: one that must differ is copied.
func assemble(sources []source, budgets budget.Discovery) *Content {
	blocks := 0
	for _, s := range sources {
		blocks += len(s.blocks)
	}
	a := assembly{
		Content: &Content{
			Sources: map[string][]byte{}, Extents: map[string][]hcl.Range{}, ByAddress: make(map[string]*Block, blocks), ProviderSources: map[string]string{},
		},
		imports: map[string]int{},
	}
	for _, s := range sources {
		if !s.override {
			a.add(s.file)
		}
	}
	for _, s := range sources {
		if s.override {
			a.override(s.file)
		}
	}
	a.settleSources(budgets)
	return a.Content
}

type assembly struct {
	*Content
	// imports has the number of blocks for each target.
	imports map[string]int
}

func (a *assembly) include(f *file) {
	a.Sources[f.name], a.Extents[f.name] = f.content, f.extents
	a.Moves = append(a.Moves, f.moves...)
	a.Removals = append(a.Removals, f.removals...)
	a.Problems, a.Repeats = append(a.Problems, f.problems...), append(a.Repeats, f.repeats...)
	maps.Copy(a.ProviderSources, f.providerSources)
	a.ProviderVersions = append(a.ProviderVersions, f.providerVersions...)
	if f.backend != "" {
		a.Backend, a.BackendText = true, f.backend
	}
	a.FileCalls = append(a.FileCalls, f.fileCalls...)
	a.ReadsFiles = len(a.FileCalls) > 0
	a.ReadsWorkspace = a.ReadsWorkspace || f.readsWorkspace
}

func (a *assembly) add(f *file) {
	a.include(f)
	a.RequiredVersions = append(a.RequiredVersions, f.requiredVersions...)
	for _, block := range f.blocks {
		if block.Kind == Import {
			block = a.numberImport(block)
		}
		if first := a.ByAddress[block.Address]; first != nil {
			a.Problems = append(a.Problems, problemAt(block.Header, "%s is declared twice, first at %s:%d",
				block.Address, first.Header.Filename, first.Header.Start.Line))
			continue
		}
		a.put(block)
	}
}

func (a *assembly) numberImport(block *Block) *Block {
	a.imports[block.Address]++
	if count := a.imports[block.Address]; count > 1 {
		repeat := *block
		repeat.Address += "#" + strconv.Itoa(count)
		return &repeat
	}
	return block
}

// put adds a block, or replaces the one that has its address.
func (a *assembly) put(block *Block) {
	if old := a.ByAddress[block.Address]; old != nil {
		a.Blocks[slices.Index(a.Blocks, old)] = block
	} else {
		a.Blocks = append(a.Blocks, block)
	}
	a.ByAddress[block.Address] = block
}

func (a *assembly) override(f *file) {
	// After a syntax error, the block to override may be in the file that was lost.
	intact := len(a.Problems) == 0
	a.include(f)
	if len(f.requiredVersions) > 0 {
		a.RequiredVersions = slices.Clone(f.requiredVersions)
	}
	for _, local := range f.blocks {
		if a.ByAddress[local.Address] == nil && intact {
			a.Problems = append(a.Problems, problemAt(local.Header, "there is no %s to override", local.Address))
		}
		a.put(local)
	}
	for _, syntax := range f.overrides {
		if intact {
			a.overrideBlock(syntax)
		}
	}
}

func (a *assembly) overrideBlock(syntax *hclsyntax.Block) {
	if len(syntax.Labels) == 0 || syntax.Type == "check" {
		a.Problems = append(a.Problems, problemAt(syntax.DefRange(), "a %s block cannot stand in an override file", syntax.Type))
		return
	}
	address := addressOf(syntax)
	if original := a.ByAddress[address]; original != nil && original.syntax != nil {
		merged := *original.syntax
		merged.Body = mergeBodies(merged.Body, syntax.Body)
		if merged.Body.Attributes["count"] != nil { // Terraform accepts both after a merge, and takes count
			delete(merged.Body.Attributes, "for_each")
		}
		syntax = &merged
	} else if address != "provider."+syntax.Labels[0] { // a default provider exists without a block
		a.Problems = append(a.Problems, problemAt(syntax.DefRange(), "there is no %s to override", address))
		return
	}
	var decoded file
	decoded.decodeDeclaration(syntax)
	a.Problems, a.Repeats = append(a.Problems, decoded.problems...), append(a.Repeats, decoded.repeats...)
	a.put(decoded.blocks[0])
}

// mergeBodies replaces arguments by name and nested blocks by type. Only
// lifecycle is merged argument by argument.
func mergeBodies(original, override *hclsyntax.Body) *hclsyntax.Body {
	merged := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}, SrcRange: original.SrcRange, EndRange: original.EndRange}
	maps.Copy(merged.Attributes, original.Attributes)
	replaced := map[string]bool{}
	for _, block := range override.Blocks {
		replaced[generatedType(block)] = true
		delete(merged.Attributes, generatedType(block)) // JSON writes nested blocks as arguments
	}
	maps.Copy(merged.Attributes, override.Attributes)
	var lifecycle *hclsyntax.Body
	for _, block := range original.Blocks {
		if block.Type == "lifecycle" {
			lifecycle = block.Body
		}
		if name := generatedType(block); !replaced[name] && override.Attributes[name] == nil {
			merged.Blocks = append(merged.Blocks, block)
		}
	}
	for _, block := range override.Blocks {
		if block.Type == "lifecycle" && lifecycle != nil {
			both := *block
			both.Body = mergeBodies(lifecycle, block.Body)
			block = &both
		}
		merged.Blocks = append(merged.Blocks, block)
	}
	return merged
}

func generatedType(block *hclsyntax.Block) string {
	if block.Type == "dynamic" && len(block.Labels) > 0 {
		return block.Labels[0]
	}
	return block.Type
}

// settleSources works out the sources and versions that come from locals alone.
func (a *assembly) settleSources(budgets budget.Discovery) {
	scope := &Static{Module: &Module{Content: a.Content}, Budgets: budgets}
	for _, call := range a.Calls() {
		if !hasSource(call) {
			settled := *call
			settled.SourceText, settled.VersionText = scope.Text(call.Source), scope.Text(call.Version)
			a.put(&settled)
		}
	}
	for _, call := range a.Calls() {
		if host, dir := a.downloaderOf(call); host != nil {
			settled := *call
			settled.SourceText, settled.VersionText = withSubdir(host.SourceText, dir), host.VersionText
			a.put(&settled)
		}
	}
}

// downloaderOf returns the call whose package another one takes a folder of, by the path at which init installs it.
func (a *assembly) downloaderOf(call *Block) (host *Block, dir string) {
	below, isInstalled := strings.CutPrefix(LocalPath(".", call.SourceText), installFolder)
	name, dir, _ := strings.Cut(below, "/")
	host = a.ByAddress["module."+name]
	if !isInstalled || host == nil || !hasSource(host) || IsLocalSource(host.SourceText) {
		return nil, ""
	}
	return host, dir
}

func hasSource(call *Block) bool {
	return call.SourceText != "" && (call.Version == nil || call.VersionText != "")
}
