package pairing

import (
	"fmt"
	"strings"
	"testing"

	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/analyzer/internal/testing/plantest"
)

// outside declares what every test may read from outside the repository.
const outside = `
variable "list" { type = list(string) }
variable "other" { type = list(string) }
variable "names" { type = set(string) }
variable "table" { type = map(string) }
variable "flag" { type = bool }
variable "n" { type = number }
variable "env" { type = string }
variable "untyped" {}
data "terraform_remote_state" "net" { backend = "local" }
`

func changeOf(t *testing.T, code string) *Change {
	t.Helper()
	base := plantest.Base(t, outside+code).Apply(plantest.Defaults)
	return Compare(plantest.Head(t, outside+code).Over(base.State(), plantest.Defaults), base)
}

// summary lists all that a change is found to do.
func summary(c *Change) string {
	var lines []string
	add := func(format string, arguments ...any) { lines = append(lines, fmt.Sprintf(format, arguments...)) }
	var changed []*plan.Instance
	for _, object := range c.Head.Prior.Objects {
		if instance, _ := c.Head.Top.Instance(object.At); instance != nil {
			changed = append(changed, instance)
		}
	}
	for _, shift := range c.Shifts() {
		add("%s%s shifts to %s", shift.Block.Path(), shift.First().Key, shift.First().Next.Key)
	}
	for _, renumbering := range c.Renumberings(changed) {
		add("%s renumbers %d", renumbering.Block.Path(), len(renumbering.Instances))
	}
	for _, rename := range c.Renames() {
		for _, pair := range rename.Pairs {
			add("%s becomes %s", pair.From, pair.To.Address())
		}
		if rename.IsUnsure {
			add("unsure")
		}
		if len(rename.Unpaired) > 0 {
			add("%d unpaired in %s", len(rename.Unpaired), rename.Block.Path())
		}
	}
	everything := func(*plan.Block) bool { return true }
	for _, shift := range c.PossibleShifts(everything) {
		add("%s may shift", shift.Block.Path().Static())
	}
	for _, rename := range c.PossibleRenames(everything) {
		switch {
		case !rename.IsRenamed:
			add("%s may get other keys", rename.Block.Path().Static())
		case rename.IsAmbiguous:
			add("one of several may become %s", rename.Block.Path().Static())
		default:
			add("%s may become %s", rename.Old.Path().Static(), rename.Block.Path().Static())
		}
	}
	return strings.ReplaceAll(strings.Join(lines, ", "), "terraform_data.", "")
}

type example struct{ name, code, want string }

func check(t *testing.T, examples []example) {
	t.Helper()
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			if got := summary(changeOf(t, e.code)); got != e.want {
				t.Errorf("got %q, want %q", got, e.want)
			}
		})
	}
}

// counted is a block with an instance for each item of a list.
func counted(list string) string {
	return `locals { items = ` + list + ` }; data a { count = length(local.items); triggers_replace = local.items[count.index] ;};`
}

const takesByIndex = `--- variable "names" {}; variable "zones" { default = [] }; variable "index" {}; locals { name = var.names[var.index] };
	data a { triggers_replace = "${local.name}-${var.index}"; input = try(var.zones[var.index], null) ;}`

