// The union of boxes across a workgroup. Atomics start at zero, so each bound is stored in a form that only grows.

var<workgroup> reducedBox: array<atomic<u32>, 6>;

const INT_MIN = -2147483647i - 1i;
const INT_MAX = 2147483647i;

fn reduceBox(low: vec3i, high: vec3i) {
  for (var axis = 0u; axis < 3u; axis++) {
    atomicMax(&reducedBox[axis], u32(low[axis] ^ INT_MAX));
    atomicMax(&reducedBox[axis + 3u], u32(high[axis] ^ INT_MIN));
  }
}

fn reducedBounds(first: u32) -> vec3i {
  return vec3i(vec3u(atomicLoad(&reducedBox[first]), atomicLoad(&reducedBox[first + 1u]), atomicLoad(&reducedBox[first + 2u])));
}

// After a barrier.
fn reducedMin() -> vec3i {
  return reducedBounds(0u) ^ vec3i(INT_MAX);
}

fn reducedMax() -> vec3i {
  return reducedBounds(3u) ^ vec3i(INT_MIN);
}
