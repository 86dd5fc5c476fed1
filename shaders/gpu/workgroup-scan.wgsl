#include "gpu/dispatch.wgsl"

var<workgroup> scanLanes: array<u32, GROUP>;
var<workgroup> scanRows: array<u32, 16>;

struct Scanned {
  before: u32,
  total: u32,
}

// The exclusive prefix sum across a workgroup. All its threads must call this together.
fn workgroupScan(lane: u32, value: u32) -> Scanned {
  scanLanes[lane] = value;
  workgroupBarrier();
  if (lane < 16u) {
    var sum = 0u;
    for (var i = lane * 16u; i < lane * 16u + 16u; i++) {
      let next = sum + scanLanes[i];
      scanLanes[i] = sum;
      sum = next;
    }
    scanRows[lane] = sum;
  }
  workgroupBarrier();
  var result = Scanned(scanLanes[lane], 0u);
  for (var row = 0u; row < 16u; row++) {
    result.before += select(0u, scanRows[row], row < lane / 16u);
    result.total += scanRows[row];
  }
  return result;
}
