package rules

import (
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var blockingInAsync = &Rule{
	Name:      "blocking-in-async",
	Category:  audit.Concurrency,
	Severity:  audit.Medium,
	Blocking:  true,
	CWE:       833,
	Languages: python,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds a sleep, a request or a wait that blocks inside async def.",
		Why:     "Every other task stops until it returns.",
		Example: "async def pause():\n    time.sleep(1)",
		Instead: "async def pause():\n    await asyncio.sleep(1)",
	},
	RunCall: func(p *Pass, call *shape.Call) {
		if !p.hasAsync || shape.Consumer(call.Node).Is(kind.Await) {
			return
		}
		if function := shape.FunctionOf(call.Node); function == nil || !function.Async {
			return
		}
		note := Note{
			Message: shape.Brief(call.Callee) + " blocks the event loop",
			Fix:     "await an async equivalent, or run it through asyncio.to_thread",
		}
		switch {
		case words.OneOf(call.Name, "asyncio.run", "asyncio.get_event_loop().run_until_complete",
			"asyncio.get_running_loop().run_until_complete"):
			p.Report(call.Node, Note{
				Message: "this raises RuntimeError, since a loop is already running",
				Fix:     "await the coroutine",
			})
		case blocksForLong(call):
			p.Report(call.Node, note)
		case words.OneOf(call.Name, "input", "queue.Queue().get", "threading.Event().wait", "threading.Thread().join",
			"concurrent.futures.ThreadPoolExecutor().submit().result"), alwaysBlocks(p, flow.CalledFunction(call)):
			p.Report(call.Node, note.doubted())
		}
	},
}

func blocksForLong(call *shape.Call) bool {
	dot := strings.LastIndexByte(call.Name, '.')
	return flow.WaitsOnRequests(call) ||
		words.OneOf(call.Name[:max(dot, 0)], "httpx", "httpx.Client()") && flow.IsHTTPVerb(call.Name[dot+1:]) ||
		words.OneOf(call.Name, "time.sleep", "urllib.request.urlopen", "socket.create_connection", "smtplib.SMTP",
			"smtplib.SMTP_SSL", "subprocess.run", "subprocess.call", "subprocess.check_call", "subprocess.check_output",
			"os.system")
}

// alwaysBlocks reports whether a plain function of this file makes a blocking call under no condition.
func alwaysBlocks(p *Pass, function *syntax.Function) bool {
	type blocks *syntax.Function
	return function != nil && !function.Async && function.Whole == function.Node &&
		memo(p, blocks(function), func() bool {
			return shape.Holds(function.Body, func(n Node) bool {
				call := shape.CallAt(n)
				return blocksForLong(&call) && !flow.IsConditional(n)
			})
		})
}
