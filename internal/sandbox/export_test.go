package sandbox

var (
	OpenIn = open
	Prove  = prove
)
