package rules

import "slices"

func allRules() []*Rule {
	return slices.Concat(truthfulnessRules, []*Rule{
		// logic
		aliasedRows, assertOnTuple, constantCondition, discardedResult, divisionByLength, duplicateBranch,
		duplicateDefinition, duplicateKey, exhaustedIterator, identityWithLiteral, indexPastEnd, jumpInFinally,
		lateBindingClosure, missingReturn, mutableDefault, mutationWhileIterating, nanComparison, noneResult,
		possibleNone, selfComparison, sharedClassState, staleDefault, stripAsSuffix, unreachableCode,
		missingTupleComma, mismatchedOperands, singleRound, sortedAsText, unfilledPlaceholder,
		// resources
		missingTimeout, quadraticWork, unclosedResource,
		// security
		debugServer, hardcodedPassword, insecureCookie, insecureTempFile, openCORS, predictableSecret,
		timingComparison, tlsVerifyOff, unsafeExtraction, unverifiedToken,
		weakCipher, weakHash, weakPasswordHash, worldWritable,
		// maintainability
		missingTypeHints,
		// precision
		decimalFromFloat, earlyTruncation, floatEquality, floatMoney, mixedUnits, naiveDatetime, partialSeconds,
		// stubs
		elidedCode, fakedWork, stubBody, todoStub,
		// concurrency
		asyncForEach, awaitUnderLock, blockingInAsync, calledTarget, lostTask, missingAwait, privateLock,
		unlockedUpdate, unreleasedLock,
		// defensive
		bareExcept, endlessLoop, stalledLoop, swallowedError, unboundedRetry,
	})
}
