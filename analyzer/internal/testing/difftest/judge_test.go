package difftest

import (
	"context"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"tfsteady/analyzer"
	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/testing/difftest/oracle"
)

const users = `resource "terraform_data" "user" {
  count = length(local.names)
  input = local.names[count.index]
}

variable "on" {
  default = true
}

resource "terraform_data" "log" {
  count = var.on ? 1 : 0
}

output "log" {
  value = terraform_data.log[0].id
}
`

func usersWith(names, more string) Files {
	return Files{"main.tf": users, "more.tf": "locals {\n  names = " + names + "\n}\n" + more}
}

// saying stands in for the analyzer, so that the judge itself is on trial.
func saying(judge Judge, plan finding.Plan, findings ...finding.Finding) Judge {
	plan.Environment.Root = "."
	judge.Analyze = func(context.Context, fs.FS, fs.FS, analyzer.Options) (*finding.Report, error) {
		return &finding.Report{Findings: findings, Plans: []finding.Plan{plan}}, nil
	}
	return judge
}

func at(level finding.Level, file string, line int, inputs map[string]any) finding.Finding {
	return finding.Finding{Rule: finding.AbsentInstance, Level: level, File: file, Line: line, EndLine: line, Inputs: inputs}
}

func shift(fix []finding.Edit, instances ...string) finding.Finding {
	f := finding.Finding{Rule: finding.IndexShift, Level: finding.Failure, Instances: instances, Environments: []finding.Environment{{}}}
	if fix != nil {
		f.Fix = &finding.Fix{Edits: fix}
	}
	return f
}

func toForEach(input, more string) []finding.Edit {
	return []finding.Edit{
		{File: "main.tf", Line: 2, EndLine: 3, Text: "  for_each = toset(local.names)\n" + input + "\n"},
		{File: "moved.tf", Line: 1, EndLine: 0, Text: more},
	}
}

func TestJudge(t *testing.T) {
	_, judge := open(t, "terraform")
	const (
		user0, user1, log = "terraform_data.user[0]", "terraform_data.user[1]", "terraform_data.log[0]"
		moved             = "moved {\n  from = terraform_data.user[1]\n  to   = terraform_data.user[\"b\"]\n}\n"
		absent            = "output \"a\" {\n  value = terraform_data.user[5].id\n}\n"
		unindexed         = "output \"b\" {\n  value = terraform_data.user.id\n}\n"
	)
	base, shifted, inPlace := usersWith(`["a", "b"]`, ""), usersWith(`["b"]`, ""), usersWith(`["a", "c"]`, "")
	same := finding.Plan{Instances: []string{user0, user1, log}}
	fewer := finding.Plan{Instances: []string{user0, log}, Destroyed: []string{user1}, Updated: []string{user0}}
	edited := func(p finding.Plan) finding.Plan {
		p.Instances = same.Instances
		return p
	}
	for name, test := range map[string]struct {
		head  Files
		judge Judge
		want  []Kind
	}{
		"silence":           {base, saying(judge, same), nil},
		"false failure":     {base, saying(judge, same, at(finding.Failure, "main.tf", 15, nil)), []Kind{FalseFailure}},
		"inputs":            {base, saying(judge, same, at(finding.Warning, "main.tf", 15, map[string]any{"on": false})), nil},
		"bad-inputs":        {base, saying(judge, same, at(finding.Warning, "main.tf", 15, map[string]any{"on": true})), []Kind{BadInputs}},
		"wrong instances":   {base, saying(judge, fewer), []Kind{WrongInstances}},
		"undecided":         {base, saying(judge, finding.Plan{Instances: []string{log}, Undecided: []string{"terraform_data.user"}}), nil},
		"missed error":      {usersWith(`["a", "b"]`, absent), saying(judge, same), []Kind{MissedError}},
		"error behind one":  {usersWith(`["a", "b"]`, absent+unindexed), saying(judge, same, at(finding.Failure, "more.tf", 5, nil), at(finding.Failure, "more.tf", 8, nil)), nil},
		"false behind one":  {usersWith(`["a", "b"]`, unindexed), saying(judge, same, at(finding.Failure, "more.tf", 5, nil), at(finding.Failure, "main.tf", 15, nil)), []Kind{FalseFailure}},
		"missed shift":      {shifted, saying(judge, fewer), []Kind{MissedDisplacement}},
		"shift with no fix": {shifted, saying(judge, fewer, shift(nil, user0, user1)), []Kind{NoFix}},
		"edit in place":     {inPlace, saying(judge, edited(finding.Plan{Updated: []string{user1}}), shift(nil, user1)), []Kind{FalseFailure}},
		"missed update":     {inPlace, saying(judge, same), []Kind{WrongAction}},
		"false replacement": {inPlace, saying(judge, edited(finding.Plan{Replaced: []finding.Replacement{{Address: user1}}})), []Kind{WrongAction}},
		"unsure":            {inPlace, saying(judge, edited(finding.Plan{Unsure: []string{user1}})), []Kind{UnsureAction}},
		"safe fix":          {shifted, saying(judge, fewer, shift(toForEach("  input    = each.key", moved), user1)), nil},
		"fix with no move":  {shifted, saying(judge, fewer, shift(toForEach("  input    = each.key", ""), user1)), []Kind{UnsafeFix}},
		"fix of the value":  {shifted, saying(judge, fewer, shift(toForEach("  input    = upper(each.key)", moved), user1)), []Kind{UnsafeFix}},
		"fix that fails":    {shifted, saying(judge, fewer, shift(toForEach("  input    = count.index", moved), user1)), []Kind{UnsafeFix}},
		"unformatted fix":   {shifted, saying(judge, fewer, shift(toForEach("  input = each.key", moved), user1)), []Kind{UnsafeFix}},
	} {
		t.Run(name, func(t *testing.T) {
			result, err := test.judge.Compare(t.Context(), Change{Base: base, Head: test.head})
			var got []Kind
			for _, d := range result.Disagreements {
				got = append(got, d.Kind)
			}
			if err != nil || !slices.Equal(got, test.want) || result.Tally[Hidden] > 0 {
				t.Errorf("got %v, %v and the error %v, want %v", result.Disagreements, result.Tally[Hidden], err, test.want)
			}
		})
	}
}

