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
