#include "formats/volume/levels.wgsl"
#include "tree/find.wgsl" as grid

fn nodeAt(level: u32, voxel: vec3i) -> u32 {
  switch (level) {
    case LEAF: { return gridFindLeaf(cellOf(voxel)); }
    case LOWER: { return gridFindLower(cellOf(voxel)); }
    default: { return gridFindUpper(voxel >> vec3u(12u)); }
  }
}

fn slotAt(level: u32, voxel: vec3i) -> u32 {
  return slotOf(voxel >> vec3u(slotShift(level)), level);
}
