#!/usr/bin/env python3
"""Prints the tables of docs/performance.md: `compare.py CAROM PEERS [speed] [others] [scale] [correctness]`."""
import json
import math
import statistics
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

sys.dont_write_bytecode = True
import score

HERE = Path(__file__).parent
SCENES = sorted((HERE / "scenes").glob("*.toml"))
PILE = HERE / "scenes/pile-5k.toml"
FRAMES, RUNS = 300, 5
# A world that does not fit in cache is timed less steadily.
SCALE_RUNS = 21
# Seconds for a timed run, and for a judged one.
PATIENCE, TIMEOUT = 120, 300
PEERS = {"Box2D": "box2d", "Rapier": "rapier", "Avian": "avian"}


def output(engine, command, file, frames):
    arguments = [*engine, command, str(file), "--frames", str(frames)]
    return json.loads(subprocess.run(arguments, capture_output=True, check=True, timeout=PATIENCE).stdout)


def mean_ms(engine, file, frames=FRAMES):
    return output(engine, "bench", file, frames)["mean_ms"]


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))


def compare(first, second, runs=RUNS):
    """Times two (engine, file) jobs in turn, so that both see the machine in the same state. Returns the median frame
    of each, and each pair's ratio of second to first."""
    pairs = [(mean_ms(*first), mean_ms(*second)) for _ in range(runs)]
    return *map(statistics.median, zip(*pairs)), [b / a for a, b in pairs]


def spread(ratios):
    return f"{statistics.median(ratios):.1f}× ({min(ratios):.1f} to {max(ratios):.1f})"


def overlap(engine, file):
    return f"{score.worst_overlap(tomllib.loads(file.read_text()), output(engine, 'run', file, FRAMES)['balls']):.2f}"


def speed(carom, peers):
    header("Scene", "Box2D", "Carom", "Ratio, and its range", "Overlap: Box2D, Carom")
    for file in SCENES:
        ours, theirs, ratios = compare((carom, file), ([peers, "box2d"], file))
        overlaps = f"{overlap([peers, 'box2d'], file)}, {overlap(carom, file)}" if file == PILE else ""
        row(file.stem, f"{theirs:.1f} ms", f"{ours:.2f} ms", spread(ratios), overlaps)


def others(carom, peers):
    def lead(peer, file):
        try:
            _, theirs, ratios = compare((carom, file), (peer, file))
        except subprocess.TimeoutExpired:
            return f"not done in {PATIENCE} s"
        return f"{theirs:.1f} ms, {statistics.median(ratios):.1f}×"

    header("Peer", *(file.stem for file in SCENES), "Overlap in the pile")
    for name, key in PEERS.items():
        for setting, peer in (("defaults", [peers, key]), ("best", [peers, f"{key}-best"])):
            if peer != [peers, "box2d"]:
                row(f"{name}, {setting}", *(lead(peer, file) for file in SCENES), overlap(peer, PILE))


def box(side):
    return f"[[wall]]\npoints = [[0, 0], [{side}, 0], [{side}, {side}], [0, {side}]]\nclosed = true\n"


def crowd(count, side, radius, speed, top=None):
    within = [[0, 0], [side, top or side]]
    return f"[[crowd]]\ncount = {count}\nwithin = {within}\nradius = [{radius}, {radius}]\nspeed = {speed}\n"


def maze(across):
    """The same balls and the same length of wall, cut into more and shorter pieces."""
    pitch, length = 4000 / across, 30 * (50 / across) ** 2
    corners = [((i + 0.5) * pitch, (j + 0.5) * pitch, i * 2.4 + j * j) for i in range(across) for j in range(across)]
    walls = [[[x, y], [x + length * math.cos(turn), y + length * math.sin(turn)]] for x, y, turn in corners]
    return box(4000) + "".join(f"[[wall]]\npoints = {points}\n" for points in walls) + crowd(2500, 4000, 3, 2400)


def scale(carom, _):
    gas = box(2000) + crowd(10_000, 2000, 5, 200)
    low_gas = box(2000) + crowd(10_000, 2000, 5, 200, top=1400)
    ball = "[[ball]]\nposition = [1000, 1700]\nradius = {}\nvelocity = [{}, 0]\nmass = {}\n"
    pairs = [
        ("10 times the balls, at the same density", gas, box(6325) + crowd(100_000, 6325, 5, 200)),
        ("one more ball, 56 times as wide", low_gas, low_gas + ball.format(280, 200, 784)),
        ("one more ball, 500 times as fast", low_gas, low_gas + ball.format(5, 100_000, 1e-6)),
        ("10 times the walls", maze(50), maze(158)),
    ]
    header("Change", "Before", "After", "Ratio, and its range")
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("before.toml", "after.toml")]
        for name, *texts in pairs:
            for file, text in zip(files, texts):
                file.write_text(text)
            before, after, ratios = compare((carom, files[0]), (carom, files[1]), SCALE_RUNS)
            row(name, f"{before:.2f} ms", f"{after:.2f} ms", spread(ratios))
    pile = HERE / "../tests/scripts/pile.toml"
    falling, early, late = (mean_ms(carom, pile, frames) for frames in (FRAMES, 1200, 101_200))
    asleep = (late * 101_200 - early * 1200) / 100_000
    row("a heap of 1,000 falls asleep", f"{falling:.2f} ms", f"{asleep:.3f} ms", f"{asleep / falling:.3f}×")


def is_portable(scene):
    """Whether it uses only the keys that the peers and the judge understand."""
    keys = {key for value in scene.values() if isinstance(value, list) for table in value for key in table}
    own = {"role", "travel", "restitution", "escaped", "sensed", "state", "ball_count"}
    return not (keys & own or {"at", "crowd", "level"} & scene.keys() or "method" in scene.get("world", {}))


def correctness(carom, peers):
    scenes = {file: tomllib.loads(file.read_text()) for file in sorted((HERE / "../tests/scripts").glob("*.toml"))}
    left_out = {file for file in scenes if "centrifuge" in file.name or file.name.startswith(("contact-", "part-"))}
    files = [file for file, scene in scenes.items() if is_portable(scene) and file not in left_out]

    def count(engine_for):
        engines = {file: engine_for(file) for file in files}
        close = [file for file in files if not score.judge(engines[file], file, True, TIMEOUT)]
        return len(close), sum(not score.judge(engines[file], file, False, TIMEOUT) for file in close)

    def equal_time(key, file):
        """As many whole steps a frame as fit in Carom's time on this scene, and at least one."""
        frames = min(FRAMES, max(expect["frame"] for expect in scenes[file]["expect"]))
        steps = int(mean_ms(carom, file, frames) / mean_ms([peers, f"{key}-best"], file, frames))
        return [peers, f"{key}-best-x{max(steps, 1)}"]

    header("Engine", f"Right to the eye, of {len(files)}", "Right at full strictness")
    row("Carom", *count(lambda _: carom))
    for name, key in PEERS.items():
        row(f"{name}, defaults", *count(lambda _: [peers, key]))
        row(f"{name}, best", *count(lambda _: [peers, f"{key}-best"]))
        row(f"{name}, best, equal CPU time", *count(lambda file: equal_time(key, file)))


if __name__ == "__main__":
    tables = {table.__name__: table for table in (speed, others, scale, correctness)}
    for name in sys.argv[3:] or tables:
        tables[name]([sys.argv[1]], sys.argv[2])
