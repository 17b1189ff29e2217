package pyvalid

import (
	"strings"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

func (c *checker) futureImport(n syntax.Node) {
	before := n.Prev()
	atStart := c.cells || before == c.lastFuture || !before.Prev().Exists() && isDocstring(before)
	if n.Parent().Kind() == kind.Module && atStart {
		c.lastFuture = n
	} else {
		c.refuse(n, "from __future__ imports must occur at the beginning of the file")
	}
	for item := range n.Children() {
		if item.Kind() == kind.AliasedImport {
			item = item.Field(field.Name)
		}
		if !isFeature(item.Identifier()) {
			c.refuse(item, "future feature %.40s is not defined", item.Text())
		}
	}
}

func isDocstring(statement syntax.Node) bool {
	text := statement.Child(0).Unwrap()
	if text.Kind() == kind.ConcatenatedString {
		text = text.Child(0)
	}
	return statement.Kind() == kind.ExpressionStatement && text.Kind() == kind.String &&
		!strings.ContainsAny(text.Child(0).Text(), "bBfFtT")
}

func isFeature(name string) bool {
	switch name {
	case "nested_scopes", "generators", "division", "absolute_import", "with_statement", "print_function",
		"unicode_literals", "barry_as_FLUFL", "generator_stop", "annotations":
		return true
	}
	return false
}
