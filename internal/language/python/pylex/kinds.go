package pylex

// kind is a token's type. Operators that the grammar treats alike share one.
type kind uint8

const (
	tEnd kind = iota // of the logical line

	// An expression may start with the kinds from tName to tLambda.
	tName
	tNumber
	tConstant // True, False, None
	tEllipsis
	tString
	tBytes
	tFString
	tTString
	tParen
	tBracket
	tBrace
	tTilde
	tAwait
	tNot
	tLambda

	// The kinds from tSign to tBinary are the arithmetic operators. The first two may start an expression too.
	tSign // + -
	tStar
	tDoubleStar
	tSlash
	tAt
	tPipe
	tBinary // the others

	tCompare
	tAugmented
	tEquals
	tWalrus
	tArrow
	tComma
	tColon
	tSemicolon
	tDot
	tCloser
	tField    // the start of a replacement field's expression
	tFieldEnd // its end

	// The rest are keywords. The parser decides on tMatch and tCase.
	tLogical // and, or
	tIn
	tIs
	tAs
	tFrom
	tImport
	tYield
	tReturn
	tRaise
	tAssert
	tDel
	tDeclare // global, nonlocal
	tAlone   // pass, break, continue

	// These open a block.
	tIf
	tElif
	tElse
	tWhile
	tFor
	tTry
	tExcept
	tFinally
	tWith
	tDef
	tClass
	tAsync
	tMatch
	tCase
)

func (k kind) startsExpression() bool { return k >= tName && k <= tStar }
func (k kind) isString() bool         { return k >= tString && k <= tTString }
func (k kind) isArithmetic() bool     { return k >= tSign && k <= tBinary }
func (k kind) isKeyword() bool        { return k >= tLogical || k == tConstant || k >= tAwait && k <= tLambda }

// wordKind returns a word's kind, and whether the bundled grammar has a rule
// for it although Python lets it be a name.
func wordKind(word string) (k kind, soft bool) {
	switch word {
	case "match", "case", "type", "print", "exec":
		return tName, true
	case "True", "False", "None":
		k = tConstant
	case "and", "or":
		k = tLogical
	case "global", "nonlocal":
		k = tDeclare
	case "pass", "break", "continue":
		k = tAlone
	case "await":
		k = tAwait
	case "not":
		k = tNot
	case "lambda":
		k = tLambda
	case "in":
		k = tIn
	case "is":
		k = tIs
	case "as":
		k = tAs
	case "from":
		k = tFrom
	case "import":
		k = tImport
	case "yield":
		k = tYield
	case "return":
		k = tReturn
	case "raise":
		k = tRaise
	case "assert":
		k = tAssert
	case "del":
		k = tDel
	case "if":
		k = tIf
	case "elif":
		k = tElif
	case "else":
		k = tElse
	case "while":
		k = tWhile
	case "for":
		k = tFor
	case "try":
		k = tTry
	case "except":
		k = tExcept
	case "finally":
		k = tFinally
	case "with":
		k = tWith
	case "def":
		k = tDef
	case "class":
		k = tClass
	case "async":
		k = tAsync
	default:
		k = tName
	}
	return k, false
}
