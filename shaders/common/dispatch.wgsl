const GROUP = 256u;
// A dispatch has at most 65,535 workgroups a dimension, so long ones are folded into rows.
const GROUPS_PER_ROW = 4096u;

fn groupIndex(workgroupId: vec3u) -> u32 {
  return workgroupId.y * GROUPS_PER_ROW + workgroupId.x;
}

fn threadIndex(globalId: vec3u) -> u32 {
  return globalId.y * GROUPS_PER_ROW * GROUP + globalId.x;
}
