package rules

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
)

var awaitUnderLock = &Rule{
	Name: "await-under-lock", Category: audit.Concurrency, Severity: audit.Medium, CWE: 833, Languages: python,
	Doc: audit.Doc{
		What:    "Finds an await while a threading lock is held.",
		Why:     "The next task to want the lock blocks the loop, so the holder never resumes.",
		Example: "lock = threading.Lock()\n\nasync def update():\n    with lock:\n        await save()",
		Instead: "lock = asyncio.Lock()\n\nasync def update():\n    async with lock:\n        await save()",
	},
	On: []kind.Kind{kind.WithItem},
	Run: func(p *Pass, item Node) {
		if !item.Child(0).Refers("threading.Lock()", "threading.RLock()") {
			return
		}
		type firstAwait Node
		body := item.Parent().Next()
		await := memo(p, firstAwait(body), func() Node { return shape.Find(body, shape.OfKind(kind.Await)) })
		if await.Exists() {
			p.Report(await, Note{
				Message: "awaiting while a threading lock is held can deadlock the loop",
				Fix:     "use asyncio.Lock with async with",
			})
		}
	},
}