func TestShrunkCaseReplays(t *testing.T) {
	engine, judge := open(t, "terraform")
	judge = saying(judge, finding.Plan{})
	change := Change{Base: usersWith(`["a"]`, ""), Head: usersWith(`["a"]`, "output \"a\" {\n  value = terraform_data.user[5].id\n}\n")}
	small := judge.Shrink(t.Context(), change, Disagreement{Kind: MissedError, Topic: "Invalid index"})
	if text := small.Base["main.tf"] + small.Head["main.tf"]; strings.Contains(text, "log") || !strings.Contains(text, "user") {
		t.Errorf("shrunk to %v", small)
	}
	c, live, err := judge.Record(t.Context(), engine, small)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := c.Write(dir); err != nil {
		t.Fatal(err)
	}
	if c, err = ReadCase(dir); err != nil {
		t.Fatal(err)
	}
	judge.Oracle = c.Recording
	replayed, err := judge.Compare(t.Context(), c.Change)
	if err != nil || len(live.Disagreements) != 1 || !slices.Equal(replayed.Disagreements, live.Disagreements) {
		t.Errorf("replayed %v and the error %v, want %v", replayed.Disagreements, err, live.Disagreements)
	}
}

func TestAFixThatLeavesAnInstanceDisturbedIsUnsafe(t *testing.T) {
	_, judge := open(t, "terraform")
	const moved = "moved {\n  from = terraform_data.user[1]\n  to   = terraform_data.user[\"b\"]\n}\n"
	named := func(name string) string {
		return "resource \"terraform_data\" \"" + name + "\" {\n  input = \"db\"\n}\n"
	}
	judge = saying(judge, finding.Plan{}, shift(toForEach("  input    = each.key", moved), "terraform_data.user[1]"))
	result, err := judge.Compare(t.Context(), Change{Base: usersWith(`["a", "b"]`, named("old")), Head: usersWith(`["b"]`, named("new"))})
	if err != nil || result.Tally[Measure(UnsafeFix)] != 1 || result.Tally[LeftDisturbed] != 1 {
		t.Errorf("got %v and the error %v", result.Disagreements, err)
	}
}

