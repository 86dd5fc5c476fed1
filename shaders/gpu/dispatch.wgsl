const GROUP = 256u;
// A dispatch has at most 65,535 workgroups a dimension, so long ones are folded into rows.
const GROUPS_PER_ROW = 4096u;

// Long work is cut into slices for separate submissions. `Gpu.run` supplies this.
struct DispatchSlice {
  firstGroup: u32,
}

var<uniform> dispatchSlice: DispatchSlice;

fn groupIndex(workgroupId: vec3u) -> u32 {
  return dispatchSlice.firstGroup + workgroupId.y * GROUPS_PER_ROW + workgroupId.x;
}

fn threadIndex(globalId: vec3u) -> u32 {
  return (dispatchSlice.firstGroup + globalId.y * GROUPS_PER_ROW) * GROUP + globalId.x;
}
