//! A running scene allocates nothing, and a ball takes under a kilobyte.

use carom::script::Stage;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    /// This thread's allocations, and the bytes that it holds.
    static COUNTS: Cell<(usize, isize)> = const { Cell::new((0, 0)) };
}

struct Counting;

// SAFETY: every call is passed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        COUNTS.set((COUNTS.get().0 + 1, COUNTS.get().1 + layout.size() as isize));
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        COUNTS.set((COUNTS.get().0, COUNTS.get().1 - layout.size() as isize));
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_gas_in_its_steady_state_allocates_nothing() {
    let (before, text) =
        (COUNTS.get().1, "[[crowd]]\ncount = 10000\nwithin = [[0, 0], [2000, 2000]]\nradius = [5, 5]\nspeed = 200");
    let walls = "[[wall]]\npoints = [[0, 0], [2000, 0], [2000, 2000], [0, 2000]]\nclosed = true";
    let mut stage = Stage::new(crate::scene(&format!("{walls}\n{text}")));
    stage.run_to(200);
    let (allocations, held) = COUNTS.get();
    stage.run_to(700);
    // One allocation in each frame would be 500. A buffer may still grow when it meets a new peak.
    assert!(COUNTS.get().0 - allocations < 10, "{} allocations", COUNTS.get().0 - allocations);
    assert!(held - before < 10_000 * 1000, "{} bytes a ball", (held - before) / 10_000);
}

#[test]
fn a_long_run_holds_no_more_memory_than_a_short_one() {
    let mut stage = Stage::new(crate::scene("[[ball]]\nposition = [0, 0]\nvelocity = [60, 0]"));
    stage.run_to(100);
    let held = COUNTS.get().1;
    stage.run_to(20_000);
    assert!(COUNTS.get().1 - held < 1000, "{} bytes more", COUNTS.get().1 - held);
}

#[test]
fn a_frame_of_millions_of_hits_runs_in_bounded_memory() {
    let walls = "[[wall]]\npoints = [[0, 0], [110, 0], [110, 110], [0, 110]]\nclosed = true";
    let ball = "[[ball]]\nposition = [55, 55]\nvelocity = [3e10, 0]\nradius = 5";
    let mut stage = Stage::new(crate::scene(&format!("{walls}\n{ball}")));
    let (before, mut hits) = (COUNTS.get().1, 0);
    stage.run_watched(1, |stage| hits += stage.state().hits().len());
    assert_eq!(hits, 5_000_000);
    // All of them would take 600 MB, and as much again as messages.
    assert!(COUNTS.get().1 - before < 400 << 20, "{} MB", (COUNTS.get().1 - before) >> 20);
}