func TestOnlyWhatHoldsForEveryOutsideValueMustBeFound(t *testing.T) {
	_, judge := open(t, "terraform")
	judge = saying(judge, finding.Plan{Undecided: []string{"terraform_data.user", "terraform_data.log"}})
	const outside = `jsondecode(file("names.json"))`
	var worlds []Files
	for _, names := range []string{`["a", "b"]`, `["c"]`, `["a", "b", "c"]`, `[]`} {
		worlds = append(worlds, Files{"names.json": names})
	}
	reading := func(index string) Files {
		return usersWith(outside, "output \"a\" {\n  value = terraform_data.user["+index+"].id\n}\n")
	}
	for name, test := range map[string]struct {
		head Files
		want Measure
	}{
		"an index that some lists have": {reading("2"), Unknowable},
		"an index that no list has":     {reading("-1"), Measure(MissedError)},
		"a shift of some lists":         {usersWith("reverse("+outside+")", ""), Unknowable},
		"a shift of every list":         {usersWith(`concat(["z"], `+outside+")", ""), Measure(MissedDisplacement)},
	} {
		result, err := judge.Compare(t.Context(), Change{Base: usersWith(outside, ""), Head: test.head, Outside: worlds})
		if tally := result.Tally; err != nil || tally[test.want] != 1 || tally[Unknowable]+len(result.Disagreements) != 1 {
			t.Errorf("%s: got %v and the error %v, want %s", name, result.Disagreements, err, test.want)
		}
	}
}

func TestAFixThatHoldsOnlyForTodaysInputsIsUnsafe(t *testing.T) {
	_, judge := open(t, "terraform")
	always := at(finding.Notice, "main.tf", 11, nil)
	always.Fix = &finding.Fix{Edits: []finding.Edit{{File: "main.tf", Line: 11, EndLine: 11, Text: "  count = 1\n"}}}
	files := Files{"main.tf": strings.Replace(users, "terraform_data.log[0].id", "1", 1), "more.tf": usersWith("[]", "")["more.tf"]}
	for inputs, want := range map[string]int{"on = true\n": 0, "on = false\n": 1} {
		result, err := saying(judge, finding.Plan{}, always).Compare(t.Context(), Change{Base: files, Head: files, OtherInputs: inputs})
		if err != nil || result.Tally[Measure(UnsafeFix)] != want {
			t.Errorf("%q: got %v and the error %v", inputs, result.Disagreements, err)
		}
	}
}

func TestAFixIsNotToBlameForWhatFollowsAnotherEdit(t *testing.T) {
	_, judge := open(t, "terraform")
	const moved = "moved {\n  from = terraform_data.user[1]\n  to   = terraform_data.user[\"b\"]\n}\n"
	network := func(cidr string) string {
		return "resource \"terraform_data\" \"network\" {\n  input = \"" + cidr + "\"\n}\n" +
			"resource \"terraform_data\" \"vm\" {\n  lifecycle {\n    replace_triggered_by = [terraform_data.network]\n  }\n}\n"
	}
	judge = saying(judge, finding.Plan{}, shift(toForEach("  input    = each.key", moved), "terraform_data.user[1]"))
	result, err := judge.Compare(t.Context(), Change{Base: usersWith(`["a", "b"]`, network("x")), Head: usersWith(`["b"]`, network("y"))})
	if err != nil || result.Tally[Measure(UnsafeFix)] != 0 || result.Tally[Following] != 1 {
		t.Errorf("got %v and the error %v", result.Disagreements, err)
	}
}

func TestAFixIsNotToBlameForWhatOutsideValuesDecide(t *testing.T) {
	_, judge := open(t, "terraform")
	const outside = `jsondecode(file("names.json"))`
	worlds := []Files{{"names.json": `["a", "b"]`}, {"names.json": `["c"]`}, {"names.json": `[]`}}
	const broken = "output \"a\" {\n  value = terraform_data.log[1].id\n}\n"
	for name, test := range map[string]struct {
		before, after, fixed string
		want                 Measure
	}{
		"head reverses a list from outside": {outside, "reverse(" + outside + ")", "reverse(" + outside + ")", LeftOutside},
		"the fix reverses it":               {outside, outside, "reverse(" + outside + ")", Measure(UnsafeFix)},
		"head reverses a list of its own":   {`["a", "b"]`, `["b", "a"]`, `["b", "a"]`, Measure(UnsafeFix)},
	} {
		absent := at(finding.Failure, "more.tf", 5, nil)
		absent.Fix = &finding.Fix{Edits: []finding.Edit{
			{File: "more.tf", Line: 2, EndLine: 2, Text: "  names = " + test.fixed + "\n"},
			{File: "more.tf", Line: 5, EndLine: 5, Text: "  value = null\n"},
		}}
		result, err := saying(judge, finding.Plan{}, absent).Compare(t.Context(), Change{Base: usersWith(test.before, ""), Head: usersWith(test.after, broken), Outside: worlds})
		if tally := result.Tally; err != nil || tally[test.want] != 1 || tally[LeftOutside]+tally[Measure(UnsafeFix)] != 1 {
			t.Errorf("%s: got %v and the error %v, want %s", name, result.Disagreements, err, test.want)
		}
	}
}