func TestShifts(t *testing.T) {
	check(t, []example{
		{"an item at the front", counted(`[«|"a",» "b", "c"]`), "a[0] shifts to [1]"},
		{"an item at the end", counted(`["a", "b"«|, "c"»]`), ""},
		{"the first item goes", counted(`[«"a",|» "b", "c"]`), "a[1] shifts to [0]"},
		{"an item gives way", counted(`[«"a"|"z"», "b"]`), ""},
		{"an edited item is known by its name", counted(`[«|{ name = "a" },» { name = "b", size = «1|2» }]`), "a[0] shifts to [1]"},
		{"changes are ignored", `locals { l = [«|"a",» "b"] }; data a { count = length(local.l); input = local.l[count.index]; lifecycle { ignore_changes = all } ;}`, ""},
		{"a follower shifts too", counted(`[«|"a",» "b"]`) + `data b { count = length(@a); triggers_replace = @a[count.index].id ;}`, "a[0] shifts to [1], b[0] shifts to [1]"},
		{"all pairs of two lists", `locals {; u = ["a", "b"]; p = ["x", "y"«|, "z"»] ;}; data a { count = length(local.u) * length(local.p);
			input = [count.index, local.u[floor(count.index / length(local.p))], element(local.p, count.index)] ;}`, "a[2] shifts to [3]"},
		{"workers are spread over their hosts another way", `locals { hosts = ["x", "y", "z"] }; data a { count = «4|5»;
			input = { name = "w${count.index}", host = local.hosts[«count.index % 2|ceil(count.index / 2)»] } ;}`, ""},
		{"and so that none shares one", `data h { count = 3; input = count.index ;}; data a { count = 3;
			input = { name = "w${count.index}", host = @h[«floor(count.index / 2)|count.index % 3»].id } ;}`, ""},
		{"an item that is there twice", counted(`[«"a",|» "b", "b"]`), "a[2] shifts to [0]"},
		{"more copies of each item", `locals {; l = ["a", "b"]; n = «2|3» ;}; data a { count = length(local.l) * local.n;
			input = "${local.l[floor(count.index / local.n)]}-${count.index % local.n}" ;}`, "a[2] shifts to [3]"},
		{"keys are positions", `data a { for_each = { for i, x in [«|"a",» "b"] : i => x }; input = each.value ;}`, `a["0"] shifts to ["1"]`},
		{"the module takes the item", `locals { l = [«|"a",» "b"] }; module "m" {; source = "./child"; count = length(local.l); names = local.l; zones = ["x", "y"]; index = count.index ;}` + takesByIndex, "module.m[0] shifts to [1]"},
		{"the module takes an appended item", `locals { l = ["a"«|, "b"»] }; module "m" {; source = "./child"; count = length(local.l); names = local.l; index = count.index ;}` + takesByIndex, ""},
		{"only the module's parallel list is edited", `locals { l = ["a", "b"] }; module "m" {; source = "./child"; count = length(local.l); names = local.l; zones = «["x", "y"]|["y", "x"]»; index = count.index ;}` + takesByIndex, ""},
	})
}

func TestRenumberings(t *testing.T) {
	ranges := func(tiers, each string) string {
		return `locals { tiers = ` + tiers + ` }; data a { for_each = { for i, tier in local.tiers : tier => ` + each + ` }; triggers_replace = each.value ;}`
	}
	const cidr = `cidrsubnet("10.0.0.0/16", 8, i)`
	check(t, []example{
		{"an item in the middle", ranges(`["web", «|"cache",» "app", "db"]`, cidr), "a renumbers 2"},
		{"an item goes", ranges(`[«"web",|» "app", "db"]`, cidr), "a renumbers 2"},
		{"another order", ranges(`«["web", "app"]|["app", "web"]»`, cidr), "a renumbers 2"},
		{"an item at the end", ranges(`["web", "app"«|, "db"»]`, cidr), ""},
		{"the number is part of a name", ranges(`[«|"web",» "app"]`, `"${tier}-${i}"`), "a renumbers 1"},
		{"the offset is edited", ranges(`["web", "app", "db"]`, `i + «1|2»`), ""},
		{"the network is edited as an item comes", ranges(`["web", "app"«|, "db"»]`, `cidrsubnet("10.«0|1».0.0/16", 8, i)`), ""},
		{"it is replaced anyway", ranges(`[«|"web",» "app"]`, `[i, «"x"|"y"»]`), ""},
		{"a parallel list", ranges(`[«|"web",» "app"]`, `["r1", "r2"][i]`), "a renumbers 1"},
		{"zipmap", `data a { for_each = zipmap([«|"web",» "app"], ["r1"«|, "r2"»]); triggers_replace = each.value ;}`, "a renumbers 1"},
		{"written out", `data a { for_each = { «|web = "r1",» app = «"r1"|"r2"» }; triggers_replace = each.value ;}`, ""},
		{"index of the key", `locals { l = [«|"web",» "app"] }; data a { for_each = toset(local.l); triggers_replace = 100 + index(local.l, each.key) ;}`, "a renumbers 1"},
		{"a network from outside", ranges(`[«|"web",» "app"]`, `cidrsubnet(var.env, 8, i)`), "a renumbers 1"},
		{"only an update", `locals { l = [«|"web",» "app"] }; data a { for_each = toset(local.l); input = index(local.l, each.key) ;}`, ""},
		{"through a call", `module "m" {; source = "./child"; for_each = { for i, x in [«|"web",» "app"] : x => i }; n = each.value ;} --- variable "n" { type = number };
			data a { count = 2; triggers_replace = cidrsubnet(cidrsubnet("10.0.0.0/8", 8, var.n), 8, count.index) ;}`, "module.m renumbers 2"},
		{"ranges that start after another block's", `locals { n = «2|3» }; data a { count = local.n; triggers_replace = count.index ;}; data b { count = 2; triggers_replace = count.index + local.n ;}`, "b renumbers 2"},
	})
}

