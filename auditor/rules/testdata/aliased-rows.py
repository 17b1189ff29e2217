grid = [[0] * 3] * 4  # want "same"
buckets = [[]] * size  # want "same"
groups = dict.fromkeys(names, [])  # want "same"
unchanged = [[0, 1]] * 4
grid[0][0] = 1
buckets[0].append(1)
groups["a"].append(1)

row = [0] * 3
row[0] = 1
rows = [[0] * 3 for _ in range(4)]
rows[0][0] = 1

class Board:
    def __init__(self, n):
        self.cells = [[None] * n] * n  # want "same object"

    def put(self, mark):
        self.cells[0][0] = mark

seen = 3 * [3 * [False]]  # want "same object"
seen[0][0] = True
