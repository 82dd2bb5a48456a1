package templates

import "testing"

func TestProseSetsNamesApart(t *testing.T) {
	for sentence, want := range map[string]string{
		`Terraform won't plan it: aws_subnet.this["a b"] is gone.`: "Terraform won't plan it: `aws_subnet.this[\"a b\"]` is gone.",
		`Remove try(a, []) (it hides the length).`:                 "Remove `try(a, [])` (it hides the length).",
		`It fails when enabled = false, on 1.5.7.`:                 "It fails when `enabled = false`, on 1.5.7.",
		`It is moved by a moved block, and its count is null.`:     "It is moved by a `moved` block, and its `count` is `null`.",
		"Run `terraform init`, or pass --fetch":                    "Run `terraform init`, or pass `--fetch`",
		`A 5" disk has var.size.`:                                  "A `5\"` disk has `var.size`.",
		"Die Größe überschreitet 容量":                               "Die Größe überschreitet 容量",
	} {
		if got := prose(sentence); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
