# Written by hand. It keeps its own notes, so it needs no "taken" or "entrance".
def move(here, memory):
    entrance, taken = memory.setdefault((here["row"], here["column"]), (here["came_from"], []))
    for way in [w for w in here["open"] if w != entrance] + [entrance]:
        if way not in taken:
            taken.append(way)
            return way
    return None