func TestRenames(t *testing.T) {
	const child = `--- variable "name" {}; variable "size" {}; data r { input = { name = var.name, size = var.size } ;}`
	check(t, []example{
		{"a block", `data «a|b» { input = "x" ;}`, "a becomes b"},
		{"with its moved block", `data «a|b» { input = "x" ;}; «|moved {; from = @a; to = @b ;}»`, ""},
		{"another thing", `data «a|b» { input = «"x"|"y"» ;}`, ""},
		{"the name stays", `data «a|b» { input = { name = "x", size = «1|2» } ;}`, "a becomes b"},
		{"what replaces it stays", `data «a|b» { triggers_replace = "x"; input = «1|2» ;}`, "a becomes b"},
		{"the name stays, and a move would not save it", `data «a|b» { input = { name = "x" }; triggers_replace = «1|2» ;}`, ""},
		{"a name that others have", `data «a|b» { triggers_replace = "v1"; input = «"x"|"y"» ;}; data c { triggers_replace = "v1"; input = "z" ;}`, ""},
		{"one key gives way under a fixed name", `data a { for_each = toset([«"x"|"y"»]); triggers_replace = "v1"; input = each.key ;}`, ""},
		{"another key for an edited item", `data a { for_each = { for x in ["x"] : «x|"k"» => x }; input = { name = each.value, key = each.key } ;}`, `a["x"] becomes a["k"]`},
		{"another key that is also the name", `data a { for_each = { for x in ["x"] : «x|"k"» => x }; input = { name = each.key } ;}`, ""},
		{"the one key of a named object", `data a { for_each = «{ only = 1 }|toset(["app"])»; input = { name = "x" } ;}`, `a["only"] becomes a["app"]`},
		{"the one key of a named object is rotated", `locals { year = «"2025"|"2026"» }; data a { for_each = toset([local.year]); input = { name = "n" } ;}`, ""},
		{"the one key of a step that is to run again", `data a { for_each = toset([«"v1"|"v2"»]); triggers_replace = "x" ;}`, ""},
		{"singles are folded and edited", `«data x { input = { name = "x" } ;}; data y { input = { name = "y" } ;}|data a { for_each = toset(["x", "y"]); input = { name = each.key, new = 1 } ;}»`, `x becomes a["x"], y becomes a["y"]`},
		{"a reader follows an edited one", `data «a|b» { input = { name = "x", size = «1|2» } ;}; data «c|d» { triggers_replace = @«a|b».id ;}`, "a becomes b, c becomes d"},
		{"a call with one edit", `module "«a|b»" {; source = "./child"; name = "x"; size = «1|2» ;}` + child, "module.a becomes module.b"},
		{"another call", `module "«a|b»" {; source = "./child"; name = «"x"|"y"»; size = 1 ;}` + child, ""},
		{"a mistyped from with an edit", `data «alpha|b» { input = «"x"|"y"» ;}; «|moved {; from = @alpah; to = @b ;}»`, "alpha becomes b"},
		{"a mistyped key with an edit", `data a { for_each = toset([«"frontend"|"web"»]); input = «1|2» ;}; «|moved {; from = @a["fronted"]; to = @a["web"] ;}»`, `a["frontend"] becomes a["web"]`},
		{"a key of another environment", `data a { for_each = toset([«"frontend"|"web"»]); input = «1|2» ;}; «|moved {; from = @a["portal"]; to = @a["web"] ;}»`, ""},
		{"a key that the block never had", `data «a|b» { input = «1|2» ;}; «|moved {; from = @a[0]; to = @b ;}»`, "a becomes b"},
		{"a new flag and a new block", `data a { «|count = 0»; input = "x" ;}; «|data b { count = 1; input = "x" ;}»`, "a[0] becomes b[0]"},
		{"a block goes and a flag flips", `«data a { input = "x" ;}|»; data b { count = «0|1»; input = "x" ;}`, "a becomes b[0]"},
		{"a flag flips from a block to a call", `data a { count = «1|0»; input = { name = "x", size = 1 } ;}; module "m" {; source = "./child"; count = «0|1»; name = "x"; size = 1 ;}` + child, "a[0] becomes module.m[0].r"},
		{"a flag flips", `locals { on = «true|false» }; data a { count = local.on ? 1 : 0; input = "x" ;}; data b { count = local.on ? 0 : 1; input = "x" ;}`, "a[0] becomes b[0]"},
		{"an item crosses as its flag flips", `locals { m = { x = «true|false», y = true, z = false } }; data a { for_each = { for k, v in local.m : k => v if v }; input = each.key ;};
			data b { for_each = { for k, v in local.m : k => v if !v }; input = each.key ;}`, `a["x"] becomes b["x"]`},
		{"a flag flips between calls", `locals { on = «true|false» }; module "a" {; source = "./child"; count = local.on ? 1 : 0; name = "x"; size = 1 ;};
			module "b" {; source = "./child"; count = local.on ? 0 : 1; name = "x"; size = 2 ;}` + child, "module.a[0] becomes module.b[0]"},
		{"a flag flips to another thing", `locals { on = «true|false» }; data a { count = local.on ? 1 : 0; input = "x" ;}; data b { count = local.on ? 0 : 1; input = "y" ;}`, ""},
		{"several become one", `«data b { input = "y" ;}; data c { input = "y" ;}|data d { input = "y" ;}»`, ""},
		{"passwords", `resource "random_password" "«a|b»" { length = 16 }`, ""},
		{"a password with its reader", `resource "random_password" "«a|b»" { length = 16 }; data r { input = random_password.«a|b».result ;}`, "random_password.a becomes random_password.b"},
		{"a queue whose delay changes too", `resource "aws_sqs_queue" "«a|b»" {; name = "jobs"; delay_seconds = «1|2» ;}`, "aws_sqs_queue.a becomes aws_sqs_queue.b"},
		{"a group of the same name in another network", `resource "aws_security_group" "«a|b»" {; name = "web"; vpc_id = «"vpc-1"|"vpc-2"» ;}`, ""},
		{"a record of the same name and another type", `resource "aws_route53_record" "«a|b»" {; zone_id = "Z"; name = "x"; type = «"TXT"|"MX"» ;}`, ""},
		{"an argument that nothing is known of", `resource "acme_thing" "«a|b»" {; name = "x"; size = «1|2» ;}`, ""},
		{"one that is only set", `resource "acme_thing" "«a|b»" {; name = "x"; «|size = 2» ;}`, "acme_thing.a becomes acme_thing.b, unsure"},
		{"a place that is set", `resource "acme_thing" "«a|b»" {; name = "x"; «|region = "r"» ;}`, ""},
		{"a place under another name", `resource "acme_thing" "«a|b»" {; name = "x"; «zone|location» = "r" ;}`, "acme_thing.a becomes acme_thing.b, unsure"},
		{"another provider", `provider "aws" {; alias = "x"; region = "x" ;}; resource "aws_sqs_queue" "«a|b»" {; name = "q"; «|provider = aws.x» ;}`, ""},
		{"an unread module reads its own reader", `module "m" {; source = "acme/m/aws"; id = @a.id ;}; data a { input = module.m.name ;}; «data b { input = module.m.name ;}|»`, ""},
	})
}

