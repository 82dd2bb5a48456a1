package config

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/base/budget"
	"tfsteady/analyzer/internal/base/tree"
)

// linker resolves the calls below one root.
type linker struct {
	*Resolver
	installed []installedModule
	// private has the nodes that hold for this root alone.
	private map[place]linked
	stack   []place
	calls   int
}

// linked is a node and who else may use it.
type linked struct {
	node   *Node
	height int
	reach  reach
	// packageID is that of the remote package which a call leads into.
	packageID string
}

type reach uint8

const (
	everywhere reach = iota
	thisRoot         // it rests on what the root has installed, or on where a cycle was cut
	thisCall         // a source below it uses a variable
)

func (l *linker) link(at place, scope *Static) linked {
	module := scope.Module
	result := linked{node: &Node{Module: module, Remote: at.prefix != "", Unpinned: at.unpinned}}
	if len(module.Problems) > 0 {
		return result
	}
	result.node.Children, result.node.Missing = map[string]*Node{}, map[string]Unread{}
	l.stack = append(l.stack, at)
	for _, call := range module.Calls() {
		child, err := l.follow(at, scope, call)
		result.reach, result.node.Calls = max(result.reach, child.reach), result.node.Calls+1
		if err != nil {
			_, isAbsent := errors.AsType[absentError](err)
			result.node.Missing[call.Name] = Unread{Reason: err.Error(), Package: child.packageID, IsAbsent: isAbsent}
			if blocked, ok := errors.AsType[*blockedError](err); ok && at.prefix == "" {
				result.node.Problems = append(result.node.Problems, blocked.problems...)
			}
			continue
		}
		result.node.Children[call.Name] = child.node
		result.height, result.node.Calls = max(result.height, child.height+1), min(result.node.Calls+child.node.Calls, MaxCalls+1)
	}
	l.stack = l.stack[:len(l.stack)-1]
	return result
}

// follow resolves one call. The result's reach and packageID hold with an error too.
func (l *linker) follow(from place, scope *Static, call *Block) (linked, error) {
	source, version, reach := call.SourceText, call.VersionText, everywhere
	if l.calls++; l.calls > MaxCalls {
		return linked{reach: thisRoot}, blockedAt(call, budget.PastLimit(MaxCalls, "module calls"))
	}
	if !hasSource(call) {
		source, version, reach = scope.Text(call.Source), scope.Text(call.Version), thisCall
		if source == "" || version == "" && call.Version != nil && !scope.Value(call.Version.Expr).IsNull() {
			return linked{reach: reach}, errors.New("its source depends on a value that the repository does not settle")
		}
	}
	if !IsLocalSource(source) && len(l.installed) > 0 {
		reach = max(reach, thisRoot)
	}
	var child linked
	at, err := l.locate(from, source, version)
	if err == nil {
		child, err = l.enter(at, scope, call)
	}
	child.reach, child.packageID = max(child.reach, reach), strings.TrimSuffix(at.prefix, endOfPackage)
	return child, err
}

func (l *linker) enter(at place, scope *Static, call *Block) (linked, error) {
	if slices.Contains(l.stack, at) {
		return linked{reach: thisRoot}, blockedAt(call, fmt.Errorf("the calls of %s lead back to it", at.prefix+at.dir))
	}
	if len(l.stack) > maxCallDepth {
		return linked{reach: thisRoot}, blockedAt(call, budget.PastLimit(maxCallDepth, "nested module calls"))
	}
	if known, ok := l.private[at]; ok && (known.reach == thisRoot || l.fits(known)) {
		return known, nil
	}
	if known, ok := l.shared.Load(at); ok && len(l.installed) == 0 && l.fits(known.(linked)) {
		return known.(linked), nil
	}
	module := l.module(at)
	if module == nil {
		return linked{}, errNoFiles(at)
	}
	if len(module.Problems) > 0 {
		return linked{}, unparsed(module)
	}
	result := l.link(at, scope.Called(call, module))
	if result.reach == everywhere {
		known, _ := l.shared.LoadOrStore(at, result)
		result = known.(linked)
	}
	if result.reach != thisCall {
		l.private[at] = result
	}
	return result, nil
}

func (l *linker) fits(known linked) bool {
	return len(l.stack)+known.height <= maxCallDepth
}

func (l *linker) locate(from place, source, version string) (place, error) {
	at := from
	var err error
	if IsLocalSource(source) {
		at.dir = LocalPath(from.dir, source)
	} else if at.origin, at.dir, err = l.remote(source, version); err != nil {
		return at, err
	}
	at.unpinned = at.unpinned || from.unpinned
	resolved, err := at.tree.Resolve(at.dir)
	switch {
	case errors.Is(err, tree.ErrOutside):
		return at, errOutside(at, source)
	case errors.Is(err, fs.ErrNotExist):
		return at, absentError{fmt.Errorf("the folder %s does not exist", at.prefix+at.dir)}
	}
	at.dir = resolved
	return at, err
}

func errOutside(at place, source string) error {
	if at.prefix != "" {
		return fmt.Errorf("its source %s is outside its package", source)
	}
	return fmt.Errorf("its source %s is outside the analysed folder, which should be the top of the repository", source)
}

// blockedError is a reason under Node.Missing that must not read as a pass.
type blockedError struct {
	reason   string
	problems []finding.Skip
}

func (e *blockedError) Error() string { return e.reason }

func blockedAt(call *Block, cause error) error {
	problem := problemAt(call.Source.Range, "%v", cause)
	problem.PastLimit = errors.Is(cause, budget.ErrPastLimit)
	return &blockedError{problem.Reason, []finding.Skip{problem}}
}

// unparsed blocks only for the analysed tree: a pull request cannot mend a remote module.
func unparsed(module *Module) error {
	first := module.Problems[0]
	reason := fmt.Sprintf("%s:%d: %s", first.File, first.Line, first.Reason)
	if module.Prefix != "" {
		return errors.New(reason)
	}
	return &blockedError{reason, module.Problems}
}