func TestAFixIsNotToBlameWhereSeveralBecomeOne(t *testing.T) {
	_, judge := open(t, "terraform")
	reader := func(keys string) string {
		return "resource \"terraform_data\" \"reader\" {\n  " + keys + "\n\n  input = \"same\"\n}\n"
	}
	absent := at(finding.Failure, "more.tf", 5, nil)
	absent.Fix = &finding.Fix{Edits: []finding.Edit{{File: "more.tf", Line: 5, EndLine: 5, Text: "  value = null\n"}}}
	head := usersWith("[]", "output \"a\" {\n  value = terraform_data.log[1].id\n}\n"+reader("count = 1"))
	for keys, want := range map[string]Measure{`["a", "b"]`: Merged, `["a"]`: Measure(UnsafeFix)} {
		result, err := saying(judge, finding.Plan{}, absent).Compare(t.Context(), Change{Base: usersWith("[]", reader("for_each = toset("+keys+")")), Head: head})
		if tally := result.Tally; err != nil || tally[want] != 1 || tally[Merged]+tally[Measure(UnsafeFix)] != 1 {
			t.Errorf("%s: got %v and the error %v, want %s", keys, result.Disagreements, err, want)
		}
	}
}

// slowFor is an engine that runs out of time wherever a file has some contents.
type slowFor struct {
	Oracle
	name, text string
}

func (s slowFor) Ask(ctx context.Context, q oracle.Question) (oracle.Answer, error) {
	if q.Files[s.name] == s.text {
		return oracle.Answer{}, context.DeadlineExceeded
	}
	return s.Oracle.Ask(ctx, q)
}

func TestOutsideValuesThatTakeTooLongExcuseNothing(t *testing.T) {
	_, judge := open(t, "terraform")
	judge = saying(judge, finding.Plan{Undecided: []string{"terraform_data.user", "terraform_data.log"}})
	const outside, long = `jsondecode(file("names.json"))`, `["a", "b", "c"]`
	judge.Oracle = slowFor{judge.Oracle, "names.json", long}
	result, err := judge.Compare(t.Context(), Change{
		Base: usersWith(outside, ""), Head: usersWith(outside, "output \"a\" {\n  value = terraform_data.user[2].id\n}\n"),
		Outside: []Files{{"names.json": `["a"]`}, {"names.json": long}, {"names.json": `[]`}},
	})
	if err != nil || result.Tally[TooSlow] != 1 || result.Tally[Measure(MissedError)] != 1 {
		t.Errorf("got %v and the error %v", result.Tally, err)
	}
}

func TestAFixIsNotToBlameForWhatNoMoveWouldSave(t *testing.T) {
	_, judge := open(t, "terraform")
	const moved = "moved {\n  from = terraform_data.user[1]\n  to   = terraform_data.user[\"b\"]\n}\n"
	judge = saying(judge, finding.Plan{}, shift(toForEach("  input    = each.key", moved), "terraform_data.user[1]"))
	for argument, want := range map[string]Measure{"triggers_replace": PastSaving, "input": Measure(UnsafeFix)} {
		named := func(name, size string) string {
			return "resource \"terraform_data\" \"" + name + "\" {\n  " + argument + " = { name = \"db\", size = " + size + " }\n}\n"
		}
		result, err := judge.Compare(t.Context(), Change{Base: usersWith(`["a", "b"]`, named("old", "1")), Head: usersWith(`["b"]`, named("new", "2"))})
		if tally := result.Tally; err != nil || tally[want] != 1 || tally[PastSaving]+tally[Measure(UnsafeFix)] != 1 {
			t.Errorf("%s: got %v and the error %v, want %s", argument, result.Disagreements, err, want)
		}
	}
}