func TestPossibleShifts(t *testing.T) {
	const shifts = "a may shift"
	check(t, []example{
		{"an item before", counted(`«var.list|concat(["a"], var.list)»`), shifts},
		{"an item after", counted(`«var.list|concat(var.list, ["a"])»`), ""},
		{"an item before goes", counted(`concat([«"a",|» "b"], var.list)`), shifts},
		{"an item before gives way", counted(`concat([«"a"|"b"»], var.list)`), ""},
		{"an item between", counted(`concat(var.list, «|["new"],» ["last"])`), shifts},
		{"a list before", counted(`concat(«|var.other,» var.list)`), shifts},
		{"one list for another before", counted(`concat(«var.other|tolist(var.names)», var.list)`), ""},
		{"a list for an item before", counted(`concat(«["a"]|var.other», var.list)`), ""},
		{"two lists swap", counted(`«concat(var.list, var.other)|concat(var.other, var.list)»`), shifts},
		{"an item that may not be there", counted(`concat(«|var.flag ? ["a"] : [],» var.list)`), ""},
		{"an item before, and none twice", counted(`distinct(concat(«|["a"],» var.list))`), ""},
		{"an item that may be there already", counted(`distinct(concat(var.list, «|["a"],» ["last"]))`), ""},
		{"sorted", counted(`sort(concat(«|["a"],» var.list))`), ""},
		{"remote state", counted(`concat(«|["a"],» data.terraform_remote_state.net.outputs.ids)`), shifts},
		{"through try, flatten and for", counted(`[for x in flatten([«|"a",» try(var.untyped.ids, [])]) : upper(x)]`), shifts},
		{"under a flag", counted(`var.flag ? concat(«|["a"],» var.list) : []`), shifts},
		{"the other branch grows", counted(`var.flag ? ["a"«|, "b"»] : ["c", "d"]`), ""},
		{"a known list under a flag", `locals { l = [«|"a",» "b"] }; data a { count = var.flag ? length(local.l) : 0; input = element(local.l, count.index) ;}`, shifts},
		{"a known count over an outside list", `data a { count = 3; input = concat(«|["a"],» var.list)[count.index] ;}`, shifts},
		{"one instance", `data a { count = var.flag ? 1 : 0; input = concat(«|["a"],» var.list)[count.index] ;}`, ""},
		{"the index makes up for it", `data a { count = length(var.list); input = «var.list[count.index]|concat(["a"], var.list)[count.index + 1]» ;}`, ""},
		{"changes are ignored", `locals { l = concat(«|["a"],» var.list) }; data a { count = length(local.l); input = local.l[count.index]; lifecycle { ignore_changes = [input] } ;}`, ""},
		{"a follower", counted(`concat(«|["a"],» var.list)`) + `data b { count = length(@a); input = @a[count.index].id ;}`, "a may shift, b may shift"},
		{"keys are positions", `data a { for_each = { for i, x in concat(«|["a"],» var.list) : i => x }; input = each.value ;}`, shifts},
		{"keys of a list of no known type", `data a { for_each = { for i, x in «var.untyped|concat(["a"], var.untyped)» : i => x }; input = each.value ;}`, shifts},
		{"keys of a map of no known type", `data a { for_each = { for k, x in merge(«|var.table,» var.untyped) : k => x }; input = each.value ;}`, ""},
		{"keys hold positions", `data a { for_each = { for i, x in concat(«|["a"],» var.list) : "rule-${i}" => x }; input = each.value ;}`, shifts},
		{"keys are positions, and an item comes after", `data a { for_each = { for i, x in concat(var.list«|, ["a"]») : i => x }; input = each.value ;}`, ""},
		{"keys are items", `data a { for_each = toset(concat(«|["a"],» var.list)); input = each.value ;}`, ""},
		{"an unread module", `locals { l = [«|"a",» "b"] }; module "m" {; source = "acme/m/aws"; count = length(local.l); name = local.l[count.index] ;}`, "module.m may shift"},
		{"in a module that may not be there", `module "m" {; source = "./child"; count = var.flag ? 1 : 0; l = [«|"a",» "b"] ;} --- variable "l" {};` + counted("var.l"), "module.m.a may shift"},
		{"a module that holds nothing", `locals { l = concat(«|["a"],» var.list) }; module "m" {; source = "./child"; count = length(local.l); name = local.l[count.index] ;} --- variable "name" {}`, ""},
		{"the module takes the item", `locals { l = concat(«|["a"],» var.list) }; module "m" {; source = "./child"; count = length(local.l); names = local.l; index = count.index ;}` + takesByIndex, "module.m may shift"},
	})
}

