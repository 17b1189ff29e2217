package audit

// Exposure says how far data can become code in a call that the sentinel reports.
// The gate rejects them all, and a scan weighs them by this.
type Exposure uint8

// The exposures. The zero value is for what is no plain call, such as a callable that is handed on.
const (
	OpenScript   Exposure = iota + 1 // a shell or an interpreter gets text that is computed
	FixedScript                      // the same, with text that is constant
	KnownProgram                     // the finding's Program is started with no shell
	OpenProgram                      // the program or its options are not known
	OpenText                         // text that is computed is run as code
	FixedText
	LocalFile // a file is run, as an import does
	Console   // what the program's own user types is run
)
