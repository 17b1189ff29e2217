package setup

import (
	"strings"

	"github.com/auditgate/auditgate/internal/sandbox"
	"github.com/auditgate/auditgate/internal/toolchain"
)

func (d *doctor) checkSandbox() {
	if !d.settings.Runs(true) {
		d.say("sandbox", Skipped, "", "running code is turned off")
		return
	}
	ability, err := sandbox.SelfTest()
	if err != nil {
		d.say("sandbox", Warning, "use macOS, or Linux with user namespaces or Landlock 3 (kernel 6.2); "+
			"on Windows, use WSL", "no example, test or check is run: %v", err)
		return
	}
	network := "no network"
	switch {
	case d.settings.Sandbox.Network:
		network = "the network, as config.toml allows"
	case ability.Loopback:
		network = "a loopback of its own"
	}
	d.say("sandbox", OK, "", "the self-test passed, with %s; code gets %s", ability.Means, network)

	var found []string
	if python, err := toolchain.FindPython(d.Root, ""); err == nil && python.Program != "" {
		found = append(found, python.Program)
	}
	if node, err := toolchain.FindNode(d.Root, ""); err == nil {
		found = append(found, node.Program)
	}
	if tool, err := toolchain.FindGo(d.Root, ""); err == nil {
		found = append(found, tool.Program)
	}
	if found == nil {
		d.say("toolchains", Skipped, "", "no Python, Node or Go was found to run code with")
		return
	}
	d.say("toolchains", OK, "", "%s", strings.Join(found, ", "))
}