func TestPossibleRenames(t *testing.T) {
	const flagged, rekeyed = `count = var.flag ? 1 : 0;`, "a may get other keys"
	unread := func(more string) string { return `module "«a|b»" {; source = "acme/m/aws";` + more + `;}` }
	keyed := func(keys string) string { return `data a { for_each = ` + keys + `; input = each.value ;}` }
	check(t, []example{
		{"a block under a flag", `data «a|b» {` + flagged + `input = "x" ;}`, "a may become b"},
		{"with its moved block", `data «a|b» {` + flagged + `input = "x" ;}; «|moved {; from = @a; to = @b ;}»`, ""},
		{"with a removed block", `data «a|b» {` + flagged + `input = "x" ;}; «|removed {; from = @a ;}»`, ""},
		{"with a mistyped from", `data «alpha|b» {` + flagged + `input = «"x"|"y"» ;}; «|moved {; from = @alpah; to = @b ;}»`, "alpha may become b"},
		{"with a mistyped to", `data «a|beta» {` + flagged + `input = "x" ;}; «|moved {; from = @a; to = @btea ;}»`, "a may become beta"},
		{"after an old move", `data «a|b» { for_each = var.names; input = each.key ;}; moved {; from = @a[0]; to = @a["x"] ;}`, "a may become b"},
		{"another thing", `data «a|b» {` + flagged + `input = «"x"|"y"» ;}`, ""},
		{"the name stays", `data «a|b» {` + flagged + `input = { name = var.env, size = «1|2» } ;}`, "a may become b"},
		{"two alike", `data «a|b» {` + flagged + `input = "x" ;}; data «c|d» {` + flagged + `input = "x" ;}`, "one of several may become b"},
		{"with its reader", `data «a|b» {` + flagged + `input = "x" ;}; data «c|d» { input = @«a|b»[*].id ;}`, "c becomes d, a may become b"},
		{"as an item comes", `data «a|b» { for_each = toset(concat(var.list«|, ["x"]»)); input = each.key ;}`, "a may become b"},
		{"and from count to for_each", `«data a { count = length(var.list); input = var.list[count.index] ;}|data b { for_each = toset(var.list); input = each.key ;}»`, "a may become b"},
		{"into a module", `«data a { for_each = var.names; input = each.key ;}|module "m" {; source = "./child"; names = var.names ;}» --- variable "names" {}; data r { for_each = var.names; input = each.key ;}`, "a may become module.m.r"},
		{"out of a module", `«module "m" {; source = "./child"; names = var.names ;}|data a { for_each = var.names; input = each.key ;}» --- variable "names" {}; data r { for_each = var.names; input = each.key ;}`, "module.m.r may become a"},
		{"a call that holds only undecided blocks", `module "«a|b»" {; source = "./child"; names = var.names ;} --- variable "names" {}; data r { for_each = var.names; input = each.key ;}`, "module.a may become module.b"},
		{"a call that holds nothing", `module "«a|b»" {; source = "./child";` + flagged + `} ---`, ""},
		{"an unread module", unread(`name = "x"`), "module.a may become module.b"},
		{"an unread module with a new version and one edit", unread(`version = «"1"|"2"»; name = "x"; size = «1|2»`), "module.a may become module.b"},
		{"an unread module at another revision", `module "«a|b»" { source = "git::https://example.com/m.git?ref=v«1|2»" }`, "module.a may become module.b"},
		{"another call of an unread module", unread(`name = «"x"|"y"»`), ""},
		{"an unread module gains count", `module "a" {; source = "acme/m/aws"; «|count = 1» ;}`, "module.a may get other keys"},
		{"a flag flips between unread modules", `module "a" {; source = "acme/m/aws"; count = «1|0»; name = "x" ;}; module "b" {; source = "acme/m/aws"; count = «0|1»; name = "x" ;}`, "module.a may become module.b"},
		{"a flag flips to another thing", `module "a" {; source = "acme/m/aws"; count = «1|0»; name = "x" ;}; module "b" {; source = "acme/m/aws"; count = «0|1»; name = "y" ;}`, ""},
		{"an unread module's key is edited", `module "a" {; source = "acme/m/aws"; for_each = { «x|y» = { name = "db" } }; name = each.value.name ;}`, "module.a may get other keys"},
		{"a prefix by formatlist", keyed(`toset(«var.list|formatlist("p-%s", var.list)»)`), rekeyed},
		{"count becomes for_each", `data a { «count = length(var.list); input = var.list[count.index]|for_each = toset(var.list); input = each.key» ;}`, rekeyed},
		{"a resource gains count", `data a { «|` + flagged + `» input = "x" ;}`, ""},
		{"a move of the whole turns off the implicit one", `data «b|a» { «|` + flagged + `» input = "x" ;}; «|moved {; from = @b; to = @a ;}»`, rekeyed},
		{"a set gains a prefix", keyed(`«var.names|{ for x in var.names : "p-${x}" => x }»`), rekeyed},
		{"a map gains a suffix", keyed(`«var.table|{ for k, v in var.table : format("%s-x", k) => v }»`), rekeyed},
		{"keys gain an outside part", keyed(`{ for x in var.list : "«|${var.env}»${x}" => x }`), rekeyed},
		{"remote state gains a prefix", keyed(`«data.terraform_remote_state.net.outputs.m|{ for k, v in data.terraform_remote_state.net.outputs.m : "p-${k}" => v }»`), rekeyed},
		{"an untyped set gains a prefix", keyed(`«toset(var.untyped)|{ for x in var.untyped : "p-${x}" => x }»`), rekeyed},
		{"the separator changes", keyed(`{ for x in var.list : "${var.env}«-|_»${x}" => x }`), rekeyed},
		{"positions become names", keyed(`{ for i, x in var.list : «i|x» => x }`), rekeyed},
		{"the same keys in other words", keyed(`«toset(var.list)|{ for x in var.list : "${x}" => x }»`), ""},
		{"keys that may be the same", keyed(`{ for x in var.list : «x|lower(x)» => x }`), ""},
		{"a key is added", keyed(`merge(var.table«|, { x = "y" }»)`), ""},
		{"one key gives way", keyed(`merge(var.table, { «x = "1"|y = "2"» })`), ""},
		{"another collection", keyed(`{ for x in «var.list|var.other» : "«|p-»${x}" => x }`), ""},
		{"known keys of an unread module", `module "a" {; source = "acme/m/aws"; for_each = { for x in ["x", "y"] : "«|p-»${x}" => x }; name = each.value ;}`, "module.a may get other keys"},
	})
}

