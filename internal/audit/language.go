package audit

// Language is a lower-case language name. Names beyond the constants are valid
// too; they get the secret scan and the review, but no parser.
type Language string

// The languages that have a parser, and two containers.
const (
	Python     Language = "python"
	JavaScript Language = "javascript" // JSX included
	TypeScript Language = "typescript"
	TSX        Language = "tsx"
	Go         Language = "go"
	Shell      Language = "shell"
	Notebook   Language = "notebook"
	Markdown   Language = "markdown"
)
