# Written by hand: win, block, or take the cell that leaves the opponent the least.
LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]

def completing(cells, mark):
    return [i for l in LINES for i in l if not cells[i] and len([j for j in l if cells[j] == mark]) == 2]

def put(cells, i, mark):
    return cells[:i] + [mark] + cells[i + 1:]

def allows_fork(cells):
    if completing(cells, "X"):
        replies = completing(cells, "X")
    else:
        replies = [i for i in range(9) if not cells[i]]
    return any([len(completing(put(cells, i, "O"), "O")) > 1 for i in replies])

def move(board):
    cells = board[0] + board[1] + board[2]
    free = [i for i in (4, 0, 2, 6, 8, 1, 3, 5, 7) if not cells[i]]
    safe = [i for i in free if not allows_fork(put(cells, i, "X"))]
    i = (completing(cells, "X") + completing(cells, "O") + safe + free)[0]
    return [i // 3, i % 3]