func TestArrivals(t *testing.T) {
	const queue = `resource "aws_sqs_queue" "q" {; name = "jobs"; tags = { root = "%s" } ;};`
	for _, e := range []struct{ name, from, to, want string }{
		{"a block", `«data a { input = "x" ;}|»`, `«|data b { input = "x" ;}»`, "terraform_data.b"},
		{"another thing", `«data a { input = "x" ;}|»`, `«|data a { input = "y" ;}»`, ""},
		{"with other tags", `«` + fmt.Sprintf(queue, "a") + `|»`, `«|` + fmt.Sprintf(queue, "b") + `»`, "aws_sqs_queue.q"},
		{"in another region", `provider "aws" { region = "a" }; «` + queue + `|»`, `provider "aws" { region = "b" }; «|` + queue + `»`, ""},
		{"renamed where it is", `data «a|c» { input = "x" ;}`, `«|data b { input = "x" ;}»`, ""},
		{"a flag flips in each", `data a { count = «1|0»; input = "x" ;}`, `data a { count = «0|1»; input = "x" ;}`, ""},
		{"a call", `«module "m" { source = "./child" }|» --- data r { input = "x" ;}`, `«|module "n" { source = "./child" }» --- data r { input = "x" ;}`, "module.n"},
		{"an unread module", `«module "m" { source = "acme/m/aws" }|»`, `«|module "m" { source = "acme/m/aws" }»`, "module.m"},
		{"a password", `«resource "random_password" "p" { length = 8 }|»`, `«|resource "random_password" "p" { length = 8 }»`, ""},
	} {
		var departures Departures
		departures.Add(changeOf(t, e.from).Departures("from"))
		var got []string
		for _, arrival := range departures.Arrivals("to", plantest.Head(t, e.to).Apply(plantest.Defaults), plantest.Base(t, e.to).Root) {
			got = append(got, arrival.Block.Path().String())
		}
		if strings.Join(got, ", ") != e.want {
			t.Errorf("%s: got %q, want %q", e.name, got, e.want)
		}
	}
}
