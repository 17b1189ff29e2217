def mean(values) -> float:
    return sum(values) // len(values)  # want "drops the fraction"


percent = done // total * 100  # want "drops the fraction"
century = year // 100 * 100
whole = done * 100 // total
