package rules

// truthfulnessRules find names, modules and arguments that do not exist.
var truthfulnessRules = []*Rule{
	undefinedName,
	usedBeforeAssignment,
	undefinedMember,
	wrongArguments,
	inventedImport,
	inventedAttribute,
	inventedArgument,
}
