#!/usr/bin/env python3
"""Prints the tables of docs/performance.md: `compare.py CAROM PEERS [speed] [threads] [games] [others] [scale] [correctness]`.

SEED in the environment chooses the scenes.
"""
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

sys.dont_write_bytecode = True
import scenes
import score

HERE = Path(__file__).parent
SCRATCH = tempfile.TemporaryDirectory()
SCENES = scenes.write(Path(SCRATCH.name), int(os.environ.get("SEED", 1)))
HEAPS = ("pile-5k", "pachinko-5k", "drum-2k")
FRAMES, RUNS = scenes.FRAMES, 5
# The slower engines trail by too much to need five.
OTHER_RUNS = 1
# A world that does not fit in cache is timed less steadily.
SCALE_RUNS = 9
# Seconds for a timed run, and for a judged one.
PATIENCE, TIMEOUT = 60, 300
PEERS = {"Box2D": "box2d", "Rapier": "rapier", "Rapier f64": "rapier64", "Avian": "avian"}
# Each is tried on each scene, and the engine gets the scene right if any does. Avian has no such choices.
CHOICES = ("", "-fast", "-chains", "-fast-chains")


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
    box2d = [peers, "box2d"]
    header("Scene", "Box2D", "Carom", "Ratio, and its range", "Overlap: Box2D, Carom")
    for name, file in SCENES.items():
        if fault := score.judge(carom, file, False, TIMEOUT):
            sys.exit(f"{name}: {fault}")
        ours, theirs, ratios = compare((carom, file), (box2d, file))
        overlaps = f"{overlap(box2d, file)}, {overlap(carom, file)}" if name in HEAPS else ""
        row(name, f"{theirs:.1f} ms", f"{ours:.2f} ms", spread(ratios), overlaps)


def threads(carom, peers):
    header("Scene", "Box2D on two threads", "Carom on one", "Ratio, and its range")
    for name, file in SCENES.items():
        ours, theirs, ratios = compare((carom, file), ([peers, "box2d-two"], file))
        row(name, f"{theirs:.1f} ms", f"{ours:.2f} ms", spread(ratios))


def games(_, peers):
    def run(*command):
        return subprocess.run(command, capture_output=True, check=True, text=True, cwd=HERE).stdout

    bench = ["cargo", "bench", "--locked", "--no-default-features", "--features", "cli", "--bench", "games"]
    print("\n" + run(*bench), end="")
    ours = lambda: float(run(*bench, "packed chasers").split()[-3])
    pairs = [(ours(), float(run(peers, "chasers"))) for _ in range(RUNS)]
    carom_ms, avian_ms = map(statistics.median, zip(*pairs))
    header("Game", "Avian", "Carom", "Ratio, and its range")
    row("5,000 packed chasers", f"{avian_ms:.1f} ms", f"{carom_ms:.2f} ms", spread([b / a for a, b in pairs]))


def others(carom, peers):
    def lead(peer, file):
        try:
            _, theirs, ratios = compare((carom, file), (peer, file), OTHER_RUNS)
        except subprocess.TimeoutExpired:
            return f"over {PATIENCE} s"
        return f"{theirs:.1f} ms, {statistics.median(ratios):.1f}×"

    header("Peer", *SCENES, "Overlap in the pile")
    for name, key in PEERS.items():
        for setting, peer in (("defaults", [peers, key]), ("best", [peers, f"{key}-best"])):
            if peer != [peers, "box2d"]:
                leads = [lead(peer, file) for file in SCENES.values()]
                row(f"{name}, {setting}", *leads, overlap(peer, SCENES["pile-5k"]))


def box(side):
    return scenes.box(side, side)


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
    great_gas = box(6325) + crowd(100_000, 6325, 5, 200)
    playground = (HERE / "../assets/scenes/01-playground.toml").read_text() + "[[at]]\nframe = 0\nfit_count = 100000\n"
    pairs = [
        ("a gas grows from 10,000 balls to 100,000, at the same density", gas, great_gas),
        ("100,000 balls are in the Playground instead of an empty box", great_gas, playground),
        ("a gas gains one ball that is 56 times as wide", low_gas, low_gas + ball.format(280, 200, 784)),
        ("a gas gains one ball that is 500 times as fast", low_gas, low_gas + ball.format(5, 100_000, 1e-6)),
        ("a maze has the same length of wall in 10 times as many pieces", maze(50), maze(158)),
    ]
    header("Change", "Before", "After", "Ratio, and its range")
    files = [Path(SCRATCH.name, name) for name in ("before.toml", "after.toml")]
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
    own = {"role", "travel", "restitution", "escaped", "sensed", "state", "ball_count", "joint"}
    return not (keys & own or {"at", "crowd", "level", "link"} & scene.keys() or "method" in scene.get("world", {}))


def correctness(carom, peers):
    files = sorted((HERE / "../tests/scripts").glob("*.toml"))
    scripts = {file: tomllib.loads(file.read_text()) for file in files}
    # The peers cannot load table parts, or the sources and zones of the heap scenes. The centrifuge takes Carom seconds.
    is_left_out = lambda file: "centrifuge" in file.name or file.name.startswith(("part-", "heap-"))
    files = [file for file in files if is_portable(scripts[file]) and not is_left_out(file)]

    def passes(engines, file, lenient):
        return any(not score.judge(engine, file, lenient, TIMEOUT) for engine in engines)

    def grade(engines, file):
        is_close = passes(engines, file, True)
        return is_close, is_close and passes(engines, file, False)

    def totals(grades):
        return map(sum, zip(*grades.values()))

    def best(key, ending=""):
        return [[peers, f"{key}-best{choice}{ending}"] for choice in (CHOICES[:1] if key == "avian" else CHOICES)]

    def in_equal_time(key, file, grade_at_one_step):
        """With as many whole steps a frame as fit in Carom's time on this scene, unless that is worse."""
        frames = min(FRAMES, max(expect["frame"] for expect in scripts[file]["expect"]))
        steps = int(mean_ms(carom, file, frames) / mean_ms(best(key)[0], file, frames))
        return max(grade_at_one_step, grade(best(key, f"-x{steps}"), file)) if steps > 1 else grade_at_one_step

    header("Engine", f"Right to the eye, of {len(files)}", "Right at full strictness")
    row("Carom", *totals({file: grade([carom], file) for file in files}))
    for name, key in PEERS.items():
        row(f"{name}, defaults", *totals({file: grade([[peers, key]], file) for file in files}))
        grades = {file: grade(best(key), file) for file in files}
        row(f"{name}, best", *totals(grades))
        row(f"{name}, best, equal CPU time", *totals({file: in_equal_time(key, file, grades[file]) for file in files}))


if __name__ == "__main__":
    tables = {table.__name__: table for table in (speed, threads, games, others, scale, correctness)}
    for name in sys.argv[3:] or tables:
        tables[name]([sys.argv[1]], sys.argv[2])
