#!/usr/bin/env python3
"""Writes the benchmark's scenes, from a seed: `scenes.py FOLDER [SEED]`."""
import json
import math
import random
import sys
from pathlib import Path

FRAMES = 300
KEEPS_ENERGY = {"energy_ratio": [0.999999999, 1.000000001], "max_overlap": 1e-6}
STAYS_APART = {"max_overlap": 0.25, "tolerance": 1}


def table(heading, **keys):
    return heading + "\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())


def box(width, height):
    return table("[[wall]]", points=[[0, 0], [width, 0], [width, height], [0, height]], closed=True)


def falling(restitution, friction):
    return table("[world]", gravity=[0, -900], restitution=restitution, friction=friction)


def expect(**keys):
    return table("[[expect]]", frame=FRAMES, inside=0, **keys)


def heading(chance, length):
    angle = chance.uniform(0, math.tau)
    return [round(length * math.cos(angle), 1), round(length * math.sin(angle), 1)]


def ball(chance, position, radius, speed):
    position = [round(coordinate, 2) for coordinate in position]
    return table("[[ball]]", position=position, velocity=heading(chance, speed), radius=round(radius, 2))


def lattice(chance, corner, columns, rows, pitch, radii, speed):
    """A ball near the middle of each square, row by row. No two overlap."""
    play = 0.9 * (pitch / 2 - radii[1])
    text = ""
    for row in range(rows):
        for column in range(columns):
            x = corner[0] + (column + 0.5) * pitch + chance.uniform(-play, play)
            y = corner[1] + (row + 0.5) * pitch + chance.uniform(-play, play)
            text += ball(chance, [x, y], chance.uniform(*radii), speed)
    return text


def gas(chance):
    return box(2000, 2000) + lattice(chance, [0, 0], 100, 100, 20, [5, 5], 200) + expect(**KEEPS_ENERGY)


def maze(chance):
    corners = [[80 * column, 80 * row] for column in range(50) for row in range(50)]
    text = box(4000, 4000)
    for x, y in corners:
        across, up = heading(chance, 30)
        text += table("[[wall]]", points=[[x + 40, y + 40], [x + 40 + across, y + 40 + up]])
    for x, y in corners:
        text += ball(chance, [x + 4, y + 4], 3, 2400)
    return text + expect(**KEEPS_ENERGY)


def pile(chance):
    balls = lattice(chance, [0, 16], 125, 40, 24, [7, 10], 100)
    return falling(0.3, 0.3) + box(3000, 1200) + balls + expect(max_overlap=0.2)


def pachinko(chance):
    centers = [[100 * column + (25 if row % 2 else 75), 100 + 100 * row] for column in range(30) for row in range(14)]
    pegs = "".join(table("[[peg]]", center=center, radius=6) for center in centers)
    balls = lattice(chance, [0, 1600], 125, 40, 24, [5, 7], 100)
    return falling(0.5, 0.1) + box(3000, 2600) + pegs + balls + expect(**STAYS_APART)


def drum(chance):
    corners = [[600 * math.cos(side * math.tau / 8), 600 * math.sin(side * math.tau / 8)] for side in range(8)]
    wall = table("[[wall]]", points=corners, closed=True, spin=40, thickness=10)
    balls = lattice(chance, [-400, -320], 50, 40, 16, [5, 7], 50)
    return falling(0.2, 0.3) + wall + balls + expect(**STAYS_APART)


SCENES = {"gas-10k": gas, "maze-2500": maze, "pile-5k": pile, "pachinko-5k": pachinko, "drum-2k": drum}


def write(folder, seed=1):
    """Returns each scene's file, by name."""
    folder.mkdir(parents=True, exist_ok=True)
    files = {name: folder / f"{name}.toml" for name in SCENES}
    for name, make in SCENES.items():
        files[name].write_text(make(random.Random(seed)))
    return files


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    write(Path(sys.argv[1]), *map(int, sys.argv[2:]))
