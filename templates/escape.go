package templates

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// maxText bounds any one sentence, name or value, in bytes.
	maxText = 2000
	// maxFence is below 255, past which GitHub's parser stops counting a fence's length.
	maxFence = 240
)

// visible spells out what would drive a terminal, end a line or reorder text.
func visible(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r != '\t' && unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// clip shortens text to at most limit bytes.
func clip(text string, limit int) string {
	const ellipsis = "…"
	if len(text) <= limit {
		return text
	}
	end := limit - len(ellipsis)
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + ellipsis
}

// oneLine makes any text one harmless line of bounded length.
func oneLine(text string) string {
	return clip(visible(clip(text, maxText)), maxText)
}

var backticks = regexp.MustCompile("`+")

// code is a Markdown code span. Its delimiter is the shortest that the text
// lacks, because GitHub does not match very long ones.
func code(text string) string {
	text = oneLine(text)
	if strings.TrimSpace(text) == "" {
		return text
	}
	runs := backticks.FindAllString(text, -1)
	delimiter := "`"
	for slices.Contains(runs, delimiter) {
		delimiter += "`"
	}
	if strings.Trim(text, "` ") != text {
		text = " " + text + " "
	}
	return delimiter + text + delimiter
}

// cell readies Markdown for a table, whose rows are split before code spans are read.
func cell(markdown string) string {
	return strings.ReplaceAll(markdown, "|", `\|`)
}

// fence is a code block that the text cannot close. The text must not hold
// maxFence backticks in a row.
func fence(language, text string) string {
	delimiter := "```"
	for _, run := range backticks.FindAllString(text, -1) {
		if len(run) >= len(delimiter) {
			delimiter = run + "`"
		}
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return delimiter + language + "\n" + text + delimiter
}