func TestAFixMayGiveANullAnotherType(t *testing.T) {
	_, judge := open(t, "terraform")
	reader := func(link string) string {
		return "resource \"terraform_data\" \"a\" {\n  input = { link = " + link + " }\n}\n"
	}
	const absent = "false ? terraform_data.log[1].id : null"
	for link, want := range map[string]Measure{"false ? terraform_data.log[0].id : null": Retyped, `""`: Measure(UnsafeFix)} {
		notice := at(finding.Notice, "more.tf", 5, nil)
		notice.Fix = &finding.Fix{Edits: []finding.Edit{{File: "more.tf", Line: 4, EndLine: 6, Text: reader(link)}}}
		result, err := saying(judge, finding.Plan{}, notice).Compare(t.Context(), Change{Base: usersWith("[]", ""), Head: usersWith("[]", reader(absent))})
		if tally := result.Tally; err != nil || tally[want] != 1 || tally[Retyped]+tally[Measure(UnsafeFix)] != 1 {
			t.Errorf("%s: got %v and the error %v, want %s", link, result.Disagreements, err, want)
		}
	}
}

func TestANullOfAnotherTypeMayReplaceNothing(t *testing.T) {
	_, judge := open(t, "terraform")
	reader := func(index string) string {
		return "resource \"terraform_data\" \"a\" {\n  triggers_replace = { link = false ? terraform_data.log[" + index + "].id : null }\n}\n"
	}
	notice := at(finding.Notice, "more.tf", 5, nil)
	notice.Fix = &finding.Fix{Edits: []finding.Edit{{File: "more.tf", Line: 4, EndLine: 6, Text: reader("0")}}}
	result, err := saying(judge, finding.Plan{}, notice).Compare(t.Context(), Change{Base: usersWith("[]", reader("1")), Head: usersWith(`["a"]`, reader("1"))})
	if err != nil || result.Tally[Measure(UnsafeFix)] != 1 {
		t.Errorf("got %v and the error %v", result.Tally, err)
	}
}

func TestAMoveToNowhereDoesNotUndoANewKindOfKey(t *testing.T) {
	_, judge := open(t, "terraform")
	queue := func(keys, input string) string {
		return "resource \"terraform_data\" \"queue\" {\n  " + keys + "\n  input = \"" + input + "\"\n}\n"
	}
	const moved = "moved {\n  from = terraform_data.queue[0]\n  to   = terraform_data.queues\n}\n"
	judge = saying(judge, finding.Plan{}, shift(nil, "terraform_data.queue[0]"))
	for keys, want := range map[string]Measure{`for_each = toset(["a"])`: Misled, "count = 0": Measure(FalseFailure)} {
		result, err := judge.Compare(t.Context(), Change{Base: usersWith("[]", queue("count = 1", "old")), Head: usersWith("[]", queue(keys, "new")+moved)})
		if tally := result.Tally; err != nil || tally[want] != 1 || tally[Misled]+tally[Measure(FalseFailure)] != 1 {
			t.Errorf("%s: got %v and the error %v, want %s", keys, result.Disagreements, err, want)
		}
	}
}

func TestAFixIsNotToBlameForAPreconditionThatHeadFailsToo(t *testing.T) {
	_, judge := open(t, "terraform")
	outputs := func(value, condition string) string {
		return "output \"a\" {\n  value = " + value + "\n}\n" +
			"output \"b\" {\n  value = 1\n  precondition {\n    condition     = " + condition + "\n    error_message = \"No.\"\n  }\n}\n"
	}
	for condition, want := range map[string]Measure{"!var.on": LeftOther, "var.on": Measure(UnsafeFix)} {
		misuse := at(finding.Failure, "more.tf", 5, nil)
		misuse.Fix = &finding.Fix{Edits: []finding.Edit{{File: "more.tf", Line: 4, EndLine: 13, Text: outputs("null", "!var.on")}}}
		head := usersWith("[]", outputs("terraform_data.log.id", condition))
		result, err := saying(judge, finding.Plan{}, misuse).Compare(t.Context(), Change{Base: usersWith("[]", ""), Head: head})
		if tally := result.Tally; err != nil || tally[want] != 1 || tally[LeftOther]+tally[Measure(UnsafeFix)] != 1 {
			t.Errorf("%s: got %v and the error %v, want %s", condition, result.Disagreements, err, want)
		}
	}
}
